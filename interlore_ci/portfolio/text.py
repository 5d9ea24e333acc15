"""The page of `patterns`. As `text` it is for a terminal; as `markdown` it is escaped and linked."""

from collections.abc import Callable
from typing import Any

from interlore_ci.formats.escaping import code_span, escape_markdown, escape_terminal
from interlore_ci.formats.origin import forge_links
from interlore_ci.formats.templating import template_environment
from interlore_ci.model.document import Place, shorten
from interlore_ci.model.finding import MODERATE
from interlore_ci.portfolio.comparison import ProjectComparison
from interlore_ci.portfolio.pyro.habits import Habits
from interlore_ci.portfolio.pyro.narrative import SHIPPED_MEANS, TABLE_THEMES, narrate
from interlore_ci.portfolio.scans import ProjectChoice, Quote

# These keep the page for a large organisation within a job summary's 1 MiB.
MOST_ENTRIES = 10
MOST_PROJECTS = 8
MOST_QUOTES = 2
QUOTE_LENGTH = 220

_FILTERS: dict[str, dict[str, Callable[[str], str]]] = {
    "text": {
        "prose": escape_terminal,
        "cell": lambda text: escape_terminal(text).replace("|", "\\|"),
        "quote": lambda text: f'"{escape_terminal(shorten(text, QUOTE_LENGTH))}"',
    },
    "markdown": {
        "prose": escape_markdown,
        "cell": escape_markdown,
        "quote": lambda text: code_span(shorten(text, QUOTE_LENGTH)),
    },
}


def habits_page(habits: Habits, form: str) -> str:
    values = {"habits": habits, "words": narrate(habits), "table_themes": TABLE_THEMES, "shipped_means": SHIPPED_MEANS}
    return _render("portfolio_habits.md.j2", form, values)


def comparison_page(found: ProjectComparison, form: str) -> str:
    links = {scan.name: forge_links(scan.remote, scan.commit) for scan in found.scans}

    def cite(project: str, place: Place) -> str:
        if form == "text":
            return escape_terminal(str(place))
        forge, label = links[project], code_span(str(place))
        if not forge:
            return label
        return f"[{label}]({forge.to_lines(place.path, place.line, place.end_line)})"

    limits = {"most": MOST_ENTRIES, "most_projects": MOST_PROJECTS, "moderate": MODERATE}
    return _render("portfolio_comparison.md.j2", form, {"found": found, "cite": cite, "examples": _examples, **limits})


def _examples(choice: ProjectChoice) -> list[Quote]:
    """The scan lists its best evidence first. Each quote is from another work item."""
    first: dict[str, Quote] = {}
    for quote in choice.evidence:
        first.setdefault(quote.work_item, quote)
    return list(first.values())[:MOST_QUOTES]


def _render(template: str, form: str, values: dict[str, Any]) -> str:
    environment = template_environment("portfolio/templates", html=False, **_FILTERS[form])
    return environment.get_template(template).render(values).rstrip("\n")
