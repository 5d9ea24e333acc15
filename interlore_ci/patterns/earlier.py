"""Patterns that were proposed before, and those that only repeat a rejected one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from interlore_ci.judge.passages import letters
from interlore_ci.ladder.identity import same_axis
from interlore_ci.model.document import Place
from interlore_ci.model.finding import Pattern

OPENING_LETTERS = 40  # of an excerpt, which may have been stored in part
LEAST_SHARED = 2  # work items


class EarlierPattern(NamedTuple):
    axis: str
    rejected: bool
    places: tuple[Place, ...]  # its evidence at the time


def without_repeats(patterns: Sequence[Pattern], earlier: Sequence[EarlierPattern]) -> list[Pattern]:
    """Leaves out each proposal that rests mostly on the evidence of one rejected pattern with another name."""
    rejected: dict[str, set[tuple[str, str]]] = {}
    for one in earlier:
        if one.rejected:
            rejected.setdefault(one.axis, set()).update(_marks(one.places))
    others = []
    for pattern in patterns:
        names = [axis for axis in rejected if same_axis(axis, pattern.tradeoff_axis)]
        for axis in names:
            rejected[axis].update(_marks(evidence.place for evidence in pattern.evidence))
        if not names and pattern.type == "emerging":
            others.append(pattern)
    repeats = {id(pattern) for pattern in others if any(_rests_on(pattern, marks) for marks in rejected.values())}
    return [pattern for pattern in patterns if id(pattern) not in repeats]


def _rests_on(pattern: Pattern, marks: set[tuple[str, str]]) -> bool:
    shared = {one.work_item for one in pattern.evidence if not marks.isdisjoint(_marks([one.place]))}
    return len(shared) >= LEAST_SHARED and 2 * len(shared) > pattern.unique_decisions


def _marks(places: Iterable[Place]) -> set[tuple[str, str]]:
    """A passage is known by its line and by its opening, since either may have changed."""
    marks = set()
    for place in places:
        marks.add((place.path, str(place.line)))
        marks.add((place.path, letters(place.excerpt)[:OPENING_LETTERS]))
    return marks
