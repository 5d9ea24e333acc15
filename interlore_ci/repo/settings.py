"""The files in `.interlore/`, as one tree has them."""

import os
import posixpath
from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from interlore_ci.documents.reader import document_text
from interlore_ci.model.config import CONFIG_PATH, PROPOSALS_PATH, RULES_PATH, Config
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import BadFileError, UnreadableDocumentError
from interlore_ci.model.principle import RulesFile
from interlore_ci.repo.files import read_file
from interlore_ci.repo.trees import StagedTree, Tree, blob_id
from interlore_ci.repo.workspace import Workspace

T = TypeVar("T")


class Settings:
    """Each file is parsed once and then comes from the index, so the hook rarely loads YAML.

    With `lenient`, a broken file gives defaults and a warning: a change must be able to mend its base.
    """

    def __init__(self, workspace: Workspace, tree: Tree, lenient: bool = False) -> None:
        self._workspace, self._tree, self._lenient = workspace, tree, lenient

    @cached_property
    def config(self) -> Config:
        path = self._workspace.config_path or CONFIG_PATH

        def parse(data: bytes) -> Config:
            from interlore_ci.repo.config import parse_config

            return parse_config(path, data)

        return self._load(path, lambda: self._config_data(path), parse, Config())

    @cached_property
    def record_folders(self) -> tuple[str, ...]:
        """The folders that the `.adr-dir` files of adr-tools name, each as "" or "doc/log/"."""
        folders = []
        for path, blob in self._tree.documents(lambda path: f"/{path}".endswith("/.adr-dir"), "adr-dir").items():
            try:
                named = document_text(self._tree.content(path, blob)).strip().partition("\n")[0].strip()
            except UnreadableDocumentError as error:
                self._workspace.warn(Notice(path, f"not read: {error}"))
                continue
            folder = posixpath.normpath(posixpath.join(posixpath.dirname(path), named.replace("\\", "/")))
            if named:
                folders.append("" if folder == "." else f"{folder}/")
        return tuple(folders)

    @cached_property
    def rules_version(self) -> str:
        return blob_id(self._rules_data or b"")

    @cached_property
    def rules(self) -> RulesFile:
        def parse(data: bytes) -> RulesFile:
            from interlore_ci.repo.rules_file import parse_rules, parse_skipped

            return RulesFile(parse_rules(data), parse_skipped(data))

        return self._load(RULES_PATH, lambda: self._rules_data, parse, RulesFile())

    def from_proposals(self, parse: Callable[[bytes], T], default: T) -> T:
        """What `parse` makes of the proposals file."""
        return self._load(PROPOSALS_PATH, self._proposals_data, parse, default)

    @cached_property
    def _rules_data(self) -> bytes | None:
        return self._tree.read(RULES_PATH)

    def _config_data(self, path: str) -> bytes | None:
        named = bool(self._workspace.config_path)
        outside = path.startswith("../")
        data = None if outside else self._tree.read(path)
        if data is None and named and (outside or not self._lenient):
            data = read_file(*os.path.split(os.path.realpath(os.path.join(self._workspace.root, path))))
        if data is None and named:
            raise BadFileError(path, None, "no such file")
        if data is None and self._tree.read(misnamed := path.removesuffix("yaml") + "yml") is not None:
            self._workspace.warn(Notice(misnamed, f"not read; rename it to {path}"))
        return data

    def _proposals_data(self) -> bytes | None:
        data = self._tree.read(PROPOSALS_PATH)
        if data is None and isinstance(self._tree, StagedTree) and not self._lenient:
            return read_file(self._workspace.root, PROPOSALS_PATH)  # teams need not commit it
        return data

    def _load(self, path: str, read: Callable[[], bytes | None], parse: Callable[[bytes], T], default: T) -> T:
        try:
            data = read()
            if data is None:
                return default
            return self._workspace.cache.memo(f"settings {path}", "", blob_id(data), lambda: parse(data))
        except BadFileError as error:
            if not self._lenient:
                raise
            where = f"line {error.line}: " if error.line else ""
            self._workspace.warn(Notice(path, f"{where}{error.cause}; going on without this version of the file"))
            return default
