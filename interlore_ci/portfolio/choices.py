"""Where projects made the same choice, and where they took opposite sides."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from interlore_ci.model.finding import MODERATE
from interlore_ci.portfolio.pyro.history import INTENSITIES
from interlore_ci.portfolio.scans import ProjectChoice, Scan
from interlore_ci.text.words import stems

# A project is on a side only if it went that way at least three times for every two the other way,
# and by more than one work item, which a single misreading could give.
MAJORITY = 1.5
LEAD = 2


class Stand(NamedTuple):
    """One project's side of an axis."""

    project: str
    choice: ProjectChoice


class Side(NamedTuple):
    axis: str
    pole: str
    stands: tuple[Stand, ...]  # the firmest first

    @property
    def depth(self) -> int:
        """The intensities added up: an established habit is high, an emerging one medium."""
        return sum(INTENSITIES["high" if stand.choice.established else "medium"] for stand in self.stands)

    @property
    def work_items(self) -> int:
        return sum(stand.choice.work_items for stand in self.stands)


class Split(NamedTuple):
    axis: str
    sides: tuple[Side, ...]  # the deepest first


def compare_choices(scans: Sequence[Scan]) -> tuple[list[Side], list[Split]]:
    """The sides that two or more projects share, deepest first; and the axes with projects on both sides."""
    axes: dict[frozenset[str], dict[str, list[Stand]]] = {}
    for scan in scans:
        for axis, choice in _sides_taken(scan.choices).items():
            axes.setdefault(axis, {}).setdefault(_key(choice.pole), []).append(Stand(scan.name, choice))
    shared, splits = [], []
    for poles in axes.values():
        sides = sorted(map(_side, poles.values()), key=_rank)
        shared += [side for side in sides if len(side.stands) >= 2]
        if len(sides) >= 2:
            splits.append(Split(sides[0].axis, tuple(sides)))
    # A disagreement is as deep as its weaker side.
    return sorted(shared, key=_rank), sorted(splits, key=lambda split: _rank(split.sides[1]))


def _sides_taken(choices: Iterable[ProjectChoice]) -> dict[frozenset[str], ProjectChoice]:
    taken: dict[frozenset[str], ProjectChoice] = {}
    for choice in sorted(choices, key=lambda choice: -choice.work_items):
        others = choice.opposed_work_items
        if choice.confidence >= MODERATE and choice.work_items >= max(MAJORITY * others, others + LEAD):
            taken.setdefault(frozenset(map(_key, choice.axis.split(" vs "))), choice)
    return taken


def _key(name: str) -> str:
    """The stems of a name. Documents and configs name their own axes, with any inflection."""
    return " ".join(stems(name))


def _side(stands: list[Stand]) -> Side:
    ordered = sorted(stands, key=lambda stand: (-stand.choice.work_items, stand.project))
    return Side(ordered[0].choice.axis, ordered[0].choice.pole, tuple(ordered))


def _rank(side: Side) -> tuple[int, int, int, str, str]:
    return -side.depth, -len(side.stands), -side.work_items, side.axis, side.pole
