"""Since when the catalogue's score has been under a threshold. That day names the episode, so it is raised once."""

from datetime import date, timedelta

from interlore_ci.lore.curation.freshness import Multipliers, aged, score
from interlore_ci.lore.values import TradeoffCatalogue


def under_since(catalogue: TradeoffCatalogue, threshold: float, multipliers: Multipliers, today: str) -> str:
    """Scores only rise on the day of some event, so only those days need a look: this is the last one that was fine."""
    days = {day for lesson in catalogue.lessons for day in (lesson.created, lesson.validated)}
    days |= {citation.date for lesson in catalogue.lessons for citation in lesson.evidence}
    days |= {lesson.archived.date for lesson in catalogue.lessons if lesson.archived}
    for day in sorted((day for day in days if day and day <= today), reverse=True):
        if _score_on(catalogue, multipliers, day) >= threshold:
            return _first_day_under(catalogue, threshold, multipliers, day, today)
    return ""


def _first_day_under(
    catalogue: TradeoffCatalogue, threshold: float, multipliers: Multipliers, fine: str, today: str
) -> str:
    low, high = date.fromisoformat(fine), date.fromisoformat(today)
    while (high - low).days > 1:
        middle = low + timedelta(days=(high - low).days // 2)
        low, high = (middle, high) if _score_on(catalogue, multipliers, str(middle)) >= threshold else (low, middle)
    return str(high)


def _score_on(catalogue: TradeoffCatalogue, multipliers: Multipliers, day: str) -> float:
    there = (
        lesson._replace(held=lesson.held and lesson.validated <= day)
        for lesson in catalogue.lessons
        if lesson.evidence and lesson.created <= day and not (lesson.archived and lesson.archived.date <= day)
    )
    return score([aged(lesson, multipliers, day) for lesson in there])
