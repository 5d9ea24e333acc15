"""Groups the texts that teach the same lesson: as the judge says, and where it has not spoken, by similarity."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from interlore_ci.lore.grouping.opposition import Position, contradicts, may_agree
from interlore_ci.lore.grouping.similarity import SAME, VARIANT, Comparison, LessonText, similarity
from interlore_ci.lore.values import JudgedLesson
from interlore_ci.model.progress import Progress, no_progress

SAMPLE = 8  # the members of a large cluster that stand for it


class ClusterItem(NamedTuple):
    text: LessonText
    position: Position
    cause: str = ""  # the category of an incident's root cause
    judged: JudgedLesson | None = None


class Cluster(NamedTuple):
    lesson: int | None  # its position among the known lessons
    members: list[int]  # positions among the new items, the most typical first


class Relation(NamedTuple):
    """Two clusters, by their positions, that are alike or opposed."""

    later: int
    earlier: int
    similarity: float
    opposed: bool


class Synthesis(NamedTuple):
    groups: list[Cluster]  # the known lessons in their order, then the new ones
    relations: list[Relation]  # the most alike first


def synthesize(
    known: Sequence[Sequence[ClusterItem]], new: Sequence[ClusterItem], progress: Progress = no_progress
) -> Synthesis:
    """Adds each new item to a known lesson or to a new one. Known lessons never merge: that would retire an id."""
    clusters = _Clusters(known, new)
    clusters.find_neighbours(progress)
    clusters.merge_as_judged()
    clusters.merge_by_similarity()
    return clusters.result()


class _Clusters:
    """Items are known by their position, the known lessons' first. A cluster is known by its lowest position."""

    def __init__(self, known: Sequence[Sequence[ClusterItem]], new: Sequence[ClusterItem]) -> None:
        self.items: list[ClusterItem] = []
        self.members: dict[int, list[int]] = {}
        self.near: dict[int, set[int]] = {}
        for items in known:
            self.add(items)
        self.first_new = len(self.items)
        for item in new:
            self.add([item])
        self.comparison = Comparison([item.text for item in self.items])

    def add(self, items: Sequence[ClusterItem]) -> None:
        start = len(self.items)
        self.items += items
        self.members[start] = list(range(start, len(self.items)))
        self.near[start] = set()

    def find_neighbours(self, progress: Progress) -> None:
        cluster_of: dict[int, int] = {}
        for cluster, members in self.members.items():
            cluster_of |= dict.fromkeys(members, cluster)
        for position in progress(range(self.first_new, len(self.items)), "Comparing entries"):
            for other in self.comparison.nearest(position):
                if similarity([self.comparison.odds(position, other)]) >= VARIANT:
                    self.near[position].add(cluster_of[other])
                    self.near[cluster_of[other]].add(position)

    def judged(self, cluster: int) -> list[JudgedLesson]:
        """The judge's lesson for each member that has one."""
        return list(filter(None, (self.items[member].judged for member in self.members[cluster])))

    def homes(self) -> dict[str, int]:
        """For each of the judge's lessons, the first cluster that holds most of its items."""
        counts: dict[str, Counter[int]] = {}
        for cluster in self.members:
            for lesson in self.judged(cluster):
                counts.setdefault(lesson.id, Counter())[cluster] += 1
        return {lesson_id: clusters.most_common(1)[0][0] for lesson_id, clusters in counts.items()}

    def merge_as_judged(self) -> None:
        homes = self.homes()
        for position in range(self.first_new, len(self.items)):
            lesson = self.items[position].judged
            if lesson and homes[lesson.id] != position:
                self.merge(homes[lesson.id], position)

    def merge_by_similarity(self) -> None:
        """The two most alike clusters merge first."""
        queue = self.all_scored_pairs()
        while queue and -queue[0][0] >= SAME:
            negated, a, b = heapq.heappop(queue)
            is_current = a in self.members and b in self.members and -negated == self.similarity(a, b)
            if not is_current or not self.may_merge(a, b):
                continue
            # Once a cluster's sample is full, its scores with its old neighbours stay as they are.
            unchanged = set(self.near[a]) - self.near[b] if len(self.members[a]) >= SAMPLE else set()
            self.merge(a, b)
            for pair in self.scored_pairs(a, self.near[a] - unchanged):
                heapq.heappush(queue, pair)

    def merge(self, a: int, b: int) -> None:
        self.members[a] += self.members.pop(b)
        for other in self.near.pop(b) - {a}:
            self.near[other].remove(b)
            self.near[other].add(a)
            self.near[a].add(other)
        self.near[a].discard(b)

    def sample_pairs(self, a: int, b: int) -> list[tuple[int, int]]:
        return list(product(self.members[a][:SAMPLE], self.members[b][:SAMPLE]))

    def similarity(self, a: int, b: int) -> float:
        return similarity(self.comparison.odds(x, y) for x, y in self.sample_pairs(a, b))

    def position_pairs(self, a: int, b: int) -> list[tuple[Position, Position]]:
        return [(self.items[x].position, self.items[y].position) for x, y in self.sample_pairs(a, b)]

    def causes(self, cluster: int) -> set[str]:
        return {self.items[member].cause for member in self.members[cluster]} - {""}

    def may_merge(self, a: int, b: int) -> bool:
        """False on any doubt: the judge keeps them apart, the causes differ, or any two members disagree."""
        if self.judged(a) and self.judged(b):
            return False
        if self.causes(a) and self.causes(b) and self.causes(a).isdisjoint(self.causes(b)):
            return False
        return all(may_agree(*pair) and not contradicts(*pair) for pair in self.position_pairs(a, b))

    def words_oppose(self, a: int, b: int) -> bool:
        """Whether at least half of the pairs contradict each other, in two clusters that the judge has not compared."""
        if self.judged(a) and self.judged(b):
            return False
        pairs = self.position_pairs(a, b)
        opposed = [pair for pair in pairs if contradicts(*pair)]
        return 2 * len(opposed) >= len(pairs)

    def judged_opposites(self) -> set[tuple[int, int]]:
        """Each pair of clusters, the earlier first, that the judge says teach the opposite."""
        homes = self.homes()
        pairs = set()
        for cluster in self.members:
            for lesson in self.judged(cluster):
                for other in lesson.opposes & homes.keys():
                    a, b = sorted((homes[lesson.id], homes[other]))
                    if a != b:
                        pairs.add((a, b))
        return pairs

    def scored_pairs(self, cluster: int, others: Iterable[int]) -> list[tuple[float, int, int]]:
        """(negated similarity, earlier, later) with each of the others, unless both are known lessons."""
        pairs = []
        for other in others:
            a, b = sorted((cluster, other))
            if b >= self.first_new:
                pairs.append((-self.similarity(a, b), a, b))
        return pairs

    def all_scored_pairs(self) -> list[tuple[float, int, int]]:
        pairs = set()
        for cluster, others in self.near.items():
            pairs.update(self.scored_pairs(cluster, others))
        return sorted(pairs)

    def result(self) -> Synthesis:
        numbers = {}
        groups = []
        for number, cluster in enumerate(self.members):
            numbers[cluster] = number
            groups.append(Cluster(number if cluster < self.first_new else None, self.newcomers(cluster)))
        opposites = self.judged_opposites()
        relations = []
        for a, b in sorted(opposites):
            relations.append(Relation(numbers[b], numbers[a], self.similarity(a, b), opposed=True))
        for negated, a, b in self.all_scored_pairs():
            if -negated >= VARIANT and (a, b) not in opposites:
                relations.append(Relation(numbers[b], numbers[a], -negated, self.words_oppose(a, b)))
        return Synthesis(groups, relations)

    def newcomers(self, cluster: int) -> list[int]:
        members = self.members[cluster]

        def typicality(item: int) -> float:
            total = 0.0
            for other in members[:SAMPLE]:
                if other != item:
                    total += self.comparison.overlap(item, other)
            return round(total, 6)

        new = [position for position in members if position >= self.first_new]
        new.sort(key=lambda item: (-typicality(item), item))
        return [position - self.first_new for position in new]
