"""Checks a text that is not in the repository: standard input, a file elsewhere, or an agent's plan."""

from typing import NamedTuple

from interlore_ci.documents.reader import document_text
from interlore_ci.engine.pipeline import count_read, detect, rank
from interlore_ci.engine.session import Session
from interlore_ci.engine.subjects import DraftDocument
from interlore_ci.model.document import Place
from interlore_ci.model.errors import BadFileError, UnreadableDocumentError
from interlore_ci.model.finding import Finding
from interlore_ci.model.result import CheckResult
from interlore_ci.repo.snapshot import Snapshot
from interlore_ci.repo.trees import OverlayTree

DEFAULT_FOLDER = "plans"  # a draft with no place of its own is read as a plan that concerns the whole repository
DEFAULT_PATH = f"{DEFAULT_FOLDER}/draft.md"


class Draft(NamedTuple):
    name: str  # what findings and errors call it
    data: bytes
    path: str = DEFAULT_PATH  # where it would lie, which decides its kind and what binds it


def read_draft(session: Session, draft: Draft) -> DraftDocument:
    """Raises BadFileError for a draft that is too long or is not text."""
    try:
        document_text(draft.data)
    except UnreadableDocumentError as error:
        raise BadFileError(draft.name, None, str(error)) from None
    snapshot = Snapshot(session, OverlayTree(session.work_tree, draft.path, draft.data))
    facts = snapshot.facts(draft.path)
    if not facts:
        raise BadFileError(draft.name, None, "cannot be read")
    return DraftDocument(facts, snapshot)


def check_draft(session: Session, draft: Draft) -> CheckResult:
    subject = read_draft(session, draft)
    snapshot = subject.snapshot
    candidates = detect(session, [subject], snapshot, snapshot.config.exceptions)
    findings = rank(candidates, snapshot) if candidates else []
    named = [_with_name(finding, draft) for finding in findings]
    counts = count_read(snapshot, 1, len(subject.facts.decisions))
    return CheckResult(named, counts, len(session.parsed), session.warnings, session.complete)


def _with_name(finding: Finding, draft: Draft) -> Finding:
    def renamed(place: Place) -> Place:
        return place._replace(path=draft.name) if place.path == draft.path else place

    candidate = finding.candidate
    candidate = candidate._replace(place=renamed(candidate.place), evidence=tuple(map(renamed, candidate.evidence)))
    return finding._replace(candidate=candidate)
