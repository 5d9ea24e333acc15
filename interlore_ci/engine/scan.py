"""`scan`: survey the work tree and keep the proposals."""

import pickle
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NamedTuple

from interlore_ci.engine.pattern_inputs import MINIMUM_ARTIFACTS
from interlore_ci.engine.session import Session
from interlore_ci.engine.survey import Survey, survey
from interlore_ci.ladder.proposal_drafts import Origin, draft_proposal
from interlore_ci.ladder.proposal_merge import current_proposals, merge
from interlore_ci.ladder.proposals_file import empty_proposals, save_proposals
from interlore_ci.model.finding import Cause, Finding
from interlore_ci.model.result import Proposal, ScanStats, pending
from interlore_ci.patterns import pattern_finding
from interlore_ci.repo.snapshot import Snapshot

NO_PRINCIPLES = "Warning: no PHILOSOPHY.md found — cannot detect drift, only emerging patterns."
_STORED_COUNTS = ("artifacts_scanned", "patterns_detected", "conforming_patterns")


class ScanResult(NamedTuple):
    survey: Survey
    stats: ScanStats
    pending: list[Proposal]  # the surest first
    stopped: str = ""  # the notice, where there is too little to scan
    notice: str = ""
    wrote: bool = False
    changed: bool = False  # the file had to change


def scan(session: Session, write: bool = True) -> ScanResult:
    snapshot = Snapshot(session, session.work_tree)
    found = survey(session, snapshot)
    if stopped := _too_few(len(found.documents)):
        return ScanResult(found._replace(patterns=[], findings=[]), ScanStats(len(found.documents)), [], stopped)
    origins = _origins(found)
    shown = [finding for finding in found.findings if finding.level != "silent" and finding.type != "lesson"]
    drafts = drafts_of(shown, found)
    with session.lock() if write else nullcontext():
        stored = current_proposals(session) or empty_proposals()
        before = pickle.loads(pickle.dumps(stored))  # a deep copy, several times as fast as `deepcopy`
        new = merge(stored, drafts, origins, lambda path: snapshot.tree.blob(path) is not None, session.now())
        stats = _stats(found, new)
        counts = {key: getattr(stats, key) for key in _STORED_COUNTS}
        stored["scan_stats"] = (stored.get("scan_stats") or {}) | counts
        if stored != before:
            stored["last_scan"] = session.now()
            stored["scan_stats"]["proposals_generated"] = len(new)
        changed = False
        if write:
            changed = save_proposals(session.root, session.cache, stored)
    notice = "" if snapshot.principle_scopes else NO_PRINCIPLES
    return ScanResult(found, stats, pending(stored), "", notice, write, changed)


def drafts_of(findings: Sequence[Finding], found: Survey) -> list[Proposal]:
    """One proposal for each id among the findings."""
    patterns = {pattern_finding(pattern, "").signature: pattern for pattern in found.patterns}
    by_id: dict[str, list[Finding]] = {}
    for finding in findings:
        by_id.setdefault(finding.id, []).append(finding)
    origins = _origins(found)
    return [draft_proposal(same, patterns.get(same[0].candidate.signature), origins) for same in by_id.values()]


def _origins(found: Survey) -> dict[str, Origin]:
    return {one.document.path: Origin(one.work_item, one.document.ticket, one.date) for one in found.documents}


def _too_few(artifacts: int) -> str:
    if not artifacts:
        return "No decision artifacts found. Nothing to scan."
    if artifacts < MINIMUM_ARTIFACTS:
        threshold = f"below minimum threshold ({MINIMUM_ARTIFACTS})"
        return f"Found {artifacts} artifacts — {threshold} for meaningful pattern detection."
    return ""


def _stats(found: Survey, new: Sequence[Proposal]) -> ScanStats:
    classes = Counter(pattern.classification for pattern in found.patterns)
    types = Counter(proposal["type"] for proposal in new)
    return ScanStats(
        artifacts_scanned=len(found.documents),
        patterns_detected=len(found.patterns),
        established=classes["established"],
        emerging=classes["emerging"],
        nascent=classes["nascent"],
        conforming_patterns=sum(pattern.type == "conforming" for pattern in found.patterns),
        proposals_generated=len(new),
        new_emerging=types["emerging"],
        new_drift=types["drift"],
        new_reversal=types["reversal"],
        skipped=len({finding.id for finding in found.findings if finding.cause is Cause.REJECTED}),
    )
