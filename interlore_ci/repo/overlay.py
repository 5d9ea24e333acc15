"""A tree with one more file, which is not stored anywhere."""

from collections.abc import Collection

from interlore_ci.documents.discovery import is_document
from interlore_ci.repo.trees import Tree, Wanted, blob_id


class OverlayTree(Tree):
    """The file can be read by its path, and hides any file of that path. It is in no listing, so it binds nothing."""

    def __init__(self, tree: Tree, path: str, data: bytes) -> None:
        self._tree, self._path, self._data = tree, path, data
        self.links = tree.links

    def documents(self, wanted: Wanted = is_document, key: str | None = None) -> dict[str, str]:
        return {path: blob for path, blob in self._tree.documents(wanted, key).items() if path != self._path}

    def tracked(self, paths: Collection[str]) -> set[str]:
        return self._tree.tracked(paths)

    def blob(self, path: str) -> str | None:
        return blob_id(self._data) if path == self._path else self._tree.blob(path)

    def read(self, path: str) -> bytes | None:
        return self._data if path == self._path else self._tree.read(path)

    def content(self, path: str, blob: str) -> bytes:
        return self._data if path == self._path else self._tree.content(path, blob)
