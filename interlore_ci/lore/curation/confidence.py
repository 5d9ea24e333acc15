"""Confidence, scope and the rules of promotion."""

from datetime import date

from interlore_ci.lore.values import LEVELS, Citation, Lesson, TradeoffCatalogue

LEAST_EVIDENCE = dict(zip(LEVELS, (1, 2, 3, 6, 11), strict=True))
PROMOTION_DAYS = 90
ECOSYSTEM_AGENTS = 6


def days_between(earlier: str, later: str) -> int:
    return (date.fromisoformat(later) - date.fromisoformat(earlier)).days


def supported_level(count: int) -> str:
    """The highest level that this much evidence supports."""
    return next((level for level in reversed(LEVELS) if count >= LEAST_EVIDENCE[level]), LEVELS[0])


def at_least(lesson: Lesson, level: str) -> bool:
    return LEVELS.index(lesson.level) >= LEVELS.index(level)


def capped(level: str, count: int) -> str:
    return min(level, supported_level(count), key=LEVELS.index)


def scope(lesson: Lesson) -> str:
    agents = len(lesson.agents)
    if agents >= ECOSYSTEM_AGENTS or "META" in lesson.domains:
        return "ECOSYSTEM"
    return "CROSS" if agents > 1 else "AGENT"


def contradictions(catalogue: TradeoffCatalogue) -> dict[str, list[str]]:
    """For each contested lesson, the active lessons that it contradicts. A link on either side is enough."""
    active = {lesson.id for lesson in catalogue.active}
    found: dict[str, set[str]] = {}
    for lesson in catalogue.active:
        for link in lesson.related:
            if link.relation == "contradicts" and link.target in active - {lesson.id}:
                found.setdefault(lesson.id, set()).add(link.target)
                found.setdefault(link.target, set()).add(lesson.id)
    return {lesson_id: sorted(others) for lesson_id, others in sorted(found.items())}


def contradicting_pairs(catalogue: TradeoffCatalogue) -> list[tuple[str, str]]:
    return [(first, other) for first, others in contradictions(catalogue).items() for other in others if other > first]


def promotion_obstacle(lesson: Lesson, known: int, contested: bool, today: str) -> str:
    """Why the evidence after the first `known` instances does not raise the level; empty if nothing stops it."""
    if contested:
        return "a contradiction is open"
    if not set(map(_context, lesson.evidence[known:])) - set(map(_context, lesson.evidence[:known])):
        return "no new context: the same agent, file and day"
    dates = [citation.date for citation in lesson.evidence if not citation.unverified]
    if not dates:
        return "there is no history to date the evidence"
    if days_between(max(dates), today) > PROMOTION_DAYS:
        return f"the last evidence is over {PROMOTION_DAYS} days old"
    return ""


def promoted(lesson: Lesson, known: int, contested: bool, today: str) -> tuple[Lesson, str]:
    """The lesson at the level that it has earned, and what held it back."""
    level = supported_level(len(lesson.evidence))
    if at_least(lesson, level):
        return lesson, ""
    obstacle = promotion_obstacle(lesson, known, contested, today)
    return (lesson if obstacle else lesson._replace(level=level, stage="PROMOTED")), obstacle


def _context(citation: Citation) -> tuple[str, str, str]:
    return citation.agent, citation.path, "" if citation.unverified else citation.date
