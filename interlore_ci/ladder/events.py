"""Events about findings."""

from collections.abc import Iterable

from interlore_ci.ladder.reach import said_by
from interlore_ci.model.finding import HIGH, Event, Finding


def event_about(finding: Finding, kind: str, time: str, action: str = "", where: str = "", actor: str = "") -> Event:
    return Event(
        kind=kind,
        time=time,
        finding=finding.id,
        action=action,
        signature=finding.candidate.signature,
        detector=finding.candidate.detector,
        where=where,
        actor=actor,
        path=finding.place.path,
        work_keys=finding.candidate.work_keys,
        said=said_by(finding.candidate) if kind == "outcome" else (),
    )


def baseline_events(findings: Iterable[Finding], time: str) -> list[Event]:
    """The first run, and what it found. A pattern that is still forming is left out: it is news once established."""
    events = {}
    for finding in findings:
        is_forming = finding.type == "emerging" and finding.level == "digest" and finding.candidate.confidence < HIGH
        if not is_forming:
            events[finding.id] = event_about(finding, "baseline", time)
    return [Event("baseline", time), *events.values()]


def unrecorded(interventions: Iterable[Event], recorded: Iterable[Event]) -> list[Event]:
    """The interventions that `recorded` lacks. Raising a finding in one place is one event, whenever we learn of it."""
    seen = {(event.finding, event.action, event.where) for event in recorded if event.kind == "intervention"}
    new = {}
    for event in interventions:
        key = (event.finding, event.action, event.where)
        if key not in seen:
            new[key] = event
    return list(new.values())
