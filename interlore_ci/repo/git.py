"""The `git` command."""

import os
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import IO, NamedTuple, cast

from interlore_ci.model.errors import InterloreError
from interlore_ci.text.secrets import mask_secrets

# A partial clone fetches missing objects on demand. The second variable stops that before git 2.45.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}


class GitError(InterloreError):
    def __init__(self, command: str, stderr: str, stdout: str = "") -> None:
        stderr = mask_secrets(stderr)  # it may hold a remote's URL
        super().__init__(f"git {command} failed: {' '.join(stderr.split())[:400]}")
        self.stderr, self.stdout = stderr, stdout


class GitNotInstalledError(GitError):
    """There is no `git` command."""


class _Object(NamedTuple):
    id: str
    type: bytes
    data: bytes


class Git:
    """One repository. The environment is passed on, since a hook's GIT_INDEX_FILE says what is staged."""

    def __init__(self, root: str | os.PathLike[str], offline: bool = False) -> None:
        self.root = os.fspath(root)
        self.env = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0"}
        if offline:
            self.env.update(_OFFLINE)
        self._batch: subprocess.Popen[bytes] | None = None
        self._started: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}

    @classmethod
    def find(cls, folder: str, offline: bool = False) -> "Git | None":
        """The repository around `folder`, or None outside git."""
        git = cls(folder, offline)
        try:
            git.root = os.path.normpath(git._layout[0])
        except GitNotInstalledError:
            return None
        except GitError as error:
            if "not a git repository" in error.stderr:
                return None
            raise
        return git

    def run(self, *args: str, input: bytes | None = None, env: Mapping[str, str] | None = None) -> bytes:
        with self._started.pop(args, None) or self._spawn(args, env) as process:
            try:
                stdout, stderr = process.communicate(input)
            except BaseException:
                process.kill()
                raise
        if process.returncode:
            raise GitError(args[0], stderr.decode(errors="replace"), stdout.decode(errors="replace"))
        return stdout

    def start(self, *args: str) -> None:
        """Let a command work while we do. The next `run` with these arguments takes its output."""
        if args not in self._started:
            self._started[args] = self._spawn(args, None)

    def _spawn(self, args: tuple[str, ...], env: Mapping[str, str] | None) -> subprocess.Popen[bytes]:
        env, pipe = {**os.environ, **self.env, **(env or {})}, subprocess.PIPE
        try:
            return subprocess.Popen(["git", *args], cwd=self.root, env=env, stdin=pipe, stdout=pipe, stderr=pipe)
        except FileNotFoundError:
            raise GitNotInstalledError(args[0], "git is not installed") from None

    def text(self, *args: str, env: Mapping[str, str] | None = None) -> str:
        return self.run(*args, env=env).decode("utf-8", "surrogateescape").removesuffix("\n")

    def maybe(self, *args: str) -> str | None:
        """The output, or None where the command fails."""
        try:
            return self.text(*args)
        except GitError:
            return None

    def settings(self) -> dict[str, str]:
        """The `interlore.*` keys of this clone's own config, in lower case. An included file could be a tracked one."""
        listing = self.maybe("config", "--local", "--no-includes", "--null", "--get-regexp", r"^interlore\.") or ""
        settings = {}
        for entry in listing.split("\0")[:-1]:
            key, has_value, value = entry.partition("\n")
            settings[key.lower()] = value if has_value else "true"
        return settings

    def may_have_setting(self, key: str) -> bool:
        """False if this clone's config file lacks the very word. That takes no process to find out."""
        try:
            with open(os.path.join(self.common_dir, "config"), "rb") as file:
                return key.encode() in file.read().lower()
        except OSError:
            return True

    def commit(self, revision: str) -> str | None:
        return self.maybe("rev-parse", "--verify", "-q", "--end-of-options", f"{revision}^{{commit}}")

    def blob(self, name: str, limit: int | None = None) -> bytes | None:
        """A blob by id or as `revision:path`, cut to `limit` bytes. None if there is no such blob."""
        found = self._object(name, limit)
        return found.data if found and found.type == b"blob" else None

    def head(self) -> str | None:
        """As `commit("HEAD")`, but from the process that reads blobs. None on an unborn branch."""
        found = self._object("HEAD^{commit}", None)
        return found.id if found else None

    def _object(self, name: str, limit: int | None) -> _Object | None:
        self._batch = self._batch or subprocess.Popen(
            ["git", "cat-file", "--batch"],
            cwd=self.root,
            env={**os.environ, **self.env},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        requests, replies = cast(IO[bytes], self._batch.stdin), cast(IO[bytes], self._batch.stdout)
        if "\n" in name:
            return None
        with suppress(OSError):
            requests.write(name.encode("utf-8", "surrogateescape") + b"\n")
            requests.flush()
        header = replies.readline().split()
        if not header:  # git gave up on an object that it could not fetch
            self.close()
        if len(header) != 3 or not header[2].isdigit():
            return None
        size = int(header[2])
        wanted = size if limit is None else min(size, limit)
        data = replies.read(wanted)
        if len(data) < size:
            self.close()
        else:
            replies.read(1)
        return _Object(header[0].decode(), header[1], data)

    def close(self) -> None:
        running = [self._batch, *self._started.values()]
        self._batch, self._started = None, {}
        for process in filter(None, running):
            process.kill()
            with suppress(OSError), process:
                pass

    @cached_property
    def _layout(self) -> list[str]:
        flags = ("--show-toplevel", "--git-dir", "--git-common-dir", "--show-object-format", "--is-shallow-repository")
        return self.text("rev-parse", "--path-format=absolute", *flags).split("\n")

    @property
    def git_dir(self) -> str:
        return self._layout[1]

    @property
    def common_dir(self) -> str:
        return self._layout[2]

    @property
    def object_format(self) -> str:
        return self._layout[3]

    @property
    def shallow(self) -> bool:
        return self._layout[4] == "true"
