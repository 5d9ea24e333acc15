"""When each document was committed, and under which names, from one `git log`."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

from interlore_ci.documents import EXTENSIONS
from interlore_ci.documents.discovery import is_document
from interlore_ci.repo.cache import Cache
from interlore_ci.repo.git import Git
from interlore_ci.repo.workspace import Workspace

_PATHSPECS = tuple(f":(icase)*{ending}" for ending in (*EXTENSIONS, ".txt"))


class Version(NamedTuple):
    order: int  # of its commit; the first commit that holds any document is 0
    date: str  # YYYY-MM-DD
    blob: str


class GitHistory:
    """Empty outside git, on an unborn HEAD, and in a shallow clone, where every file looks added by the tip."""

    def __init__(self, git: Git | None, cache: Cache) -> None:
        self._git, self._cache = git, cache

    def versions(self, path: str) -> list[Version]:
        """Oldest first, through renames."""
        return self._versions.get(path, [])

    def first_date(self, path: str) -> str | None:
        return min((version.date for version in self.versions(path)), default=None)

    @cached_property
    def _versions(self) -> dict[str, list[Version]]:
        """The last result is carried forward, so that the time does not grow with the length of the history."""
        git = self._git
        head = git.commit("HEAD") if git and not git.shallow else None
        if not git or not head:
            return {}
        # Finding an edited rename reads blobs, which a partial clone would fetch one commit at a time.
        partial = git.maybe("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$")
        renames = "-M100%" if partial else "-M"
        known = self._cache.get("history", "", renames, ("", 0, {}))
        tip, commits, versions = known
        if tip == head:
            return dict(versions)
        revisions = f"{tip}..{head}"
        if not tip or not _follows_in_a_line(git, tip, head):
            commits, versions, revisions = 0, {}, head
        flags = ("--reverse", "--date-order", "--raw", "--root", "-z", "--no-abbrev", "--no-show-signature")
        log = git.maybe("log", *flags, renames, "--format=%as", revisions, "--", *_PATHSPECS)
        commits = _add_log(versions, log or "", commits)
        if log is not None:
            self._cache.put("history", "", renames, (head, commits, versions))
        return dict(versions)


def _follows_in_a_line(git: Git, old: str, new: str) -> bool:
    """Whether only plain commits lie on top of `old`. A merge can change the order of earlier commits."""
    listing = git.maybe("rev-list", "--parents", f"{old}..{new}", "--") or ""
    commits = [line.split() for line in listing.splitlines()]
    return bool(commits) and all(len(commit) == 2 for commit in commits) and commits[-1][1] == old


def _add_log(versions: dict[str, list[Version]], log: str, commits: int) -> int:
    """Adds the versions in a raw log that follows `commits` others, and returns the new number of commits."""
    fields = iter(log.split("\0")[:-1])
    date = ""
    for field in fields:
        if not field.startswith((":", "\n:")):
            commits += 1
            date = field.strip()
            continue
        *_, blob, status = field.split()
        old = path = next(fields)
        if status.startswith("R"):
            path = next(fields)
            versions[path] = list(versions.get(old, ()))
        if status != "D" and is_document(path):
            versions.setdefault(path, []).append(Version(commits - 1, date, blob))
    return commits


def renames_since(workspace: Workspace, base: str = "HEAD") -> Callable[[str, str], bool]:
    """A test of whether one path was renamed to another, in the history or by a change on top of `base`.

    It decides whether a waiver follows its document. Being absent is no evidence: the document may be on a branch
    that was never merged.
    """
    history = GitHistory(workspace.git, workspace.cache)

    @cache
    def renamed(old: str, new: str) -> bool:
        if not workspace.git:
            return False
        before = workspace.commit_tree(base)
        if before.blob(old) is not None:
            return before.blob(new) is None
        old_versions = history.versions(old)
        return bool(old_versions) and old_versions[0] in history.versions(new)

    return renamed
