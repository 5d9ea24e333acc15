"""Tells a corrected document from a finding that only went away, say after an upgrade or while the judge was down."""

import hashlib
from collections.abc import Sequence

from interlore_ci.bot.markers import Citation, Marker
from interlore_ci.detectors.exemptions import exempt
from interlore_ci.engine.principles import principles_path
from interlore_ci.model.finding import JUDGE, MODERATE, Candidate, Finding
from interlore_ci.model.privacy import sealed
from interlore_ci.repo.snapshot import Library


def cite(library: Library, finding: Finding) -> list[Citation]:
    """The lines that the finding quotes; and where the cure is to add text, the files that would take it."""
    citations = []
    for place in filter(None, (finding.place, finding.against)):
        lines = _lines(library, place.path)[place.line - 1 : place.end_line]
        citations.append((place.path, len(lines), _hash(_standing(library, place.path), lines)))
    targets = {finding.candidate.addition.path} if finding.candidate.addition else set()
    if finding.type == "emerging":
        targets.add(principles_path(library))
    elif finding.type == "lesson":  # it follows from the whole catalogue or journal, whichever line it points at
        targets.add(finding.place.path)
    return citations + [(path, 0, _hash("", _lines(library, path))) for path in sorted(targets)]


def has_changed(library: Library, citations: Sequence[Citation]) -> bool:
    """False while a cited document cannot be read: nobody knows what it says."""
    quoted = (path for path, count, _ in citations if count)
    if any(library.tree.blob(path) is not None and not library.facts(path, warn=False) for path in quoted):
        return False
    return not all(_holds(library, *citation) for citation in citations)


def _holds(library: Library, path: str, count: int, hash_: str) -> bool:
    lines = _lines(library, path)
    if not count:
        return _hash("", lines) == hash_
    standing = _standing(library, path)
    return any(_hash(standing, lines[start : start + count]) == hash_ for start in range(len(lines) - count + 1))


def _standing(library: Library, path: str) -> str:
    """Marking a record as superseded changes what its lines mean."""
    facts = library.facts(path, warn=False)
    return ascii((facts.document.status, facts.document.supersedes)) if facts else ""


def _lines(library: Library, path: str) -> list[bytes]:
    return [line.strip() for line in (library.tree.read(path) or b"").splitlines()]


def _hash(standing: str, lines: Sequence[bytes]) -> str:
    return hashlib.sha256(b"\n".join([standing.encode(), *lines])).hexdigest()[:12]


def still_standing(library: Library, marker: Marker, found: Sequence[Candidate]) -> list[Candidate]:
    """The judge's findings in a post that this run lacks, though their text is unchanged.

    The judge may be down, have changed its mind, or have lost its stored verdicts. None of that mends a conflict.
    """
    standing = []
    for finding in marker.findings:
        candidate, cited = finding.candidate, marker.cited.get(finding.id)
        if candidate.detector != JUDGE or not cited or has_changed(library, cited):
            continue
        if not any(_covers(other, candidate) for other in found):
            standing.append(exempt(candidate, library.config.exceptions))
    return standing


def _covers(found: Candidate, listed: Candidate) -> bool:
    """Whether a candidate of this run speaks of the listed conflict, be it to excuse it or to doubt it."""
    paths = {place.path for place in (found.place, *found.evidence)}
    if found.confidence < MODERATE and not found.doubted:
        return False
    return listed.place.path in paths and sealed(found).against == listed.signature.against
