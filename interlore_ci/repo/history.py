"""When each document was committed, and under which names, from one `git log`."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

from interlore_ci.documents.discovery import EXTENSIONS, is_document
from interlore_ci.repo.git import Git
from interlore_ci.repo.workspace import Workspace

_PATHSPECS = tuple(f":(icase)*{ending}" for ending in (*EXTENSIONS, ".txt"))


class Version(NamedTuple):
    order: int  # of its commit; the first commit that holds any document is 0
    date: str  # YYYY-MM-DD
    blob: str


class GitHistory:
    """Empty outside git, on an unborn HEAD, and in a shallow clone, where every file looks added by the tip."""

    def __init__(self, git: Git | None) -> None:
        self._git = git

    def versions(self, path: str) -> list[Version]:
        """Oldest first, through renames."""
        return self._versions.get(path, [])

    def first_date(self, path: str) -> str | None:
        return min((version.date for version in self.versions(path)), default=None)

    @cached_property
    def _versions(self) -> dict[str, list[Version]]:
        git = self._git
        if not git or git.shallow:
            return {}
        # Finding an edited rename reads blobs, which a partial clone would fetch one commit at a time.
        partial = git.maybe("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$")
        flags = ("--reverse", "--date-order", "--raw", "--root", "-z", "--no-abbrev", "--no-show-signature")
        renames = "-M100%" if partial else "-M"
        log = git.maybe("log", *flags, renames, "--format=%as", "HEAD", "--", *_PATHSPECS)
        versions: dict[str, list[Version]] = {}
        fields, order, date = iter((log or "").split("\0")), -1, ""
        for field in fields:
            if not field.startswith((":", "\n:")):
                order, date = order + 1, field.strip()
                continue
            *_, blob, status = field.split()
            old = path = next(fields)
            if status.startswith("R"):
                path = next(fields)
                versions[path] = list(versions.get(old, ()))
            if status != "D" and is_document(path):
                versions.setdefault(path, []).append(Version(order, date, blob))
        return versions


def renames_since(workspace: Workspace, base: str = "HEAD") -> Callable[[str, str], bool]:
    """A test of whether one path was renamed to another, in the history or by a change on top of `base`.

    It decides whether a waiver follows its document. Being absent is no evidence: the document may be on a branch
    that was never merged.
    """
    history = GitHistory(workspace.git)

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
