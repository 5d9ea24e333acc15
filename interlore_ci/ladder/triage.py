"""The ladder: each finding's id, level and rung, and their cause."""

from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from interlore_ci.documents.metadata import same_work_item
from interlore_ci.ladder.identity import Identities, outgrows, same_axis
from interlore_ci.ladder.state import CALIBRATION_WINDOW, LedgerState
from interlore_ci.model.finding import (
    HIGH,
    JUDGE,
    LADDER,
    MODERATE,
    Candidate,
    Cause,
    Event,
    Finding,
    Signature,
    Step,
    format_time,
    sealed,
)


class RunLimits(NamedTuple):
    """What limits a run. The default is a local run: nothing is merged, and nothing may be posted."""

    max_rung: Step = "digest"
    merged: bool = False  # the findings are on the default branch
    now: str = ""  # needed only where `max_rung` is above `digest`
    issues_per_week: int = 3
    open_draft: str | None = None  # the id of the finding whose draft is open
    exists: Callable[[str], bool] = lambda path: True
    renamed: Callable[[str, str], bool] = lambda old, new: True  # asked of an answered document that no longer exists
    closed: frozenset[str] = frozenset()  # findings whose issue or draft someone closed without an outcome
    limit: str = ""  # why `max_rung` is lower than what was asked for


def triage(candidates: Iterable[Candidate], state: LedgerState, limits: RunLimits) -> list[Finding]:
    """A finding for each candidate: those we show first, the surest first."""
    budget = _Budget(state, limits)
    identities = Identities(state)
    findings = []
    for candidate in sorted(candidates, key=lambda c: (-c.confidence, c.place, c.signature)):
        candidate = candidate._replace(signature=sealed(candidate))
        finding_id = identities.of(candidate)
        silence = _answer(finding_id, candidate, state, limits) or _silence(candidate)
        if silence:
            findings.append(Finding(candidate, finding_id, "silent", "silent", *silence))
            continue
        level, cause, detail = _level(candidate, state)
        finding = Finding(candidate, finding_id, level, level, cause, detail)
        rung, limit = _rung(finding, level, state, limits, budget)
        findings.append(finding._replace(rung=rung, limit=limit))
    return sorted(findings, key=lambda f: f.rung == "silent")


def fails(finding: Finding, threshold: Step, trust_judge: bool = False) -> bool:
    """Whether `--fail-on threshold` fails on this finding. `human` ranks by its confidence."""
    candidate = finding.candidate
    if candidate.waived_by_change or finding.level == "silent":
        return False
    if candidate.detector in (JUDGE, f"pattern-{JUDGE}") and not trust_judge:
        return threshold == "digest"
    if threshold == "human":
        return finding.level == "human"
    level = finding.level
    if level == "human":
        level = "digest"
        if candidate.confidence >= HIGH:
            level = "issue"
    return LADDER.index(level) >= LADDER.index(threshold)


def worth_showing(finding: Finding) -> bool:
    """Whether it would be shown if nobody had answered it."""
    return not _silence(finding.candidate)


def issues_this_week(state: LedgerState, now: str) -> int:
    since = format_time(datetime.fromisoformat(now) - timedelta(days=7))
    return len({event.finding for event in state.interventions if event.action == "issue" and event.time > since})


def _level(candidate: Candidate, state: LedgerState) -> tuple[Step, Cause, str]:
    """The level, cause and detail of a candidate that nothing silences."""
    if candidate.waived_by_change:
        return "digest", Cause.WAIVED_BY_CHANGE, candidate.waived_by_change
    if candidate.needs_person:
        return "human", Cause.NEEDS_PERSON, candidate.needs_person
    if candidate.confidence < HIGH:
        return "digest", Cause.MODERATE_CONFIDENCE, ""
    if candidate.undated:
        return "digest", Cause.UNDATED, ""
    rejections = state.demoted.get(candidate.detector)
    if rejections:
        return "digest", Cause.DEMOTED, f"{rejections} of its last {CALIBRATION_WINDOW} outcomes were rejections"
    if candidate.addition:
        return "draft", Cause.ONLY_ADDS_TEXT, ""
    return "issue", Cause.HIGH_CONFIDENCE, ""


def _answer(finding_id: str, candidate: Candidate, state: LedgerState, limits: RunLimits) -> tuple[Cause, str] | None:
    """The answer of a person that silences the candidate."""
    if outgrows(candidate, finding_id, state):
        return None
    outcome = state.outcomes.get(finding_id) or _rejected_axis(candidate, state)
    if outcome and outcome.action == "reject":
        return Cause.REJECTED, _when_and_why(outcome)
    for answer in reversed(state.settled.get(finding_id, ())):
        if _covers(answer, candidate, limits):
            cause = Cause.ACCEPTED if answer.action == "accept" else Cause.WAIVED
            return cause, _when_and_why(answer)
    return None


def _silence(candidate: Candidate) -> tuple[Cause, str] | None:
    """What silences the candidate, apart from an answer."""
    if candidate.confidence < MODERATE:
        return Cause.LOW_CONFIDENCE, ""
    if candidate.predates:
        return Cause.OLDER_THAN_PRINCIPLE, ""
    if candidate.exception and not candidate.waived_by_change:
        return Cause.EXCEPTION, candidate.exception
    if candidate.doubted:
        return Cause.DOUBTED, candidate.judge_note
    return None


def _rejected_axis(candidate: Candidate, state: LedgerState) -> Event | None:
    """The rejection of a pattern on the candidate's axis, which holds whichever pole leads later."""
    if candidate.type != "emerging":
        return None
    for event in state.outcomes.values():
        signature = event.signature
        if (
            event.action == "reject"
            and signature
            and signature.type == "emerging"
            and _names_axis(signature, candidate)
        ):
            return event
    return None


def _names_axis(signature: Signature, candidate: Candidate) -> bool:
    return same_axis(" ".join(signature.against), " ".join(candidate.signature.against))


def _covers(answer: Event, candidate: Candidate, limits: RunLimits) -> bool:
    if not answer.work_keys or same_work_item(answer.path, answer.work_keys, candidate.place.path, candidate.work_keys):
        return True
    gone = bool(answer.path) and not limits.exists(answer.path)
    return gone and limits.renamed(answer.path, candidate.place.path)


def _when_and_why(event: Event) -> str:
    text = ""
    if event.time:
        text += f" on {event.time[:10]}"
    if event.reason:
        text += f": {event.reason}"
    return text


class _Budget:
    """Hands out this week's issues and the one draft."""

    def __init__(self, state: LedgerState, limits: RunLimits) -> None:
        self.raised = {event.finding for event in state.interventions if event.action == "issue"}
        self.issues = limits.issues_per_week
        if limits.now:
            self.issues -= issues_this_week(state, limits.now)
        self.draft = limits.open_draft

    def take_draft(self, finding_id: str) -> bool:
        self.draft = self.draft or finding_id
        return self.draft == finding_id

    def take_issue(self, finding_id: str) -> bool:
        if finding_id not in self.raised and self.issues > 0:
            self.issues -= 1
            self.raised.add(finding_id)
        return finding_id in self.raised


def _rung(finding: Finding, level: Step, state: LedgerState, limits: RunLimits, budget: _Budget) -> tuple[Step, str]:
    if limits.max_rung == "silent":
        return "silent", "max-rung is silent"
    if level in ("digest", "human"):
        return level, ""
    if finding.candidate.security:
        return "human", "raising it would make a security weakness public"
    if not limits.merged:
        return "digest", "only a CI run on the default branch goes further"
    return _merged_rung(finding, level, state, limits, budget)


def _merged_rung(
    finding: Finding, level: Step, state: LedgerState, limits: RunLimits, budget: _Budget
) -> tuple[Step, str]:
    limit = limits.limit or f"max-rung is {limits.max_rung}"
    if limits.max_rung == "digest":
        return "digest", limit
    if finding.id in state.baseline:
        return "digest", "it was there at the first run"
    if finding.id in limits.closed:
        return "digest", "its issue or draft was closed"
    may_draft = level == "draft" and limits.max_rung == "draft"
    if finding.id == limits.open_draft:
        if may_draft:
            return "draft", ""
        return "digest", "its draft is open"
    if may_draft and finding.id not in budget.raised:
        has_draft = budget.take_draft(finding.id)
        if has_draft:
            return "draft", ""
        return "digest", "another draft is open"
    has_issue = budget.take_issue(finding.id)
    if not has_issue:
        return "digest", f"this week's {limits.issues_per_week} issues are used up"
    if may_draft:
        return "issue", "it has an issue already"
    if level == "draft":
        return "issue", limit
    return "issue", ""
