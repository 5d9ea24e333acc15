"""The report as one HTML file. Its policy allows its own style and script, and no request."""

import base64
import hashlib
import re
from collections.abc import Iterable
from importlib.resources import files
from typing import Any

from markupsafe import Markup, escape

from interlore_ci import __version__
from interlore_ci.formats.escaping import escape_terminal
from interlore_ci.formats.templating import template_environment
from interlore_ci.formats.terminal import plural
from interlore_ci.model.document import Place, shorten
from interlore_ci.model.finding import Pattern
from interlore_ci.report.timeline import Scale
from interlore_ci.report.values import HtmlReport

FIRST_QUOTES, MOST_QUOTES = 5, 40  # in one list of evidence: shown at once, and in all
DECISION_LENGTH = 600

_CODE_SPAN = re.compile(r"`([^`]{1,200})`")
_HEAD = re.compile(
    rb'\s*<!DOCTYPE html>\s*<html lang="en">\s*<head>(?:\s*<(?:meta|link) [^>]*>)+'
    rb"\s*<title>[^<]*: interlore report</title>"
)


def is_report(start: bytes) -> bool:
    """Whether a file starts as the reports of every release do."""
    return bool(_HEAD.match(start))


def report_html(report: HtmlReport) -> bytes:
    """Encoded piece by piece: one emoji makes a text take four bytes for each of its characters."""

    def url(place: Place) -> str:
        return report.links.of(place.path).to_lines(place.path, place.line, place.end_line)

    environment = template_environment(
        "report/templates", html=True, digest=_digest, spans=_spans, short=shorten, plural=plural
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    pieces = environment.get_template("report.html.j2").generate(
        report=report,
        url=url,
        log=_log(report),
        scale=_scale(report.patterns),
        other_pole=_other_pole,
        first_quotes=FIRST_QUOTES,
        most_quotes=MOST_QUOTES,
        style=_asset("report.css"),
        script=_asset("report.js"),
        version=__version__,
    )
    return b"".join([piece.encode("utf-8", "replace") for piece in pieces])


def _log(report: HtmlReport) -> list[dict[str, Any]]:
    """What report.js reads: the documents, each with its decisions."""
    sources = []
    for listed in report.log:
        document, links = listed.document, report.links.of(listed.document.path)
        decisions = []
        for decision in listed.decisions:
            place = decision.place
            is_long = len(decision.text) > DECISION_LENGTH
            text = escape_terminal(shorten(decision.text, DECISION_LENGTH) if is_long else decision.text)
            decisions.append((place.line, place.end_line, text, report.flags.get(str(place), "")))
        about = {"path": document.path, "kind": document.kind, "status": document.status, "date": document.date}
        sources.append(about | {"url": links.to_file(document.path), "anchor": links.anchor, "decisions": decisions})
    return sources


def _scale(patterns: Iterable[Pattern]) -> Scale:
    days = []
    for pattern in patterns:
        days += [evidence.date for evidence in (*pattern.evidence, *pattern.opposed)]
    return Scale(days)


def _other_pole(pattern: Pattern) -> str:
    others = [pole for pole in pattern.tradeoff_axis.split(" vs ") if pole != pattern.chosen_pole]
    return others[0] if len(others) == 1 else "the other way"


def _spans(text: str) -> Markup:
    """Code spans become <code>. Everything else in a document is escaped."""
    parts = [str(escape(part)) for part in _CODE_SPAN.split(escape_terminal(text))]
    parts[1::2] = [f"<code>{code}</code>" for code in parts[1::2]]
    return Markup("".join(parts))


def _asset(name: str) -> str:
    return files("interlore_ci.report").joinpath("templates", name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
