"""One developer's projects, as Pyro Kit records them."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from interlore_ci.model.document import Notice

FileState = Literal["read", "missing", "unreadable"]
Outcome = Literal["shipped", "abandoned", "in-progress"]

INTENSITIES = {"low": 1, "medium": 3, "high": 5}
COMPLETION = {0: 10, 1: 25, 2: 40, 3: 55, 4: 70, 5: 85, 6: 100}  # percent, by phase
ABANDONED_STATUSES = ("shelved", "composted")
SHIPPED_PHASE = 4


class Theme(NamedTuple):
    theme: str
    description: str
    intensity: int
    projects: tuple[str, ...]
    last_seen: str | None = None

    @property
    def cumulative(self) -> int:
        return self.intensity * len(self.projects)


class Activity(NamedTuple):
    """How much work went into a project. None is unknown."""

    commits: int | None = None
    days: int | None = None
    first_week_commits: int | None = None


class Project(NamedTuple):
    name: str
    status: str
    phase: int | None  # None: not one of the seven
    activity: Activity = Activity()

    @property
    def outcome(self) -> Outcome:
        if self.status in ABANDONED_STATUSES:
            return "abandoned"
        return "shipped" if self.status == "active" and (self.phase or 0) >= SHIPPED_PHASE else "in-progress"


class Autopsy(NamedTuple):
    name: str
    cause: str | None = None
    phase: int | None = None
    date: str | None = None
    activity: Activity = Activity()
    themes: tuple[str, ...] = ()
    lessons: tuple[str, ...] = ()


class PyroHistory(NamedTuple):
    themes: tuple[Theme, ...] = ()  # as listed, so one may be there twice
    projects: tuple[Project, ...] = ()
    autopsies: tuple[Autopsy, ...] = ()
    index_state: FileState = "read"
    index_lines: int = 0
    registry_state: FileState = "read"
    warnings: tuple[Notice, ...] = ()


def name_key(name: str) -> str:
    """`Tide Clock`, `tide_clock` and `tide-clock` name one project, theme or cause."""
    return re.sub(r"[\s_-]+", "-", name.strip().casefold())


def distinct_names(names: Iterable[str]) -> tuple[str, ...]:
    """Each name once, in its first spelling."""
    found: dict[str, str] = {}
    for name in names:
        found.setdefault(name_key(name), name)
    return tuple(found.values())
