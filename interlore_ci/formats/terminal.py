"""Findings as text for a terminal. The hook prints this, so it imports no library."""

from collections.abc import Sequence

from interlore_ci.formats.escaping import escape_terminal
from interlore_ci.model.document import Notice, Place, shorten
from interlore_ci.model.finding import HIGH, MODERATE, Finding
from interlore_ci.model.result import Counts

DIGEST_SIZE = 5
QUOTE_LIMIT = 300
PLACES_SHOWN = 3
_COLOURS = {"bold": "1", "dim": "2", "red": "31", "yellow": "33"}


class Style:
    """`command` is how the reader can run us."""

    def __init__(self, colour: bool = False, command: str = "interlore") -> None:
        self.colour, self.command = colour, command

    def paint(self, name: str, text: str) -> str:
        return f"\x1b[{_COLOURS[name]}m{text}\x1b[0m" if self.colour else text


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def quote(text: object, limit: int = QUOTE_LIMIT) -> str:
    return f'"{escape_terminal(shorten(str(text), limit))}"'


def where(place: Place) -> str:
    return escape_terminal(str(place))


def warning_line(notice: Notice) -> str:
    return escape_terminal(f"interlore: warning: {f'{notice.path}: ' if notice.path else ''}{notice.message}")


def counts_line(counts: Counts) -> str:
    nouns = ("document", "decision", "principle", "rule", "standing record")
    return "Read " + ", ".join(plural(count, noun) for count, noun in zip(counts, nouns, strict=False)) + "."


def digest_lines(findings: Sequence[Finding], style: Style, most: int | None = None) -> list[str]:
    """What a person is shown; nothing if all is silent."""
    shown = [finding for finding in findings if finding.rung != "silent" and not finding.candidate.waived_by_change]
    waived = [finding for finding in findings if finding.rung != "silent" and finding.candidate.waived_by_change]
    lines = [line for finding in shown[:most] for line in (*finding_lines(finding, style), "")]
    if most and len(shown) > most:
        lines += [f"… and {len(shown) - most} more; `{style.command} check` lists them all.", ""]
    for finding in waived[:most]:
        against = f" against {where(finding.against)}" if finding.against else ""
        how = escape_terminal(shorten(finding.candidate.waived_by_change, 120))
        lines.append(f"{where(finding.place)}: {finding.type}{against}, waived by this change: {how}")
    if most and len(waived) > most:
        lines.append(f"… and {len(waived) - most} more waived by this change.")
    if shown:
        finding_id = shown[0].id if len(shown) == 1 else "ID"
        hints = (("Wrong?   ", "reject"), ("Intended?", "waive"))
        lines += [style.paint("dim", f'{ask} {style.command} {verb} {finding_id} --reason "…"') for ask, verb in hints]
    return lines


def finding_lines(finding: Finding, style: Style) -> list[str]:
    sure = (
        "high"
        if finding.candidate.confidence >= HIGH
        else "moderate"
        if finding.candidate.confidence >= MODERATE
        else "low"
    )
    kind = style.paint("red" if sure == "high" else "yellow", finding.type)
    lines = [
        f"{style.paint('bold', where(finding.place))}: {kind}, {sure} confidence [{finding.id}]",
        f"    {quote(finding.place.excerpt)}",
    ]
    if finding.against:
        relation = "compare" if finding.type == "lesson" else "goes against"
        lines += [
            f"  {relation} {style.paint('bold', where(finding.against))}",
            f"    {quote(finding.against.excerpt)}",
        ]
    if finding.against and (others := finding.candidate.evidence):
        more = f" and {len(others) - PLACES_SHOWN} more" if others[PLACES_SHOWN:] else ""
        lines.append(f"  also in {', '.join(map(where, others[:PLACES_SHOWN]))}{more}")
    if finding.type in ("emerging", "lesson") or finding.candidate.needs_person:
        lines.append(f"  {escape_terminal(finding.candidate.summary)}")
    if finding.rung == "human":
        lines.append(f"  For a person: {escape_terminal(finding.reason)}.")
    if finding.candidate.judge_note:
        lines.append(f"  Judge: {escape_terminal(finding.candidate.judge_note)}")
    return [*lines, style.paint("dim", f"  Missing proof: {escape_terminal(finding.candidate.missing_proof)}")]
