"""Keeps the words of a security weakness out of everything that others can read."""

import hashlib

from interlore_ci.model.finding import Candidate, Cause, Finding, Signature
from interlore_ci.model.place import Place

WITHHELD = "Its text is withheld, because it may describe a security weakness."
_SEAL = "#"


def sealed(candidate: Candidate) -> Signature:
    """The signature to store. Hashed stems match each other as the stems would, and spell nothing out."""
    if not candidate.security or candidate.type == "emerging":  # a pattern's signature only names its tradeoff
        return candidate.signature
    kind, *parts = candidate.signature
    return Signature(str(kind), *(tuple(sorted(map(_seal, part))) for part in parts))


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


def _seal(stem: str) -> str:
    return stem if stem.startswith(_SEAL) else _SEAL + hashlib.sha256(stem.encode("utf-8", "replace")).hexdigest()[:8]


def _blank(place: Place) -> Place:
    return place._replace(excerpt="")
