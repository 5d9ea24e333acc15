"""What a run hands to those who show it: its results and its proposals."""

from typing import Any, Literal, NamedTuple

from interlore_ci.model.document import Decision, Document, Notice, Place
from interlore_ci.model.finding import Event, Finding

# The content of `.interlore/proposals.yaml` stays plain mappings, so that keys we do not know survive.
Proposal = dict[str, Any]
ProposalFile = dict[str, Any]  # always has the lists `proposals` and `rejected_patterns`


def is_undecided(proposal: Proposal) -> bool:
    return proposal["status"] not in ("accepted", "rejected")


def live_evidence(proposal: Proposal) -> list[dict[str, Any]]:
    return [entry for entry in proposal.get("evidence") or () if not entry.get("stale")]


def pending(stored: ProposalFile) -> list[Proposal]:
    """The undecided proposals whose evidence has not all gone, the surest first."""
    waiting = []
    for p in stored["proposals"]:
        if is_undecided(p) and (live_evidence(p) or not p.get("evidence")):
            waiting.append(p)
    return sorted(waiting, key=lambda proposal: -(proposal.get("confidence") or 0))


class Counts(NamedTuple):
    """What was read, so that silence differs from broken."""

    documents: int = 0
    decisions: int = 0
    principles: int = 0
    rules: int = 0
    records: int = 0  # standing decision records
    stale_rules: int = 0
    unruled_principles: int = 0


class CheckResult(NamedTuple):
    """The outcome of a check. Its findings are triaged as for a local run, and CI triages them again."""

    findings: list[Finding]
    counts: Counts
    parsed: int
    warnings: list[Notice]
    complete: bool = True  # False if the judge was asked and did not answer for every document


class ScanStats(NamedTuple):
    """The figures of a scan's summary."""

    artifacts_scanned: int = 0
    patterns_detected: int = 0
    established: int = 0
    emerging: int = 0
    nascent: int = 0
    conforming_patterns: int = 0
    proposals_generated: int = 0
    new_emerging: int = 0
    new_drift: int = 0
    new_reversal: int = 0
    skipped: int = 0


class Explanation(NamedTuple):
    finding: Finding | None
    reason: str
    decision: Decision | None
    touches: list[Place]
    history: list[Event]
    proposal: Proposal | None


class Listed(NamedTuple):
    document: Document  # with its date from git where it states none
    work_item: str
    decisions: tuple[Decision, ...]
    first_line: int = 1  # of an entry that is listed apart from its one-file log

    @property
    def key(self) -> tuple[str, int]:
        return self.document.path, self.first_line


ContextKind = Literal["principle", "standing", "rejected", "lesson"]


class ContextItem(NamedTuple):
    """Something that the writer of a text should know."""

    kind: ContextKind
    place: Place
