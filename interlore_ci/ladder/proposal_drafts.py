"""Findings as entries of the proposals file."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from interlore_ci.ladder.event_format import signature_to_json
from interlore_ci.model.document import Place, shorten
from interlore_ci.model.finding import Finding, Pattern, classify
from interlore_ci.model.result import Proposal, live_evidence

EXCERPT_LIMIT = 240
WORDING = ("proposed_text", "proposed_section")


class Origin(NamedTuple):
    """What a scan knows of a document."""

    work_item: str
    ticket: str | None
    date: str | None


def draft_proposal(findings: Sequence[Finding], pattern: Pattern | None, origins: Mapping[str, Origin]) -> Proposal:
    """A pending proposal for `findings`, which share an id."""
    finding = findings[0]
    against = finding.against
    places: list[Place] = []
    work_keys: set[str] = set()
    for each in findings:
        places += (each.place, *each.candidate.evidence)
        work_keys.update(each.candidate.work_keys)
    proposal: Proposal = {
        "id": "",
        "type": finding.type,
        "classification": "nascent",
        "tradeoff_axis": "",
        "chosen_pole": shorten(finding.place.excerpt, 100),
        "evidence": _evidence(places, origins),
        "unique_decisions": 0,
        "time_span": {},
        "philosophy_match": None,
        "proposed_text": None,
        "proposed_section": None,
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
        proposal["tradeoff_axis"] = shorten(against.excerpt, 100)
        proposal["philosophy_match"] = f"{against} — {against.excerpt}"
        proposal["summary"] = finding.candidate.summary
        if finding.candidate.needs_person:
            proposal["summary"] += f" Decide whether to {finding.candidate.needs_person}."
        proposal["against"] = {"path": against.path, "line": against.line}
        proposal["work_keys"] = sorted(work_keys)
    if pattern:
        proposal["tradeoff_axis"] = pattern.tradeoff_axis
        proposal["chosen_pole"] = pattern.chosen_pole
        proposal["proposed_text"] = pattern.proposed_text
        proposal["proposed_section"] = pattern.proposed_section
    recount(proposal)
    return proposal


def recount(proposal: Proposal) -> None:
    """Set the count, the span and the class from the evidence that is not stale."""
    items, days = set(), []
    for entry in live_evidence(proposal):
        items.add(str(entry.get("work_item") or entry.get("bead") or entry["path"]).lower())
        day = _day(entry.get("date"))
        if day:
            days.append(day)
    proposal["unique_decisions"] = len(items)
    span = 0
    if days:
        proposal["time_span"] = {"earliest": str(min(days)), "latest": str(max(days))}
        span = (max(days) - min(days)).days
    elif not proposal.get("time_span"):
        proposal["time_span"] = {"earliest": None, "latest": None}
    proposal["classification"] = classify(len(items), span)


def next_proposal_number(proposals: Iterable[Proposal]) -> int:
    suffixes = [proposal["id"].rpartition("-")[2] for proposal in proposals]
    return max((int(suffix) for suffix in suffixes if suffix.isdecimal()), default=0) + 1


def wording_checksum(proposal: Proposal) -> int:
    return zlib.crc32(ascii([proposal.get(key) for key in WORDING]).encode())


def has_our_wording(proposal: Proposal) -> bool:
    """A later scan may improve our wording, but not a person's."""
    return proposal.get("drafted") == wording_checksum(proposal) or not proposal.get("proposed_text")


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
