"""How lessons age, and the catalogue's freshness score."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from math import ceil

from interlore_ci.lore.curation.confidence import capped, contradictions, days_between
from interlore_ci.lore.values import STATES, WARNING_TYPES, Catalogue, Lesson

FRESH_UNDER, CURRENT_UP_TO, AGING_UP_TO = 30, 90, 180  # days, before the multiplier
WEIGHTS = dict(zip(STATES, (100, 80, 50, 0), strict=True))
HEALTHY, WARNING = 85, 70
REVIEW_AT = 0.75  # of the days until a lesson is stale
SECURITY_REVIEW_DAYS = 90

Multipliers = Mapping[str, float]  # by domain or tag


def _multiplier(lesson: Lesson, multipliers: Multipliers) -> float:
    """The lowest of those that apply. Security's own counts only where it is the only domain."""
    factors = [multipliers.get(domain, 1.0) for domain in lesson.domains if domain != "SECURITY"]
    if not factors:
        return multipliers.get("SECURITY", 1.0)
    for tag in lesson.tags:
        if tag in multipliers:
            factors.append(multipliers[tag])
    return min(factors)


def _state_at(age: int, factor: float) -> str:
    if age < FRESH_UNDER * factor:
        return "FRESH"
    if age <= CURRENT_UP_TO * factor:
        return "CURRENT"
    if age <= AGING_UP_TO * factor:
        return "AGING"
    return "STALE"


def last_confirmed(lesson: Lesson, today: str) -> str:
    """The day of the last evidence or validation up to `today`, else the day on which the lesson was filed."""
    past = []
    for day in (lesson.validated, *(citation.verified_date for citation in lesson.evidence)):
        if day and day <= today:
            past.append(day)
    return max(past, default=min(lesson.created or today, today))


def age(lesson: Lesson, today: str) -> int:
    return days_between(last_confirmed(lesson, today), today)


def aged(lesson: Lesson, multipliers: Multipliers, today: str) -> Lesson:
    """The lesson with today's state, its validity window and its revalidation date."""
    factor = _multiplier(lesson, multipliers)
    state = _state_at(age(lesson, today), factor)
    if lesson.held and state != "STALE":
        state = "AGING"
    window: float | None = AGING_UP_TO * factor
    review_after = ceil(AGING_UP_TO * factor * REVIEW_AT)
    if lesson.domains == ("SECURITY",):
        window = None
        review_after = SECURITY_REVIEW_DAYS
        state = min(state, "AGING", key=STATES.index)
    elif lesson.security:
        review_after = min(review_after, SECURITY_REVIEW_DAYS)
    review_by = date.fromisoformat(last_confirmed(lesson, today)) + timedelta(days=review_after)
    return lesson._replace(freshness=state, validity_days=window, review_by=review_by.isoformat())


def refreshed(catalogue: Catalogue, multipliers: Multipliers, today: str, frozen: Mapping[str, str] = {}) -> Catalogue:
    """The catalogue with every computed field up to date. `frozen` holds, by id, the states that must stay."""
    contested = contradictions(catalogue)
    lessons = []
    for lesson in catalogue.active:
        lesson = aged(lesson, multipliers, today)
        state = frozen.get(lesson.id, lesson.freshness)
        stage = _stage(lesson, state, lesson.id in contested)
        lessons.append(lesson._replace(freshness=state, stage=stage, level=capped(lesson.level, len(lesson.evidence))))
    return catalogue.changed(*lessons)


def _stage(lesson: Lesson, state: str, contested: bool) -> str:
    if contested:
        return "CONTESTED"
    if state in ("AGING", "STALE"):
        return "AGING"
    if lesson.stage == "CONTESTED":
        return "RESOLVED"
    if lesson.stage in ("AGING", "ARCHIVED", "REMOVED"):
        return first_stage(lesson)
    return lesson.stage


def first_stage(lesson: Lesson) -> str:
    return "REGISTERED" if len(lesson.evidence) > 1 else "CANDIDATE"


def score(lessons: Sequence[Lesson]) -> float:
    """The mean weight of the lessons' states, from 0 to 100. There must be a lesson."""
    return sum(WEIGHTS[lesson.freshness] for lesson in lessons) / len(lessons)


def health(value: float) -> str:
    if value >= HEALTHY:
        return "healthy"
    if value >= WARNING:
        return "warning"
    return "degraded"


def is_degraded(catalogue: Catalogue) -> bool:
    return bool(catalogue.active) and score(catalogue.active) < WARNING


def under_since(catalogue: Catalogue, threshold: float, multipliers: Multipliers, today: str) -> str:
    """The day on which the score last fell under `threshold`, or "" if it was never above it."""
    # The score rises only on the day of some event, so only those days need a look.
    days = set()
    for lesson in catalogue.lessons:
        days |= {lesson.created, lesson.validated}
        days.update(citation.date for citation in lesson.evidence)
        if lesson.archived:
            days.add(lesson.archived.date)
    for day in sorted(days, reverse=True):
        if day and day <= today and _score_on(catalogue, multipliers, day) >= threshold:
            return _first_day_under(catalogue, threshold, multipliers, day, today)
    return ""


def _first_day_under(catalogue: Catalogue, threshold: float, multipliers: Multipliers, fine: str, today: str) -> str:
    low, high = date.fromisoformat(fine), date.fromisoformat(today)
    while (high - low).days > 1:
        middle = low + timedelta(days=(high - low).days // 2)
        if _score_on(catalogue, multipliers, str(middle)) >= threshold:
            low = middle
        else:
            high = middle
    return str(high)


def _score_on(catalogue: Catalogue, multipliers: Multipliers, day: str) -> float:
    lessons = []
    for lesson in catalogue.lessons:
        was_archived = lesson.archived and lesson.archived.date <= day
        if lesson.evidence and lesson.created <= day and not was_archived:
            as_it_was = lesson._replace(held=lesson.held and lesson.validated <= day)
            lessons.append(aged(as_it_was, multipliers, day))
    return score(lessons) if lessons else 100.0  # nothing was outdated


def archive_exemption(lesson: Lesson) -> str:
    """Why age alone is no ground to archive the lesson; empty if it is."""
    if lesson.security:
        return "security lessons are kept, and reviewed every 90 days"
    if lesson.type in WARNING_TYPES:
        return "failures recur, so they are kept whatever their age"
    if lesson.level == "FOUNDATIONAL" or len(lesson.evidence) > 10:
        return "only a person's decision archives a foundational lesson"
    if len(lesson.evidence) < 3:
        return "with under 3 instances, a person must ask for it"
    return ""


def archive_proposals(lessons: Sequence[Lesson]) -> list[Lesson]:
    return [lesson for lesson in lessons if lesson.freshness == "STALE" and not archive_exemption(lesson)]
