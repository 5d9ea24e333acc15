"""The files on disk."""

import os
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property

from interlore_ci.documents.discovery import is_document
from interlore_ci.documents.reader import MAX_DOCUMENT_BYTES
from interlore_ci.model.errors import UnreadableDocumentError
from interlore_ci.repo.cache import Cache
from interlore_ci.repo.files import inside, read_file
from interlore_ci.repo.git import Git
from interlore_ci.repo.trees import LEAVES_REPOSITORY, Tree, Wanted, blob_id

_NEVER_ENTERED = {".git", ".hg", ".venv", "node_modules"}


class WorkTree(Tree):
    """In git: the tracked files, those outside a sparse checkout too, and the untracked ones that are not ignored."""

    def __init__(self, root: str, git: Git | None, cache: Cache | None = None) -> None:
        self.root, self.git, self._cache = root, git, cache
        self._object_format = git.object_format if git else "sha1"
        self.links = {}
        self._blobs: dict[str, str | None] = {}
        self._folders: dict[str, str | None] = {"": root}
        self._untracked: set[str] = set()  # filled with `_paths`

    def documents(self, wanted: Wanted = is_document, key: str | None = None) -> dict[str, str]:
        documents = {}
        for path in self._wanted_paths(wanted, key):
            blob = self.blob(path)
            if blob is not None:
                documents[path] = blob
        return documents

    def _wanted_paths(self, wanted: Wanted, key: str | None) -> list[str]:
        """In order. Which tracked paths are wanted is kept until a file is added to git or removed from it."""
        if not key or not self._cache or not self.git:
            return list(filter(wanted, self._paths))
        tracked = [path for path in self._paths if path not in self._untracked]
        version = blob_id(os.fsencode("\0".join([key, *tracked])))
        name = f"paths {key.partition(' ')[0]}"
        kept = self._cache.memo(name, "", version, lambda: list(filter(wanted, tracked)))
        return sorted([*kept, *filter(wanted, self._untracked)])

    def tracked(self, paths: Collection[str]) -> set[str]:
        return {path for path in paths if path in self._paths and path not in self._untracked}

    def blob(self, path: str) -> str | None:
        if path not in self._blobs:
            self._blobs[path] = self._paths.get(path) or None
            if os.path.lexists(os.path.join(self.root, path)):
                self._blobs[path] = ""
                with suppress(UnreadableDocumentError):
                    self._blobs[path] = blob_id(self._from_disk(path), self._object_format)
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
        return self._from_disk(path)

    def _outside_checkout(self, path: str) -> bytes | None:
        blob = self._paths.get(path)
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
    def _paths(self) -> dict[str, str]:
        """Every path in order, with its blob id if a sparse checkout keeps it off the disk."""
        if not self.git:
            return dict.fromkeys(sorted(self._walk()), "")
        paths = {}
        for record in self.git.text("ls-files", "-z", "-t", "-s", "-o", "--exclude-standard").split("\0")[:-1]:
            if record.startswith("?"):
                paths[record[2:]] = ""
                self._untracked.add(record[2:])
            elif not record.startswith("160000", 2):
                about, _, path = record.partition("\t")
                paths[path] = about.split()[2] if about.startswith("S") else ""
        return dict(sorted(paths.items()))

    def _walk(self) -> list[str]:
        paths: list[str] = []
        for folder, subfolders, names in os.walk(self.root):
            subfolders[:] = [name for name in subfolders if name not in _NEVER_ENTERED]
            prefix = os.path.relpath(folder, self.root).replace(os.sep, "/") + "/"
            paths += (prefix.removeprefix("./") + name for name in names)
        return paths
