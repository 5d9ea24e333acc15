"""Whether two statements say the same thing, going by their words alone."""

from collections.abc import Iterable
from typing import NamedTuple

from interlore_ci.model.document import Stance
from interlore_ci.text.similarity import term_counts
from interlore_ci.text.words import terms


class SidedTerms(NamedTuple):
    counts: dict[str, int]
    chosen: frozenset[str]
    rejected: frozenset[str]  # only the terms that are not chosen as well


def sided_terms(text: str, stance: Stance) -> SidedTerms:
    chosen = _terms(stance.chosen)
    return SidedTerms(term_counts(text), chosen, _terms(stance.rejected) - chosen)


def agree(a: SidedTerms, b: SidedTerms, least_terms: int) -> bool:
    """They have that many terms on the same side (or all of them), and neither rejects what the other chooses."""
    if a.chosen & b.rejected or a.rejected & b.chosen:
        return False
    shared = len(a.chosen & b.chosen) + len(a.rejected & b.rejected)
    return shared >= least_terms or (shared > 0 and a.chosen == b.chosen and a.rejected == b.rejected)


def _terms(phrases: Iterable[str]) -> frozenset[str]:
    return frozenset(terms(" ".join(phrases)))
