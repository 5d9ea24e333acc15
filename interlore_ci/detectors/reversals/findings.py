"""A reversal, put into words."""

from typing import NamedTuple

from interlore_ci.detectors.reversals.profile import Profile, record_title
from interlore_ci.detectors.reversals.relations import acknowledgement
from interlore_ci.detectors.signature import conflict_signature
from interlore_ci.model.document import Decision
from interlore_ci.model.finding import Candidate
from interlore_ci.model.place import shorten

DECLARED = "reversal-declared"
OUTRIGHT = "reversal-outright"
LIKENESS = "reversal-likeness"
_TITLE_LIMIT = 100
_WORDING = {
    DECLARED: ('This replaces the record "{}", which is not marked superseded.', "That the whole record is replaced."),
    OUTRIGHT: ('This goes against the standing record "{}".', "That both decisions cover the same part of the system."),
    LIKENESS: (
        'This seems to decide again what the standing record "{}" decided.',
        "That it replaces that decision, and does not just add to it.",
    ),
}


class Suspicion(NamedTuple):
    detector: str
    decision: Decision
    record: Profile
    confidence: float
    signals: tuple[str, ...]


def reversal_finding(profile: Profile, suspicion: Suspicion) -> Candidate:
    decision, record = suspicion.decision, suspicion.record
    summary, missing_proof = _WORDING[suspicion.detector]
    title = record_title(record.document)
    declared = f"it says that it supersedes {record.document.path}" if suspicion.detector == DECLARED else ""
    return Candidate(
        "reversal",
        suspicion.detector,
        decision.place,
        record.place,
        round(suspicion.confidence, 3),
        conflict_signature("reversal", decision.stance, f"{title}. {record.place.excerpt}"),
        summary.format(shorten(title, _TITLE_LIMIT)),
        missing_proof,
        suspicion.signals,
        profile.document.work_keys,
        exception=declared or acknowledgement(profile, record) or decision.exception,
    )
