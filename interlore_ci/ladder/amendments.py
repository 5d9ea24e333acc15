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
        outcome = state.outcomes.get(identify(signature, state.known))
        if outcome and not outcome.is_correction:
            # The answer settles the work items that it was about. Later drift is news.
            joined = [finding for finding in group if set(finding.work_keys) & set(outcome.work_keys)]
        else:
            joined = group if _work_items(group) >= WORK_ITEMS else []
        places = {finding.place for finding in joined}
        gathered += [finding for finding in group if finding.place not in places]
        gathered += [_as_one(signature, joined)] if joined else []
    return gathered


def dismissal(finding: Finding, state: LedgerState) -> Event | None:
    """The waiver or rejection of the question that this drift became part of."""
    outcome = state.outcomes.get(identify(_question(finding), state.known)) if finding.type == "drift" else None
    if outcome and outcome.action in ("waive", "reject") and set(finding.candidate.work_keys) & set(outcome.work_keys):
        return outcome
    return None


def _question(finding: Finding) -> Signature:
    return Signature("drift", (), (), finding.candidate.signature.against)


def _as_one(signature: Signature, group: Sequence[Candidate]) -> Candidate:
    return group[0]._replace(
        detector=JUDGE if all(each.detector == JUDGE for each in group) else "amendment",
        signature=signature,
        summary=f"{_work_items(group)} work items go against this principle.",
        missing_proof="Whether the team still holds the principle.",
        needs_person="enforce the principle, or amend it",
        evidence=tuple(finding.place for finding in group[1:]),
        work_keys=tuple(dict.fromkeys(key for finding in group for key in finding.work_keys)),
        security=any(finding.security for finding in group),
    )


def _work_items(group: Sequence[Candidate]) -> int:
    return len({finding.work_keys[:1] for finding in group})
