"""Merges a scan's proposals into the stored ones. Ids, people's edits, history and unknown keys all stay."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from interlore_ci.documents.metadata import same_work_item
from interlore_ci.ladder.identity import same_axis
from interlore_ci.ladder.ledger import read_events
from interlore_ci.ladder.proposal_drafts import (
    WORDING,
    Origin,
    has_our_wording,
    next_proposal_number,
    recount,
    wording_checksum,
)
from interlore_ci.ladder.proposals_file import load_proposals, outcome_template, proposal_events, save_proposals
from interlore_ci.ladder.state import ledger_state
from interlore_ci.model.finding import Event
from interlore_ci.model.result import Proposal, ProposalFile, is_undecided, live_evidence
from interlore_ci.repo.workspace import Workspace

_PEOPLES_OWN = ("id", "status", "rejection_reason", "decided_at", "first_seen", "evidence")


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
        match = _match(by_finding.get(draft["finding"], []), patterns, draft)
        if match is None:
            new.append(draft)
        elif is_undecided(match) and match["id"] not in found:
            found[match["id"]] = draft
    for proposal in filter(is_undecided, stored["proposals"]):
        _update(proposal, found.get(proposal["id"]), origins, exists)
    return add(stored, new, now)


def add(stored: ProposalFile, drafts: Sequence[Proposal], now: str) -> list[Proposal]:
    """Append the drafts under the next free ids, and return them as stored."""
    added = []
    for number, draft in enumerate(drafts, next_proposal_number(stored["proposals"])):
        proposal = draft | {"id": f"p-{number:03d}", "first_seen": now}
        if draft["proposed_text"]:
            proposal["drafted"] = wording_checksum(draft)
        added.append(proposal)
    stored["proposals"] += added
    return added


def set_status(stored: ProposalFile, proposal: Proposal, verb: str, reason: str, time: str) -> None:
    status = {"accept": "accepted", "reopen": "pending"}.get(verb, "rejected")
    proposal.pop("waived", None)
    proposal.update(status=status, decided_at=time, rejection_reason=None)
    if verb == "reopen":
        proposal["decided_at"] = None
    if status == "rejected":
        proposal["rejection_reason"] = reason
    if verb == "waive":
        proposal["waived"] = True
    axis = proposal.get("tradeoff_axis")
    if axis and "against" not in proposal:
        kept = [entry for entry in stored["rejected_patterns"] if entry["tradeoff_axis"] != axis]
        if verb == "reject":
            entry = {"tradeoff_axis": axis, "rejected_at": time, "reason": reason}
            if proposal.get("finding"):
                entry["finding"] = proposal["finding"]
            kept.append(entry)
        stored["rejected_patterns"] = kept


def current_proposals(workspace: Workspace) -> ProposalFile | None:
    """The stored proposals, with the answers that people gave elsewhere. The latest answer wins."""
    stored = load_proposals(workspace.root, workspace.cache)
    if stored is None:
        return None
    events = proposal_events(stored)
    if workspace.git:
        events += read_events(workspace.git)
    outcomes = ledger_state(events).outcomes
    for proposal in filter(outcome_template, stored["proposals"]):
        outcome = outcomes.get(proposal["finding"])
        if outcome is None and not is_undecided(proposal):
            set_status(stored, proposal, "reopen", "", "")
        elif outcome and is_undecided(proposal) and _settles(outcome, proposal):
            set_status(stored, proposal, outcome.action, outcome.reason, outcome.time)
    return stored


def catch_up(workspace: Workspace) -> None:
    """Write the answers that people gave elsewhere into the proposals file."""
    with workspace.lock():
        stored = current_proposals(workspace)
        if stored and stored != load_proposals(workspace.root, workspace.cache):
            save_proposals(workspace.root, workspace.cache, stored)


def _settles(outcome: Event, proposal: Proposal) -> bool:
    """Whether a person's answer covers all of the proposal's work items."""
    if outcome.is_correction:
        return False
    if outcome.action == "reject" or not outcome.work_keys:
        return True
    return all(
        same_work_item(outcome.path, outcome.work_keys, entry["path"], [str(entry.get("work_item"))])
        for entry in live_evidence(proposal)
    )


def _match(same_finding: Sequence[Proposal], patterns: Sequence[Proposal], draft: Proposal) -> Proposal | None:
    """The stored proposal that the draft repeats: an undecided one if there is any, and of those its own finding's."""
    # An answer to a conflict covers its work items. If the finding is shown, it is in another.
    matches = [one for one in same_finding if is_undecided(one) or not (one.get("waived") or one.get("work_keys"))]
    if draft["type"] == "emerging" and not any(map(is_undecided, matches)):
        others = [one for one in patterns if one.get("finding") != draft["finding"]]
        matches += [one for one in others if same_axis(one.get("tradeoff_axis") or "", draft["tradeoff_axis"])]
    return min(matches, key=lambda one: not is_undecided(one), default=None)


def _update(
    proposal: Proposal, draft: Proposal | None, origins: Mapping[str, Origin], exists: Callable[[str], bool]
) -> None:
    """Bring an undecided proposal up to date. `draft` is None if this scan did not find it."""
    evidence = _merged_evidence(proposal.get("evidence") or [], draft, origins, exists)
    changed = evidence != (proposal.get("evidence") or [])
    if draft:
        _take_fields(proposal, draft)
    if draft or changed:
        proposal["evidence"] = evidence
        recount(proposal)


def _merged_evidence(
    stored: list[dict[str, Any]], draft: Proposal | None, origins: Mapping[str, Origin], exists: Callable[[str], bool]
) -> list[dict[str, Any]]:
    """The draft's evidence, then the stored entries that it does not replace."""
    first_stored = {entry["path"]: entry for entry in reversed(stored)}
    current = {}
    if draft:
        for entry in draft["evidence"]:
            current[entry["path"]] = _fresh(first_stored.get(entry["path"], {}), entry)
    evidence = list(current.values())
    for entry in stored:
        path = entry["path"]
        is_ours = "line" in entry  # evidence with no line came from another program, which may see what we do not
        if path in current and (is_ours or entry is first_stored[path]):
            continue
        if is_ours or not exists(path):
            evidence.append(entry | {"stale": True})
        elif draft and path in origins:
            evidence.append(_fresh(entry, {"date": origins[path].date, "work_item": origins[path].work_item}))
        else:
            evidence.append(_fresh(entry, {}))
    return evidence


def _take_fields(proposal: Proposal, draft: Proposal) -> None:
    """Copy the draft's fields, except those that a person or another program wrote."""
    untouched = has_our_wording(proposal)
    kept = set(_PEOPLES_OWN)
    if not untouched:
        kept.update(WORDING)
        if "drafted" not in proposal:
            kept.update(("tradeoff_axis", "chosen_pole", "philosophy_match", "type"))
    for key, value in draft.items():
        if key not in kept:
            proposal[key] = value
    if untouched and proposal["proposed_text"]:
        proposal["drafted"] = wording_checksum(proposal)


def _fresh(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in (old | new).items() if key != "stale"}
