"""What the HTML report shows."""

from collections.abc import Mapping
from typing import NamedTuple

from interlore_ci.formats.origin import FileLinks
from interlore_ci.lore.values import Lesson
from interlore_ci.model.document import Notice, Place
from interlore_ci.model.finding import Event, Finding, Pattern
from interlore_ci.model.result import Counts, Listed
from interlore_ci.model.status import LadderRecord
from interlore_ci.report.support import PrincipleSupport


class ReportLinks(NamedTuple):
    relative: FileLinks
    forge: FileLinks | None = None
    uncommitted: frozenset[str] = frozenset()  # the forge has other lines for these, or none

    def of(self, path: str) -> FileLinks:
        return self.forge if self.forge and path not in self.uncommitted else self.relative


class Pending(NamedTuple):
    reference: str  # what `interlore accept` takes
    type: str
    title: str
    evidence: tuple[Place, ...]
    work_items: int = 0
    proposed_text: str = ""
    proposed_section: str = ""
    finding: Finding | None = None  # None for a stored proposal that this scan did not find


class AgedLesson(NamedTuple):
    lesson: Lesson
    place: Place
    days: int


class Freshness(NamedTuple):
    score: float
    health: str
    states: Mapping[str, int]
    lessons: list[AgedLesson]  # the stalest first


class Ladder(NamedTuple):
    record: LadderRecord
    silent: Mapping[str, int]  # this scan's silent findings, by reason
    outcomes: list[Event]  # the latest first


class HtmlReport(NamedTuple):
    name: str
    today: str
    commit: str | None
    links: ReportLinks
    counts: Counts
    warnings: list[Notice]
    proposals: list[Pending]
    standings: list[PrincipleSupport]
    patterns: list[Pattern]
    log: list[Listed]  # the newest first
    flags: Mapping[str, str]  # by "path:line": the type of the finding that a decision raised
    lore: Freshness | None
    ladder: Ladder
