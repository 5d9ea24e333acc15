"""`check`: on whole documents, on what is staged, and on what a branch adds to its base."""

import os
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from interlore_ci.documents.changes import in_force, what_is_new
from interlore_ci.documents.discovery import is_document
from interlore_ci.engine.pipeline import count_read, detect, detect_lessons, rank
from interlore_ci.engine.session import Session
from interlore_ci.engine.subjects import ChangedDocument, LoneDocument, WholeDocument
from interlore_ci.model.document import Document, ExtractedDocument, Notice
from interlore_ci.model.finding import MODERATE, Candidate
from interlore_ci.model.result import CheckResult, Counts
from interlore_ci.repo.document_store import TreeSettings
from interlore_ci.repo.snapshot import Snapshot, Timeline
from interlore_ci.repo.trees import CommitTree, StagedTree

FEW_DOCUMENTS = 3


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
    kind = LoneDocument if len(paths) <= FEW_DOCUMENTS else WholeDocument
    documents = filter(None, map(snapshot.facts, snapshot.workspace.progress(paths)))
    return [kind(facts, snapshot, timeline) for facts in documents]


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


def check_staged(session: Session, only: Collection[str] | None = None, count: bool = True) -> CheckResult:
    """Config, principles, rules and records are read as staged. Without `count`, only what is needed is read."""
    git = session.need_git("checking staged changes (name files to check those instead)")
    head = session.commit_tree("HEAD")
    staged = StagedTree(head)
    after = Snapshot(session, staged)
    before = Snapshot(session, head, after.settings)
    change = _Change(session, before, after, staged.changes_from(head), after)
    if os.path.exists(os.path.join(git.git_dir, "MERGE_HEAD")):
        change.merged = Snapshot(session, session.commit_tree("MERGE_HEAD"), after.settings)
    return change.check(only, count)


def check_base(
    session: Session, base: str, head: str | None = None, only: Collection[str] | None = None
) -> CheckResult:
    """What `head` (by default HEAD and whatever is staged) adds since it left `base`, judged by `base`.

    Where a shallow clone does not show the point at which they parted, the two trees are compared as they are.
    """
    base_tree, head_tree = session.commit_tree(base), session.commit_tree(head or "HEAD")
    tree = head_tree if head else StagedTree(head_tree)
    parted = base_tree.git.maybe("merge-base", base_tree.id, head_tree.id) or base_tree.id
    start = base_tree if parted == base_tree.id else CommitTree(base_tree.git, parted, session.cache)
    authority = Snapshot(session, base_tree, TreeSettings(session, base_tree, lenient=True))
    before = authority if start is base_tree else Snapshot(session, start, authority.settings)
    after = Snapshot(session, tree, authority.settings)
    change = _Change(session, before, after, tree.changes_from(start), authority)
    change.start = parted
    if session.judge and after.config_path in change.changes:
        _keep_from_judge(session, authority, TreeSettings(session, tree, lenient=True).config.judge_exclude)
    return change.check(only, count=True)


def check_edits(session: Session, paths: Sequence[str]) -> CheckResult:
    """What these documents, as they are on disk, add to HEAD."""
    after = Snapshot(session, session.work_tree)
    before = Snapshot(session, session.commit_tree("HEAD"), after.settings)
    changes = {path: after.blob(path) or "" for path in paths}
    return _Change(session, before, after, changes, after).check(None, count=False)


def check_commit(session: Session, parent: CommitTree, commit: CommitTree, settings: TreeSettings) -> CheckResult:
    """What the hook would have said of a past commit, with these settings and the principles of that commit."""
    after = Snapshot(session, commit, settings)
    before = Snapshot(session, parent, settings)
    return _Change(session, before, after, commit.changes_from(parent), after).check(None, count=False)


def _keep_from_judge(session: Session, authority: Snapshot, globs: tuple[str, ...]) -> None:
    """What a change adds to `judge_exclude` holds at once, since sending cannot be undone. It does not go unseen."""
    added = tuple(glob for glob in globs if glob not in authority.config.judge_exclude)
    session.also_judge_exclude = added
    if added:
        authority.warn(Notice("", f"this change keeps more from the judge: judge_exclude gains {', '.join(added)}"))


class _Change:
    def __init__(
        self, session: Session, before: Snapshot, after: Snapshot, changes: Mapping[str, str], authority: Snapshot
    ) -> None:
        self.before, self.after, self.changes, self.authority = before, after, changes, authority
        self.session = session
        self.start = "HEAD"  # the commit that `before` reads
        self.merged: Snapshot | None = None  # the other parent of a merge in progress, whose decisions are not new

    def check(self, only: Collection[str] | None, count: bool) -> CheckResult:
        links = self._links_to_changes()
        self.changes = {**self.changes, **{link: self.changes[target] for link, target in links.items()}}
        if only is not None:
            only = {*only, *(link for link, target in links.items() if target in only)}
        paths = [path for path, entry in self.changes.items() if entry and self._is_document(path)]
        asked = [path for path in paths if only is None or path in only]
        read = _facts_of(self.after, paths, warn_about=asked)
        new = what_is_new(self._old_facts(paths) if read else {}, read)
        documents = [new[path] for path in asked if path in new]
        candidates = self._conflicts(documents) + self._lessons(only)
        findings = rank(candidates, self.after, self.start) if candidates else []
        decisions = sum(len(facts.decisions) for facts in documents)
        counts = count_read(self.authority, len(documents), decisions) if count else Counts(len(documents), decisions)
        return CheckResult(findings, counts, len(self.session.parsed), self.session.warnings, self.session.complete)

    def _links_to_changes(self) -> dict[str, str]:
        """The documents that are links to a changed file, each with that file."""
        tree = self.after.tree
        texts = (path for path, entry in self.changes.items() if entry and (is_document(path) or path.endswith(".txt")))
        unread = {path for path in texts if not self.after.is_source(path)}
        if not unread or not isinstance(tree, CommitTree | StagedTree):
            return {}
        return {link: target for link, target in tree.linked_documents().items() if target in unread}

    def _is_document(self, path: str) -> bool:
        """A link to a document that we read anyway is not a second one."""
        tree = self.after.tree
        if not self.after.is_source(path):
            return False
        return not (tree.blob(path) and path in tree.links and self.after.is_source(tree.links[path]))

    def _old_facts(self, paths: list[str]) -> dict[str, ExtractedDocument]:
        # What comes from a file that was never read is new.
        deleted = [path for path, entry in self.changes.items() if not entry and self.before.is_source(path)]
        old = _facts_of(self.before, [*paths, *deleted], warn_about=())
        if not self.merged:
            return old
        for path in paths:
            theirs = self.merged.facts(path, warn=False)
            if theirs:
                ours = in_force(old.get(path, theirs))
                old[path] = ours._replace(
                    decisions=ours.decisions + theirs.decisions, commitments=ours.commitments + theirs.commitments
                )
        return old

    def _conflicts(self, documents: list[ExtractedDocument]) -> list[Candidate]:
        subjects = self._subjects(documents)
        findings = detect(self.session, subjects, self.authority, self.authority.config.exceptions)
        if not self._may_excuse_itself(documents):
            return findings
        # Judge it by the other side too. What is a conflict only before the change, the change has excused.
        in_hook = self.authority is self.after
        other = self.before if in_hook else self.after
        exceptions = TreeSettings(self.session, other.tree, lenient=True).config.exceptions
        with self.session.muted():  # that side's missing files and stale rules are not the reader's to mend
            others = detect(self.session, subjects, other, exceptions, may_ask=False)
        old, new = (others, findings) if in_hook else (findings, others)
        still = {_spot(finding): finding for finding in new if finding.confidence >= MODERATE}
        excused = {}
        for finding in old:
            now = still.get(_spot(finding))
            is_open = finding.confidence >= MODERATE and not finding.exception
            how = self._excuse(finding, now) if is_open else ""
            if how:
                excused[_spot(finding)] = finding._replace(waived_by_change=how)
            elif finding.waived_by_change and not now:
                excused[_spot(finding)] = finding
        return [finding for finding in findings if _spot(finding) not in excused] + list(excused.values())

    def _may_excuse_itself(self, documents: list[ExtractedDocument]) -> bool:
        if not any(facts.decisions or facts.commitments for facts in documents):
            return False
        edited = (path for path in self.changes if self.before.tree.blob(path) is not None)
        return (
            self.after.config_path in self.changes
            or any(facts.document.supersedes for facts in documents)
            or self._changes_principles
            or any(self.after.may_be_record(path) for path in edited)
        )

    @cached_property
    def _changes_principles(self) -> bool:
        """Whether it edits, adds or removes a binding file, be that only imported, or changes its scope."""
        with self.session.muted():
            before = self.before.baseline_inputs
        return before != self.after.baseline_inputs

    def _excuse(self, finding: Candidate, now: Candidate | None) -> str:
        if now:
            return now.exception
        if not finding.against:
            return ""
        if finding.against.path in self.changes:
            return f"it also {'edits' if self.changes[finding.against.path] else 'removes'} {finding.against.path}"
        replaced = finding.type == "drift" and self._changes_principles
        return "it also changes which principles are in force" if replaced else ""

    def _lessons(self, only: Collection[str] | None) -> list[Candidate]:
        changed = (path for path, entry in self.changes.items() if entry and is_document(path))
        journals = [path for path in changed if only is None or path in only]
        # Lore has its own list of sources, and reads the entries itself.
        unread = [ExtractedDocument(Document(path, "journal"), ()) for path in journals]
        return detect_lessons(self._subjects(unread), self.authority)

    def _subjects(self, documents: list[ExtractedDocument]) -> list[ChangedDocument]:
        return [ChangedDocument(facts, self.before, self.after, self.changes, self.merged) for facts in documents]


def _facts_of(snapshot: Snapshot, paths: Sequence[str], warn_about: Collection[str]) -> dict[str, ExtractedDocument]:
    """By path, for those that can be read."""
    read = {}
    for path in paths:
        facts = snapshot.facts(path, warn=path in warn_about)
        if facts:
            read[path] = facts
    return read


def _spot(finding: Candidate) -> tuple[str, str, int]:
    return finding.type, finding.place.path, finding.place.line
