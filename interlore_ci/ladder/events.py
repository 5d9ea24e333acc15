"""Events about findings."""

from collections.abc import Iterable

from interlore_ci.model.finding import HIGH, Event, Finding


def event_about(finding: Finding, kind: str, time: str, action: str = "", where: str = "", actor: str = "") -> Event:
    about = (
        finding.candidate.signature,
        finding.candidate.detector,
        where,
        actor,
        "",
        finding.place.path,
        finding.candidate.work_keys,
    )
    return Event(kind, time, finding.id, action, *about)


def baseline_events(findings: Iterable[Finding], time: str) -> list[Event]:
    """The first run, and what it found. A pattern that is still forming is left out: it is news once established."""
    settled = {
        f.id: f for f in findings if f.type != "emerging" or f.level != "digest" or f.candidate.confidence >= HIGH
    }
    return [Event("baseline", time), *(event_about(finding, "baseline", time) for finding in settled.values())]


def unrecorded(interventions: Iterable[Event], recorded: Iterable[Event]) -> list[Event]:
    """Raising a finding in one place is one event, whenever we learn of it."""
    seen = {(event.finding, event.action, event.where) for event in recorded if event.kind == "intervention"}
    distinct = {(event.finding, event.action, event.where): event for event in interventions}
    return [event for key, event in distinct.items() if key not in seen]
