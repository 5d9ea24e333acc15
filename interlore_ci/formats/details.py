"""The text of `decisions` and `explain`."""

from collections.abc import Sequence

from interlore_ci.formats.escaping import escape_terminal
from interlore_ci.formats.terminal import Style, finding_lines, plural, quote, where
from interlore_ci.model.document import Decision, Place, shorten
from interlore_ci.model.result import Explanation, Listed


def document_lines(listed: Listed, style: Style) -> list[str]:
    document = listed.document
    about: list[str] = [document.kind]
    if document.status != "unknown":
        about.append(document.status)
    about += filter(None, (document.date, listed.work_item))
    about.append(plural(len(listed.decisions), "decision"))
    note = escape_terminal(f"({', '.join(about)})")
    lines = [f"{style.paint('bold', escape_terminal(document.path))} {style.paint('dim', note)}"]
    for decision in listed.decisions:
        entry = document.entry_at(decision.place.line)
        mark = f"({entry.status}) " if entry and entry.status not in ("accepted", "unknown") else ""
        lines.append(f"  {where(decision.place)}: {mark}{escape_terminal(shorten(decision.text, 200))}")
        if decision.stance.rejected:
            lines.append(style.paint("dim", f"      rejects: {_phrases(decision.stance.rejected)}"))
    return lines


def place_lines(title: str, places: Sequence[Place]) -> list[str]:
    return ["", title, *(f"  {where(place)}: {quote(place.excerpt, 200)}" for place in places)] if places else []


def explanation_lines(explanation: Explanation, style: Style) -> list[str]:
    finding = explanation.finding
    if finding:
        lines = [
            *finding_lines(finding, style),
            "",
            f"Summary:    {escape_terminal(finding.candidate.summary)}",
            f"Detector:   {finding.candidate.detector}",
            f"Signals:    {escape_terminal(', '.join(finding.candidate.signals))}",
            f"Confidence: {finding.candidate.confidence:.2f}",
            f"Level:      {finding.level}",
            f"Rung:       {finding.rung}",
            f"Reason:     {escape_terminal(finding.reason)}",
            *place_lines("More evidence:", finding.candidate.evidence),
        ]
    else:
        lines = [f"No finding, so silent: {explanation.reason}."]
    if explanation.decision:
        lines += ["", *_decision_lines(explanation.decision)]
    lines += place_lines("On the same topic (which is no claim of conflict):", explanation.touches)
    if explanation.history:
        lines += ["", "History:"]
    for event in explanation.history:
        verb = f"raised as {event.action}" if event.kind == "intervention" else event.action
        lines.append("  " + escape_terminal(f"{event.time} {verb} ({event.where}) {event.actor} {event.reason}"))
    return lines


def _decision_lines(decision: Decision) -> list[str]:
    return [
        f"Decision at {where(decision.place)}: {quote(decision.text)}",
        f"  Read because: {escape_terminal(', '.join(decision.signals))}",
        f"  Chooses: {_phrases(decision.stance.chosen)}",
        f"  Rejects: {_phrases(decision.stance.rejected)}",
    ]


def _phrases(phrases: Sequence[str]) -> str:
    return escape_terminal(shorten("; ".join(phrases), 200)) or "nothing named"
