"""Groups texts that teach the same lesson."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

from interlore_ci.lore.grouping.opposition import Position, contradicts
from interlore_ci.lore.grouping.similarity import SAME, VARIANT, Comparison, LessonText, similarity

SAMPLE = 8  # the members of a large group that stand for it


class ClusterItem(NamedTuple):
    wording: LessonText
    position: Position
    cause: str = ""  # the category of an incident's root cause


class Cluster(NamedTuple):
    lesson: int | None  # its position among the known lessons
    members: list[int]  # positions among the new texts, the most typical first


class Relation(NamedTuple):
    """Between two groups, at least one of them new."""

    later: int
    earlier: int
    similarity: float
    opposed: bool


class Synthesis(NamedTuple):
    groups: list[Cluster]  # the known lessons in their order, then the new ones
    relations: list[Relation]  # the most alike first


def synthesize(known: Sequence[Sequence[ClusterItem]], new: Sequence[ClusterItem]) -> Synthesis:
    """Known lessons gain members, but never merge: that would retire an id."""
    clusters = _Clusters(known, new)
    clusters.merge_all()
    return clusters.result()


class _Clusters:
    """Agglomerative: the two most alike groups merge first. A group is known by its lowest position."""

    def __init__(self, known: Sequence[Sequence[ClusterItem]], new: Sequence[ClusterItem]) -> None:
        self.texts = [*(text for texts in known for text in texts), *new]
        self.first_new = len(self.texts) - len(new)
        self.members: dict[int, list[int]] = {}
        start = 0
        for size in (*map(len, known), *[1] * len(new)):
            self.members[start] = list(range(start, start + size))
            start += size
        self.near: dict[int, set[int]] = {group: set() for group in self.members}
        group_of = {position: group for group, members in self.members.items() for position in members}
        self.comparison = Comparison([text.wording for text in self.texts])
        for position in range(self.first_new, len(self.texts)):
            for other in self.comparison.nearest(position):
                if similarity([self.comparison.odds(position, other)]) >= VARIANT:
                    self.near[position].add(group_of[other])
                    self.near[group_of[other]].add(position)

    def pairs(self, a: int, b: int) -> list[tuple[int, int]]:
        return [(x, y) for x in self.members[a][:SAMPLE] for y in self.members[b][:SAMPLE]]

    def similarity(self, a: int, b: int) -> float:
        return similarity(self.comparison.odds(x, y) for x, y in self.pairs(a, b))

    def opposed(self, a: int, b: int) -> bool:
        pairs = self.pairs(a, b)
        return 2 * sum(contradicts(self.texts[x].position, self.texts[y].position) for x, y in pairs) >= len(pairs)

    def may_merge(self, a: int, b: int) -> bool:
        """The same symptoms from another cause are a related lesson, not the same one."""
        first, second = ({self.texts[member].cause for member in self.members[group]} - {""} for group in (a, b))
        return not (first and second and first.isdisjoint(second)) and not self.opposed(a, b)

    def candidates(self, group: int, others: set[int]) -> list[tuple[float, int, int]]:
        pairs = ((min(group, other), max(group, other)) for other in others)
        return [(-self.similarity(a, b), a, b) for a, b in pairs if b >= self.first_new]

    def merge_all(self) -> None:
        queue = sorted({candidate for group in self.members for candidate in self.candidates(group, self.near[group])})
        while queue and -queue[0][0] >= SAME:
            score, a, b = heapq.heappop(queue)
            if a in self.members and b in self.members and -score == self.similarity(a, b) and self.may_merge(a, b):
                for candidate in self.candidates(a, self.merge(a, b)):
                    heapq.heappush(queue, candidate)

    def merge(self, a: int, b: int) -> set[int]:
        """Returns the neighbours to score again. Once a group's sample is full, those are only the new ones."""
        sample_was_full = len(self.members[a]) >= SAMPLE
        self.members[a] += self.members.pop(b)
        gained = self.near.pop(b) - {a}
        for other in gained:
            self.near[other].remove(b)
            self.near[other].add(a)
        self.near[a].remove(b)
        self.near[a] |= gained
        return gained if sample_was_full else self.near[a]

    def result(self) -> Synthesis:
        number = {group: position for position, group in enumerate(self.members)}
        groups = [Cluster(number[group] if group < self.first_new else None, self.newcomers(group)) for group in number]
        candidates = sorted(
            {candidate for group in self.members for candidate in self.candidates(group, self.near[group])}
        )
        relations = [
            Relation(number[b], number[a], -score, self.opposed(a, b))
            for score, a, b in candidates
            if -score >= VARIANT
        ]
        return Synthesis(groups, relations)

    def newcomers(self, group: int) -> list[int]:
        members = self.members[group]
        new = [position for position in members if position >= self.first_new]
        new.sort(key=lambda a: (-round(sum(self.comparison.overlap(a, b) for b in members[:SAMPLE] if a != b), 6), a))
        return [position - self.first_new for position in new]
