"""The figures of `status`."""

from typing import NamedTuple

from interlore_ci.model.result import Counts


class ProposalRecord(NamedTuple):
    last_scan: str
    artifacts_scanned: int
    pending: int
    pending_emerging: int
    pending_drift: int
    pending_reversal: int
    accepted: int
    rejected: int
    stale: int  # undecided, but all of their evidence has gone
    established: int
    emerging: int
    rejected_patterns: int


class LadderRecord(NamedTuple):
    raised: int
    accepted: int
    rejected: int
    waived: int
    duplicates: int
    acceptance: float | None  # of the answered findings that were no duplicates
    issues_this_week: int
    issues_per_week: int
    demoted: dict[str, int]  # detectors that stop at `digest`, with their recent rejections


class JudgeRecord(NamedTuple):
    name: str
    model: str | None
    source: str  # the variable or git setting that names it
    at_commit: bool


class Status(NamedTuple):
    proposals: ProposalRecord | None
    ladder: LadderRecord
    counts: Counts
    judge: JudgeRecord | None
    binding_files: list[str]
    not_english: list[str]  # among those and a sample of the documents
