"""`check` on whole documents, and the hook's choice between that and a change."""

import os
from collections.abc import Mapping, Sequence

from interlore_ci.engine.check_change import check_base, check_staged
from interlore_ci.engine.pipeline import count_read, detect, detect_lessons, rank
from interlore_ci.engine.session import Session
from interlore_ci.engine.subjects import WholeDocument
from interlore_ci.model.result import CheckResult
from interlore_ci.repo.snapshot import Snapshot, Timeline
from interlore_ci.repo.trees import StagedTree

__all__ = ["check_base", "check_hook", "check_paths", "check_staged"]


def check_paths(session: Session, paths: Sequence[str]) -> CheckResult:
    """Every decision in these documents, as they are on disk."""
    snapshot = Snapshot(session, session.work_tree)
    subjects = whole_documents(snapshot, paths)
    candidates = detect(session, subjects, snapshot, snapshot.config.exceptions) + detect_lessons(subjects, snapshot)
    findings = rank(candidates, snapshot)
    counts = count_read(snapshot, len(subjects), sum(len(subject.facts.decisions) for subject in subjects))
    return CheckResult(findings, counts, len(session.parsed), session.warnings, session.complete)


def whole_documents(snapshot: Snapshot, paths: Sequence[str]) -> list[WholeDocument]:
    """Those that can be read."""
    timeline = Timeline(snapshot)
    documents = filter(None, map(snapshot.facts, snapshot.workspace.progress(paths)))
    return [WholeDocument(facts, snapshot, timeline) for facts in documents]


def check_hook(session: Session, files: Sequence[str], environ: Mapping[str, str] = os.environ) -> CheckResult:
    """Work out from pre-commit's file names and variables what is being checked."""
    paths = set(map(session.relative, files)) or None
    start, end = environ.get("PRE_COMMIT_FROM_REF"), environ.get("PRE_COMMIT_TO_REF")
    if start and end:
        return check_base(session, start, end, paths)
    # Git sets this for the hooks of a commit. Nothing announces --all-files but a name that is not staged.
    if paths and "GIT_INDEX_FILE" not in environ:
        head = session.commit_tree("HEAD")
        if not paths <= StagedTree(head).changes_from(head).keys():
            snapshot = Snapshot(session, session.work_tree)
            return check_paths(session, [path for path in snapshot.sources if path in paths])
    return check_staged(session, paths, count=False)
