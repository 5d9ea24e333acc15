"""A decision sets a number beyond a principle's bound: "lower coverage to 70%" against "at least 90%"."""

from collections.abc import Iterator

from interlore_ci.detectors.drift.overlap import Overlap
from interlore_ci.detectors.hits import Hit, Signals, weigh
from interlore_ci.detectors.statement import Statement
from interlore_ci.documents.principles.limits import Quantity, quantities
from interlore_ci.text.reading import CHOSEN, DETAIL, STATEMENT

_REACH = 6  # words between a number and what it measures
_FAR_OFF = 20  # times the bound: minutes against a bound in milliseconds measure something else


def limit_hits(overlap: Overlap, path: str) -> Iterator[Hit]:
    statement, baseline = overlap.statement, overlap.baseline
    if not baseline.claims.limits:
        return
    chosen = list(_chosen_quantities(statement))
    units = [quantity.unit for quantity, _ in chosen]
    for quantity, at in chosen:
        if units.count(quantity.unit) > 1:
            continue  # in "backend 80%, frontend 70%", words do not show which bound goes with which number
        nearby = set(statement.terms(max(0, at - _REACH), at + _REACH))
        for limit in baseline.claims.limits.get(quantity.unit, ()):
            principle = baseline.principles[limit.principle]
            is_beyond = quantity.amount < limit.amount if limit.at_least else quantity.amount > limit.amount
            if is_beyond and principle.scope.covers(path) and nearby.intersection(limit.about):
                signals: Signals = {
                    "same thing": overlap.amount(limit.about),
                    "share of the principle": overlap.share(limit.about),
                    "far off": not limit.amount / _FAR_OFF < quantity.amount < limit.amount * _FAR_OFF,
                    "in the statement": statement.span_at[at].role == STATEMENT,
                    **statement.circumstances(baseline.claims.topics[limit.principle], principle),
                }
                yield Hit("limit", weigh("limit", signals), principle, limit.sentence, signals)


def _chosen_quantities(statement: Statement) -> Iterator[tuple[Quantity, int]]:
    """Each with its position. In "from 400 ms to 90 ms" the first is the past."""
    for number, sentence in enumerate(statement.sentences):
        for quantity in quantities(sentence):
            places = (at for at, word in enumerate(statement.words) if word.startswith(quantity.digits))
            at = next((at for at in places if statement.span_at[at].sentence == number), None)
            if at is None or quantity.before.endswith(("from", "by")):
                continue
            if statement.span_at[at].side == CHOSEN and statement.span_at[at].role <= DETAIL:
                yield quantity, at
