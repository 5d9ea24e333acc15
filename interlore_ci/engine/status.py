"""`status`: the proposals, and how people have answered the ladder."""

import os
from collections import Counter

from interlore_ci.engine.pipeline import count_read
from interlore_ci.engine.session import Session
from interlore_ci.judge.naming import read_naming
from interlore_ci.ladder.local import events_of
from interlore_ci.ladder.proposal_merge import current_proposals
from interlore_ci.ladder.state import ledger_state
from interlore_ci.ladder.triage import issues_this_week
from interlore_ci.model.result import ProposalFile, is_undecided, pending
from interlore_ci.model.status import JudgeRecord, LadderRecord, ProposalRecord, Status
from interlore_ci.repo.snapshot import Snapshot
from interlore_ci.text.language import is_english

DOCUMENTS_SAMPLED = 20


def status(session: Session) -> Status:
    snapshot = Snapshot(session, session.work_tree)
    stored = current_proposals(session)
    counts = count_read(snapshot, len(snapshot.sources), 0)
    return Status(
        proposals=_proposals(stored) if stored else None,
        ladder=ladder_record(snapshot),
        counts=counts,
        judge=named_judge(session),
        binding_files=list(snapshot.binding_files),
        not_english=files_not_in_english(snapshot),
    )


def files_not_in_english(snapshot: Snapshot) -> list[str]:
    """Among the binding files and an even sample of the documents."""
    sources = list(snapshot.sources)
    sample = sources[:: len(sources) // DOCUMENTS_SAMPLED + 1]
    paths = dict.fromkeys([*snapshot.binding_files, *sample])
    return [path for path in paths if not is_english(snapshot.text(path))]


def named_judge(session: Session) -> JudgeRecord | None:
    naming = read_naming(os.environ, session.git.settings() if session.git else {})
    if not naming:
        return None
    return JudgeRecord(naming.label, naming.model or None, naming.source, naming.at_commit)


def _proposals(stored: ProposalFile) -> ProposalRecord:
    waiting = pending(stored)
    types = Counter(proposal.get("type") for proposal in waiting)
    statuses = Counter(proposal["status"] for proposal in stored["proposals"])
    live = [*waiting, *(proposal for proposal in stored["proposals"] if not is_undecided(proposal))]
    classes = Counter(proposal.get("classification") for proposal in live)
    return ProposalRecord(
        last_scan=str(stored.get("last_scan") or "never"),
        artifacts_scanned=(stored.get("scan_stats") or {}).get("artifacts_scanned") or 0,
        pending=len(waiting),
        pending_emerging=types["emerging"],
        pending_drift=types["drift"],
        pending_reversal=types["reversal"],
        accepted=statuses["accepted"],
        rejected=statuses["rejected"],
        stale=len(stored["proposals"]) - len(live),
        established=classes["established"],
        emerging=classes["emerging"],
        rejected_patterns=len(stored["rejected_patterns"]),
    )


def ladder_record(snapshot: Snapshot) -> LadderRecord:
    state = ledger_state(events_of(snapshot))
    verbs = Counter(event.action for event in state.outcomes.values())
    duplicates = sum(event.is_duplicate for event in state.outcomes.values())
    judged = len(state.outcomes) - duplicates
    return LadderRecord(
        raised=len({event.finding for event in state.interventions}),
        accepted=verbs["accept"],
        rejected=verbs["reject"],
        waived=verbs["waive"] - duplicates,
        duplicates=duplicates,
        acceptance=verbs["accept"] / judged if judged else None,
        issues_this_week=issues_this_week(state, snapshot.workspace.now()),
        issues_per_week=snapshot.config.issues_per_week,
        demoted=dict(state.demoted),
    )
