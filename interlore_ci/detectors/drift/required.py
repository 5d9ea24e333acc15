"""A decision gives up what a principle asks for, or takes its opposite."""

from collections.abc import Iterator

from interlore_ci.detectors.drift.overlap import Overlap
from interlore_ci.detectors.drift_signals import Hit, Signals, weigh
from interlore_ci.documents.principles.cues import listed
from interlore_ci.model.principle import Baseline
from interlore_ci.text.reading import CHOICES, CHOSEN, DETAIL, REJECTED, REMOVED, STATEMENT
from interlore_ci.text.senses import weight

_LEAST_SHARE = 0.5
_LEAST_WEIGHT = 0.6
_NEARBY = 4  # words


def given_up_hits(overlap: Overlap, path: str) -> Iterator[Hit]:
    """ "Drop the offline mode" against "Every command works in offline mode"."""
    statement, baseline = overlap.statement, overlap.baseline
    is_short = baseline.claims.is_short
    for span in statement.spans:
        if span.side == CHOSEN or span.role > DETAIL or statement.leaves_alone(span):
            continue
        dropped = statement.thing(span.start, span.end)[0]
        whole = sum(baseline.claims.weights.get(sense) or weight(sense) for sense in dropped)
        enough = max(_LEAST_WEIGHT * (not is_short), _LEAST_SHARE * whole)
        if overlap.weight(sense for sense in dropped if sense in baseline.claims.required) < enough:
            continue
        for claim in {id(c): c for sense in dropped for c in baseline.claims.required.get(sense, ())}.values():
            shared = [sense for sense in dropped if sense in claim.core]
            principle = baseline.principles[claim.principle]
            if overlap.weight(shared) < enough or not principle.scope.covers(path) or overlap.is_beside(claim):
                continue
            signals: Signals = {
                "share of the thing": overlap.weight(shared) / whole,
                "share of the principle": overlap.weight(shared) / overlap.weight(claim.core),
                "telling words": min(1.0, overlap.weight(shared) / 2.5),
                "one word": len(shared) == 1,
                "in the statement": span.role == STATEMENT,
                "removed": span.side == REMOVED,
                "in a choice": span.cue in CHOICES,
                "not done": span.cue == "not" or span.cue in listed("negates a verb"),
                "a must, in a short file": is_short and "binding" in claim.traits and len(shared) == len(dropped),
                "dropped there too": span.side == REMOVED and "drops something" in claim.traits,
                "chooses nothing": not statement.said,
                "also chosen": overlap.share(shared),
                "same circumstances": overlap.amount({*claim.core, *claim.qualifiers}.difference(shared)),
                "takes what it rejects": overlap.amount(claim.instead),
                "rejects the same": overlap.amount(claim.instead, (REJECTED, REMOVED)),
                "ruled out elsewhere": _is_ruled_out(shared, baseline),
                **overlap.common_signals(claim, shared),
            }
            yield Hit("given-up", weigh("given up", signals), principle, claim.sentence, signals)


def _is_ruled_out(senses: list[str], baseline: Baseline) -> bool:
    """The principles name what they argue against too, in sentences with no negation."""
    return any(set(claim.core).issubset(senses) for s in senses for claim in baseline.claims.forbidden.get(s, ()))


def opposite_hits(overlap: Overlap, path: str) -> Iterator[Hit]:
    """ "Config is YAML" against "TOML for config"."""
    statement, baseline = overlap.statement, overlap.baseline
    for axis, pole, at in statement.poles:
        span = statement.span_at[at]
        if span.side != CHOSEN or span.role > DETAIL or axis not in baseline.claims.poles:
            continue
        taken = baseline.claims.poles[axis]
        sides = {(p, statement.span_at[place].side == CHOSEN) for a, p, place in statement.poles if a == axis}
        own = {statement.senses[place] for a, _, place in statement.poles if a == axis}
        nearby = set(statement.terms(max(0, at - _NEARBY), at + _NEARBY + 1)) - own
        for wanted, claim in taken:
            principle = baseline.principles[claim.principle]
            has_both = any(p == pole and other.sentence == claim.sentence for p, other in taken)
            if has_both or (wanted, True) in sides or not principle.scope.covers(path):
                continue
            about = {*claim.core, *claim.qualifiers} - own
            everywhere = not about and baseline.claims.is_short
            if everywhere or overlap.held(about, (CHOSEN,)) or (wanted, False) in sides:
                signals: Signals = {
                    "turns down what it favours": (wanted, False) in sides,
                    "same thing": min(1.0, overlap.weight(nearby.intersection(claim.core))),
                    "same circumstances": overlap.amount(about),
                    "share of the principle": float(everywhere) or overlap.share(about),
                    "in the statement": span.role == STATEMENT,
                    **overlap.common_signals(claim, own),
                }
                yield Hit("opposite", weigh("opposite", signals), principle, claim.sentence, signals)
