"""`patterns` as JSON. Unlike the page, it leaves nothing out."""

from typing import Any

from interlore_ci.portfolio.choices import Side, Split
from interlore_ci.portfolio.comparison import ProjectComparison
from interlore_ci.portfolio.principles import SharedPrinciple
from interlore_ci.portfolio.pyro.habits import Habits
from interlore_ci.portfolio.pyro.history import Theme
from interlore_ci.portfolio.pyro.narrative import SHIPPED_MEANS, narrate


def habits_json(habits: Habits) -> dict[str, Any]:
    words = _plain(narrate(habits))
    return {
        "version": 1,
        "warnings": _plain(habits.history.warnings),
        "analyzed": habits.today,
        "projects_tracked": len(habits.projects),
        "fascination_themes": len(habits.themes),
        "autopsies_available": len(habits.history.autopsies),
        "baseline": habits.sparse,
        "notices": words.pop("notices"),
        "recurring_themes": [_theme(theme) for theme in habits.recurring],
        "dormant_themes": [theme.theme for theme in habits.to_archive or ()],
        "abandonment": _plain(habits.abandonment),
        "shipped_means": SHIPPED_MEANS,
        "correlations": _plain(habits.correlations),
        "deepest_fascination": _theme(habits.themes[0]) if habits.themes else None,
        "takeaways": words.pop("takeaways"),
        "narrative": words,
    }


def comparison_json(found: ProjectComparison) -> dict[str, Any]:
    return {
        "version": 1,
        "warnings": _plain(found.failed),
        "analyzed": found.today,
        "projects": [{"name": scan.name, "remote": scan.remote, "commit": scan.commit} for scan in found.scans],
        "failed": [failure.path for failure in found.failed],
        "shared_choices": [{"tradeoff_axis": side.axis, **_side(side)} for side in found.shared],
        "shared_principles": list(map(_principle, found.principles)),
        "opposite_choices": list(map(_split, found.opposed)),
    }


def _principle(principle: SharedPrinciple) -> dict[str, Any]:
    statements = []
    for one in principle.statements:
        statements.append({"project": one.project, **one.place._asdict(), "negative": one.negative})
    return {"title": principle.title, "basis": principle.basis, "statements": statements}


def _split(split: Split) -> dict[str, Any]:
    return {"tradeoff_axis": split.axis, "sides": list(map(_side, split.sides))}


def _theme(theme: Theme) -> dict[str, Any]:
    return {**_plain(theme), "cumulative": theme.cumulative}


def _side(side: Side) -> dict[str, Any]:
    projects = []
    for project, choice in side.stands:
        evidence = [{**quote.place._asdict(), "date": quote.date} for quote in choice.evidence]
        counts = {"unique_decisions": choice.work_items, "opposed_decisions": choice.opposed_work_items}
        projects.append({"project": project, **counts, "evidence": evidence})
    return {"chosen_pole": side.pole, "depth": side.depth, "unique_decisions": side.work_items, "projects": projects}


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {key: _plain(item) for key, item in value._asdict().items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return round(value, 2) if isinstance(value, float) else value
