"""Decisions that different work items word almost alike."""

import re
from collections.abc import Sequence, Set
from typing import NamedTuple

from interlore_ci.model.document import Decision, Place, Stance
from interlore_ci.patterns.sentences import moods_of
from interlore_ci.text.similarity import earlier_neighbours
from interlore_ci.text.words import sentences, terms

ALIKE = 0.75  # the share of their terms; rarity would mislead, as what recurs in a small repository is never rare
TERM_COUNTS = range(2, 21)
_LABEL = re.compile(r"^(?:[\w ]{0,20}(?:decision|option|choice)[\w ]{0,6}[:.] |\d{1,2}[.)] )", re.IGNORECASE)
# A blank left to fill in, a table row, a sentence that leans on its surroundings, or a report of one day.
_UNFIT = re.compile(
    r"[{\[<][^{\[<]{1,60}[}\]>]| \| |[:?]$|^(?:this|that|it|these|they|see|option)\b|\bon \d{4}-\d\d-\d\d",
    re.IGNORECASE,
)


class OpeningSentence(NamedTuple):
    """A decision's first sentence."""

    sentence: str
    terms: tuple[str, ...]
    weight: float
    place: Place


def read_opening(decision: Decision) -> OpeningSentence | None:
    sentence = next(iter(sentences(_LABEL.sub("", decision.text))), "")
    sentence = sentence.partition(" because ")[0].rstrip(",").replace('"', "")
    if _UNFIT.search(sentence) or not _lays_down(sentence, decision):
        return None
    marked = tuple(sorted(marked_terms(sentence, decision.stance)))
    if len(marked) not in TERM_COUNTS:
        return None
    return OpeningSentence(sentence, marked, decision.strength, decision.place)


def marked_terms(sentence: str, stance: Stance) -> set[str]:
    """Those that the stance only rejects start with a minus, so that opposite statements share little."""
    rejected = set(terms(" ".join(stance.rejected))) - set(terms(" ".join(stance.chosen)))
    return {f"-{term}" if term in rejected else term for term in terms(sentence)}


def _lays_down(sentence: str, decision: Decision) -> bool:
    """Its author labels it a decision, or it is worded as a rule. A bare non-goal is neither."""
    moods = moods_of(sentence)
    return "tentative" not in moods and ("binding" in moods or "decision:" in decision.text[:30].lower())


def alike_groups(wordings: Sequence[OpeningSentence]) -> list[list[int]]:
    """Positions in `wordings`. Each group's members are all like its first, so that no chain drifts off the subject."""
    copies: dict[tuple[str, ...], list[int]] = {}
    for position, wording in enumerate(wordings):
        copies.setdefault(wording.terms, []).append(position)
    distinct = list(map(set, copies))
    groups = dict(enumerate(copies.values()))
    for later, neighbours in enumerate(earlier_neighbours(distinct)):
        for earlier in neighbours:
            if earlier in groups and alike(distinct[earlier], distinct[later]):
                groups[earlier] += groups.pop(later)
                break
    return [group for group in groups.values() if len(group) > 1]


def alike(a: Set[str], b: Set[str]) -> bool:
    """Whether two sets of marked terms are mostly the same, and neither rejects a term that the other chooses."""
    if 2 * len(a & b) < ALIKE * (len(a) + len(b)):
        return False
    differing = a ^ b
    return not any(f"-{term}" in differing for term in differing)
