"""Candidates, the findings that the ladder makes of them, their public form, and the ledger's events about them."""

from collections.abc import Iterable
from datetime import datetime
from enum import Enum
from typing import Literal, NamedTuple

from interlore_ci.model.document import Place

FindingType = Literal["drift", "reversal", "emerging", "lesson"]
Step = Literal["silent", "digest", "issue", "draft", "human"]
Classification = Literal["established", "emerging", "nascent"]

LADDER: tuple[Step, ...] = ("silent", "digest", "issue", "draft")  # `human` stands outside the order
MODERATE = 0.5  # the confidence at which a finding is shown
HIGH = 0.85  # the confidence at which it may become an issue, or fail the strict hook
JUDGE = "judge"  # the detector of what only a model saw


class Signature(NamedTuple):
    """What identifies a finding, wherever it stands and however it is worded. Each part is sorted stems.

    A pattern has its pole as the only `chosen` and its axis as the only `against`.
    """

    type: str
    chosen: tuple[str, ...]
    rejected: tuple[str, ...]
    against: tuple[str, ...]


class Addition(NamedTuple):
    """A fix that only adds text: a paragraph at the end of `section`, or with no section the file's whole new text."""

    path: str
    section: str | None
    text: str


class Candidate(NamedTuple):
    """What a detector saw, before the ladder has decided whether and how loudly to say it."""

    type: FindingType
    detector: str  # the unit that outcomes calibrate
    place: Place
    against: Place | None
    confidence: float
    signature: Signature
    summary: str  # one plain sentence, which may hold words from documents
    missing_proof: str  # what a person would have to confirm
    signals: tuple[str, ...] = ()
    work_keys: tuple[str, ...] = ()
    evidence: tuple[Place, ...] = ()  # the other places behind it
    exception: str = ""  # why it is an acknowledged exception
    addition: Addition | None = None  # set only where the evidence is enough for a draft
    needs_person: str = ""  # why no machine should act on it
    security: bool = False  # its text is withheld from public output
    # What the engine knows of its circumstances.
    waived_by_change: str = ""  # how the change that brings it also excuses it
    predates: bool = False  # the decision is older than the principle
    undated: bool = False  # it depends on dates that a shallow clone lacks
    judge_note: str = ""
    doubted: bool = False  # the judge's doubt silences it


class Cause(Enum):
    """Why a finding has its level. The value is the sentence for a reader, with `{}` for the finding's detail."""

    REJECTED = "rejected{}"
    ACCEPTED = "accepted{}"
    WAIVED = "waived for this work item{}"
    LOW_CONFIDENCE = "low confidence"
    OLDER_THAN_PRINCIPLE = "the decision is older than the principle"
    EXCEPTION = "an acknowledged exception: {}"
    DOUBTED = "the judge doubts it: {}"
    WAIVED_BY_CHANGE = "waived by this change: {}"
    NEEDS_PERSON = "needs a decision: {}"
    MODERATE_CONFIDENCE = "moderate confidence"
    UNDATED = "high confidence, but this shallow clone has no dates to confirm it"
    DEMOTED = "its detector stops at digest: {}"
    ONLY_ADDS_TEXT = "well supported, and the fix only adds text"
    HIGH_CONFIDENCE = "high confidence"
    WITHHELD = "it concerns security"
    RECALLED = "an earlier post listed it"

    @property
    def label(self) -> str:
        """The sentence without a detail."""
        return self.value.format("").removesuffix(": ")


class Finding(NamedTuple):
    """A candidate with its place on the ladder."""

    candidate: Candidate
    id: str
    level: Step  # what the evidence deserves
    rung: Step  # what this run may do about it
    cause: Cause
    detail: str = ""
    limit: str = ""  # why the rung is below the level

    @property
    def type(self) -> FindingType:
        return self.candidate.type

    @property
    def place(self) -> Place:
        return self.candidate.place

    @property
    def against(self) -> Place | None:
        return self.candidate.against

    @property
    def reason(self) -> str:
        sentence = self.cause.value.format(self.detail)
        if self.limit:
            return f"{sentence}; {self.limit}"
        return sentence


def candidates_of(findings: Iterable[Finding]) -> list[Candidate]:
    """For a second pass up the ladder, with other limits or a newer ledger."""
    return [finding.candidate for finding in findings]


class Evidence(NamedTuple):
    place: Place
    work_item: str
    ticket: str | None
    date: str | None


class Pattern(NamedTuple):
    """One choice made in one or more work items."""

    tradeoff_axis: str
    chosen_pole: str
    type: Literal["emerging", "drift", "conforming"]
    classification: Classification
    unique_decisions: int  # work items
    evidence: tuple[Evidence, ...]
    opposed: tuple[Evidence, ...]
    proposed_text: str
    proposed_section: str  # a heading of the principles file, or "New Section"
    philosophy_match: Place | None = None
    source: str = "catalogue"  # or "stated", "repeated", "judge"
    confidence: float = 0.0  # that a maintainer would call it a real recurring choice; under MODERATE is not proposed


def classify(work_items: int, days: int) -> Classification:
    """A pattern's class, from the number of work items and the days between the first and the last."""
    if work_items >= 3 and days >= 14:
        return "established"
    if work_items >= 2:
        return "emerging"
    return "nascent"


Verb = Literal["accept", "reject", "waive", "reopen"]
VERBS: tuple[Verb, ...] = ("accept", "reject", "waive", "reopen")
CORRECTION = "correction"  # the `where` of an outcome that nobody gave: the document was mended
DUPLICATE = "duplicate"  # the `reason` of a waiver for an issue that was closed as one; GitHub's word too
TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"


def format_time(moment: datetime) -> str:
    """A moment in UTC, as every stored time is written. Such texts sort by time."""
    return moment.strftime(TIME_FORMAT)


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
    said: tuple[str, ...] = ()  # the stems of the quote, where they are known

    @property
    def is_correction(self) -> bool:
        """Whether this is an outcome that nobody gave: the document was mended."""
        return self.where == CORRECTION

    @property
    def is_duplicate(self) -> bool:
        """Whether this is the waiver of an issue that was closed as a duplicate."""
        return self.action == "waive" and self.reason == DUPLICATE


WITHHELD = "Its text is withheld, because it may describe a security weakness."
_SEAL = "#"


def sealed(candidate: Candidate) -> Signature:
    """The signature to store. Hashed stems match each other as the stems would, and spell nothing out."""
    if not candidate.security or candidate.type == "emerging":  # a pattern's signature only names its tradeoff
        return candidate.signature
    kind, *parts = candidate.signature
    return Signature(str(kind), *(tuple(sorted(map(sealed_stem, part))) for part in parts))


def for_public(finding: Finding) -> Finding:
    """A finding that the ladder has placed, with only its id and its places left if it concerns security."""
    candidate = finding.candidate
    if not candidate.security:
        return finding
    blanked = candidate._replace(
        place=_blank(finding.place),
        against=finding.against and _blank(finding.against),
        summary=WITHHELD,
        missing_proof="",
        signals=(),
        evidence=(),
        exception="",
        addition=None,
        needs_person=candidate.needs_person and "it concerns security",
        waived_by_change=candidate.waived_by_change and "it concerns security",
        judge_note="",
    )
    return finding._replace(candidate=blanked, cause=Cause.WITHHELD, detail="", limit="")


def sealed_stem(stem: str) -> str:
    if stem.startswith(_SEAL):
        return stem
    import hashlib

    return _SEAL + hashlib.sha256(stem.encode("utf-8", "replace")).hexdigest()[:8]


def _blank(place: Place) -> Place:
    return place._replace(excerpt="")
