"""The figures of the spec's four insights."""

from typing import NamedTuple

from interlore_ci.portfolio.pyro.history import PyroHistory, Theme, distinct_names
from interlore_ci.portfolio.pyro.outcomes import (
    Abandonment,
    Correlations,
    ThemeRecord,
    abandonment,
    correlations,
    theme_records,
    with_autopsies,
)
from interlore_ci.portfolio.pyro.themes import dormant, rank_themes

SPARSE_BELOW = 3  # projects
LARGE_INDEX = 500  # lines


class Habits(NamedTuple):
    history: PyroHistory
    today: str
    projects: tuple[str, ...]  # every name in any source
    sparse: bool
    themes: list[Theme]  # the deepest first
    recurring: list[Theme]
    records: list[ThemeRecord]  # one for each of `themes`
    abandonment: Abandonment | None
    correlations: Correlations | None
    to_archive: list[Theme] | None  # None unless the index is large


def analyse(history: PyroHistory, today: str) -> Habits:
    themes = rank_themes(history.themes)
    projects = with_autopsies(history)
    names = distinct_names(
        [
            *(project.name for project in projects),
            *(name for theme in themes for name in theme.projects),
            *(autopsy.name for autopsy in history.autopsies),
        ]
    )
    sparse = len(names) < SPARSE_BELOW
    return Habits(
        history=history,
        today=today,
        projects=names,
        sparse=sparse,
        themes=themes,
        recurring=[theme for theme in themes if sparse or len(theme.projects) >= 2],
        records=theme_records(projects, themes),
        abandonment=abandonment(projects, history.autopsies),
        correlations=correlations(projects, themes),
        to_archive=dormant(themes, today) if history.index_lines > LARGE_INDEX else None,
    )
