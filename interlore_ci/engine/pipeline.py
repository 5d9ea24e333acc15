"""The one way from documents to findings: detect, ask the judge, apply exceptions, rank."""

from collections.abc import Iterable, Sequence

from interlore_ci.detectors.drift import Drift
from interlore_ci.detectors.exemptions import exempt
from interlore_ci.detectors.reversals import Reversals
from interlore_ci.engine.library import Library
from interlore_ci.engine.subjects import CheckedDocument
from interlore_ci.ladder.memory import fold
from interlore_ci.ladder.steps import climb
from interlore_ci.model.config import CATALOG_PATH, Exemption
from interlore_ci.model.detector import Detector
from interlore_ci.model.finding import Candidate, Finding

DETECTORS: tuple[Detector, ...] = (Drift(), Reversals())


def detect(
    subjects: Sequence[CheckedDocument], authority: Library, exceptions: Sequence[Exemption], may_ask: bool = True
) -> list[Candidate]:
    """The conflicts in these documents. Without `may_ask`, the judge gets no request."""
    candidates = []
    for subject in subjects:
        found = [candidate for detector in DETECTORS for candidate in detector.find(subject, authority)]
        if may_ask and (judge := authority.workspace.judge):
            from interlore_ci.engine.judging import second_opinion

            found = second_opinion(judge, subject.facts, found, subject.snapshot, authority, subject.follows)
        candidates += [exempt(subject.in_context(candidate), exceptions) for candidate in found]
    return candidates


def detect_lessons(subjects: Sequence[CheckedDocument], authority: Library) -> list[Candidate]:
    """The journal entries that repeat or contradict a catalogued lesson. A scan reviews the catalogue instead."""
    if not subjects or authority.read(authority.config.lore.get("catalog", CATALOG_PATH)) is None:
        return []
    from interlore_ci.engine.lore_check import Lessons

    detector: Detector = Lessons()
    return [candidate for subject in subjects for candidate in detector.find(subject, authority)]


def rank(candidates: Iterable[Candidate], library: Library, start: str = "HEAD") -> list[Finding]:
    """The findings of a local run on `library`, which is the commit `start` or a change on top of it."""
    return climb(candidates, fold(library.settings.events), library.situation(start))
