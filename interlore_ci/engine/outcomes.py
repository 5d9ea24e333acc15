"""Records a person's answer to a finding, in the ledger and the proposals file, and acts on an acceptance."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from interlore_ci.documents.edit import add_to_section, mark_superseded
from interlore_ci.documents.metadata import same_work_item
from interlore_ci.engine.lookup import Reference, current_finding, proposal_of
from interlore_ci.engine.principles import principles_path
from interlore_ci.engine.scan import drafts_of
from interlore_ci.engine.session import Session
from interlore_ci.engine.survey import survey
from interlore_ci.ladder.events import event_about
from interlore_ci.ladder.ledger import append_events
from interlore_ci.ladder.local import events_of
from interlore_ci.ladder.proposal_drafts import draft_proposal
from interlore_ci.ladder.proposal_merge import add, set_status
from interlore_ci.ladder.proposals_file import empty_proposals, load_proposals, outcome_template, save_proposals
from interlore_ci.model.config import PROPOSALS_PATH
from interlore_ci.model.document import Notice, Place
from interlore_ci.model.errors import InterloreError, UsageError
from interlore_ci.model.finding import Event, Finding, Verb, format_time
from interlore_ci.model.result import Proposal, ProposalFile, live_evidence
from interlore_ci.repo.files import read_file, write_atomic
from interlore_ci.repo.snapshot import Snapshot
from interlore_ci.text.secrets import mask_secrets, mask_values


class Answer(NamedTuple):
    verb: Verb
    reason: str = ""
    text: str | None = None  # the principle, in place of the proposed wording
    supersede: bool = False  # mark the record that an accepted reversal overturns


class Recorded(NamedTuple):
    finding: str
    proposal: str
    edited: list[str]  # the files that changed
    in_ledger: bool


def answer(session: Session, reference: Reference, given: Answer) -> Recorded:
    given = given._replace(reason=mask_secrets(given.reason), text=mask_values(given.text))
    snapshot = Snapshot(session, session.work_tree)
    events = events_of(snapshot)
    # A waiver is for the work item in front of the person, which need not be the one in a proposal.
    by_name = reference.proposal and (given.verb != "waive" or reference.proposal["id"] == reference.text)
    finding = None if by_name else current_finding(session, reference)
    subject = _subject(reference, finding, events)
    draft = _draft(session, finding) if finding else None
    overturning = current_finding(session, reference) if given.supersede and by_name else finding
    with session.lock():
        stored = load_proposals(session.root, session.cache) or empty_proposals()
        proposal = _stored_proposal(stored, reference, finding)
        # In this order, a run that is killed half way can be run again.
        edited = []
        if given.verb == "accept" and given.supersede:
            edited = _supersede(snapshot, proposal or draft or {}, overturning)
        elif given.verb == "accept":
            edited = _add_principle(snapshot, proposal or draft or {}, given.text)
        time = _after(session.now(), [event for event in events if subject and event.finding == subject.finding])
        event = subject._replace(time=time, action=given.verb, reason=given.reason) if subject else None
        in_ledger = _record(session, event, has_fallback=bool(proposal or draft))
        if draft and not proposal and (not in_ledger or draft["type"] == "emerging"):
            (proposal,) = add(stored, [draft], time)
        if proposal:
            if given.text:
                proposal["proposed_text"] = given.text
            set_status(stored, proposal, given.verb, given.reason, time)
            save_proposals(session.root, session.cache, stored)
            edited.append(PROPOSALS_PATH)
    return Recorded(subject.finding if subject else "", proposal["id"] if proposal else "", edited, in_ledger)


def _subject(reference: Reference, finding: Finding | None, events: Sequence[Event]) -> Event | None:
    """The outcome without its verb. None for a proposal that another program wrote: it has no finding."""
    if finding:
        return event_about(finding, "outcome", "", where="review")
    if reference.proposal:
        return outcome_template(reference.proposal)
    for event in reversed(events):  # raised on another branch, or answered before its text changed
        if reference.finding_id and event.finding == reference.finding_id and event.signature:
            return event._replace(kind="outcome", where="review", actor="")
    raise UsageError(
        f"there is no finding at {reference.text}" if reference.path else f"no finding has the id {reference.text}"
    )


def _draft(session: Session, finding: Finding) -> Proposal:
    if finding.type == "emerging":
        return drafts_of([finding], survey(session))[0]
    return draft_proposal([finding], None, {})


def _stored_proposal(stored: ProposalFile, reference: Reference, finding: Finding | None) -> Proposal | None:
    if finding:
        proposal = proposal_of(stored["proposals"], finding.id)
        if not proposal or not proposal.get("work_keys"):
            return proposal
        for entry in proposal.get("evidence") or ():
            if same_work_item(entry["path"], proposal["work_keys"], finding.place.path, finding.candidate.work_keys):
                return proposal
        return None
    wanted = reference.proposal["id"] if reference.proposal else None
    return next((proposal for proposal in stored["proposals"] if proposal["id"] == wanted), None)


def _add_principle(snapshot: Snapshot, proposal: Proposal, wording: str | None) -> list[str]:
    text = wording or proposal.get("proposed_text")
    if not text:
        return []
    path = principles_path(snapshot)
    old = snapshot.tree.read(path) or b""
    return _edit(snapshot, path, old, add_to_section(old, proposal.get("proposed_section") or "", text, path))


def _supersede(snapshot: Snapshot, proposal: Proposal, finding: Finding | None) -> list[str]:
    """The lines that a proposal stores may have moved, so only a current finding can point at an entry of a log."""
    evidence = live_evidence(proposal)
    if proposal.get("type") != "reversal" or not evidence or not proposal.get("against"):
        raise UsageError("only a reversal can supersede a record")
    path = proposal["against"]["path"]
    old = read_file(snapshot.workspace.root, path)
    if old is None:
        raise UsageError(f"{path}: no such file; scan again")
    if finding and finding.against:
        by = finding.place
        entry = _entry_name(snapshot, by)
        return _edit(snapshot, path, old, mark_superseded(old, path, by.path, finding.against.line, entry))
    facts = snapshot.facts(path, warn=False)
    if facts and facts.document.entries:
        raise UsageError(f"{path} has changed since this was found; scan again")
    return _edit(snapshot, path, old, mark_superseded(old, path, evidence[0]["path"]))


def _entry_name(snapshot: Snapshot, place: Place) -> str:
    """Such as "DEC-003". Empty outside a one-file log."""
    facts = snapshot.facts(place.path, warn=False)
    entry = facts.document.entry_at(place.line) if facts else None
    return entry.title.partition(": ")[0] if entry else ""


def _edit(snapshot: Snapshot, path: str, old: bytes, new: bytes) -> list[str]:
    if new == old:
        return []
    write_atomic(snapshot.workspace.root, path, new)
    return [path]


def _record(session: Session, event: Event | None, has_fallback: bool) -> bool:
    if not session.git or not event:
        return False
    try:
        append_events(session.git, [event])
    except InterloreError as error:
        if not has_fallback:
            raise
        session.warn(Notice(PROPOSALS_PATH, f"the answer is kept only here, so commit this file: {error}"))
        return False
    return True


def _after(now: str, events: Sequence[Event]) -> str:
    """The latest outcome wins, so an answer must be later than those it replaces, whatever the clocks say."""
    last = max((event.time for event in events if event.kind == "outcome"), default="")
    return now if now > last else format_time(datetime.fromisoformat(last) + timedelta(seconds=1))
