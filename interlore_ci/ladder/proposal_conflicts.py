"""Joins the two sides of a proposals file that git could not merge."""

import re
from typing import Any

from interlore_ci.ladder.proposal_drafts import WORDING, has_our_wording, next_proposal_number
from interlore_ci.model.config import PROPOSALS_PATH
from interlore_ci.model.errors import BadFileError
from interlore_ci.model.result import Proposal, ProposalFile, is_undecided

_CONFLICT = re.compile(
    rb"^<{7}(?: [^\n]*)?\r?\n(.*?)(?:^\|{7}[^\n]*\n.*?)?^={7}\r?\n(.*?)^>{7}[^\n]*\n?", re.MULTILINE | re.DOTALL
)
# A scan or an answer sets these, so two branches may differ in them.
_OUR_KEY_NAMES = """
last_scan artifacts_scanned patterns_detected proposals_generated conforming_patterns type classification tradeoff_axis
chosen_pole unique_decisions earliest latest philosophy_match status rejection_reason decided_at first_seen signature
detector confidence summary line path work_keys drafted bead excerpt date work_item stale
"""
_OUR_KEYS = frozenset(_OUR_KEY_NAMES.split())


def sides(data: bytes) -> list[bytes]:
    """The file as each branch has it; just the file where it holds no conflict."""
    if b"<<<<<<<" not in data or not _CONFLICT.search(data):
        return [data]
    return [_CONFLICT.sub(rb"\1", data), _CONFLICT.sub(rb"\2", data)]


def join(ours: ProposalFile, theirs: ProposalFile) -> ProposalFile:
    """Everything that either side holds. Where both gave out one id, their proposal gets another."""
    proposals = list(ours["proposals"])
    unmatched = list(range(len(proposals)))
    added = []
    for proposal in theirs["proposals"]:
        position = next((at for at in unmatched if _is_same(proposals[at], proposal)), None)
        if position is None:
            added.append(proposal)
        else:
            unmatched.remove(position)
            proposals[position] = _joined_proposal(proposals[position], proposal)
    taken = {proposal["id"] for proposal in proposals}
    for proposal in added:
        if proposal["id"] in taken:
            proposal["id"] = f"p-{next_proposal_number([*proposals, *added]):03d}"
    axes = {entry["tradeoff_axis"]: entry for entry in theirs["rejected_patterns"] + ours["rejected_patterns"]}
    lists = {"proposals": proposals + added, "rejected_patterns": list(axes.values())}
    return _joined(ours | lists, theirs | lists)


def _is_same(one: Proposal, other: Proposal) -> bool:
    if not one.get("finding"):
        return bool(one["id"] == other["id"] and one.get("tradeoff_axis") == other.get("tradeoff_axis"))
    if one["finding"] != other.get("finding"):
        return False
    both_undecided = is_undecided(one) and is_undecided(other)
    return both_undecided or one.get("work_keys") == other.get("work_keys")


def _joined_proposal(ours: Proposal, theirs: Proposal) -> Proposal:
    """The later answer wins, and a person's wording wins over a scan's."""
    first, second = sorted((ours, theirs), key=lambda each: str(each.get("decided_at") or ""), reverse=True)
    evidence: dict[str, dict[str, Any]] = {}
    for entry in (*(first.get("evidence") or ()), *(second.get("evidence") or ())):
        evidence[entry["path"]] = _joined(evidence.get(entry["path"], entry), entry)
    settled = {"id": ours["id"], "evidence": list(evidence.values())}
    edited = [each for each in (first, second) if not has_our_wording(each)]
    if len(edited) < 2:
        source = (*edited, first)[0]
        settled |= {key: source[key] for key in (*WORDING, "drafted") if key in source}
    joined = _joined(first | settled, second | settled)
    if not first.get("waived"):
        joined.pop("waived", None)
    return joined


def _joined(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    joined = dict(first)
    for key, value in second.items():
        own = joined.setdefault(key, value)
        if own == value or key in _OUR_KEYS:
            continue
        if not (isinstance(own, dict) and isinstance(value, dict)):
            raise BadFileError(PROPOSALS_PATH, None, f"two branches changed '{key}'; resolve that merge conflict first")
        joined[key] = _joined(own, value)
    return joined
