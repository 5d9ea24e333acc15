"""Stored verdicts as candidates. No request is made here, so every command can afford it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from interlore_ci.detectors import conflict_signature
from interlore_ci.detectors.drift import is_security
from interlore_ci.detectors.principles import baseline_of
from interlore_ci.detectors.reversals import acknowledges
from interlore_ci.detectors.reversals.profile import record_title
from interlore_ci.documents.changes import WITHDRAWN
from interlore_ci.documents.decisions.annotations import find_exceptions
from interlore_ci.documents.metadata import same_work_item
from interlore_ci.judge.passages import Passage, block_key, place_of, read_passages
from interlore_ci.judge.rulebook import Rulebook
from interlore_ci.judge.second_request import Claim
from interlore_ci.judge.store import BY_JUDGE, BY_OFFLINE, StoredVerdict, VerdictStore
from interlore_ci.model.detector import SnapshotView, Subject
from interlore_ci.model.document import KINDS, ParsedDocument, Stance
from interlore_ci.model.finding import JUDGE, MODERATE, Candidate, FindingType, Signature

SURE, UPHELD, UNCONFIRMED = 0.9, 0.7, 0.3  # confidences


class Standing(NamedTuple):
    """A stored verdict whose two passages still stand."""

    claim: Claim
    verdict: StoredVerdict


class Judge:
    name = JUDGE

    def __init__(self, store: VerdictStore) -> None:
        self._store = store

    def find(self, subject: Subject, authority: SnapshotView) -> list[Candidate]:
        """Where one passage breaks several principles, or one that is stated twice, the surest counts."""
        best: dict[tuple[str, object], Candidate] = {}
        for claim, verdict in self.standing(subject, authority):
            if verdict.seen_by != BY_OFFLINE:
                candidate = _candidate(claim, verdict, authority)
                spot = (claim.passage.key, claim.record and claim.record.place)
                if spot not in best or _weight(candidate) > _weight(best[spot]):
                    best[spot] = candidate
        return list(best.values())

    def reviewed(
        self, candidate: Candidate, subject: Subject, authority: SnapshotView, protected_from: float
    ) -> Candidate:
        """An offline candidate, with what the judge made of it. A doubt does not silence one of that confidence."""
        if candidate.confidence < MODERATE:
            return candidate
        for claim, verdict in self.standing(subject, authority):
            if verdict.basis and is_about(claim, candidate):
                if not verdict.upheld and candidate.confidence < protected_from:
                    return candidate._replace(judge_note=verdict.reason, doubted=True)
                verb = "confirms" if verdict.upheld else "doubts"
                return candidate._replace(judge_note=f"{verb} it: {verdict.reason}")
        return candidate

    def standing(self, subject: Subject, authority: SnapshotView) -> Iterator[Standing]:
        """The verdicts on the passages that are under check."""
        if self._store.keys.isdisjoint(_keys(subject.snapshot, subject.path)):
            return
        rulebook = authority.once(Rulebook)
        for passage in changed_passages(subject):
            for verdict in self._own(subject, passage):
                for rule, record in rulebook.rule_passages(subject, verdict.rule_path):
                    claim = Claim(subject, passage, rule, record)
                    if rule.key == verdict.rule_key and not _is_own_entry(claim):
                        yield Standing(claim, verdict)
                        break

    def _own(self, subject: Subject, passage: Passage) -> list[StoredVerdict]:
        """Those stored under the document's path, or else under its title: it may have been renamed."""
        stored = self._store.get(passage.key)
        by_path = [verdict for verdict in stored if verdict.document == subject.path]
        return by_path or [verdict for verdict in stored if verdict.title == subject.facts.document.title]


def changed_passages(subject: Subject) -> list[Passage]:
    """The passages under check. A withdrawn document and a journal commit the team to nothing."""
    document = subject.facts.document
    if document.status in WITHDRAWN or not KINDS[document.kind].has_decisions:
        return []
    old = {key for snapshot, path in subject.earlier_versions() for key in _keys(snapshot, path)}
    passages = [passage for passage in read_passages(subject.snapshot, subject.path) if passage.key not in old]
    return [passage for passage in passages if document.record_at(passage.block.line).status not in WITHDRAWN]


def is_about(claim: Claim, candidate: Candidate) -> bool:
    against = candidate.against
    if not against or against.path != claim.rule.path or not claim.passage.holds(candidate.place.line):
        return False
    if claim.record:
        return claim.record.span[0] <= against.line <= claim.record.span[1]
    return claim.rule.holds(against.line)


def merged(candidates: Sequence[Candidate]) -> list[Candidate]:
    """One choice that a work item repeats against one rule is one candidate, with several places."""
    kept = [candidate for candidate in candidates if candidate.detector != JUDGE]
    judged = [candidate for candidate in candidates if candidate.detector == JUDGE]
    for candidate in sorted(judged, key=lambda each: (each.signature, -_weight(each), each.place)):
        position = next((at for at, other in enumerate(kept) if _is_repeat(candidate, other)), None)
        if position is None:
            kept.append(candidate)
        elif not _overlap(candidate, kept[position]):
            kept[position] = kept[position]._replace(evidence=(*kept[position].evidence, candidate.place))
    return kept


def _is_own_entry(claim: Claim) -> bool:
    """An entry of a one-file log is held against the other entries, and not against itself."""
    entry = claim.subject.facts.document.entry_at(claim.passage.block.line)
    if not entry or not claim.record or claim.rule.path != claim.subject.path:
        return False
    return entry.title == claim.record.document.title


def _is_repeat(candidate: Candidate, other: Candidate) -> bool:
    if candidate.type != other.type or not _speaks(other):
        return False
    same_rule = candidate.signature.against == other.signature.against
    if _overlap(candidate, other) and (same_rule or candidate.type == "drift"):
        return True
    same_work = same_work_item(candidate.place.path, candidate.work_keys, other.place.path, other.work_keys)
    same_excuse = bool(candidate.exception) == bool(other.exception)
    return same_rule and same_work and same_excuse and _speaks(candidate)


def _weight(candidate: Candidate) -> float:
    return 0.0 if candidate.doubted else candidate.confidence


def _speaks(candidate: Candidate) -> bool:
    return candidate.confidence >= MODERATE and not candidate.doubted and not candidate.predates


def _overlap(first: Candidate, second: Candidate) -> bool:
    a, b = first.place, second.place
    return a.path == b.path and a.line <= b.end_line and b.line <= a.end_line


def _keys(snapshot: SnapshotView, path: str) -> list[str]:
    def read(parsed: ParsedDocument) -> str:
        return " ".join(map(block_key, parsed.blocks))

    return (snapshot.cached("passage keys", path, read, warn=False) or "").split()


def _candidate(claim: Claim, verdict: StoredVerdict, authority: SnapshotView) -> Candidate:
    subject, record, rule = claim.subject, claim.record, claim.rule.block
    kind: FindingType = "reversal" if record else "drift"
    acknowledged = acknowledges(subject, record, claim.passage.block.line) if record else ""
    is_answered = verdict.seen_by == BY_JUDGE and bool(verdict.basis)
    return Candidate(
        type=kind,
        detector=JUDGE,
        place=place_of(verdict.quote, claim.passage),
        against=place_of(verdict.rule_quote, claim.rule),
        confidence=_confidence(verdict),
        signature=_signature(kind, claim, verdict.work_item, authority),
        summary=f"The judge reads this as going against a {'standing decision' if record else 'principle'}.",
        missing_proof="That the model read both texts rightly.",
        signals=(_signal(verdict),),
        work_keys=subject.facts.document.work_keys,
        exception=acknowledged or _exception(claim),
        security=is_security(f"{''.join(rule.headings[-1:])} {rule.text}"),
        judge_note=verdict.reason,
        doubted=is_answered and not verdict.upheld,
    )


def _confidence(verdict: StoredVerdict) -> float:
    if verdict.is_handed_in:
        return UPHELD
    if not verdict.basis:
        return UNCONFIRMED
    return SURE if verdict.sure and verdict.upheld else UPHELD


def _signal(verdict: StoredVerdict) -> str:
    if verdict.is_handed_in:
        return "a reply that was handed in"
    if not verdict.basis:
        return "the second request is not answered yet"
    return "upheld by the second request" if verdict.upheld else "not upheld by the second request"


def _signature(kind: str, claim: Claim, work_item: str, authority: SnapshotView) -> Signature:
    """The rule and the work item, so that it does not matter which line a model quotes."""
    if claim.record:
        against = f"{record_title(claim.record.document)}. {claim.record.place.excerpt}"
    else:
        against = claim.rule.block.text
        for principle in baseline_of(authority).principles:
            if principle.place.path == claim.rule.path and claim.rule.holds(principle.place.line):
                against = principle.restates or principle.text
    return conflict_signature(kind, Stance((), ()), against)._replace(chosen=(f"work:{work_item}",))


def _exception(claim: Claim) -> str:
    """The author's reason, where the document marks the passage as a deliberate exception."""
    facts, cited = claim.subject.facts, claim.passage.block
    for decision in facts.decisions:
        if decision.exception and decision.place.line <= cited.line <= decision.place.end_line:
            return decision.exception
    passages = read_passages(claim.subject.snapshot, claim.subject.path)
    at = passages.index(claim.passage)
    start = max(0, at - 1)
    blocks = [passage.block for passage in passages[start : at + 2]]
    if at and blocks[0].kind != "comment":
        start, blocks = at, blocks[1:]
    return find_exceptions(blocks, [(at - start, at - start)]).get(0, "")
