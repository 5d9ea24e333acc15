"""Tells a corrected document from a finding that only went away, say after an upgrade or while the judge was down."""

import hashlib
from collections.abc import Sequence

from interlore_ci.bot.markers import Citation
from interlore_ci.engine.library import Library
from interlore_ci.model.finding import Finding


def cite(library: Library, finding: Finding) -> list[Citation]:
    """The lines that the finding quotes; and where the cure is to add text, the files that would take it."""
    citations = []
    for place in filter(None, (finding.place, finding.against)):
        lines = _lines(library, place.path)[place.line - 1 : place.end_line]
        citations.append((place.path, len(lines), _hash(_standing(library, place.path), lines)))
    targets = {finding.candidate.addition.path} if finding.candidate.addition else set()
    if finding.type == "emerging":
        targets.add(library.principles_path)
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
