"""What the ledger remembers."""

from typing import Literal, NamedTuple

from interlore_ci.model.finding import Signature

Verb = Literal["accept", "reject", "waive", "reopen"]
VERBS: tuple[Verb, ...] = ("accept", "reject", "waive", "reopen")
CORRECTION = "correction"  # the `where` of an outcome that nobody gave: the document was mended
DUPLICATE = "duplicate"  # the `reason` of a waiver for an issue that was closed as one; GitHub's word too


class Event(NamedTuple):
    """One self-contained fact. The order of events never matters.

    `intervention`: we raised `finding` at the rung `action`, in `where`.
    `outcome`: a person answered `finding` with the verb `action`.
    `baseline`: `finding` was there at the first run; with no finding, it only marks that run.
    """

    kind: str
    time: str  # UTC, as 2026-01-31T09:00:00Z
    finding: str = ""
    action: str = ""
    signature: Signature | None = None
    detector: str = ""
    where: str = ""  # "issue/12", "pull/3", "comment/456", "review", "correction"
    actor: str = ""
    reason: str = ""
    path: str = ""  # the document that the finding cited
    work_keys: tuple[str, ...] = ()
