"""Of all that the detectors find in one decision, the one hit to report."""

from collections.abc import Sequence
from functools import partial

from interlore_ci.detectors.drift.forbidden import forbidden_hits
from interlore_ci.detectors.drift.limits import limit_hits
from interlore_ci.detectors.drift.overlap import Overlap
from interlore_ci.detectors.drift.required import given_up_hits, opposite_hits
from interlore_ci.detectors.drift_signals import BELOW_HIGH, NEAR_MISS, Hit, Signals, Statement
from interlore_ci.detectors.rules.scoring import covers, is_excused, rule_hits
from interlore_ci.model.finding import MODERATE
from interlore_ci.model.principle import Baseline, Principle, ReadyRule

# Taken from a hit on a principle that the team has a rule for: one from its wording, and one from a built-in rule.
_RULE_KNOWS_BETTER, _OWN_RULE_KNOWS_BETTER = 0.3, 0.2
_SECOND_OPINION = 0.25  # the share of another detector's confidence that is added where it agrees


def best_hit(statement: Statement, baseline: Baseline, path: str) -> Hit | None:
    hits = [hit for hit in all_hits(statement, baseline, path) if hit.confidence >= NEAR_MISS]
    if not hits:
        return None
    best = _surest([_within_rules(hit, statement, baseline, path) for hit in hits])
    if best and best.detector == "rule":
        # Cite what was cited before there was a rule, so that adding one keeps the finding's id.
        plain = _surest([hit for hit in hits if hit.detector != "rule"])
        if plain and plain.confidence >= MODERATE and _agree(best, plain):
            return best._replace(principle=plain.principle, sentence=plain.sentence)
    return best


def all_hits(statement: Statement, baseline: Baseline, path: str) -> list[Hit]:
    if not statement.words:
        return []
    detectors = (forbidden_hits, given_up_hits, opposite_hits, limit_hits)
    overlap = Overlap(statement, baseline)
    plain = [hit for detect in detectors for hit in detect(overlap, path)]
    return [*plain, *rule_hits(statement, baseline.matcher, path, partial(_beside_rule, overlap, plain))]


def _beside_rule(overlap: Overlap, plain: Sequence[Hit], ready: ReadyRule) -> Signals:
    """What the wording of the principles says of a rule's hit."""
    quoted = {passage.sentence for passage in ready.passages}
    return {
        "its wording agrees": max((hit.confidence for hit in plain if _quotes(ready, hit.principle)), default=0.0),
        "echoes another sentence": max((v for text, v in overlap.echoes.items() if text not in quoted), default=0.0),
    }


def _within_rules(hit: Hit, statement: Statement, baseline: Baseline, path: str) -> Hit:
    """A team's rule knows its principle's exceptions and reach better than the wording does."""
    if hit.detector == "rule":
        return hit
    own = [ready for ready in baseline.matcher.rules if not ready.rule.name and _quotes(ready, hit.principle)]
    if own and all(is_excused(statement, ready) or not covers(ready, path) for ready in own):
        return hit._replace(confidence=NEAR_MISS, signals={**hit.signals, "the rule's exception": True})
    if own and hit.confidence <= BELOW_HIGH:
        doubt = _OWN_RULE_KNOWS_BETTER if hit.rule else _RULE_KNOWS_BETTER
        return hit._replace(confidence=max(NEAR_MISS, hit.confidence - doubt))
    return hit


def _surest(hits: Sequence[Hit]) -> Hit | None:
    if not hits:
        return None
    best, *hits = sorted(hits, key=lambda hit: (-hit.confidence, hit.principle.place))
    # A rule's hit has the wording's opinion among its signals already.
    others = (hit for hit in hits if hit.detector != best.detector and bool(hit.rule) == bool(best.rule))
    second = next((hit for hit in others if hit.confidence > NEAR_MISS and _agree(best, hit)), None)
    if not second or best.confidence >= BELOW_HIGH:
        return best
    confidence = min(BELOW_HIGH, best.confidence + _SECOND_OPINION * second.confidence)
    return best._replace(confidence=confidence, signals={**best.signals, f"{second.detector} agrees": True})


def _agree(a: Hit, b: Hit) -> bool:
    same = (a.principle.restates or a.principle.text) == (b.principle.restates or b.principle.text)
    return same or any(hit.rule and _quotes(hit.rule, other.principle) for hit, other in ((a, b), (b, a)))


def _quotes(ready: ReadyRule, principle: Principle) -> bool:
    return any(passage.principle.place == principle.place for passage in ready.passages)
