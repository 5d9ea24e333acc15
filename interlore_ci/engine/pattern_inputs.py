"""What patterns are found from, apart from the documents: stored answers, the agents' prose, and earlier proposals."""

import os

from interlore_ci.documents.principles.reader import as_principle
from interlore_ci.engine.session import Session
from interlore_ci.ladder.local import events_of
from interlore_ci.ladder.proposals_file import parse_proposals
from interlore_ci.ladder.state import ledger_state
from interlore_ci.model.document import Notice, Place
from interlore_ci.model.errors import InterloreError
from interlore_ci.model.principle import Principle
from interlore_ci.model.result import Proposal
from interlore_ci.patterns.answers import Answers, parse_answers
from interlore_ci.patterns.earlier import EarlierPattern
from interlore_ci.repo.files import read_file
from interlore_ci.repo.snapshot import Snapshot

MINIMUM_ARTIFACTS = 3  # documents; a scan of fewer gives no patterns
ANSWERS_FILE = "tradeoffs.json"


def stored_answers(session: Session) -> Answers:
    if not session.has_verdicts:
        return Answers()
    try:
        data = read_file(session.verdicts_dir, ANSWERS_FILE)
        return Answers() if data is None else parse_answers(data)
    except (InterloreError, ValueError):
        path = os.path.join(session.verdicts_dir, ANSWERS_FILE)
        session.warn(Notice(path, "it cannot be read, so the judge's answers about patterns are left out"))
        return Answers()


def instructions_of(snapshot: Snapshot) -> list[Principle]:
    """All the prose of the agents' files, whether or not it is worded as a rule."""
    found = []
    for path, scope in snapshot.principle_scopes.items():
        if snapshot.is_instructions(path):
            blocks = [block for block in snapshot.principle_blocks(path) if block.kind in ("paragraph", "item")]
            found += [as_principle(path, block, scope) for block in blocks]
    return found


def earlier_patterns(snapshot: Snapshot) -> list[EarlierPattern]:
    """Those in the proposals file and the ledger, which every clone shares."""
    events = events_of(snapshot)
    outcomes = ledger_state(events).outcomes.values()
    rejected = {one.signature.against for one in outcomes if one.signature and one.action == "reject"}
    places: dict[str, list[Place]] = {}
    for event in events:
        if event.signature and event.signature.type == "emerging" and event.signature.against:
            cited = places.setdefault(event.signature.against[0], [])
            if event.path:
                cited.append(Place(event.path, 0, 0, ""))
    for proposal in _stored_proposals(snapshot):
        if proposal.get("type") == "emerging" and proposal.get("tradeoff_axis"):
            places.setdefault(proposal["tradeoff_axis"], []).extend(map(_place, proposal.get("evidence") or ()))
    return [EarlierPattern(axis, (axis,) in rejected, tuple(cited)) for axis, cited in places.items()]


def _stored_proposals(snapshot: Snapshot) -> list[Proposal]:
    def parse(data: bytes) -> list[Proposal]:
        return list(parse_proposals(data, snapshot.workspace.cache)["proposals"])

    return snapshot.settings.from_proposals(parse, [], "entries")


def _place(entry: Proposal) -> Place:
    line = entry.get("line") or 0
    return Place(entry["path"], line, line, str(entry.get("excerpt") or ""))
