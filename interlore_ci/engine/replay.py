"""`replay`: what the hook would have said on past commits."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from interlore_ci.engine.check import check_commit
from interlore_ci.engine.session import Session
from interlore_ci.model.document import Notice
from interlore_ci.model.finding import Finding
from interlore_ci.repo.document_store import TreeSettings
from interlore_ci.repo.git import Git
from interlore_ci.repo.trees import CommitTree
from interlore_ci.text.secrets import mask_secrets


class Commit(NamedTuple):
    id: str
    parent: str  # empty for the first commit
    date: str
    subject: str


class ReplayedCommit(NamedTuple):
    commit: Commit
    documents: int
    findings: list[Finding]  # those that would have been shown


def replay(session: Session, most: int, progress: Callable[[Sequence[str]], Iterable[str]]) -> list[ReplayedCommit]:
    """The newest commits but merges, oldest first. Today's config, rules and answers apply to all of them."""
    git = session.need_git("replay")
    settings = TreeSettings(session, session.work_tree)
    commits = {commit.id: commit for commit in _newest_commits(git, most)}
    replayed = []
    for commit_id in progress(list(commits)):
        commit = commits[commit_id]
        if not commit.parent and git.shallow:
            session.warn(Notice("", "this clone is shallow, so its history ends early; `git fetch --unshallow`"))
            continue
        parent = CommitTree(git, commit.parent or None, session.cache)
        with session.muted():  # what was wrong with a file back then is nobody's to mend now
            result = check_commit(session, parent, CommitTree(git, commit.id, session.cache), settings)
        shown = [finding for finding in result.findings if finding.rung != "silent"]
        replayed.append(ReplayedCommit(commit, result.counts.documents, shown))
    return replayed


def _newest_commits(git: Git, most: int) -> list[Commit]:
    if not git.commit("HEAD"):
        return []
    layout = "--format=%H%x00%P%x00%as%x00%s"
    listing = git.text("rev-list", "--no-merges", "--reverse", f"--max-count={most}", layout, "HEAD", "--")
    commits = []
    for line in listing.split("\n"):
        if "\0" in line:  # the others are headers
            commit_id, parent, date, subject = line.split("\0", 3)
            commits.append(Commit(commit_id, parent, date, mask_secrets(subject)))
    return commits
