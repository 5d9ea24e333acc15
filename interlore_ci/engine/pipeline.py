"""The one way from documents to findings: detect, ask the judge, apply exceptions, rank."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from interlore_ci.detectors import exempt
from interlore_ci.detectors.drift import Drift
from interlore_ci.detectors.principles import baseline_of, unruled_principles
from interlore_ci.detectors.reversals import Reversals, record_log
from interlore_ci.engine.session import Session
from interlore_ci.engine.subjects import CheckedDocument
from interlore_ci.lore import catalog_path, lore_kind
from interlore_ci.model.config import Exemption
from interlore_ci.model.document import Place
from interlore_ci.model.finding import Candidate, Finding, Signature
from interlore_ci.model.result import Counts
from interlore_ci.repo.snapshot import Snapshot

if TYPE_CHECKING:
    from interlore_ci.model.detector import Detector

DETECTORS: tuple["Detector", ...] = (
    Drift(),
    Reversals(),
)


def detect(
    session: Session,
    subjects: Sequence[CheckedDocument],
    authority: Snapshot,
    exceptions: Sequence[Exemption],
    may_ask: bool = True,
) -> list[Candidate]:
    """The conflicts in these documents. Without `may_ask`, the judge gets no request."""
    in_turn = session.progress(subjects, "Checking documents", wait=0.5)  # most results are in the cache
    found = [_offline(subject, authority) for subject in in_turn]
    if not subjects or not session.has_verdicts:
        return _settled(subjects, found, exceptions)
    from interlore_ci.engine.judging import ask_judge, with_verdicts
    from interlore_ci.judge.detector import merged

    if may_ask:
        ask_judge(session, subjects, authority, _settled(subjects, found, exceptions))
    found = [with_verdicts(session, subject, authority, own) for subject, own in zip(subjects, found, strict=True)]
    return merged(_settled(subjects, found, exceptions))


def detect_lessons(subjects: Sequence[CheckedDocument], authority: Snapshot) -> list[Candidate]:
    """The journal entries that repeat or contradict a catalogued lesson. A scan reviews the catalogue instead."""
    subjects = [subject for subject in subjects if lore_kind(subject.path, authority.config)]
    if not subjects or authority.read(catalog_path(authority.config)) is None:
        return []
    from interlore_ci.lore.detector import Lessons

    detector: Detector = Lessons()
    return [candidate for subject in subjects for candidate in detector.find(subject, authority)]


def _offline(subject: CheckedDocument, authority: Snapshot) -> list[Candidate]:
    """Where two detectors see the same conflict in the same place, the surer one counts."""
    surest: dict[tuple[Place, Signature], Candidate] = {}
    for detector in DETECTORS:
        for candidate in detector.find(subject, authority):
            key = (candidate.place, candidate.signature)
            if key not in surest or candidate.confidence > surest[key].confidence:
                surest[key] = candidate
    return list(surest.values())


def _settled(
    subjects: Sequence[CheckedDocument], found: Sequence[list[Candidate]], exceptions: Sequence[Exemption]
) -> list[Candidate]:
    """The candidates of all the subjects, with their dates and the config's exceptions applied."""
    settled = []
    for subject, candidates in zip(subjects, found, strict=True):
        settled += [exempt(subject.in_context(candidate), exceptions) for candidate in candidates]
    return settled


def count_read(snapshot: Snapshot, documents: int, decisions: int) -> Counts:
    baseline, log = baseline_of(snapshot), record_log(snapshot)
    return Counts(
        documents=documents,
        decisions=decisions,
        principles=len(baseline.principles),
        rules=len(baseline.rules) + len(baseline.built_in),
        records=log.standing_count if log else 0,
        stale_rules=len(baseline.stale),
        unruled_principles=len(unruled_principles(snapshot)),
    )


def rank(candidates: Sequence[Candidate], snapshot: Snapshot, start: str = "HEAD") -> list[Finding]:
    """The findings of a local run on `snapshot`, which is the commit `start` or a change on top of it."""
    from interlore_ci.ladder.local import local_limits, state_about
    from interlore_ci.ladder.triage import triage

    return triage(candidates, state_about(candidates, snapshot), local_limits(snapshot, start))
