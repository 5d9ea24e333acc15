"""The cache of what was worked out from each file. Losing it changes the time taken, never the result."""

import io
import os
import pickle
import sqlite3
import zlib
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

import interlore_ci

T = TypeVar("T")
Entries = dict[tuple[str, bytes, str], bytes]

VERSIONS_KEPT = 3  # of one file: enough for the base, HEAD and the staged text
FILES_KEPT = 2  # a hook and a command of different releases may share a repository
_BATCH = 500
_MISSING = object()
_KEY = "kind = ? AND path = ? AND version = ?"
_SCHEMA = """CREATE TABLE IF NOT EXISTS entry
    (kind TEXT, path BLOB, version TEXT, checksum INTEGER, value BLOB, UNIQUE (kind, path, version))"""
_NOT_CORRUPT = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_CANTOPEN,
)
_CACHED_FOLDERS = ("model", "text", "documents", "detectors", "repo", "ladder", "judge", "patterns", "lore", "engine")


class Cache:
    """Any failure, from a full disk to a corrupt file, turns into a cache miss. With no file, it lasts one run."""

    def __init__(self, folder: str | None) -> None:
        self._file = os.path.join(folder, f"index-{fingerprint(folder)}.sqlite") if folder else None
        self._connection: sqlite3.Connection | None = None
        self._pending: Entries = {}
        self._preloaded: Entries = {}
        self.may_keep = True  # False: what is not saved yet serves this process only

    def __reduce__(self) -> tuple[object, ...]:
        """Another process gets an empty one, with no file."""
        return Cache, (None,)

    def memo(
        self, kind: str, path: str, version: str, compute: Callable[[], T], keep: Callable[[T], bool] | None = None
    ) -> T:
        """`compute()`, from the cache if it is there. A value that `keep` refuses is not stored."""
        value: T = self.get(kind, path, version, _MISSING)
        if value is _MISSING:
            value = compute()
            if not keep or keep(value):
                self.put(kind, path, version, value)
        return value

    def get(self, kind: str, path: str, version: str, default: Any = None) -> Any:
        key = (kind, os.fsencode(path), version)
        data = self._pending.get(key) or self._preloaded.pop(key, None)
        if data is None:
            rows = self._query(f"SELECT checksum, value FROM entry WHERE {_KEY}", key)
            if not rows:
                return default
            checksum, data = rows[0]
            if not _is_sound(checksum, data):
                return default
        try:
            return _Unpickler(io.BytesIO(data)).load()
        except Exception:  # pickle raises nearly anything on bytes that it did not write
            return default

    def put(self, kind: str, path: str, version: str, value: object) -> None:
        data = io.BytesIO()
        _Pickler(data, protocol=5).dump(value)
        self.absorb({(kind, os.fsencode(path), version): data.getvalue()})

    def has(self, kind: str, path: str, version: str) -> bool:
        key = (kind, os.fsencode(path), version)
        if key in self._pending or key in self._preloaded:
            return True
        return bool(self._query(f"SELECT 1 FROM entry WHERE {_KEY}", key))

    def versions(self, kind: str) -> set[tuple[str, str]]:
        """The path and version of each saved entry of this kind."""
        rows = self._query("SELECT path, version FROM entry WHERE kind = ?", (kind,))
        return {(os.fsdecode(path), version) for path, version in rows}

    def preload(self, kind: str) -> None:
        """For a run that will ask for nearly all entries of this kind. One query is far quicker than one for each."""
        rows = self._query("SELECT path, version, checksum, value FROM entry WHERE kind = ?", (kind,))
        for path, version, checksum, data in rows:
            if _is_sound(checksum, data):
                self._preloaded[kind, path, version] = data

    def take(self) -> Entries:
        """What is not saved yet, for another cache to absorb."""
        if not self.may_keep:
            return {}
        pending, self._pending = self._pending, {}
        return pending

    def absorb(self, entries: Entries) -> None:
        self._pending |= entries
        if len(self._pending) >= _BATCH:
            self.save()

    def forget_others(self, paths: Collection[str]) -> None:
        """Drop what belongs to files other than `paths`. Entries of no file have an empty path, and stay."""
        for (path,) in self._query("SELECT DISTINCT path FROM entry"):
            if path and os.fsdecode(path) not in paths:
                self._query("DELETE FROM entry WHERE path = ?", (path,))

    def save(self) -> None:
        if not self._file:
            return
        for key, data in self.take().items():
            self._query("INSERT OR REPLACE INTO entry VALUES (?, ?, ?, ?, ?)", (*key, zlib.crc32(data), data))
            self._query(
                "DELETE FROM entry WHERE rowid IN (SELECT rowid FROM entry WHERE kind = ? AND path = ?"
                " ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                (*key[:2], VERSIONS_KEPT),
            )
        if self._connection and self._connection.in_transaction:
            self._query("COMMIT")

    def close(self) -> None:
        self.save()
        self._disconnect()

    def _query(self, sql: str, values: tuple[object, ...] = ()) -> list[Any]:
        if not self._file:
            return []
        try:
            self._connection = self._connection or _connect(self._file)
            return self._connection.execute(sql, values).fetchall()
        except (OSError, ValueError, sqlite3.Error) as error:
            self._disconnect()
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # without its detail
            if code not in _NOT_CORRUPT:
                with suppress(OSError):
                    os.unlink(self._file)  # it is corrupt; the next run starts another
            self._file = None
            return []

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None


def _is_sound(checksum: object, data: object) -> bool:
    return isinstance(data, bytes) and checksum == zlib.crc32(data)


def _connect(file: str) -> sqlite3.Connection:
    if not os.path.exists(file):
        from glob import escape, glob

        folder = os.path.dirname(file)
        os.makedirs(folder, exist_ok=True)
        older = glob(os.path.join(escape(folder), "index-*.sqlite"))
        older.sort(key=os.path.getmtime, reverse=True)
        for path in older[FILES_KEPT - 1 :]:
            os.unlink(path)
    connection = sqlite3.connect(file, timeout=1)
    connection.execute("PRAGMA synchronous = OFF")  # the checksums catch what a crash leaves behind
    connection.execute(_SCHEMA)
    return connection


class _Pickler(pickle.Pickler):
    """Writes named tuples in half the time that pickle's general way takes."""

    def reducer_override(self, value: Any) -> Any:
        return (type(value), tuple(value)) if isinstance(value, tuple) else NotImplemented


class _Unpickler(pickle.Unpickler):
    """Builds plain values and our named tuples, so that a restored cache cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        return _named_tuple(module, name)


@cache
def _named_tuple(module: str, name: str) -> type:
    if module.startswith("interlore_ci.") and "__" not in module:
        found = getattr(import_module(module), name)
        if isinstance(found, type) and issubclass(found, tuple):
            return found
    raise pickle.UnpicklingError(f"{module}.{name} is not one of our values")


def fingerprint(folder: str) -> str:
    """A checksum of the code and word lists behind the cached values. Hooks are installed by commit, not by version.

    It is noted in `folder` beside a stamp of the files' sizes and times, so that a warm run need not read them.
    The stamp alone would not do: CI installs the same code afresh, and restores the cache.
    """
    file = os.path.join(folder, "fingerprints")
    noted: list[str] = []
    with suppress(OSError, ValueError), open(file, encoding="ascii") as notes:
        noted = notes.read(1000).splitlines()
    for line in noted:
        stamp, _, checksum = line.partition(" ")
        if stamp == _source_stamp() and len(checksum) == 8 and checksum.isalnum():
            return checksum
    checksum = _source_checksum()
    with suppress(OSError):
        if os.path.lexists(file):
            os.unlink(file)  # never write through a link
        with open(file, "x", encoding="ascii") as notes:
            notes.write("\n".join([f"{_source_stamp()} {checksum}", *noted][:FILES_KEPT]))
    return checksum


@cache
def _source_stamp() -> str:
    stamp = zlib.crc32(interlore_ci.__version__.encode())
    for entry in _source_files():
        status = entry.stat()
        line = f"{entry.path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        stamp = zlib.crc32(line.encode("utf-8", "replace"), stamp)
    return f"{stamp:08x}"


@cache
def _source_checksum() -> str:
    checksum = zlib.crc32(interlore_ci.__version__.encode())
    for entry in _source_files():
        with open(entry, "rb", buffering=0) as file:
            checksum = zlib.crc32(file.read(), checksum)
    return f"{checksum:08x}"


def _source_files() -> list[os.DirEntry[str]]:
    files = []
    folders = [os.path.join(interlore_ci.__path__[0], layer) for layer in _CACHED_FOLDERS]
    while folders:
        for entry in os.scandir(folders.pop()):
            if not entry.is_dir():
                files.append(entry)
            elif entry.name != "__pycache__":
                folders.append(entry.path)
    return sorted(files, key=lambda entry: entry.path)
