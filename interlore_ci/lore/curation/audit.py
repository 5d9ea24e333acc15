"""The catalogue's health, from its lessons and from the ledger's records of queries and deliveries."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from interlore_ci.lore.curation import freshness
from interlore_ci.lore.curation.confidence import contradicting_pairs
from interlore_ci.lore.values import WARNING_TYPES, Catalogue, Lesson
from interlore_ci.model.finding import Event

QUERY = "lore-query"
DELIVERY = "lore-delivery"
STALE_RETRIEVAL_ALERT = 15  # per cent
LAG_ALERT_HOURS = 24


class Metric(NamedTuple):
    value: float | None  # None: there are no records to measure
    records: int
    alert: bool


class Audit(NamedTuple):
    """The health of the catalogue on one day."""

    day: str
    lessons: tuple[Lesson, ...]
    ages: Mapping[str, int]
    score: float | None  # None, like the health "empty", without lessons
    health: str
    archive_proposals: tuple[Lesson, ...]
    exemptions: Mapping[str, str]  # why a stale lesson is not proposed
    due: tuple[Lesson, ...]  # for revalidation
    orphaned: Mapping[str, str]  # with why
    single_source: tuple[Lesson, ...]
    contradictions: tuple[tuple[str, str], ...]
    stale_retrieval: Metric  # per cent
    propagation_lag: Metric  # hours

    def in_state(self, state: str) -> list[Lesson]:
        return [lesson for lesson in self.lessons if lesson.freshness == state]


def audit(catalogue: Catalogue, paths: Collection[str], events: Sequence[Event], today: str) -> Audit:
    """The audit of the active lessons. `paths` are the sources that exist."""
    lessons = catalogue.active
    events = [event for event in events if event.time[:10] <= today]
    ages, exemptions, orphaned = {}, {}, {}
    due = []
    has_consumers = any(lesson.consumers for lesson in lessons)
    for lesson in lessons:
        ages[lesson.id] = freshness.age(lesson, today)
        if lesson.freshness == "STALE" and freshness.archive_exemption(lesson):
            exemptions[lesson.id] = freshness.archive_exemption(lesson)
        if why := _why_orphaned(lesson, paths, has_consumers):
            orphaned[lesson.id] = why
        if lesson.review_by <= today or lesson.question:
            due.append(lesson)
    score, health = None, "empty"
    if lessons:
        score = freshness.score(lessons)
        health = freshness.health(score)
    return Audit(
        day=today,
        lessons=tuple(lessons),
        ages=ages,
        score=score,
        health=health,
        archive_proposals=tuple(freshness.archive_proposals(lessons)),
        exemptions=exemptions,
        due=tuple(due),
        orphaned=orphaned,
        single_source=tuple(filter(_is_critical_single_source, lessons)),
        contradictions=tuple(contradicting_pairs(catalogue)),
        stale_retrieval=stale_retrieval(events),
        propagation_lag=propagation_lag(events),
    )


def _why_orphaned(lesson: Lesson, paths: Collection[str], has_consumers: bool) -> str:
    cited = {citation.path for citation in lesson.evidence if citation.key and citation.path}
    if cited and cited.isdisjoint(paths):
        return "its sources are gone"
    if has_consumers and not lesson.consumers:
        return "it has no consumer"
    return ""


def _is_critical_single_source(lesson: Lesson) -> bool:
    """Whether the lesson matters, and one agent or one document is its only source."""
    matters = len(lesson.evidence) >= 3 or lesson.type in WARNING_TYPES or lesson.security
    return matters and bool(lesson.only_source)


def query_event(now: str, question_id: str, found: Sequence[Lesson]) -> Event:
    if not found:
        return Event(QUERY, now, question_id, "nothing")
    if any(lesson.freshness in ("AGING", "STALE") for lesson in found):
        return Event(QUERY, now, question_id, "outdated")
    return Event(QUERY, now, question_id, "current")


def stale_retrieval(events: Sequence[Event]) -> Metric:
    """The percentage of queries that returned an outdated lesson."""
    actions = [event.action for event in events if event.kind == QUERY]
    return _mean(100.0 * actions.count("outdated"), len(actions), STALE_RETRIEVAL_ALERT)


def propagation_lag(events: Sequence[Event]) -> Metric:
    """The mean hours from a lesson's last change, which a delivery holds as its `reason`, to that delivery."""
    hours = []
    for event in events:
        if event.kind == DELIVERY and event.reason.endswith("Z"):
            with suppress(ValueError):
                lag = datetime.fromisoformat(event.time) - datetime.fromisoformat(event.reason)
                hours.append(max(0.0, lag / timedelta(hours=1)))
    return _mean(sum(hours), len(hours), LAG_ALERT_HOURS)


def _mean(total: float, records: int, limit: float) -> Metric:
    if not records:
        return Metric(None, 0, False)
    return Metric(total / records, records, total / records > limit)
