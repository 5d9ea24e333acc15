"""Findings as they travel in markers and from a fork's run: enough to draw them again, and to answer them."""

from typing import Any

from interlore_ci.ladder.event_format import signature_from_json, signature_to_json
from interlore_ci.model.document import Place
from interlore_ci.model.finding import Candidate, Cause, Finding, for_public

_TEXTS = ("detector", "summary", "missing_proof", "needs_person", "waived_by_change", "judge_note")
_TYPES = ("drift", "reversal", "emerging", "lesson")
_LONGEST_PATH = 4096


def finding_to_json(finding: Finding) -> dict[str, Any]:
    finding = for_public(finding)
    return {
        "type": finding.type,
        "id": finding.id,
        **{name: text for name in _TEXTS if (text := getattr(finding.candidate, name))},
        "place": list(finding.place),
        "against": finding.against and list(finding.against),
        "confidence": round(finding.candidate.confidence, 3),
        "signature": signature_to_json(finding.candidate.signature),
        "work_keys": list(finding.candidate.work_keys),
        "security": finding.candidate.security,
    }


def findings_from_json(records: object) -> tuple[Finding, ...]:
    """Raises ValueError unless each has the shape that `finding_to_json` gives."""
    return tuple(map(_from_record, checked(records, list)))


def checked(value: object, *types: type) -> Any:
    if type(value) not in types:
        raise ValueError(f"expected {types[0].__name__}, found {type(value).__name__}")
    return value


def _from_record(value: object) -> Finding:
    record = checked(value, dict)
    signature, confidence = signature_from_json(record.get("signature")), checked(record.get("confidence"), float, int)
    if not signature or record.get("type") not in _TYPES or not 0 <= confidence <= 1:
        raise ValueError("a finding has no valid type, signature or confidence")
    candidate = Candidate(
        type=record["type"],
        place=_place(record.get("place")),
        against=_place(record["against"]) if record.get("against") else None,
        confidence=confidence,
        signature=signature,
        work_keys=tuple(checked(key, str) for key in checked(record.get("work_keys"), list)),
        security=checked(record.get("security"), bool),
        **{name: checked(record.get(name, ""), str) for name in _TEXTS},
    )
    return Finding(candidate, checked(record.get("id", ""), str), "silent", "silent", Cause.RECALLED)


def _place(value: object) -> Place:
    path, line, end_line, excerpt = checked(value, list)
    place = Place(checked(path, str), checked(line, int), checked(end_line, int), checked(excerpt, str))
    if not 0 < line <= end_line < 10**8 or len(path) > _LONGEST_PATH or {"", ".", ".."} & set(path.split("/")):
        raise ValueError("a finding's place is not lines of a file in the repository")
    return place
