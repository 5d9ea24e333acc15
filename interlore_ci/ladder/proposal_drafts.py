"""Findings as entries of the proposals file."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from interlore_ci.ladder.event_format import signature_to_json
from interlore_ci.model.document import Place, shorten
from interlore_ci.model.finding import Finding, Pattern, classify
from interlore_ci.model.result import Proposal, live_evidence

EXCERPT_LIMIT = 240


class Origin(NamedTuple):
    """What a scan knows of a document."""

    work_item: str
    ticket: str | None
    date: str | None


def draft_proposal(findings: Sequence[Finding], pattern: Pattern | None, origins: Mapping[str, Origin]) -> Proposal:
    """`findings` share an id."""
    finding = findings[0]
    places = [place for each in findings for place in (each.place, *each.candidate.evidence)]
    against = finding.against
    proposal: Proposal = {
        "id": "",
        "type": finding.type,
        "classification": "nascent",
        "tradeoff_axis": pattern.tradeoff_axis if pattern else shorten(against.excerpt if against else "", 100),
        "chosen_pole": pattern.chosen_pole if pattern else shorten(finding.place.excerpt, 100),
        "evidence": _evidence(places, origins),
        "unique_decisions": 0,
        "time_span": {},
        "philosophy_match": f"{against} — {against.excerpt}" if against else None,
        "proposed_text": pattern.proposed_text if pattern else None,
        "proposed_section": pattern.proposed_section if pattern else None,
        "status": "pending",
        "rejection_reason": None,
        "decided_at": None,
        "first_seen": None,
        "finding": finding.id,
        "signature": signature_to_json(finding.candidate.signature),
        "detector": finding.candidate.detector,
        "confidence": round(finding.candidate.confidence, 3),
    }
    if against:
        question = f" Decide whether to {finding.candidate.needs_person}." if finding.candidate.needs_person else ""
        proposal["summary"] = finding.candidate.summary + question
        proposal["against"] = {"path": against.path, "line": against.line}
        proposal["work_keys"] = sorted({key for each in findings for key in each.candidate.work_keys})
    recount(proposal)
    return proposal


def recount(proposal: Proposal) -> None:
    """Set the count, the span and the class from the evidence that is not stale."""
    evidence = live_evidence(proposal)
    items = {str(entry.get("work_item") or entry.get("bead") or entry["path"]).lower() for entry in evidence}
    days = sorted(filter(None, (_day(entry.get("date")) for entry in evidence)))
    proposal["unique_decisions"] = len(items)
    if days or not proposal.get("time_span"):
        proposal["time_span"] = {"earliest": str(days[0]) if days else None, "latest": str(days[-1]) if days else None}
    proposal["classification"] = classify(len(items), (days[-1] - days[0]).days if days else 0)


def _evidence(places: Iterable[Place], origins: Mapping[str, Origin]) -> list[dict[str, Any]]:
    entries: dict[str, dict[str, Any]] = {}
    for place in places:
        origin = origins.get(place.path) or Origin(place.path, None, None)
        entry = {"path": place.path, "line": place.line, "bead": origin.ticket}
        entry |= {"excerpt": shorten(place.excerpt, EXCERPT_LIMIT), "date": origin.date, "work_item": origin.work_item}
        entries.setdefault(place.path, entry)
    return list(entries.values())


def _day(value: object) -> date | None:
    try:
        return date.fromisoformat(str(value))
    except ValueError:
        return None
