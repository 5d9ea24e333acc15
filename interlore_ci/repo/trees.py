"""The files of a commit, or of what is staged."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from functools import cached_property

from interlore_ci.documents.discovery import is_document
from interlore_ci.documents.reader import MAX_DOCUMENT_BYTES
from interlore_ci.model.errors import UnreadableDocumentError
from interlore_ci.repo.cache import Cache
from interlore_ci.repo.git import Git, GitError

Wanted = Callable[[str], bool]
_Kept = Callable[[str, str], bool]  # of a path and its entry
LEAVES_REPOSITORY = "it is a symbolic link that leads out of the repository, or nowhere"
_LINK = "link:"  # marks the blob id of a symbolic link
_MOST_HOPS = 8


def blob_id(data: bytes, object_format: str = "sha1") -> str:
    """The id that git would give these bytes, so that a file on disk shares its cache entries with its commit."""
    return _object_id(b"blob", data, object_format)


def _object_id(kind: bytes, data: bytes, object_format: str) -> str:
    import hashlib  # it loads OpenSSL, which a hook with no settings, records or findings can do without

    return hashlib.new(object_format, b"%b %d\0%b" % (kind, len(data), data), usedforsecurity=False).hexdigest()


class Tree(ABC):
    links: dict[str, str]  # the symbolic links among the documents listed so far, with their targets

    @abstractmethod
    def documents(self, wanted: Wanted = is_document, key: str | None = None) -> dict[str, str]:
        """Path to blob id, in path order; "" where it cannot be read.

        `key` caches the listing. It is a word that names the listing, then whatever `wanted` depends on.
        """

    @abstractmethod
    def tracked(self, paths: Collection[str]) -> set[str]:
        """Those of `paths` that are files of the repository."""

    @abstractmethod
    def blob(self, path: str) -> str | None:
        """As in `documents`; None if there is no such file."""

    @abstractmethod
    def read(self, path: str) -> bytes | None:
        """Any file, or None."""

    @abstractmethod
    def content(self, path: str, blob: str) -> bytes:
        """A listed document, up to one byte past the size limit. Raises UnreadableDocumentError."""

    def has_changed(self, path: str) -> bool:
        """Whether `content` has found that the file is no longer what its blob id says."""
        return False


class _GitTree(Tree):
    def __init__(self, git: Git) -> None:
        self.git = git
        self.links = {}

    @abstractmethod
    def entries(self, wanted: _Kept, key: str | None) -> dict[str, str]:
        """As `documents`, but links are not followed."""

    @abstractmethod
    def entry(self, path: str) -> str | None: ...

    def documents(self, wanted: Wanted = is_document, key: str | None = None) -> dict[str, str]:
        entries = self.entries(lambda path, entry: wanted(path), key)
        return {path: self.resolve(path, entry) for path, entry in sorted(entries.items())}

    def linked_documents(self) -> dict[str, str]:
        """The documents that are symbolic links, each with the file that it leads to."""
        entries = self.entries(lambda path, entry: entry.startswith(_LINK) and is_document(path), "links")
        return {path: self.links[path] for path, entry in entries.items() if self.resolve(path, entry)}

    def blob(self, path: str) -> str | None:
        entry = self.entry(path)
        if not entry:
            return None
        return self.resolve(path, entry)

    def resolve(self, path: str, entry: str | None) -> str:
        target = path
        for _ in range(_MOST_HOPS):
            if not entry or not entry.startswith(_LINK):
                return entry or ""
            text = (self.git.blob(entry.removeprefix(_LINK), 4096) or b"/").decode("utf-8", "surrogateescape")
            target = self.links[path] = posixpath.normpath(posixpath.join(posixpath.dirname(target), text))
            if target.startswith(("/", "..")) or "\0" in target:
                return ""
            entry = self.entry(target)
        return ""

    def content(self, path: str, blob: str) -> bytes:
        if not blob:
            raise UnreadableDocumentError(LEAVES_REPOSITORY)
        data = self.git.blob(blob, MAX_DOCUMENT_BYTES + 1)
        if data is None:
            raise UnreadableDocumentError("this partial clone has not fetched it")
        return data


class CommitTree(_GitTree):
    """With no commit (an unborn HEAD) it is empty."""

    def __init__(self, git: Git, commit: str | None, cache: Cache | None = None) -> None:
        super().__init__(git)
        self.id = commit or _object_id(b"tree", b"", git.object_format)
        self._cache = cache
        self.known: dict[str, str] = {}  # entries that a diff or a listing has shown, to save a process for each
        self._changes_since: dict[str, dict[str, str]] = {}

    def read(self, path: str) -> bytes | None:
        return self.git.blob(f"{self.id}:{path}")

    def entry(self, path: str) -> str | None:
        if path not in self.known:
            self.known[path] = self._list(path).get(path, "")
        return self.known[path] or None

    def entries(self, wanted: _Kept, key: str | None) -> dict[str, str]:
        if not key or not self._cache:
            return _apply({}, self._all, wanted)
        # Carry the last listing forward by a diff, so that the hook's time does not grow with the repository.
        name = f"listing {key.partition(' ')[0]}"
        listed, entries = self._cache.get(name, "", key, (None, {}))
        if listed != self.id:
            try:
                changes = self._since(listed) if listed else self._all
                entries = _apply(entries, changes, wanted)
            except GitError:  # that commit is gone
                entries = _apply({}, self._all, wanted)
            self._cache.put(name, "", key, (self.id, entries))
        self.known.update(entries)
        return dict(entries)

    def changes_from(self, old: "CommitTree") -> dict[str, str]:
        """Path to new entry; "" for a deletion."""
        changes = dict(_changes(old, "diff-tree", "-r", "--end-of-options", old.id, self.id))
        self.known.update(changes)
        return changes

    def tracked(self, paths: Collection[str]) -> set[str]:
        unknown = [path for path in paths if path not in self.known]
        if unknown:
            listed = self._list(*unknown)
            for path in unknown:
                self.known[path] = listed.get(path, "")
        return {path for path in paths if self.known[path]}

    def _since(self, commit: str) -> dict[str, str]:
        if commit not in self._changes_since:
            self._changes_since[commit] = self.changes_from(CommitTree(self.git, commit))
        return self._changes_since[commit]

    @cached_property
    def _all(self) -> dict[str, str]:
        entries = self._list()
        self.known.update(entries)
        return entries

    def _list(self, *paths: str) -> dict[str, str]:
        output = self.git.text("ls-tree", "-r", "-z", self.id, "--", *paths, env={"GIT_LITERAL_PATHSPECS": "1"})
        entries = {}
        for record in output.split("\0")[:-1]:
            about, _, path = record.partition("\t")
            mode, _, blob = about.split()
            entry = _entry(mode, blob)
            if entry:
                entries[path] = entry
        return entries


class StagedTree(_GitTree):
    """HEAD with the staged changes on top. A file with an unresolved conflict stays as it is in HEAD."""

    def __init__(self, head: CommitTree) -> None:
        super().__init__(head.git)
        self.head = head
        self._staged = self._diff(head)

    def read(self, path: str) -> bytes | None:
        if path not in self._staged:
            return self.head.read(path)
        blob = self.resolve(path, self._staged[path])
        if not blob:
            return None
        return self.git.blob(blob)

    def entry(self, path: str) -> str | None:
        if path in self._staged:
            return self._staged[path] or None
        return self.head.entry(path)

    def entries(self, wanted: _Kept, key: str | None) -> dict[str, str]:
        return _apply(self.head.entries(wanted, key), self._staged, wanted)

    def tracked(self, paths: Collection[str]) -> set[str]:
        committed = self.head.tracked([path for path in paths if path not in self._staged])
        return committed | {path for path in paths if self._staged.get(path)}

    def changes_from(self, old: CommitTree) -> dict[str, str]:
        if old is self.head:
            return self._staged
        changes = self._diff(old)
        for path, entry in changes.items():
            if path not in self._staged:
                self.head.known[path] = entry
        return changes

    def _diff(self, old: CommitTree) -> dict[str, str]:
        return dict(_changes(old, "diff-index", "--cached", "--ita-invisible-in-index", old.id))


def _changes(old: CommitTree, command: str, *args: str) -> Iterator[tuple[str, str]]:
    fields = old.git.text(command, "--raw", "-z", "--no-renames", "--no-abbrev", *args, "--").split("\0")
    for about, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, mode, old_blob, blob, status = about[1:].split()
        if status != "U":
            old.known[path] = _entry(old_mode, old_blob)
            yield path, _entry(mode, blob)


def _entry(mode: str, blob: str) -> str:
    """A file's blob id, marked if it is a symbolic link; "" for a deletion or a submodule."""
    if mode.startswith("100"):
        return blob
    if mode == "120000":
        return _LINK + blob
    return ""


def _apply(entries: dict[str, str], changes: dict[str, str], wanted: _Kept) -> dict[str, str]:
    unchanged = {path: entry for path, entry in entries.items() if path not in changes}
    return unchanged | {path: entry for path, entry in changes.items() if entry and wanted(path, entry)}


class OverlayTree(Tree):
    """A tree with one more file, which is not stored anywhere.

    The file can be read by its path, and hides any file of that path. It is in no listing, so it binds nothing.
    """

    def __init__(self, tree: Tree, path: str, data: bytes) -> None:
        self._tree, self._path, self._data = tree, path, data
        self.links = tree.links

    def documents(self, wanted: Wanted = is_document, key: str | None = None) -> dict[str, str]:
        return {path: blob for path, blob in self._tree.documents(wanted, key).items() if path != self._path}

    def tracked(self, paths: Collection[str]) -> set[str]:
        return self._tree.tracked(paths)

    def blob(self, path: str) -> str | None:
        if path == self._path:
            return blob_id(self._data)
        return self._tree.blob(path)

    def read(self, path: str) -> bytes | None:
        if path == self._path:
            return self._data
        return self._tree.read(path)

    def content(self, path: str, blob: str) -> bytes:
        if path == self._path:
            return self._data
        return self._tree.content(path, blob)

    def has_changed(self, path: str) -> bool:
        return self._tree.has_changed(path)
