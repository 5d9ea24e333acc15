"""Findings as they travel in markers and from a fork's run: enough to draw them again, and to answer them."""

from typing import Any

from interlore_ci.ladder.event_format import signature_from_json, signature_to_json
from interlore_ci.model.document import Place
from interlore_ci.model.finding import Candidate, Cause, Finding, for_public
from interlore_ci.repo.schema import validator

_TEXTS = ("detector", "summary", "missing_proof", "needs_person", "waived_by_change", "judge_note")


def finding_to_json(finding: Finding) -> dict[str, Any]:
    finding = for_public(finding)
    candidate = finding.candidate
    fields: dict[str, Any] = {"type": finding.type, "id": finding.id}
    for name in _TEXTS:
        if getattr(candidate, name):
            fields[name] = getattr(candidate, name)
    return fields | {
        "place": list(finding.place),
        "against": finding.against and list(finding.against),
        "confidence": round(candidate.confidence, 3),
        "signature": signature_to_json(candidate.signature),
        "work_keys": list(candidate.work_keys),
        "security": candidate.security,
    }


def findings_from_json(values: list[Any]) -> tuple[Finding, ...]:
    """Raises ValueError unless each has the shape that `finding_to_json` gives."""
    return tuple(map(_finding, values))


def _finding(fields: Any) -> Finding:
    validator("bot/finding")(fields)
    signature = signature_from_json(fields["signature"])
    if not signature or not 0 <= fields["confidence"] <= 1:  # a schema's range would let NaN pass
        raise ValueError("a finding has no valid signature or confidence")
    candidate = Candidate(
        type=fields["type"],
        place=_place(fields["place"]),
        against=_place(fields["against"]) if fields.get("against") else None,
        confidence=fields["confidence"],
        signature=signature,
        work_keys=tuple(fields["work_keys"]),
        security=fields["security"],
        **{name: fields.get(name, "") for name in _TEXTS},
    )
    return Finding(candidate, fields.get("id", ""), "silent", "silent", Cause.RECALLED)


def _place(fields: list[Any]) -> Place:
    path, line, end_line, excerpt = fields
    if line > end_line or {"", ".", ".."} & set(path.split("/")):
        raise ValueError("a finding's place is not lines of a file in the repository")
    return Place(path, int(line), int(end_line), excerpt)
