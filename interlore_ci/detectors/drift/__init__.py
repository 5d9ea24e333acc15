"""Finds decisions that go against a principle: runs every drift check, and picks the hits to report."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from interlore_ci.detectors import conflict_signature
from interlore_ci.detectors.drift.concrete import banned_code_hits, named_hits, stack_hits, untested_hits
from interlore_ci.detectors.drift.wording import Overlap, forbidden_hits, limit_hits
from interlore_ci.detectors.principles import baseline_of
from interlore_ci.detectors.rule_matching import covers, is_excused, rule_hits
from interlore_ci.detectors.statement import (
    CONCRETE,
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
from interlore_ci.model.detector import SnapshotView, Subject
from interlore_ci.model.document import Decision, Document, Place, Stance, shorten
from interlore_ci.model.finding import MODERATE, Candidate
from interlore_ci.model.principle import CompiledPrinciples, Principle, ReadyRule
from interlore_ci.text.reading import CHOSEN, STATEMENT, word_class
from interlore_ci.text.words import words

# By detector: how the summary starts, and what a person would have to confirm.
_WORDING = {
    "forbidden": ("This chooses what a principle rules out", "That the principle covers this case."),
    "banned-code": ("This code uses what a principle bans", "That the code is meant to ship as it is written."),
    "stack": ("This departs from a technology that a principle fixes", "That both speak of the same part."),
    "untested": ("This plans no tests, though a principle requires them", "That the work changes code."),
    "limit": ("This sets a number beyond a principle's bound", "That both measure the same thing."),
    "rule": ("This goes against a principle", "That the principle covers this case, and no exception does."),
    "built-in-rule": ("This goes against a principle", "That the principle is meant to cover this case."),
}

# What a weighed hit needs to be shown anywhere but at the opening of a decision. Other detectors need PLAINLY.
_SURE_ENOUGH = {"limit": CONCRETE, "rule": CONCRETE}
_UNCOMMITTED = 0.55  # what a built-in rule needs where the text is no order and no pledge
_SILENT = MODERATE - 0.05


class Drift:
    name = "drift"

    def find(self, subject: Subject, authority: SnapshotView) -> list[Candidate]:
        facts = subject.facts
        if not facts.decisions and not facts.commitments:
            return []
        return subject.cached(
            self.name,
            lambda: authority.baseline_version,
            lambda: find_drift(facts.document, facts.decisions, facts.commitments, baseline_of(authority)),
        )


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
    for start in committing_starts(decision.text) if decision.stance.chosen else ():
        if start > 0:
            found += sure_hits(Statement(decision.text[start : start + WINDOW]), baseline, document.path)
    for statement, hit in to_report(found):
        yield _finding(document, decision, decision.place, _point(statement), hit)


def _in_commitment(document: Document, commitment: Decision, baseline: CompiledPrinciples) -> Iterator[Candidate]:
    if CODE in commitment.signals:
        for place, code, hit in banned_code_hits(commitment, baseline, document.path):
            yield _finding(document, commitment, place, Stance((code,), ()), hit)
        return
    text = commitment.text.replace(" | ", ": ", 1) if ROW in commitment.signals else commitment.text
    starts = list(committing_starts(text))
    if starts[:1] != [0] and (FIELD in commitment.signals or is_stack_field(text)):
        starts.insert(0, 0)
    found = []
    for start in starts:
        found += sure_hits(Statement(text[start : start + WINDOW]), baseline, document.path)
    for statement, hit in to_report(found):
        yield _finding(document, commitment, commitment.place, _point(statement), hit)


def _finding(document: Document, source: Decision, place: Place, point: Stance, hit: Hit) -> Candidate:
    principle = hit.principle
    opening, proof = _WORDING[hit.detector]
    quote = f"{principle.context} {hit.sentence}".strip() if principle.negative else hit.sentence
    return Candidate(
        "drift",
        hit.detector,
        place,
        principle.place._replace(excerpt=shorten(quote)),
        round(hit.confidence, 2),
        conflict_signature("drift", point, principle.restates or principle.text),
        f'{opening}: "{shorten(quote, 160)}"',
        proof,
        tuple(name for name, value in hit.signals.items() if value >= 0.2),
        document.work_keys,
        exception=source.exception,
        security=is_security(f"{principle.section} {hit.sentence}"),
    )


def is_security(principle: str) -> bool:
    """Whether publishing a breach of this principle could expose a weakness."""
    return not word_class("security").isdisjoint(words(principle))


def _point(statement: Statement) -> Stance:
    """The stance without its reasons, which are what people reword most."""
    spans = [span for span in statement.spans if span.role == STATEMENT] or statement.spans
    phrases = [(" ".join(statement.words[span.start : span.end]), span.side == CHOSEN) for span in spans]
    return Stance(
        tuple(text for text, chosen in phrases if chosen), tuple(text for text, chosen in phrases if not chosen)
    )


class Found(NamedTuple):
    statement: Statement
    hit: Hit


def opening_hits(statement: Statement, baseline: CompiledPrinciples, path: str) -> list[Found]:
    """The hits on the opening of a decision, near misses included."""
    hits = [_quieted(hit, statement) for hit in weighed_hits(statement, baseline, path) if hit.confidence >= NEAR_MISS]
    hits += _concrete_hits(statement, baseline, path)
    return [Found(statement, _within_rules(hit, statement, baseline, path)) for hit in hits]


def sure_hits(statement: Statement, baseline: CompiledPrinciples, path: str) -> list[Found]:
    """The hits on a task, a requirement, a field or a later sentence. There are many, so only sure hits count."""
    hits = _concrete_hits(statement, baseline, path)
    for hit in weighed_hits(statement, baseline, path):
        if _quieted(hit, statement).confidence >= _SURE_ENOUGH.get(hit.detector, PLAINLY):
            hits.append(hit)
    return [Found(statement, _within_rules(hit, statement, baseline, path)) for hit in hits]


def weighed_hits(statement: Statement, baseline: CompiledPrinciples, path: str) -> list[Hit]:
    if not statement.words:
        return []
    overlap = Overlap(statement, baseline)
    worded = [*forbidden_hits(overlap, path), *limit_hits(overlap, path)]
    return [*worded, *rule_hits(statement, baseline.matcher, path, partial(_beside_rule, overlap, worded))]


def to_report(found: Sequence[Found]) -> list[Found]:
    """The best hit that needs no rule of the team's, and the best one from such a rule if it is another conflict.

    The first is chosen as if the team had no rules, so that adding a rule neither loses a finding nor changes its id.
    """
    own = _best([one for one in found if one.hit.detector != "rule"])
    ruled = _best([one for one in found if one.hit.detector == "rule"])
    if not own or not ruled:
        return [one for one in (own, ruled) if one]
    if own.hit.confidence < MODERATE:
        return [max(ruled, own, key=lambda one: one.hit.confidence)]
    if not _agree(own.hit, ruled.hit):
        return [own, ruled] if ruled.hit.confidence >= MODERATE else [own]
    if ruled.hit.confidence < own.hit.confidence:
        return [own]
    return [own._replace(hit=ruled.hit._replace(principle=own.hit.principle, sentence=own.hit.sentence))]


def _best(found: Sequence[Found]) -> Found | None:
    """The surest hit on the first statement that has one to show; failing that, the nearest miss."""
    shown = [one for one in found if one.hit.confidence >= MODERATE]
    if shown:
        found = [one for one in shown if one.statement is shown[0].statement]
    return min(found, key=lambda one: (-one.hit.confidence, one.hit.principle.place), default=None)


def _concrete_hits(statement: Statement, baseline: CompiledPrinciples, path: str) -> list[Hit]:
    if not statement.words or statement.is_non_goal:
        return []
    return [
        *named_hits(statement, baseline, path),
        *stack_hits(statement, baseline, path),
        *untested_hits(statement.text, baseline, path),
    ]


def _quieted(hit: Hit, statement: Statement) -> Hit:
    if MODERATE <= hit.confidence < PLAINLY and _may_restate(hit, statement):
        return hit._replace(confidence=_SILENT, signals={**hit.signals, "may restate the principle": True})
    return hit


def _may_restate(hit: Hit, statement: Statement) -> bool:
    """On real history, what shares a principle's words without plainly committing to a breach mostly agrees with it."""
    if statement.commits:
        return False
    if statement.strength < 1.0 or (hit.detector == "forbidden" and statement.denies):
        return True
    return hit.detector == "built-in-rule" and hit.confidence < _UNCOMMITTED


def _beside_rule(overlap: Overlap, worded: Sequence[Hit], ready: ReadyRule) -> Signals:
    """What the wording of the principles says of a rule's hit."""
    quoted = {passage.sentence for passage in ready.passages}
    return {
        "its wording agrees": max((hit.confidence for hit in worded if _quotes(ready, hit.principle)), default=0.0),
        "echoes another sentence": max((v for text, v in overlap.echoes.items() if text not in quoted), default=0.0),
    }


def _within_rules(hit: Hit, statement: Statement, baseline: CompiledPrinciples, path: str) -> Hit:
    """The `unless` and `paths` of a team's rule hold for every hit on its principle."""
    if hit.detector == "rule":
        return hit
    own = [ready for ready in baseline.matcher.rules if not ready.rule.name and _quotes(ready, hit.principle)]
    if own and all(is_excused(statement, ready) or not covers(ready, path) for ready in own):
        return hit._replace(confidence=NEAR_MISS, signals={**hit.signals, "the rule's exception": True})
    return hit


def _agree(a: Hit, b: Hit) -> bool:
    if (a.principle.restates or a.principle.text) == (b.principle.restates or b.principle.text):
        return True
    return any(hit.rule and _quotes(hit.rule, other.principle) for hit, other in ((a, b), (b, a)))


def _quotes(ready: ReadyRule, principle: Principle) -> bool:
    return any(passage.principle.place == principle.place for passage in ready.passages)
