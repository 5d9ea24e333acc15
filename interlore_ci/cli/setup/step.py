"""One part of the set-up, planned before anything is changed."""

import difflib
import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Literal, NamedTuple

from interlore_ci.repo.files import write_atomic

NO_SOURCE = "name a repository that holds interlore with `--repo URL --rev COMMIT`"
# The checksums of the files that earlier releases wrote. A file that has one was not edited, so it may be replaced.
RELEASED = ("5f618af08d7aa12e", "6e31b45e0b32da91", "62e0fab065ef9cbd", "f9402c4e4e3836d7", "7a773c58717699ac")


class Step(NamedTuple):
    subject: str
    state: Literal["add", "update", "remove", "present", "skipped", "kept"]
    detail: str = ""
    apply: Callable[[], object] | None = None
    diff: tuple[str, ...] = ()


def is_unedited(text: str, shipped: str) -> bool:
    """Whether it is the file as this release or an earlier one ships it, whatever its line ends."""
    text = text.replace("\r\n", "\n")
    return text == shipped or hashlib.sha256(text.encode()).hexdigest()[:16] in RELEASED


def diff_of(path: str, old: str, new: str) -> tuple[str, ...]:
    return tuple(difflib.unified_diff(old.splitlines(), new.splitlines(), path, path, n=1, lineterm=""))


def update(root: str, path: str, old: str, new: str) -> Step:
    if old.replace("\r\n", "\n") == new.replace("\r\n", "\n"):
        return Step(path, "present")
    return Step(path, "update", "", partial(write_atomic, root, path, new.encode()), diff_of(path, old, new))


def removal(root: str, path: str) -> Step:
    return Step(path, "remove", "", partial(_delete, root, path))


def _delete(root: str, path: str) -> None:
    """The file, and the folders that it leaves empty."""
    os.remove(os.path.join(root, path))
    folder = os.path.dirname(path)
    with suppress(OSError):
        while folder:
            os.rmdir(os.path.join(root, folder))
            folder = os.path.dirname(folder)
