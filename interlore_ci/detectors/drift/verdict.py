"""Of all that the detectors find in one decision or commitment, the hits to report."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from interlore_ci.detectors.drift.forbidden import forbidden_hits
from interlore_ci.detectors.drift.limits import limit_hits
from interlore_ci.detectors.drift.named import named_hits
from interlore_ci.detectors.drift.overlap import Overlap
from interlore_ci.detectors.drift.stack import stack_hits
from interlore_ci.detectors.drift.untested import untested_hits
from interlore_ci.detectors.hits import CONCRETE, NEAR_MISS, PLAINLY, Hit, Signals
from interlore_ci.detectors.rules.scoring import covers, is_excused, rule_hits
from interlore_ci.detectors.statement import Statement
from interlore_ci.model.finding import MODERATE
from interlore_ci.model.principle import CompiledPrinciples, Principle, ReadyRule

# What a weighed hit needs to be shown anywhere but at the opening of a decision. Other detectors need PLAINLY.
_SURE_ENOUGH = {"limit": CONCRETE, "rule": CONCRETE}
_UNCOMMITTED = 0.55  # what a built-in rule needs where the text is no order and no pledge
_SILENT = MODERATE - 0.05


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
