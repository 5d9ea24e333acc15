"""Where dates fall on the report's timelines. All timelines share one scale, so they can be compared."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from math import sqrt
from typing import NamedTuple

from interlore_ci.model.finding import Evidence

TICKS = 5
SMALLEST_DOT, LARGEST_DOT = 4.5, 9.0  # radius, in pixels


class Dot(NamedTuple):
    percent: float
    radius: float
    day: str
    work_items: int


class Lane(NamedTuple):
    """One pole. A work item is placed on the first day that it took that pole."""

    dots: list[Dot]
    work_items: int
    undated: int


class Scale:
    def __init__(self, days: Iterable[str | None]) -> None:
        ordinals = [date.fromisoformat(day).toordinal() for day in days if day]
        self.first, self.last = min(ordinals, default=0), max(ordinals, default=0)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        if not self.first:
            return []
        span = self.last - self.first
        steps = TICKS - 1 if span >= 2 * TICKS else 1
        ticks = {}
        for step in range(steps + 1):
            day = date.fromordinal(self.first + span * step // steps).isoformat()
            ticks[day] = (self._percent(day), day)
        return list(ticks.values())

    def lane(self, evidence: Iterable[Evidence]) -> Lane:
        first_days: dict[str, str | None] = {}
        for one in sorted(evidence, key=lambda one: (one.date is None, one.date)):
            first_days.setdefault(one.work_item, one.date)
        counts = Counter(day for day in first_days.values() if day)
        dots = []
        for day, count in counts.items():
            radius = min(SMALLEST_DOT * sqrt(count), LARGEST_DOT)
            dots.append(Dot(self._percent(day), round(radius, 1), day, count))
        return Lane(dots, len(first_days), len(first_days) - counts.total())

    def _percent(self, day: str) -> float:
        span = self.last - self.first
        if not span:
            return 50.0
        return round(100 * (date.fromisoformat(day).toordinal() - self.first) / span, 1)
