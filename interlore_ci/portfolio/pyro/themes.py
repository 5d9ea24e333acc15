"""Fascinations, merged and ranked."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from interlore_ci.portfolio.pyro.history import Theme, distinct_names, name_key

DORMANT_DAYS = 90


def rank_themes(entries: Iterable[Theme]) -> list[Theme]:
    """One theme a name, the deepest first. Ties go to more projects, then the latest seen, then the name."""
    groups: dict[str, list[Theme]] = {}
    for entry in entries:
        groups.setdefault(name_key(entry.theme), []).append(entry)
    by_name = [_merge(groups[key]) for key in sorted(groups)]
    return sorted(by_name, key=lambda t: (t.cumulative, len(t.projects), t.last_seen or ""), reverse=True)


def dormant(themes: Iterable[Theme], today: str) -> list[Theme]:
    limit = (date.fromisoformat(today) - timedelta(days=DORMANT_DAYS)).isoformat()
    return [theme for theme in themes if theme.last_seen and theme.last_seen < limit]


def themes_by_project(themes: Iterable[Theme]) -> dict[str, list[Theme]]:
    """Keyed by `name_key`."""
    found: dict[str, list[Theme]] = {}
    for theme in themes:
        for project in theme.projects:
            found.setdefault(name_key(project), []).append(theme)
    return found


def _merge(entries: Sequence[Theme]) -> Theme:
    latest_first = sorted(entries, key=lambda entry: entry.last_seen or "", reverse=True)
    descriptions = [entry.description for entry in latest_first if entry.description]
    projects: list[str] = []
    for entry in entries:
        projects += entry.projects
    return Theme(
        theme=entries[0].theme,
        description=descriptions[0] if descriptions else "",
        intensity=max(entry.intensity for entry in entries),
        projects=distinct_names(projects),
        last_seen=latest_first[0].last_seen,
    )
