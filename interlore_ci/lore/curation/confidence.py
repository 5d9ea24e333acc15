"""Confidence, scope and the rules of promotion."""

from datetime import date

from interlore_ci.lore.values import LEVELS, Catalogue, Citation, Lesson

LEAST_EVIDENCE = dict(zip(LEVELS, (1, 2, 3, 6, 11), strict=True))
PROMOTION_DAYS = 90
ECOSYSTEM_AGENTS = 6


def days_between(earlier: str, later: str) -> int:
    return (date.fromisoformat(later) - date.fromisoformat(earlier)).days


def supported_level(count: int) -> str:
    """The highest level that this many instances support."""
    for level in reversed(LEVELS):
        if count >= LEAST_EVIDENCE[level]:
            return level
    return LEVELS[0]


def at_least(lesson: Lesson, level: str) -> bool:
    return LEVELS.index(lesson.level) >= LEVELS.index(level)


def capped(level: str, count: int) -> str:
    """`level`, lowered to what this many instances support."""
    return min(level, supported_level(count), key=LEVELS.index)


def scope(lesson: Lesson) -> str:
    if len(lesson.agents) >= ECOSYSTEM_AGENTS or "META" in lesson.domains:
        return "ECOSYSTEM"
    if len(lesson.agents) > 1:
        return "CROSS"
    return "AGENT"


def contradictions(catalogue: Catalogue) -> dict[str, list[str]]:
    """For each contested lesson, the active lessons that it contradicts. A link on either side is enough."""
    active = {lesson.id for lesson in catalogue.active}
    found: dict[str, set[str]] = {}
    for lesson in catalogue.active:
        for other in lesson.opponents:
            if other in active and other != lesson.id:
                found.setdefault(lesson.id, set()).add(other)
                found.setdefault(other, set()).add(lesson.id)
    return {lesson_id: sorted(others) for lesson_id, others in sorted(found.items())}


def contradicting_pairs(catalogue: Catalogue) -> list[tuple[str, str]]:
    pairs = []
    for first, others in contradictions(catalogue).items():
        for other in others:
            if other > first:
                pairs.append((first, other))
    return pairs


def promoted(lesson: Lesson, known: int, contested: bool, today: str) -> tuple[Lesson, str]:
    """The lesson at the level that its evidence after the first `known` instances earns, and what held it back."""
    level = supported_level(len(lesson.evidence))
    if at_least(lesson, level):
        return lesson, ""
    obstacle = _promotion_obstacle(lesson, known, contested, today)
    if obstacle:
        return lesson, obstacle
    return lesson._replace(level=level, stage="PROMOTED"), ""


def _promotion_obstacle(lesson: Lesson, known: int, contested: bool, today: str) -> str:
    if contested:
        return "a contradiction is open"
    if set(map(_context, lesson.evidence[known:])) <= set(map(_context, lesson.evidence[:known])):
        return "no new context: the same agent, file and day"
    if not lesson.last_verified:
        return "there is no history to date the evidence"
    if days_between(lesson.last_verified, today) > PROMOTION_DAYS:
        return f"the last evidence is over {PROMOTION_DAYS} days old"
    return ""


def _context(citation: Citation) -> tuple[str, str, str]:
    return citation.agent, citation.path, citation.verified_date
