"""How projects ended, and what the shipped ones have that the abandoned ones lack."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from interlore_ci.portfolio.pyro.history import COMPLETION, Activity, Autopsy, Project, PyroHistory, Theme, name_key
from interlore_ci.portfolio.pyro.themes import themes_by_project

# Shelving a project can write this phase, however far it had come.
LAST_PHASE = 6


class Average(NamedTuple):
    mean: float | None
    n: int


class Abandonment(NamedTuple):
    average_completion: Average
    abandoned_completion: Average
    unreliable: tuple[str, ...]  # abandoned projects that are at the last phase
    causes: dict[str, int]  # commonest first
    shipped: int
    abandoned: int
    in_progress: int
    without_autopsy: tuple[str, ...]


class OutcomeGroup(NamedTuple):
    """The averages of the projects with one outcome."""

    projects: tuple[str, ...]
    intensity: Average
    phase: Average
    commits: Average
    days: Average
    first_week_commits: Average
    most_commits: int | None


class ThemeRecord(NamedTuple):
    theme: str
    shipped: int
    abandoned: int

    @property
    def ended(self) -> int:
        return self.shipped + self.abandoned


class Correlations(NamedTuple):
    shipped: OutcomeGroup
    abandoned: OutcomeGroup


def with_autopsies(history: PyroHistory) -> list[Project]:
    """The registered projects. An autopsy knows better how far an abandoned one came; git fills its gaps."""
    autopsies = {name_key(autopsy.name): autopsy for autopsy in history.autopsies}
    return [_examined(project, autopsies.get(name_key(project.name))) for project in history.projects]


def abandonment(projects: Sequence[Project], autopsies: Sequence[Autopsy]) -> Abandonment | None:
    abandoned = [project for project in projects if project.outcome == "abandoned"]
    if not abandoned and not autopsies:
        return None
    outcomes = Counter(project.outcome for project in projects)
    causes = Counter(autopsy.cause for autopsy in autopsies if autopsy.cause)
    examined = {name_key(autopsy.name) for autopsy in autopsies}
    return Abandonment(
        average_completion=_average(map(_completion, projects)),
        abandoned_completion=_average(_completion(project) for project in abandoned if _reliable(project)),
        unreliable=tuple(project.name for project in abandoned if not _reliable(project)),
        causes=dict(sorted(causes.items(), key=lambda item: (-item[1], item[0]))),
        shipped=outcomes["shipped"],
        abandoned=outcomes["abandoned"],
        in_progress=outcomes["in-progress"],
        without_autopsy=tuple(project.name for project in abandoned if name_key(project.name) not in examined),
    )


def correlations(projects: Sequence[Project], themes: Sequence[Theme]) -> Correlations | None:
    shipped = [project for project in projects if project.outcome == "shipped"]
    abandoned = [project for project in projects if project.outcome == "abandoned"]
    if not shipped or not abandoned:
        return None
    return Correlations(_group(shipped, themes), _group(abandoned, themes))


def theme_records(projects: Sequence[Project], themes: Sequence[Theme]) -> list[ThemeRecord]:
    """In the order of `themes`."""
    outcomes = {name_key(project.name): project.outcome for project in projects}
    records = []
    for theme in themes:
        found = Counter(outcomes.get(name_key(name)) for name in theme.projects)
        records.append(ThemeRecord(theme.theme, found["shipped"], found["abandoned"]))
    return records


def _examined(project: Project, autopsy: Autopsy | None) -> Project:
    # A project that was taken up again has outgrown its autopsy.
    if autopsy is None or project.outcome != "abandoned":
        return project
    pairs = zip(autopsy.activity, project.activity, strict=True)
    return project._replace(
        phase=project.phase if autopsy.phase is None else autopsy.phase,
        activity=Activity(*(counted if stated is None else stated for stated, counted in pairs)),
    )


def _group(projects: Sequence[Project], themes: Sequence[Theme]) -> OutcomeGroup:
    own = themes_by_project(themes)
    intensities = []
    for project in projects:
        project_themes = own.get(name_key(project.name), ())
        intensities.append(_average(theme.intensity for theme in project_themes).mean)
    activities = [project.activity for project in projects]
    return OutcomeGroup(
        projects=tuple(project.name for project in projects),
        intensity=_average(intensities),
        phase=_average(project.phase for project in projects if _reliable(project)),
        commits=_average(activity.commits for activity in activities),
        days=_average(activity.days for activity in activities),
        first_week_commits=_average(activity.first_week_commits for activity in activities),
        most_commits=max((a.commits for a in activities if a.commits is not None), default=None),
    )


def _completion(project: Project) -> int:
    return 0 if project.phase is None else COMPLETION[project.phase]


def _reliable(project: Project) -> bool:
    return project.outcome != "abandoned" or project.phase != LAST_PHASE


def _average(values: Iterable[float | None]) -> Average:
    known = [value for value in values if value is not None]
    return Average(fmean(known) if known else None, len(known))
