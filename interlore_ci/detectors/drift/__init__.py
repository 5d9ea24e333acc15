"""Finds decisions that go against a principle: runs every drift check, and picks the hits to report."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from interlore_ci.detectors import conflict_signature
from interlore_ci.detectors.drift.concrete import banned_code_hits, named_hits, stack_hits, untested_hits
from interlore_ci.detectors.drift.sieve import may_be_sure
from interlore_ci.detectors.drift.wording import FORBIDDEN, Overlap, forbidden_hits, limit_hits
from interlore_ci.detectors.principles import baseline_of
from interlore_ci.detectors.rule_matching import BUILT_IN_RULE, TEAM_RULE, covers, is_excused, rule_hits
from interlore_ci.detectors.statement import (
    NEAR_MISS,
    PLAINLY,
    WINDOW,
    Hit,
    Signals,
    Statement,
    committing_starts,
    is_stack_field,
    opening_of,
)
from interlore_ci.documents.decisions.commitments import CODE, FIELD, ROW
from interlore_ci.model.document import Decision, Document, Place, Stance, shorten
from interlore_ci.model.finding import MODERATE, Candidate
from interlore_ci.model.principle import CompiledPrinciples, Principle, ReadyRule
from interlore_ci.text.reading import CHOSEN, STATEMENT, word_class
from interlore_ci.text.words import words

if TYPE_CHECKING:
    from interlore_ci.model.detector import SnapshotView, Subject

# The checks that need no weights. Each takes a statement, the principles and the document's path, and yields hits.
# To add one, write that function and its `HitKind` in a file beside this one, list it here, and let its texts
# through the sieve.
CHECKS = (
    named_hits,
    stack_hits,
    untested_hits,
)

_LEAST_SIGNAL = 0.2  # a weaker signal is not named in the finding
_UNCOMMITTED = 0.55  # what a built-in rule needs where the text is no order and no pledge
_SILENT = MODERATE - 0.05


class Drift:
    """The detector for decisions and commitments that go against a principle."""

    name = "drift"

    def find(self, subject: "Subject", authority: "SnapshotView") -> list[Candidate]:
        def search() -> list[Candidate]:
            facts = subject.facts
            if not facts.decisions and not facts.commitments:
                return []
            return find_drift(facts.document, facts.decisions, facts.commitments, baseline_of(authority))

        return subject.cached(self.name, lambda: authority.baseline_version, search)


def find_drift(
    document: Document, decisions: Sequence[Decision], commitments: Sequence[Decision], baseline: CompiledPrinciples
) -> list[Candidate]:
    """Near misses come as findings of low confidence. A conflict that commitments repeat is reported once."""
    if not baseline.principles and not baseline.rules:
        return []
    findings: list[Candidate] = []
    for decision in decisions:
        findings += _in_decision(document, decision, baseline)
    seen = set()
    for commitment in commitments:
        for finding in _in_commitment(document, commitment, baseline):
            if (finding.signature, finding.exception) not in seen:
                seen.add((finding.signature, finding.exception))
                findings.append(finding)
    return findings


def _in_decision(document: Document, decision: Decision, baseline: CompiledPrinciples) -> Iterator[Candidate]:
    found = opening_hits(opening_of(decision), baseline, document.path)
    for start in committing_starts(decision.text):
        if start > 0 and decision.stance.chosen:
            found += sure_hits(decision.text[start : start + WINDOW], baseline, document.path)
    for statement, hit in to_report(found):
        yield _finding(document, decision, decision.place, _point(statement), hit)


def _in_commitment(document: Document, commitment: Decision, baseline: CompiledPrinciples) -> Iterator[Candidate]:
    if CODE in commitment.signals:
        for place, code, hit in banned_code_hits(commitment, baseline, document.path):
            yield _finding(document, commitment, place, Stance((code,), ()), hit)
        return
    text = commitment.text
    if ROW in commitment.signals:
        text = text.replace(" | ", ": ", 1)  # a table's row reads like a field
    starts = list(committing_starts(text))
    if starts[:1] != [0] and (FIELD in commitment.signals or is_stack_field(text)):
        starts.insert(0, 0)
    found = []
    for start in starts:
        found += sure_hits(text[start : start + WINDOW], baseline, document.path)
    for statement, hit in to_report(found):
        yield _finding(document, commitment, commitment.place, _point(statement), hit)


def _finding(document: Document, source: Decision, place: Place, point: Stance, hit: Hit) -> Candidate:
    principle = hit.principle
    quote = hit.sentence
    if principle.negative:
        quote = f"{principle.context} {quote}".strip()
    return Candidate(
        type="drift",
        detector=hit.detector,
        place=place,
        against=principle.place._replace(excerpt=shorten(quote)),
        confidence=round(hit.confidence, 2),
        signature=conflict_signature("drift", point, principle.restates or principle.text),
        summary=f'{hit.kind.summary}: "{shorten(quote, 160)}"',
        missing_proof=hit.kind.missing_proof,
        signals=tuple(name for name, value in hit.signals.items() if value >= _LEAST_SIGNAL),
        work_keys=document.work_keys,
        exception=source.exception,
        security=is_security(f"{principle.section} {hit.sentence}"),
    )


def is_security(principle: str) -> bool:
    """Whether publishing a breach of this principle could expose a weakness."""
    return not word_class("security").isdisjoint(words(principle))


def _point(statement: Statement) -> Stance:
    """The stance without its reasons, which are what people reword most."""
    spans = [span for span in statement.spans if span.role == STATEMENT] or statement.spans
    chosen, rejected = [], []
    for span in spans:
        phrase = " ".join(statement.words[span.start : span.end])
        if span.side == CHOSEN:
            chosen.append(phrase)
        else:
            rejected.append(phrase)
    return Stance(tuple(chosen), tuple(rejected))


class StatementHit(NamedTuple):
    statement: Statement
    hit: Hit


def opening_hits(statement: Statement, baseline: CompiledPrinciples, path: str) -> list[StatementHit]:
    """The hits on the opening of a decision, near misses included."""
    hits = []
    for hit in weighed_hits(statement, baseline, path):
        if hit.confidence >= NEAR_MISS:
            hits.append(_quieted(hit, statement))
    hits += _concrete_hits(statement, baseline, path)
    return [StatementHit(statement, _within_rules(hit, statement, baseline, path)) for hit in hits]


def sure_hits(text: str, baseline: CompiledPrinciples, path: str) -> list[StatementHit]:
    """The hits on a task, a requirement, a field or a later sentence. There are many, so only sure hits count."""
    if not may_be_sure(text, baseline):
        return []
    statement = Statement(text)
    hits = _concrete_hits(statement, baseline, path)
    for hit in weighed_hits(statement, baseline, path):
        if _quieted(hit, statement).confidence >= hit.kind.sure_enough:
            hits.append(hit)
    return [StatementHit(statement, _within_rules(hit, statement, baseline, path)) for hit in hits]


def weighed_hits(statement: Statement, baseline: CompiledPrinciples, path: str) -> list[Hit]:
    """The hits of the checks that weigh signals: a principle's wording, its numbers, and rules."""
    if not statement.words:
        return []
    overlap = Overlap(statement, baseline)
    worded = [*forbidden_hits(overlap, path), *limit_hits(overlap, path)]
    return [*worded, *rule_hits(statement, baseline.matcher, path, partial(_beside_rule, overlap, worded))]


def to_report(found: Sequence[StatementHit]) -> list[StatementHit]:
    """The best hit that needs no rule of the team's, and the best one from such a rule if it is another conflict.

    The first is chosen as if the team had no rules, so that adding a rule neither loses a finding nor changes its id.
    """
    if not found:
        return []
    own = _best([one for one in found if one.hit.kind != TEAM_RULE])
    ruled = _best([one for one in found if one.hit.kind == TEAM_RULE])
    if not own or not ruled:
        return [one for one in (own, ruled) if one]
    if own.hit.confidence < MODERATE:
        return [max(ruled, own, key=lambda one: one.hit.confidence)]
    if not _agree(own.hit, ruled.hit):
        return [own, ruled] if ruled.hit.confidence >= MODERATE else [own]
    if ruled.hit.confidence < own.hit.confidence:
        return [own]
    merged = ruled.hit._replace(principle=own.hit.principle, sentence=own.hit.sentence)
    return [StatementHit(own.statement, merged)]


def _best(found: Sequence[StatementHit]) -> StatementHit | None:
    """The surest hit on the first statement that has one to show; failing that, the nearest miss."""
    shown = [one for one in found if one.hit.confidence >= MODERATE]
    if shown:
        found = [one for one in shown if one.statement is shown[0].statement]
    return min(found, key=lambda one: (-one.hit.confidence, one.hit.principle.place), default=None)


def _concrete_hits(statement: Statement, baseline: CompiledPrinciples, path: str) -> list[Hit]:
    if not statement.words or statement.is_non_goal:
        return []
    hits: list[Hit] = []
    for check in CHECKS:
        hits += check(statement, baseline, path)
    return hits


def _quieted(hit: Hit, statement: Statement) -> Hit:
    """The hit, made silent if the statement may only restate the principle."""
    if MODERATE <= hit.confidence < PLAINLY and _may_restate(hit, statement):
        return hit._replace(confidence=_SILENT, signals={**hit.signals, "may restate the principle": True})
    return hit


def _may_restate(hit: Hit, statement: Statement) -> bool:
    """Whether it shares a principle's words without plainly committing to a breach. Such text mostly agrees."""
    if statement.commits:
        return False
    if statement.strength < 1.0 or (hit.kind == FORBIDDEN and statement.denies):
        return True
    return hit.kind == BUILT_IN_RULE and hit.confidence < _UNCOMMITTED


def _beside_rule(overlap: Overlap, worded: Sequence[Hit], ready: ReadyRule) -> Signals:
    """What the wording of the principles says of a rule's hit."""
    quoted = {passage.sentence for passage in ready.passages}
    agreement, echo = 0.0, 0.0
    for hit in worded:
        if _quotes(ready, hit.principle):
            agreement = max(agreement, hit.confidence)
    for sentence, likeness in overlap.echoes.items():
        if sentence not in quoted:
            echo = max(echo, likeness)
    return {"its wording agrees": agreement, "echoes another sentence": echo}


def _within_rules(hit: Hit, statement: Statement, baseline: CompiledPrinciples, path: str) -> Hit:
    """The `unless` and `paths` of a team's rule hold for every hit on its principle."""
    if hit.kind == TEAM_RULE:
        return hit
    own = [ready for ready in baseline.matcher.rules if not ready.rule.name and _quotes(ready, hit.principle)]
    if own and all(is_excused(statement, ready) or not covers(ready, path) for ready in own):
        return hit._replace(confidence=NEAR_MISS, signals={**hit.signals, "the rule's exception": True})
    return hit


def _agree(a: Hit, b: Hit) -> bool:
    """Whether a hit and a rule's hit are on the same principle."""
    if (a.principle.restates or a.principle.text) == (b.principle.restates or b.principle.text):
        return True
    if a.rule and _quotes(a.rule, b.principle):
        return True
    return b.rule is not None and _quotes(b.rule, a.principle)


def _quotes(ready: ReadyRule, principle: Principle) -> bool:
    return any(passage.principle.place == principle.place for passage in ready.passages)
