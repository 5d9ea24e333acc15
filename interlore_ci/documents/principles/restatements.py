"""One rule is often stated in several places."""

from collections import Counter
from collections.abc import Sequence

from interlore_ci.model.principle import Principle
from interlore_ci.text.reading import Reading, similarity

SAME = 0.6
_MOST_COMPARED = 20


def mark_restatements(principles: Sequence[Principle], readings: Sequence[Reading]) -> list[Principle]:
    """Sets `restates` on each principle that takes the same side on the same things as an earlier one."""
    bags = [reading.bag(sided=True) for reading in readings]
    holders: dict[str, list[int]] = {}
    marked: list[Principle] = []
    for index, (principle, bag) in enumerate(zip(principles, bags, strict=True)):
        shared = Counter(earlier for sense in bag for earlier in holders.get(sense, ())[:_MOST_COMPARED])
        nearest = sorted(earlier for earlier, _ in shared.most_common(3))
        for earlier in nearest:
            if marked[earlier].scope == principle.scope and similarity(bag, bags[earlier]) >= SAME:
                principle = principle._replace(restates=marked[earlier].restates or marked[earlier].text)
                break
        marked.append(principle)
        for sense in bag:
            holders.setdefault(sense, []).append(index)
    return marked
