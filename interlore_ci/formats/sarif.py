"""Findings as SARIF 2.1.0, for code scanning and other CI systems."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from interlore_ci import __version__
from interlore_ci.formats.json_output import json_text
from interlore_ci.model.document import Notice, Place
from interlore_ci.model.finding import Finding
from interlore_ci.model.result import CheckResult

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
RULES = {
    "drift": "A decision goes against a stated principle",
    "reversal": "A decision goes against a standing decision",
    "emerging": "A repeated choice is not yet a principle",
    "lesson": "A journal entry bears on a recorded lesson",
}
HELP = "`interlore explain PATH:LINE` gives the evidence. Correct the document, or answer with `waive` or `reject`."
WITHHELD = "The text is withheld because it concerns security. Run `interlore explain` on this place to see it."

# Viewers read brackets as links and braces as placeholders.
_INERT = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def render(result: CheckResult) -> str:
    return json_text(findings_sarif(result.findings, result.warnings))


def findings_sarif(findings: Iterable[Finding], warnings: Iterable[Notice]) -> dict[str, Any]:
    """A log of the findings that are not silent."""
    rules = [_rule(name, text) for name, text in RULES.items()]
    run = {
        "tool": {"driver": {"name": "interlore", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": [*map(_notification, warnings)]}],
        "results": [_result(finding) for finding in findings if finding.rung != "silent"],
    }
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(name: str, text: str) -> dict[str, Any]:
    return {
        "id": name,
        "shortDescription": {"text": text},
        "fullDescription": {"text": f"{text}."},
        "help": {"text": HELP},
    }


def _result(finding: Finding) -> dict[str, Any]:
    quoted = not finding.candidate.security
    related = [finding.against] if finding.against else []
    related += [place for place in finding.candidate.evidence if place != finding.place]
    conflict = finding.type in ("drift", "reversal") and not finding.candidate.waived_by_change
    message = _message(finding).translate(_INERT) if quoted else WITHHELD
    if finding.against:  # GitHub shows a related location only where the message links to it
        message += "\nSee [what it goes against](1)."
    return {
        "ruleId": finding.type,
        "level": "warning" if conflict and finding.level != "digest" else "note",
        "message": {"text": message},
        "locations": [_location(finding.place, quoted)],
        "relatedLocations": [{"id": number, **_location(place, quoted)} for number, place in enumerate(related, 1)],
        "partialFingerprints": {"interloreFinding/v1": finding.id, "primaryLocationLineHash": f"{finding.id}:1"},
        "properties": {
            "level": finding.level,
            "rung": finding.rung,
            "confidence": round(finding.candidate.confidence, 2),
        },
    }


def _message(finding: Finding) -> str:
    lines = [finding.candidate.summary]
    if finding.against:
        lines.append(f'{finding.against} says: "{finding.against.excerpt}"')
    if finding.candidate.waived_by_change:
        lines.append(f"Waived by this change: {finding.candidate.waived_by_change}")
    elif finding.candidate.missing_proof:
        lines.append(f"To confirm: {finding.candidate.missing_proof}")
    return "\n".join(lines)


def _location(place: Place, quoted: bool) -> dict[str, Any]:
    region: dict[str, Any] = {"startLine": place.line, "endLine": place.end_line}
    if quoted:
        region["snippet"] = {"text": place.excerpt}
    return {"physicalLocation": {**_artifact(place.path), "region": region}}


def _artifact(path: str) -> dict[str, Any]:
    return {"artifactLocation": {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}}


def _notification(notice: Notice) -> dict[str, Any]:
    locations = [{"physicalLocation": _artifact(notice.path)}] if notice.path else []
    return {"level": "warning", "message": {"text": notice.message.translate(_INERT)}, "locations": locations}
