"""A decision sets a number beyond a principle's bound: "lower coverage to 70%" against "at least 90%"."""

from collections.abc import Iterator

from interlore_ci.detectors.drift.overlap import Overlap
from interlore_ci.detectors.drift_signals import Hit, Signals, Statement, weigh
from interlore_ci.documents.principles.limits import Quantity, quantities
from interlore_ci.text.reading import CHOSEN, DETAIL, STATEMENT

_FAR_OFF = 20  # times the bound: minutes against a bound in milliseconds measure something else


def limit_hits(overlap: Overlap, path: str) -> Iterator[Hit]:
    statement, baseline = overlap.statement, overlap.baseline
    if not baseline.claims.limits:
        return
    for quantity, role in _chosen_quantities(statement):
        for limit in baseline.claims.limits.get(quantity.unit, ()):
            principle = baseline.principles[limit.principle]
            is_beyond = quantity.amount < limit.amount if limit.at_least else quantity.amount > limit.amount
            if is_beyond and principle.scope.covers(path):
                signals: Signals = {
                    "same thing": overlap.amount(limit.about),
                    "share of the principle": overlap.share(limit.about),
                    "far off": not limit.amount / _FAR_OFF < quantity.amount < limit.amount * _FAR_OFF,
                    "in the statement": role == STATEMENT,
                    **statement.circumstances(baseline.claims.topics[limit.principle], principle),
                }
                yield Hit("limit", weigh("limit", signals), principle, limit.sentence, signals)


def _chosen_quantities(statement: Statement) -> Iterator[tuple[Quantity, int]]:
    """With each its role. In "from 400 ms to 90 ms" the first is the past."""
    for number, sentence in enumerate(statement.sentences):
        for quantity in quantities(sentence):
            places = (at for at, word in enumerate(statement.words) if word.startswith(quantity.digits))
            span = next((span for at in places if (span := statement.span_at[at]).sentence == number), None)
            if span and span.side == CHOSEN and span.role <= DETAIL and not quantity.before.endswith(("from", "by")):
                yield quantity, span.role
