"""What a fork's run hands to the job that may comment. The fork wrote it, so only its quotes and places are used."""

import json
from collections.abc import Sequence
from typing import Any

from interlore_ci.bot.finding_json import finding_to_json, findings_from_json
from interlore_ci.detectors import conflict_signature
from interlore_ci.ladder.triage import worth_showing
from interlore_ci.model.document import Place, Stance, shorten
from interlore_ci.model.errors import InterloreError
from interlore_ci.model.finding import Candidate, Finding, Signature
from interlore_ci.text.words import terms

LARGEST_FILE = 5_000_000
MOST_FINDINGS = 200
_WORDING = {
    "drift": ("This decision may go against a principle.", "Whether the principle covers this case."),
    "reversal": ("This decision may reverse a standing one.", "Whether both decide the same question."),
    "lesson": ("This entry may repeat or contradict a catalogued lesson.", "Whether both are the same lesson."),
}


def to_fork_artifact(findings: Sequence[Finding]) -> list[dict[str, Any]]:
    return [finding_to_json(finding) for finding in findings if worth_showing(finding)][:MOST_FINDINGS]


def read_fork_artifact(path: str) -> list[Candidate]:
    try:
        with open(path, "rb") as file:
            data = file.read(LARGEST_FILE + 1)
        if len(data) > LARGEST_FILE:
            raise ValueError(f"it is over {LARGEST_FILE:,} bytes")
        match json.loads(data):
            case {"version": 1, "handover": list(findings)}:
                claimed = findings_from_json(findings[:MOST_FINDINGS])
            case _:
                raise ValueError("it is not the JSON output of a pull-request run")
        return [_rebuilt(finding.candidate) for finding in claimed]
    except OSError as error:
        raise InterloreError(f"{path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise InterloreError(f"{path}: {error}") from error


def _rebuilt(claimed: Candidate) -> Candidate:
    if claimed.type not in _WORDING:
        raise ValueError(f"a pull request has no {claimed.type} findings")
    place, against = _cut(claimed.place), claimed.against and _cut(claimed.against)
    summary, missing_proof = _WORDING[claimed.type]
    return Candidate(
        type=claimed.type,
        detector="",  # an answer to it must not calibrate a detector of the fork's choosing
        place=place,
        against=against,
        confidence=claimed.confidence,
        signature=_signature(claimed, place, against),
        summary=summary,
        missing_proof=missing_proof,
        work_keys=(place.path,),
        needs_person=claimed.needs_person and "a person should look at it",
        waived_by_change=claimed.waived_by_change and "it brings its own exception, or edits what it goes against",
        security=claimed.security,
    )


def _signature(claimed: Candidate, place: Place, against: Place | None) -> Signature:
    """Only stems of the quotes that are shown, so that answering this finding cannot silence an unrelated one."""
    opposed_path, opposed_text = "", ""
    if against:
        opposed_path, opposed_text = against.path, against.excerpt
    if claimed.security:  # no quote is shown
        return Signature(claimed.type, (place.path,), (), (opposed_path,))
    decided, opposed = set(terms(place.excerpt)), set(terms(opposed_text))
    _, chosen, rejected, principle = claimed.signature
    kept = Signature(
        claimed.type,
        tuple(sorted(decided.intersection(chosen))),
        tuple(sorted(decided.intersection(rejected))),
        tuple(sorted(opposed.intersection(principle))),
    )
    if (kept.chosen or kept.rejected) and kept.against:
        return kept
    return conflict_signature(claimed.type, Stance((place.excerpt,), ()), opposed_text)


def _cut(place: Place) -> Place:
    return place._replace(excerpt=shorten(place.excerpt))
