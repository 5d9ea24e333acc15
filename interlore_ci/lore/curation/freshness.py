"""How lessons age."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from math import ceil

from interlore_ci.lore.curation.confidence import capped, contradictions, days_between
from interlore_ci.lore.values import STATES, WARNING_TYPES, Lesson, TradeoffCatalogue

FRESH_UNDER, CURRENT_UP_TO, AGING_UP_TO = 30, 90, 180  # days, before the multiplier
WEIGHTS = dict(zip(STATES, (100, 80, 50, 0), strict=True))
HEALTHY, WARNING = 85, 70
PROBE_AT = 0.75
SECURITY_REVIEW_DAYS = 90
DEFAULT_MULTIPLIERS = {"DESIGN": 1.5, "tooling": 0.5, "market": 0.5}

Multipliers = Mapping[str, float]


def multiplier(lesson: Lesson, multipliers: Multipliers) -> float:
    """The lowest of those that apply. Security's own counts only where it is the only domain."""
    domains = [domain for domain in lesson.domains if domain != "SECURITY"]
    if not domains:
        return multipliers.get("SECURITY", 1.0)
    tagged = (multipliers[tag] for tag in lesson.tags if tag in multipliers)
    return min([*(multipliers.get(domain, 1.0) for domain in domains), *tagged])


def state_at(age: int, factor: float) -> str:
    if age < FRESH_UNDER * factor:
        return "FRESH"
    if age <= CURRENT_UP_TO * factor:
        return "CURRENT"
    return "AGING" if age <= AGING_UP_TO * factor else "STALE"


def last_confirmed(lesson: Lesson, today: str) -> str:
    """The later of the last evidence and the last validation, as far as they were known today."""
    days = [lesson.validated, *(citation.date for citation in lesson.evidence if not citation.unverified)]
    return max((day for day in days if day and day <= today), default=min(lesson.created or today, today))


def age(lesson: Lesson, today: str) -> int:
    return days_between(last_confirmed(lesson, today), today)


def aged(lesson: Lesson, multipliers: Multipliers, today: str) -> Lesson:
    """With today's state, validity window and revalidation date."""
    factor = multiplier(lesson, multipliers)
    state = state_at(age(lesson, today), factor)
    never_expires = lesson.domains == ("SECURITY",)
    if (never_expires and state == "STALE") or (lesson.held and state != "STALE"):
        state = "AGING"
    probe = ceil(AGING_UP_TO * factor * PROBE_AT)
    if lesson.security:
        probe = SECURITY_REVIEW_DAYS if never_expires else min(probe, SECURITY_REVIEW_DAYS)
    return lesson._replace(
        freshness=state,
        validity_days=None if never_expires else AGING_UP_TO * factor,
        review_by=(date.fromisoformat(last_confirmed(lesson, today)) + timedelta(days=probe)).isoformat(),
    )


def refreshed(
    catalogue: TradeoffCatalogue, multipliers: Multipliers, today: str, frozen: Mapping[str, str] = {}
) -> TradeoffCatalogue:
    """Every computed field brought up to date. `frozen` holds the states that must stay as they are."""
    contested = contradictions(catalogue)
    lessons = []
    for lesson in catalogue.active:
        lesson = aged(lesson, multipliers, today)
        state = frozen.get(lesson.id, lesson.freshness)
        stage = lesson.stage
        if lesson.id in contested:
            stage = "CONTESTED"
        elif state in ("AGING", "STALE"):
            stage = "AGING"
        elif stage in ("AGING", "CONTESTED", "ARCHIVED", "REMOVED"):
            stage = "RESOLVED" if stage == "CONTESTED" else first_stage(lesson)
        lessons.append(lesson._replace(freshness=state, stage=stage, level=capped(lesson.level, len(lesson.evidence))))
    return catalogue.changed(*lessons)


def first_stage(lesson: Lesson) -> str:
    return "REGISTERED" if len(lesson.evidence) > 1 else "CANDIDATE"


def score(lessons: Sequence[Lesson]) -> float:
    return sum(WEIGHTS[lesson.freshness] for lesson in lessons) / len(lessons) if lessons else 100.0


def health(value: float) -> str:
    return "healthy" if value >= HEALTHY else "warning" if value >= WARNING else "degraded"


def archive_exemption(lesson: Lesson) -> str:
    """Why age alone is no ground to archive it; empty if it is."""
    if lesson.security:
        return "security lessons are kept, and reviewed every 90 days"
    if lesson.type in WARNING_TYPES:
        return "failures recur, so they are kept whatever their age"
    if lesson.level == "FOUNDATIONAL" or len(lesson.evidence) > 10:
        return "only a person's decision archives a foundational lesson"
    return "with under 3 instances, a person must ask for it" if len(lesson.evidence) < 3 else ""


def archive_proposals(lessons: Sequence[Lesson]) -> list[Lesson]:
    return [lesson for lesson in lessons if lesson.freshness == "STALE" and not archive_exemption(lesson)]


def is_critical_single_source(lesson: Lesson) -> bool:
    """Knowledge that matters, and would go with one agent or one document."""
    return bool(lesson.only_source) and (len(lesson.evidence) >= 3 or lesson.type in WARNING_TYPES or lesson.security)
