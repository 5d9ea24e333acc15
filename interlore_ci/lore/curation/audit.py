"""The catalogue's health, from its lessons and from the ledger's records of queries and deliveries."""

from collections.abc import Collection, Sequence
from datetime import datetime

from interlore_ci.lore.curation import freshness
from interlore_ci.lore.curation.confidence import contradicting_pairs
from interlore_ci.lore.values import Audit, Lesson, Metric, TradeoffCatalogue
from interlore_ci.model.finding import Event

QUERY, DELIVERY = "lore-query", "lore-delivery"
STALE_RETRIEVAL_ALERT = 15  # per cent
LAG_ALERT_HOURS = 24


def audit(catalogue: TradeoffCatalogue, paths: Collection[str], events: Sequence[Event], today: str) -> Audit:
    """`paths` are the sources that exist."""
    lessons = catalogue.active
    events = [event for event in events if event.time[:10] <= today]
    score = freshness.score(lessons)
    stale = [lesson for lesson in lessons if lesson.freshness == "STALE"]
    return Audit(
        day=today,
        lessons=tuple(lessons),
        ages={lesson.id: freshness.age(lesson, today) for lesson in lessons},
        score=score,
        health=freshness.health(score),
        archive_proposals=tuple(freshness.archive_proposals(lessons)),
        exemptions={lesson.id: why for lesson in stale if (why := freshness.archive_exemption(lesson))},
        due=tuple(lesson for lesson in lessons if lesson.review_by <= today or lesson.question),
        orphaned={lesson.id: why for lesson in lessons if (why := _orphaned(lesson, paths))},
        single_source=tuple(filter(freshness.is_critical_single_source, lessons)),
        contradictions=tuple(contradicting_pairs(catalogue)),
        stale_retrieval=stale_retrieval(events),
        propagation_lag=propagation_lag(events),
    )


def _orphaned(lesson: Lesson, paths: Collection[str]) -> str:
    cited = [citation.path for citation in lesson.evidence if citation.key and citation.path]
    if cited and not any(path in paths for path in cited):
        return "its sources are gone"
    return "" if lesson.consumers else "it has no consumer"


def query_event(now: str, question_id: str, found: Sequence[Lesson]) -> Event:
    outdated = any(lesson.freshness in ("AGING", "STALE") for lesson in found)
    return Event(QUERY, now, question_id, "outdated" if outdated else "current" if found else "nothing")


def stale_retrieval(events: Sequence[Event]) -> Metric:
    outdated = [event.action == "outdated" for event in events if event.kind == QUERY]
    return _metric([100.0 * flag for flag in outdated], STALE_RETRIEVAL_ALERT)


def propagation_lag(events: Sequence[Event]) -> Metric:
    """A delivery's `reason` is the time at which its lesson last changed in the catalogue."""
    hours = []
    for event in events:
        if event.kind == DELIVERY and event.reason.endswith("Z"):
            try:
                lag = datetime.fromisoformat(event.time) - datetime.fromisoformat(event.reason)
            except ValueError:
                continue
            hours.append(max(0.0, lag.total_seconds() / 3600))
    return _metric(hours, LAG_ALERT_HOURS)


def _metric(values: list[float], limit: float) -> Metric:
    mean = sum(values) / len(values) if values else None
    return Metric(mean, len(values), mean is not None and mean > limit)
