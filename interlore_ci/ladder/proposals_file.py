"""Reads and writes `.interlore/proposals.yaml`."""

from datetime import UTC, datetime
from functools import reduce
from typing import Any

from interlore_ci.documents.dates import parse_date
from interlore_ci.ladder.event_format import signature_from_json
from interlore_ci.model.config import PROPOSALS_PATH
from interlore_ci.model.errors import BadFileError
from interlore_ci.model.finding import Event, Signature, format_time
from interlore_ci.model.result import Proposal, ProposalFile, is_undecided
from interlore_ci.repo.cache import Cache
from interlore_ci.repo.files import read_file, write_atomic
from interlore_ci.repo.trees import blob_id
from interlore_ci.text.secrets import MASK, looks_random

_IS_PLAIN = "plain proposals"  # in the cache: whether a version of the file holds no comment or spelling of a person's
_LONG_AGO = "1970-01-01T00:00:00Z"  # an outcome with no time loses to any other


def empty_proposals() -> ProposalFile:
    return {"version": 1, "last_scan": None, "scan_stats": {}, "proposals": [], "rejected_patterns": []}


def parse_proposals(data: bytes, cache: Cache) -> ProposalFile:
    return cache.memo("proposals", "", blob_id(data), lambda: _parse(data))


def load_proposals(root: str, cache: Cache) -> ProposalFile | None:
    data = read_file(root, PROPOSALS_PATH)
    if data is None:
        return None
    return parse_proposals(data, cache)


def save_proposals(root: str, cache: Cache, stored: ProposalFile) -> bool:
    """Writes nothing, and returns False, if the file says just that already."""
    from interlore_ci.ladder.proposal_conflicts import sides

    old = read_file(root, PROPOSALS_PATH)
    versions = sides(old) if old else []
    before = parse_proposals(versions[0], cache) if len(versions) == 1 else None
    if before == stored:
        return False
    from interlore_ci.ladder.proposals_text import plain_text, written_entries
    from interlore_ci.ladder.yaml_rewrite import rewrite_yaml

    is_plain = True
    if not old:
        data = plain_text(stored, {})
    elif before and cache.memo(_IS_PLAIN, "", blob_id(old), lambda: plain_text(before, {}) == old):
        data = plain_text(stored, written_entries(old, before))
    else:
        data, is_plain = rewrite_yaml(PROPOSALS_PATH, stored, versions), False
    write_atomic(root, PROPOSALS_PATH, data)
    cache.put("proposals", "", blob_id(data), stored)
    if is_plain:
        cache.put(_IS_PLAIN, "", blob_id(data), True)
    return True


def _parse(data: bytes) -> ProposalFile:
    from interlore_ci.ladder.proposal_conflicts import join, sides

    return reduce(join, map(_parse_version, sides(data)))


def _parse_version(data: bytes) -> ProposalFile:
    from interlore_ci.documents.safe_yaml import line_of
    from interlore_ci.repo.schema import load_checked

    stored = load_checked(PROPOSALS_PATH, data, "ladder/proposals")
    if stored and not stored.keys() & empty_proposals().keys():
        raise BadFileError(PROPOSALS_PATH, 1, "this is not a proposals file: it has no 'version' or 'proposals'")
    stored = {"version": 1} | stored
    for key in ("proposals", "rejected_patterns"):
        stored[key] = stored.get(key) or []
    seen = set()
    for number, proposal in enumerate(stored["proposals"]):
        if proposal["id"] in seen:
            line = line_of(PROPOSALS_PATH, data, ("proposals", number, "id"))
            raise BadFileError(PROPOSALS_PATH, line, f"two proposals have the id {proposal['id']}; renumber one")
        seen.add(proposal["id"])
        _drop_credential_stems(proposal)
    return stored


def _drop_credential_stems(proposal: Proposal) -> None:
    """Release 0.1 masked nothing, so a credential that is masked in a quote may still be a stem of the signature."""
    quotes = str([proposal.get(key) for key in ("evidence", "chosen_pole", "philosophy_match")]).lower()
    if MASK not in quotes or not signature_from_json(proposal.get("signature")):
        return
    signature = proposal["signature"]
    for key in signature.keys() & {"chosen", "rejected", "against"}:
        signature[key] = [stem for stem in signature[key] if stem in quotes or not looks_random(stem)]


def proposal_events(stored: ProposalFile) -> list[Event]:
    """What the file knows, as the ledger would say it. A pending proposal only keeps its finding's id."""
    events = []
    for proposal in stored["proposals"]:
        event = outcome_template(proposal)
        if not event:
            continue
        events.append(event._replace(kind="proposal", time=_utc(proposal.get("first_seen"))))
        if not is_undecided(proposal):
            reason = str(proposal.get("rejection_reason") or "")
            events.append(event._replace(action=_verb(proposal), time=_utc(proposal.get("decided_at")), reason=reason))
    for entry in stored["rejected_patterns"]:
        axis = entry["tradeoff_axis"]
        finding, signature = str(entry.get("finding") or axis), Signature("emerging", (), (), (axis,))
        if not any(event.finding == finding and event.action == "reject" for event in events):
            time, reason = _utc(entry.get("rejected_at")), str(entry.get("reason") or "")
            events.append(Event("outcome", time, finding, "reject", signature, where="review", reason=reason))
    return events


def outcome_template(proposal: Proposal) -> Event | None:
    """An event about the proposal's finding, for the caller to give a verb and a time.

    None if the proposal names no finding, because another program wrote it.
    """
    signature = signature_from_json(proposal.get("signature"))
    if not signature or not proposal.get("finding"):
        return None
    evidence = proposal.get("evidence") or [{"path": ""}]
    return Event(
        "outcome",
        "",
        proposal["finding"],
        signature=signature,
        detector=str(proposal.get("detector") or ""),
        where="review",
        path=evidence[0]["path"],
        work_keys=tuple(proposal.get("work_keys") or ()),
    )


def _verb(proposal: Proposal) -> str:
    """The answer that a decided proposal records."""
    if proposal["status"] == "accepted":
        return "accept"
    if proposal.get("waived"):
        return "waive"
    return "reject"


def _utc(value: Any) -> str:
    try:
        time = datetime.fromisoformat(str(value))
        if time.tzinfo:
            time = time.astimezone(UTC)
        return format_time(time)
    except (ValueError, OverflowError):
        day = parse_date(str(value))
        if not day:
            return _LONG_AGO
        return format_time(datetime.fromisoformat(day))
