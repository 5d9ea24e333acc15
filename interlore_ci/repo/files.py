"""Reads and writes that stay inside the repository and lose nothing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from interlore_ci.model.errors import BadFileError, InterloreError

LOCK_SECONDS = 60
_TEMPORARY = ".interlore-tmp"


def inside(root: str, path: str) -> str | None:
    """The real location of `path`, or None if it leads out of `root` or into the git directory."""
    real_root = os.path.realpath(root)
    real = os.path.realpath(os.path.join(real_root, path))
    if not real.startswith(os.path.join(real_root, "")):
        return None
    if ".git" in real[len(real_root) :].lower().split(os.sep):
        return None
    return real


def read_file(root: str, path: str) -> bytes | None:
    """A file that the user keeps, or None if there is none."""
    try:
        with open(_located(root, path), "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise BadFileError(path, None, f"cannot be read: {error.strerror}") from None


def write_atomic(root: str, path: str, data: bytes) -> None:
    """Write the file so that, whatever happens, it holds all of its old bytes or all of the new ones."""
    target = _located(root, path)
    folder, name = os.path.split(target)
    temporary = os.path.join(folder, f".{name}.{os.getpid()}{_TEMPORARY}")
    try:
        os.makedirs(folder, exist_ok=True)
        for left in os.listdir(folder):  # by a run that was killed
            if left.startswith(f".{name}.") and left.endswith(_TEMPORARY):
                os.unlink(os.path.join(folder, left))
        with open(temporary, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            os.chmod(temporary, os.stat(target).st_mode)
        os.replace(temporary, target)
    except OSError as error:
        raise InterloreError(f"{path}: not written, and left as it was: {error.strerror}") from None
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def _located(root: str, path: str) -> str:
    real = inside(root, path)
    if real:
        return real
    raise BadFileError(path, None, "it leads out of the repository, so it is not followed")


@contextmanager
def locked(folder: str) -> Iterator[None]:
    """Keeps other runs out of a read-change-write. `folder` is `Workspace.state_dir`. Not re-entrant.

    The system drops the lock when its process is killed.
    """
    from filelock import FileLock, Timeout

    lock = FileLock(os.path.join(folder, "write.lock"), timeout=LOCK_SECONDS)
    try:
        lock.acquire()
    except Timeout:
        raise InterloreError("another interlore run is still writing here; try again") from None
    except OSError:
        pass  # a read-only git directory can hold no lock; each write is still atomic
    try:
        yield
    finally:
        lock.release()
