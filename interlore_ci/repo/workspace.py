"""The repository or folder that a run works in."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from functools import cached_property
from typing import Self

from interlore_ci.model.document import Notice
from interlore_ci.model.errors import UsageError
from interlore_ci.model.finding import format_time
from interlore_ci.model.progress import Progress, no_progress
from interlore_ci.repo.cache import Cache
from interlore_ci.repo.git import Git
from interlore_ci.repo.trees import CommitTree, Tree

LONGEST_PATH = 4096


class Workspace:
    """A root folder with its git, cache and warnings. Use it in a `with` block, which saves the cache."""

    def __init__(self, root: str, git: Git | None, cache_dir: str | None, config_path: str | None) -> None:
        self.root, self.git = root, git
        self.cache_dir = os.path.abspath(cache_dir) if cache_dir else None
        folder = self.cache_dir
        if git and not folder:
            folder = self.state_dir
        self.cache = Cache(folder)
        self.config_path = config_path  # None: the usual place
        self.progress: Progress = no_progress
        self.parsed: set[str] = set()
        self._warnings: dict[Notice, None] = {}

    @classmethod
    def open(
        cls, cwd: str = ".", cache_dir: str | None = None, config_path: str | None = None, offline: bool = False
    ) -> Self:
        """`config_path` is relative to `cwd`. `offline` stops a partial clone from fetching objects."""
        cwd = os.path.abspath(cwd)
        if not os.path.isdir(cwd):
            raise UsageError(f"{cwd}: no such folder")
        git = Git.find(cwd, offline)
        workspace = cls(git.root if git else cwd, git, cache_dir, None)
        if config_path:
            workspace.config_path = workspace.relative(os.path.join(cwd, config_path))
        return workspace

    def __reduce__(self) -> tuple[object, ...]:
        """Another process gets the same folder, and nothing of this run."""
        return Workspace, (self.root, self.git, self.cache_dir, self.config_path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Save the cache and end git's process. Both start again on need."""
        self.cache.close()
        if self.git:
            self.git.close()

    @staticmethod
    def now() -> str:
        return format_time(datetime.now(UTC))

    def warn(self, *notices: Notice) -> None:
        self._warnings.update(dict.fromkeys(notices))

    @contextmanager
    def muted(self) -> Iterator[None]:
        """Drop the warnings of a block."""
        kept = dict(self._warnings)
        yield
        self._warnings = kept

    @property
    def warnings(self) -> list[Notice]:
        return sorted(self._warnings)

    def need_git(self, purpose: str) -> Git:
        if not self.git:
            raise UsageError(f"{purpose} needs a git repository, and {self.root} is not in one")
        return self.git

    def commit_tree(self, revision: str) -> CommitTree:
        git = self.need_git(f"reading {revision}")
        commit = git.head() if revision == "HEAD" else git.commit(revision)
        if not commit and revision != "HEAD":
            raise UsageError(f"{revision} is not a commit in this clone; check the name, or fetch it")
        return CommitTree(git, commit, self.cache)

    @cached_property
    def work_tree(self) -> Tree:
        from interlore_ci.repo.work_tree import WorkTree

        return WorkTree(self.root, self.git, self.cache)

    def lock(self) -> AbstractContextManager[None]:
        """Hold this from reading a file that we keep until it is written again."""
        from interlore_ci.repo.files import locked

        return locked(self.state_dir)

    @property
    def state_dir(self) -> str:
        """In the git directory. Outside git it is in the user's cache, with only the lock and the judge's verdicts."""
        if self.git:
            return os.path.join(self.git.common_dir, "interlore")
        cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(os.path.join("~", ".cache"))
        return os.path.join(cache, "interlore")

    def relative(self, argument: str) -> str:
        """A path as typed, from the current folder, as a path from the root. It starts with `..` if it is outside."""
        if len(argument) > LONGEST_PATH:
            raise UsageError(f"a path is longer than the limit of {LONGEST_PATH:,} characters")
        if "\0" in argument:
            raise UsageError("a path holds a null character")
        folder, name = os.path.split(os.path.abspath(argument))
        real = os.path.join(os.path.realpath(folder), name)
        return os.path.relpath(real, os.path.realpath(self.root)).replace(os.sep, "/")
