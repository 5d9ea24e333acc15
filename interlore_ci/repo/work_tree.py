"""The files on disk."""

import os
import posixpath
import stat
import time
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from interlore_ci.documents.discovery import is_document
from interlore_ci.documents.reader import MAX_DOCUMENT_BYTES
from interlore_ci.model.errors import UnreadableDocumentError
from interlore_ci.repo.cache import Cache
from interlore_ci.repo.files import inside, read_file
from interlore_ci.repo.git import Git
from interlore_ci.repo.trees import LEAVES_REPOSITORY, Tree, Wanted, blob_id

_NEVER_ENTERED = {".git", ".hg", ".venv", "node_modules"}
_LIST = ("ls-files", "-z", "-t", "-s", "-o", "--exclude-standard")
SETTLED_SECONDS = 2  # a file system's clock may be this coarse, so a newer file could change and keep its times
_Stamp = tuple[int, int, int, int]


class _Listing(NamedTuple):
    tracked: dict[str, str]  # each path, with its blob id if a sparse checkout keeps it off the disk
    untracked: list[str]


class WorkTree(Tree):
    """In git: the tracked files, those outside a sparse checkout too, and the untracked ones that are not ignored."""

    def __init__(self, root: str, git: Git | None, cache: Cache | None = None) -> None:
        self.root, self.git, self._cache = root, git, cache
        self._object_format = git.object_format if git else "sha1"
        self.links = {}
        self._blobs: dict[str, str | None] = {}
        self._changed: set[str] = set()
        self._folders: dict[str, str | None] = {"": root}
        self._listed: dict[str | None, dict[str, str]] = {}  # by key
        self._linked_folders: dict[str, bool] = {"": False}
        self._settled = time.time() - SETTLED_SECONDS
        if git:
            git.start(*_LIST)  # it walks every folder

    def documents(self, wanted: Wanted = is_document, key: str | None = None) -> dict[str, str]:
        if key in self._listed:
            return dict(self._listed[key])
        paths = self._wanted_paths(wanted, key)
        if key and self._cache and self.git:
            self._recall_blobs(paths, self._cache, f"stamps {key.partition(' ')[0]}")
        documents = {}
        for path in paths:
            blob = self.blob(path)
            if blob is not None:
                documents[path] = blob
        if key:
            self._listed[key] = dict(documents)
        return documents

    def _recall_blobs(self, paths: list[str], cache: Cache, name: str) -> None:
        """Hash only the files whose size or times have changed, as git does. Its own ids are of the filtered text."""
        known: dict[str, tuple[_Stamp, str]] = cache.get(name, "", "", {})
        current = {}
        for path in paths:
            stamp = self._stamp(path)
            if not stamp:
                continue
            old_stamp, old_blob = known.get(path, (None, ""))
            blob = self._blobs.setdefault(path, old_blob) if stamp == old_stamp else self.blob(path)
            if blob:
                current[path] = stamp, blob
        if current != known:
            cache.put(name, "", "", current)

    def _stamp(self, path: str) -> _Stamp | None:
        """None unless it is a regular file, reached by no link, that has not changed lately."""
        if self._passes_a_link(path.rpartition("/")[0]):
            return None
        try:
            status = os.lstat(f"{self.root}/{path}")
        except OSError:
            return None
        if not stat.S_ISREG(status.st_mode) or max(status.st_mtime, status.st_ctime) > self._settled:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def _passes_a_link(self, folder: str) -> bool:
        if folder not in self._linked_folders:
            is_linked = False
            for each in accumulate(folder.split("/"), posixpath.join):  # the outermost first
                if each not in self._linked_folders:
                    self._linked_folders[each] = is_linked or os.path.islink(f"{self.root}/{each}")
                is_linked = self._linked_folders[each]
        return self._linked_folders[folder]

    def _wanted_paths(self, wanted: Wanted, key: str | None) -> list[str]:
        """In order. Which tracked paths are wanted is kept until a file is added to git or removed from it."""
        if not key or not self._cache or not self.git:
            return sorted(filter(wanted, [*self._listing.tracked, *self._listing.untracked]))
        tracked, untracked = self._listing
        name, version = f"paths {key.partition(' ')[0]}", f"{self._tracked_version} {key}"
        kept = self._cache.memo(name, "", version, lambda: list(filter(wanted, tracked)))
        return sorted([*kept, *filter(wanted, untracked)])

    def tracked(self, paths: Collection[str]) -> set[str]:
        return {path for path in paths if path in self._listing.tracked}

    def blob(self, path: str) -> str | None:
        if path not in self._blobs:
            if os.path.lexists(os.path.join(self.root, path)):
                self._blobs[path] = ""
                with suppress(UnreadableDocumentError):
                    self._blobs[path] = blob_id(self._from_disk(path), self._object_format)
            else:
                self._blobs[path] = self._listing.tracked.get(path) or None
        return self._blobs[path]

    def read(self, path: str) -> bytes | None:
        data = read_file(self.root, path)
        if data is None:
            return self._outside_checkout(path)
        return data

    def content(self, path: str, blob: str) -> bytes:
        if not os.path.lexists(os.path.join(self.root, path)):
            data = self._outside_checkout(path)
            if data is not None:
                return data
        current = ""
        try:
            data = self._from_disk(path)
            current = blob_id(data, self._object_format)
        finally:
            if blob and current != blob:
                self._changed.add(path)
        return data

    def has_changed(self, path: str) -> bool:
        return path in self._changed

    def _outside_checkout(self, path: str) -> bytes | None:
        blob = self._listing.tracked.get(path)
        if not blob or not self.git:
            return None
        return self.git.blob(blob, MAX_DOCUMENT_BYTES + 1)

    def _real_location(self, path: str) -> str | None:
        """Where the file is once links are followed; None if that is outside the repository."""
        folder, _, name = path.rpartition("/")
        if folder not in self._folders:
            self._folders[folder] = inside(self.root, folder)
        real_folder = self._folders[folder]
        if not real_folder:
            return None
        location = os.path.join(real_folder, name)
        if not os.path.islink(location):
            return location
        target = inside(self.root, path)
        if target:
            self.links[path] = os.path.relpath(target, os.path.realpath(self.root)).replace(os.sep, "/")
        return target

    def _from_disk(self, path: str) -> bytes:
        real = self._real_location(path)
        if not real or not os.path.isfile(real):
            if real and os.path.exists(real):
                raise UnreadableDocumentError("it is not a regular file")
            raise UnreadableDocumentError(LEAVES_REPOSITORY)
        try:
            with open(real, "rb") as file:
                return file.read(min(os.fstat(file.fileno()).st_size, MAX_DOCUMENT_BYTES) + 1)
        except OSError as error:
            raise UnreadableDocumentError(str(error.strerror).lower()) from None

    @cached_property
    def _listing(self) -> _Listing:
        if not self.git:
            return _Listing(dict.fromkeys(self._walk(), ""), [])
        tracked, untracked = {}, []
        for record in self.git.text(*_LIST).split("\0")[:-1]:
            about, _, path = record.partition("\t")
            if about.startswith("?"):
                untracked.append(record[2:])
            elif not about.startswith("160000", 2):
                tracked[path] = about.split()[2] if about.startswith("S") else ""
        return _Listing(tracked, untracked)

    @cached_property
    def _tracked_version(self) -> str:
        return blob_id(os.fsencode("\0".join(self._listing.tracked)))

    def _walk(self) -> list[str]:
        paths: list[str] = []
        for folder, subfolders, names in os.walk(self.root):
            subfolders[:] = [name for name in subfolders if name not in _NEVER_ENTERED]
            prefix = os.path.relpath(folder, self.root).replace(os.sep, "/") + "/"
            paths += (prefix.removeprefix("./") + name for name in names)
        return paths
