"""Three work items against one principle are one question for a person: enforce it, or amend it."""

from collections.abc import Sequence

from interlore_ci.ladder.identity import identify
from interlore_ci.ladder.state import LedgerState
from interlore_ci.ladder.triage import RunLimits, triage
from interlore_ci.model.finding import JUDGE, Candidate, Event, Finding, Signature

WORK_ITEMS = 3


def gather(candidates: Sequence[Candidate], state: LedgerState, limits: RunLimits) -> list[Candidate]:
    """The findings of a whole repository, with each such group as one. Each finding's first work key is its item."""
    groups: dict[Signature, list[Candidate]] = {}
    gathered = []
    for finding in triage(candidates, state, limits):
        if finding.type == "drift" and finding.level != "silent":
            groups.setdefault(_question(finding), []).append(finding.candidate)
        else:
            gathered.append(finding.candidate)
    for signature, group in groups.items():
        joined = _joined(group, state.outcomes.get(identify(signature, state.known)))
        places = {candidate.place for candidate in joined}
        gathered += [candidate for candidate in group if candidate.place not in places]
        if joined:
            gathered.append(_as_one(signature, joined))
    return gathered


def _joined(group: list[Candidate], outcome: Event | None) -> list[Candidate]:
    """Those of one principle's candidates that become one question."""
    if outcome and not outcome.is_correction:
        # The answer settles the work items that it was about. Later drift is news.
        return [candidate for candidate in group if set(candidate.work_keys) & set(outcome.work_keys)]
    if _work_items(group) >= WORK_ITEMS:
        return group
    return []


def dismissal(finding: Finding, state: LedgerState) -> Event | None:
    """The waiver or rejection of the question that this drift became part of."""
    if finding.type != "drift":
        return None
    outcome = state.outcomes.get(identify(_question(finding), state.known))
    if outcome and outcome.action in ("waive", "reject") and set(finding.candidate.work_keys) & set(outcome.work_keys):
        return outcome
    return None


def _question(finding: Finding) -> Signature:
    return Signature("drift", (), (), finding.candidate.signature.against)


def _as_one(signature: Signature, group: Sequence[Candidate]) -> Candidate:
    detector = "amendment"
    if all(candidate.detector == JUDGE for candidate in group):
        detector = JUDGE
    work_keys: list[str] = []
    for candidate in group:
        work_keys += candidate.work_keys
    return group[0]._replace(
        detector=detector,
        signature=signature,
        summary=f"{_work_items(group)} work items go against this principle.",
        missing_proof="Whether the team still holds the principle.",
        needs_person="enforce the principle, or amend it",
        evidence=tuple(finding.place for finding in group[1:]),
        work_keys=tuple(dict.fromkeys(work_keys)),
        security=any(finding.security for finding in group),
    )


def _work_items(group: Sequence[Candidate]) -> int:
    return len({finding.work_keys[:1] for finding in group})
