"""Merges a scan's proposals into the stored ones. Ids, people's edits, history and unknown keys all stay."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from interlore_ci.ladder.identity import same_axis
from interlore_ci.ladder.ledger import read_events
from interlore_ci.ladder.proposal_drafts import Origin, recount
from interlore_ci.ladder.proposals_file import about, load_proposals, proposal_events, save_proposals
from interlore_ci.ladder.state import ledger_state
from interlore_ci.model.finding import Event
from interlore_ci.model.result import Proposal, ProposalFile, is_undecided, live_evidence
from interlore_ci.repo.workspace import Workspace

_PEOPLES_OWN = ("id", "status", "rejection_reason", "decided_at", "first_seen", "evidence")
_WORDING = ("proposed_text", "proposed_section")


def merge(
    stored: ProposalFile,
    drafts: Sequence[Proposal],
    origins: Mapping[str, Origin],
    exists: Callable[[str], bool],
    now: str,
) -> list[Proposal]:
    """Change `stored` in place, and return the proposals that are new."""
    by_finding: dict[object, list[Proposal]] = {}
    for proposal in stored["proposals"]:
        by_finding.setdefault(proposal.get("finding"), []).append(proposal)
    patterns = [proposal for proposal in stored["proposals"] if "against" not in proposal]
    new, found = [], {}
    for draft in drafts:
        match = _match(patterns if draft["type"] == "emerging" else by_finding.get(draft["finding"], []), draft)
        if match is None:
            new.append(draft)
        elif is_undecided(match) and match["id"] not in found:
            found[match["id"]] = draft
    for proposal in filter(is_undecided, stored["proposals"]):
        _update(proposal, found.get(proposal["id"]), origins, exists)
    return add(stored, new, now)


def add(stored: ProposalFile, drafts: Sequence[Proposal], now: str) -> list[Proposal]:
    numbers = [int(number) for p in stored["proposals"] if (number := p["id"].rpartition("-")[2]).isdecimal()]
    added = [
        draft
        | {"id": f"p-{number:03d}", "first_seen": now}
        | ({"drafted": _checksum(draft)} if draft["proposed_text"] else {})
        for number, draft in enumerate(drafts, max(numbers, default=0) + 1)
    ]
    stored["proposals"] += added
    return added


def set_status(stored: ProposalFile, proposal: Proposal, verb: str, reason: str, time: str) -> None:
    status = {"accept": "accepted", "reopen": "pending"}.get(verb, "rejected")
    proposal.pop("waived", None)
    proposal["status"], proposal["decided_at"] = status, None if verb == "reopen" else time
    proposal["rejection_reason"] = reason if status == "rejected" else None
    if verb == "waive":
        proposal["waived"] = True
    axis = proposal.get("tradeoff_axis")
    if axis and "against" not in proposal:
        kept = [entry for entry in stored["rejected_patterns"] if entry["tradeoff_axis"] != axis]
        entry = {"tradeoff_axis": axis, "rejected_at": time, "reason": reason}
        entry |= {"finding": proposal["finding"]} if proposal.get("finding") else {}
        stored["rejected_patterns"] = [*kept, entry] if verb == "reject" else kept


def current_proposals(workspace: Workspace) -> ProposalFile | None:
    """The stored proposals, with the answers that people gave elsewhere. The latest answer wins."""
    stored = load_proposals(workspace.root, workspace.cache)
    if stored is None:
        return None
    outcomes = ledger_state(proposal_events(stored) + (read_events(workspace.git) if workspace.git else [])).outcomes
    for proposal in filter(about, stored["proposals"]):
        outcome = outcomes.get(proposal["finding"])
        if outcome is None and not is_undecided(proposal):
            set_status(stored, proposal, "reopen", "", "")
        elif outcome and is_undecided(proposal) and _settles(outcome, proposal):
            set_status(stored, proposal, outcome.action, outcome.reason, outcome.time)
    return stored


def catch_up(workspace: Workspace) -> None:
    """Write those answers into the file."""
    with workspace.lock():
        stored = current_proposals(workspace)
        if stored and stored != load_proposals(workspace.root, workspace.cache):
            save_proposals(workspace.root, workspace.cache, stored)


def _settles(outcome: Event, proposal: Proposal) -> bool:
    if outcome.action == "reject" or not outcome.work_keys:
        return not outcome.is_correction
    items = {entry.get("work_item") for entry in live_evidence(proposal)}
    return not outcome.is_correction and items <= set(outcome.work_keys)


def _match(candidates: Sequence[Proposal], draft: Proposal) -> Proposal | None:
    def matches(proposal: Proposal) -> bool:
        if proposal.get("finding") == draft["finding"]:
            # An answer to a conflict covers its work items. If the finding is shown, it is in another.
            return is_undecided(proposal) or not (proposal.get("waived") or proposal.get("work_keys"))
        return same_axis(proposal.get("tradeoff_axis") or "", draft["tradeoff_axis"])

    return min(filter(matches, candidates), key=lambda p: not is_undecided(p), default=None)


def _update(
    proposal: Proposal, draft: Proposal | None, origins: Mapping[str, Origin], exists: Callable[[str], bool]
) -> None:
    current = {entry["path"]: entry for entry in draft["evidence"]} if draft else {}
    old = {entry["path"]: entry for entry in reversed(proposal.get("evidence") or ())}
    evidence = [_fresh(old.get(path, {}), entry) for path, entry in current.items()]
    for entry in proposal.get("evidence") or ():
        if entry["path"] not in current or ("line" not in entry and entry is not old[entry["path"]]):
            # Evidence with no line came from another program, which may see what we do not.
            gone = "line" in entry or not exists(entry["path"])
            origin = origins.get(entry["path"])
            dated = {"date": origin.date, "work_item": origin.work_item} if origin and draft else {}
            evidence.append(entry | {"stale": True} if gone else _fresh(entry, dated))
    changed = evidence != (proposal.get("evidence") or [])
    if draft:
        untouched = proposal.get("drafted") == _checksum(proposal) or not proposal.get("proposed_text")
        kept: tuple[str, ...] = _PEOPLES_OWN if untouched else _PEOPLES_OWN + _WORDING
        if not untouched and "drafted" not in proposal:
            kept += ("tradeoff_axis", "chosen_pole", "philosophy_match", "type")
        proposal.update((key, value) for key, value in draft.items() if key not in kept)
        if untouched and proposal["proposed_text"]:
            proposal["drafted"] = _checksum(proposal)
    if draft or changed:
        proposal["evidence"] = evidence
        recount(proposal)


def _fresh(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in (old | new).items() if key != "stale"}


def _checksum(proposal: Proposal) -> int:
    """Tells our wording, which a later scan may improve, from a person's."""
    return zlib.crc32(ascii([proposal.get(key) for key in _WORDING]).encode())
