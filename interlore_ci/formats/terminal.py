"""Findings as text for a terminal. The hook prints this, so it imports no library."""

from collections.abc import Sequence

from interlore_ci.formats.escaping import escape_terminal
from interlore_ci.model.document import Notice, Place, shorten
from interlore_ci.model.finding import HIGH, MODERATE, Finding
from interlore_ci.model.result import CheckResult, Counts

DIGEST_SIZE = 5
QUOTE_LIMIT = 300
PLACES_SHOWN = 3
_COLOURS = {"bold": "1", "dim": "2", "red": "31", "yellow": "33"}


class Style:
    """`command` is how the reader can run us. Without one, no command is suggested."""

    def __init__(self, colour: bool = False, command: str = "interlore") -> None:
        self.colour, self.command = colour, command

    def paint(self, name: str, text: str) -> str:
        return f"\x1b[{_COLOURS[name]}m{text}\x1b[0m" if self.colour else text


def plural(count: int, noun: str) -> str:
    ending = "" if count == 1 else "s"
    return f"{count:,} {noun}{ending}"


def quote(text: object, limit: int = QUOTE_LIMIT) -> str:
    return f'"{escape_terminal(shorten(str(text), limit))}"'


def where(place: Place) -> str:
    return escape_terminal(str(place))


def warning_line(notice: Notice) -> str:
    subject = f"{notice.path}: " if notice.path else ""
    return escape_terminal(f"interlore: warning: {subject}{notice.message}")


def counts_line(counts: Counts) -> str:
    nouns = ("document", "decision", "principle", "rule", "standing record")
    return "Read " + ", ".join(plural(count, noun) for count, noun in zip(counts, nouns, strict=False)) + "."


def result_lines(result: CheckResult, style: Style) -> list[str]:
    """Every finding, and what was read."""
    shown = [finding for finding in result.findings if finding.rung != "silent"]
    verdict = plural(len(shown), "finding") if shown else "No findings"
    return [*digest_lines(result.findings, style), f"{verdict}. {counts_line(result.counts)}"]


def digest_lines(findings: Sequence[Finding], style: Style, most: int | None = None) -> list[str]:
    """What a person is shown; nothing if all is silent."""
    speaking = [finding for finding in findings if finding.rung != "silent"]
    shown = [finding for finding in speaking if not finding.candidate.waived_by_change]
    waived = [finding for finding in speaking if finding.candidate.waived_by_change]
    lines = []
    for finding in shown[:most]:
        lines += [*finding_lines(finding, style), ""]
    if most and len(shown) > most:
        lines += [f"… and {len(shown) - most} more; `{style.command} check` lists them all.", ""]
    lines += map(_waived_line, waived[:most])
    if most and len(waived) > most:
        lines.append(f"… and {len(waived) - most} more waived by this change.")
    if shown and style.command:
        finding_id = shown[0].id if len(shown) == 1 else "ID"
        lines.append(style.paint("dim", f'Wrong?    {style.command} reject {finding_id} --reason "…"'))
        lines.append(style.paint("dim", f'Intended? {style.command} waive {finding_id} --reason "…"'))
    return lines


def finding_lines(finding: Finding, style: Style) -> list[str]:
    candidate = finding.candidate
    confidence = _confidence_word(candidate.confidence)
    kind = style.paint("red" if confidence == "high" else "yellow", finding.type)
    lines = [
        f"{style.paint('bold', where(finding.place))}: {kind}, {confidence} confidence [{finding.id}]",
        f"    {quote(finding.place.excerpt)}",
    ]
    if finding.against:
        relation = "compare" if finding.type == "lesson" else "goes against"
        lines.append(f"  {relation} {style.paint('bold', where(finding.against))}")
        lines.append(f"    {quote(finding.against.excerpt)}")
    if finding.against and candidate.evidence:
        lines.append(_also_line(candidate.evidence))
    if finding.type in ("emerging", "lesson") or candidate.needs_person:
        lines.append(f"  {escape_terminal(candidate.summary)}")
    if finding.rung == "human":
        lines.append(f"  For a person: {escape_terminal(finding.reason)}.")
    if candidate.judge_note:
        lines.append(f"  Judge: {escape_terminal(candidate.judge_note)}")
    lines.append(style.paint("dim", f"  Missing proof: {escape_terminal(candidate.missing_proof)}"))
    return lines


def _confidence_word(confidence: float) -> str:
    if confidence >= HIGH:
        return "high"
    if confidence >= MODERATE:
        return "moderate"
    return "low"


def _also_line(places: Sequence[Place]) -> str:
    line = "  also in " + ", ".join(map(where, places[:PLACES_SHOWN]))
    if len(places) > PLACES_SHOWN:
        line += f" and {len(places) - PLACES_SHOWN} more"
    return line


def _waived_line(finding: Finding) -> str:
    against = f" against {where(finding.against)}" if finding.against else ""
    how = escape_terminal(shorten(finding.candidate.waived_by_change, 120))
    return f"{where(finding.place)}: {finding.type}{against}, waived by this change: {how}"
