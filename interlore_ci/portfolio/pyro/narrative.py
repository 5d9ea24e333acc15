"""Sentences about the figures. Each says only what was counted, and how many it was counted from."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from interlore_ci.model.document import shorten
from interlore_ci.portfolio.pyro.habits import LARGE_INDEX, Habits
from interlore_ci.portfolio.pyro.history import SHIPPED_PHASE, name_key
from interlore_ci.portfolio.pyro.outcomes import Average, Correlations, OutcomeGroup, ThemeRecord
from interlore_ci.portfolio.pyro.themes import DORMANT_DAYS, themes_by_project

TABLE_THEMES = 5
LESSON_LENGTH = 160
CLEAR_GAP = 0.5  # in intensity, which runs from 1 to 5
SHIPPED_MEANS = f"Shipped means active at phase {SHIPPED_PHASE} (Build) or later; the registry has no shipped status."


class Measure(NamedTuple):
    field: str  # of Group
    name: str
    tendency: str  # completes "Shipped projects tend to"


MEASURES = (
    Measure("intensity", "Fascination intensity", "have a fascination intensity of {}"),
    Measure("commits", "Size in commits", "have {} commits"),
    Measure("days", "Duration in days", "last {} days"),
    Measure("first_week_commits", "Initial velocity (commits in the first week)", "get {} commits in the first week"),
)


class Narrative(NamedTuple):
    notices: list[str]
    themes: list[str]
    abandonment: list[str]
    completion: list[str]
    shipped_tend_to: list[str]
    abandoned_tend_to: list[str]
    deepest: list[str]
    takeaways: list[str]


def narrate(habits: Habits) -> Narrative:
    completion, shipped, abandoned = [], [], []
    if found := habits.correlations:
        completion = [_compare(measure, found) for measure in MEASURES]
        shipped = _tendencies(found.shipped)
        abandoned = _tendencies(found.abandoned)
    takeaways = [_what_ships(habits), _what_ends(habits), _what_pulls(habits)]
    return Narrative(
        notices=_notices(habits),
        themes=_themes(habits),
        abandonment=_endings(habits.records) if habits.abandonment else [],
        completion=completion,
        shipped_tend_to=shipped,
        abandoned_tend_to=abandoned,
        deepest=_deepest(habits) if habits.themes else [],
        takeaways=list(filter(None, takeaways)),
    )


def _notices(habits: Habits) -> list[str]:
    history, notices = habits.history, []
    if history.index_state == "missing":
        notices.append(
            "No fascination index found. Run `/autopsy` on some projects to start building your fascination map, "
            "then `interlore patterns` will have data to analyze."
        )
    elif history.index_state == "unreadable":
        notices.append("The fascination index could not be read, so themes are left out.")
    elif not habits.themes:
        notices.append(
            "Your fascination index is empty. Run `/spark` and `/autopsy` on a few projects to build your "
            "fascination map, then `interlore patterns` will reveal what you keep building toward."
        )
    if history.registry_state != "read":
        notices.append(f"The project registry is {history.registry_state}, so completion and ship rate are left out.")
    if habits.to_archive is not None:
        names = ", ".join(theme.theme for theme in habits.to_archive) or "there are none"
        notices.append(
            f"Your fascination index is getting large ({history.index_lines} lines, over {LARGE_INDEX}). Consider "
            f"archiving dormant fascinations (last_seen > {DORMANT_DAYS} days) to keep analysis fast: {names}."
        )
    return notices


def _themes(habits: Habits) -> list[str]:
    spanning = [theme for theme in habits.recurring if len(theme.projects) >= 2]
    if not habits.themes:
        return []
    if not spanning:
        start = " The themes above are your starting points." if habits.recurring else ""
        return [f"No themes span multiple projects yet (n={len(habits.themes)}).{start}"]
    sentences = [
        f"Themes that span two or more projects: {len(spanning)} of {len(habits.themes)}, "
        f"covering {len(themes_by_project(spanning))} of {len(habits.projects)} projects."
    ]
    shown = themes_by_project(spanning[:TABLE_THEMES]).values()
    pairs: Counter[tuple[str, str]] = Counter()
    for themes in shown:
        for one, other in combinations(themes, 2):
            pairs[one.theme, other.theme] += 1
    for (first, second), count in pairs.most_common(1):
        if count >= 2:
            sentences.append(f"{first} and {second} come together in {count} of {len(habits.projects)} projects.")
    if dated := [theme for theme in spanning if theme.last_seen]:
        latest = max(dated, key=lambda theme: theme.last_seen or "")
        sentences.append(f"The one seen last is {latest.theme}, on {latest.last_seen} (n={len(dated)} with a date).")
    return sentences


def _best_theme(records: Sequence[ThemeRecord]) -> ThemeRecord | None:
    """The theme that shipped more often than not, by the widest margin."""
    ahead = [record for record in records if record.shipped > record.abandoned]
    return max(ahead, key=lambda record: (record.shipped - record.abandoned, record.shipped), default=None)


def _endings(records: Sequence[ThemeRecord]) -> list[str]:
    sentences = []
    if best := _best_theme(records):
        sentences.append(f"Projects about {best.theme} tend to ship ({best.shipped} of {best.ended} with an outcome).")
    if behind := [record for record in records if record.abandoned > record.shipped]:
        worst = max(behind, key=lambda record: (record.abandoned - record.shipped, record.abandoned))
        count = f"{worst.abandoned} of {worst.ended} with an outcome"
        sentences.append(f"Projects about {worst.theme} tend to be set aside ({count}).")
    return [*sentences, "Project type is unavailable, as the registry does not record it; themes stand in for it."]


def _compare(measure: Measure, found: Correlations) -> str:
    shipped: Average = getattr(found.shipped, measure.field)
    abandoned: Average = getattr(found.abandoned, measure.field)
    if shipped.mean is None or abandoned.mean is None:
        return f"{measure.name} is unavailable for a comparison (shipped n={shipped.n}, abandoned n={abandoned.n})."
    ours, theirs = _number(shipped.mean), _number(abandoned.mean)
    if ours == theirs:
        relation = "the same"
    elif shipped.mean > abandoned.mean:
        relation = "higher"
    else:
        relation = "lower"
    return (
        f"{measure.name} is {relation} in shipped projects: "
        f"{ours} on average (n={shipped.n}) against {theirs} (n={abandoned.n})."
    )


def _tendencies(group: OutcomeGroup) -> list[str]:
    averages = [("reach phase {}", group.phase)]
    for measure in MEASURES:
        averages.append((measure.tendency, getattr(group, measure.field)))
    tendencies = []
    for words, average in averages:
        if average.mean is not None:
            tendencies.append(f"{words.format(_number(average.mean))} (n={average.n})")
    return tendencies


def _deepest(habits: Habits) -> list[str]:
    theme, record = habits.themes[0], habits.records[0]
    sentences = [
        f"It runs through {len(theme.projects)} of {len(habits.projects)} projects at intensity {theme.intensity}."
    ]
    if record.ended:
        sentences.append(f"Of those with an outcome, {record.shipped} of {record.ended} shipped.")
    autopsies = habits.history.autopsies
    naming = [autopsy for autopsy in autopsies if name_key(theme.theme) in map(name_key, autopsy.themes)]
    if naming:
        sentences.append(f"It is named in {len(naming)} of {len(autopsies)} autopsies.")
    if len(habits.themes) > 1:
        second = habits.themes[1]
        sentences.append(f"Next comes {second.theme}, at {second.cumulative} (n={len(second.projects)}).")
    return sentences


def _what_ships(habits: Habits) -> str:
    conditions = []
    if best := _best_theme(habits.records):
        conditions.append(f"is about {best.theme} ({best.shipped} of {best.ended} shipped)")
    if found := habits.correlations:
        shipped, abandoned = found.shipped, found.abandoned
        strong, weak = shipped.intensity, abandoned.intensity
        if not best and strong.mean is not None and weak.mean is not None and strong.mean >= weak.mean + CLEAR_GAP:
            conditions.append(
                f"is about a theme of intensity {_number(strong.mean)} (the average of shipped projects, n={strong.n}; "
                f"abandoned ones average {_number(weak.mean)}, n={weak.n})"
            )
        # A scope limit is advice only if the typical abandoned project went past it.
        if shipped.most_commits and shipped.most_commits < (abandoned.commits.mean or 0):
            conditions.append(
                f"stays within {shipped.most_commits} commits (your largest shipped project, n={shipped.commits.n}; "
                f"abandoned ones average {_number(abandoned.commits.mean or 0)}, n={abandoned.commits.n})"
            )
    if not conditions:
        return ""
    return f"Going by your record, your next project ships if it {' and '.join(conditions)}."


def _what_ends(habits: Habits) -> str:
    causes = habits.abandonment.causes if habits.abandonment else {}
    if not causes:
        return ""
    cause, count = next(iter(causes.items()))
    advice = f"Plan for {cause} from the start: it is the cause in {count} of {sum(causes.values())} autopsies."
    written = [autopsy for autopsy in habits.history.autopsies if autopsy.cause == cause and autopsy.lessons]
    if not written:
        return advice
    latest = max(written, key=lambda autopsy: autopsy.date or "")
    return f'{advice} Your lesson from {latest.name}: "{shorten(latest.lessons[0], LESSON_LENGTH)}"'


def _what_pulls(habits: Habits) -> str:
    if not habits.themes or not habits.themes[0].projects:
        return ""
    theme = habits.themes[0]
    count = f"{len(theme.projects)} of {len(habits.projects)} projects"
    return f"Make {theme.theme} the point of a project: it has drawn you most, in {count}."


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")
