"""Findings as Markdown. The wording is in `templates/`, where every word from a document is escaped."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, Protocol
from urllib.parse import quote

from jinja2 import Environment

from interlore_ci.formats.escaping import code_span, escape_markdown
from interlore_ci.formats.templating import template_environment
from interlore_ci.formats.terminal import plural
from interlore_ci.model.document import DESCRIPTION_PATH, Notice, Place, shorten
from interlore_ci.model.finding import Finding, for_public
from interlore_ci.model.result import CheckResult, Counts

SUMMARY_LIMIT = 250_000  # characters; the runner drops a job summary of more than 1 MiB
MOST_IN_SUMMARY = 200


class Links(NamedTuple):
    """Where places lead. With no `web_url` they lead nowhere."""

    web_url: str = ""
    commit: str = ""
    base: str = ""  # the commit that principles and standing decisions were read from
    pull: int = 0  # the number of the pull request, if there is one

    def to(self, place: Place, in_base: bool = False) -> str:
        if place.path == DESCRIPTION_PATH:
            return f"[the description]({self.web_url}/pull/{self.pull})" if self.pull else "the description"
        label = code_span(f"{shorten(place.path, 300)}:{place.line}")
        if not self.web_url:
            return label
        lines = f"L{place.line}" + (f"-L{place.end_line}" if place.end_line > place.line else "")
        commit, path = self.base if in_base and self.base else self.commit, quote(place.path, errors="replace")
        # Without `plain=1`, GitHub renders the document and ignores the lines.
        return f"[{label}]({self.web_url}/blob/{commit}/{path}?plain=1#{lines})"


class Result(Protocol):
    @property
    def findings(self) -> Sequence[Finding]: ...
    @property
    def counts(self) -> Counts | None: ...
    @property
    def warnings(self) -> Sequence[Notice]: ...


def render(result: CheckResult) -> str:
    return findings_markdown(result)


def findings_markdown(
    result: Result, links: Links | None = None, steps: Sequence[str] = (), notes: Sequence[str] = ()
) -> str:
    """What a run found and read; in CI also what it did (`steps`), for the job summary."""
    shown = [for_public(finding) for finding in result.findings if finding.rung != "silent"]
    return render_to_fit(
        "formats/templates/findings_summary",
        SUMMARY_LIMIT,
        MOST_IN_SUMMARY,
        findings=shown,
        silent=len(result.findings) - len(shown),
        counts=result.counts,
        warnings=result.warnings,
        links=links or Links(),
        steps=steps,
        notes=notes,
    )


def render_to_fit(template: str, limit: int, top: int, **values: object) -> str:
    """Templates show `top` items of each list and count the rest, so a text is never cut in the middle of a quote."""
    while True:
        text = _environment().get_template(f"{template}.md.j2").render(top=top, **values).strip() + "\n"
        if len(text) <= limit or not top:
            return text
        top = top * 3 // 4


@cache
def _environment() -> Environment:
    return template_environment(
        ".",
        code=lambda text: code_span(shorten(text, 1000)),
        escape_markdown=lambda text: escape_markdown(shorten(text, 1000)),
        plural=plural,
    )
