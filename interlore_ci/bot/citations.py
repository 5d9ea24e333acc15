"""Tells a corrected document from a finding that only went away, say after an upgrade or while the judge was down."""

import hashlib
from collections.abc import Sequence

from interlore_ci.bot.markers import Citation, Marker
from interlore_ci.detectors import exempt
from interlore_ci.engine.principles import principles_path
from interlore_ci.model.finding import JUDGE, MODERATE, Candidate, Finding, sealed
from interlore_ci.repo.snapshot import Snapshot


def cite(snapshot: Snapshot, finding: Finding) -> list[Citation]:
    """The lines that the finding quotes; and where the cure is to add text, the files that would take it."""
    citations = []
    for place in filter(None, (finding.place, finding.against)):
        lines = _lines(snapshot, place.path)[place.line - 1 : place.end_line]
        citations.append((place.path, len(lines), _hash(_status(snapshot, place.path), lines)))
    targets = set()
    if finding.candidate.addition:
        targets.add(finding.candidate.addition.path)
    if finding.type == "emerging":
        targets.add(principles_path(snapshot))
    elif finding.type == "lesson":  # it follows from the whole catalogue or journal, whichever line it points at
        targets.add(finding.place.path)
    for path in sorted(targets):
        citations.append((path, 0, _hash("", _lines(snapshot, path))))
    return citations


def has_changed(snapshot: Snapshot, citations: Sequence[Citation]) -> bool:
    """Whether any cited text is gone. False while a cited document cannot be read."""
    for path, count, _ in citations:
        if count and snapshot.tree.blob(path) is not None and not snapshot.facts(path, warn=False):
            return False
    return not all(_holds(snapshot, *citation) for citation in citations)


def _holds(snapshot: Snapshot, path: str, count: int, hash_: str) -> bool:
    lines = _lines(snapshot, path)
    if not count:
        return _hash("", lines) == hash_
    status = _status(snapshot, path)
    return any(_hash(status, lines[start : start + count]) == hash_ for start in range(len(lines) - count + 1))


def _status(snapshot: Snapshot, path: str) -> str:
    """A document's status as text to hash: marking a record as superseded changes what its lines mean."""
    facts = snapshot.facts(path, warn=False)
    return ascii((facts.document.status, facts.document.supersedes)) if facts else ""


def _lines(snapshot: Snapshot, path: str) -> list[bytes]:
    return [line.strip() for line in (snapshot.tree.read(path) or b"").splitlines()]


def _hash(status: str, lines: Sequence[bytes]) -> str:
    return hashlib.sha256(b"\n".join([status.encode(), *lines])).hexdigest()[:12]


def unchanged_judge_findings(snapshot: Snapshot, marker: Marker, found: Sequence[Candidate]) -> list[Candidate]:
    """The judge's findings in a post that this run lacks, though their text is unchanged.

    The judge may be down, have changed its mind, or have lost its stored verdicts. None of that mends a conflict.
    """
    unchanged = []
    for finding in marker.findings:
        candidate, cited = finding.candidate, marker.cited.get(finding.id)
        if candidate.detector != JUDGE or not cited or has_changed(snapshot, cited):
            continue
        if not any(_covers(other, candidate) for other in found):
            unchanged.append(exempt(candidate, snapshot.config.exceptions))
    return unchanged


def _covers(found: Candidate, listed: Candidate) -> bool:
    """Whether a candidate of this run speaks of the listed conflict, be it to excuse it or to doubt it."""
    paths = {place.path for place in (found.place, *found.evidence)}
    if found.confidence < MODERATE and not found.doubted:
        return False
    return listed.place.path in paths and sealed(found).against == listed.signature.against
