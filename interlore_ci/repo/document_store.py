"""The settings and documents of one tree, read through the cache."""

import os
import posixpath
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, Self, TypeVar

from interlore_ci.documents import selection
from interlore_ci.documents.decisions import extract_facts
from interlore_ci.documents.discovery import is_document, source_kind
from interlore_ci.documents.reader import document_text, read_document
from interlore_ci.model.config import CONFIG_PATH, PROPOSALS_PATH, RULES_PATH, Config
from interlore_ci.model.document import ExtractedDocument, Notice, ParsedDocument
from interlore_ci.model.errors import BadFileError, UnreadableDocumentError
from interlore_ci.model.principle import RulesFile
from interlore_ci.repo.trees import StagedTree, Tree, Wanted, blob_id
from interlore_ci.repo.workspace import Workspace

T = TypeVar("T")
_MAY_BE_RECORDS = (None, "design", "adr")  # with other path kinds, a document's content cannot make it a record


class TreeSettings:
    """The files in `.interlore/` of one tree. Each is parsed once and then cached, so the hook rarely loads YAML.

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
                folders.append(f"{folder}/".removeprefix("./"))
        return tuple(folders)

    @cached_property
    def rules_version(self) -> str:
        return blob_id(self._rules_data) if self._rules_data else ""

    @cached_property
    def rules(self) -> RulesFile:
        def parse(data: bytes) -> RulesFile:
            from interlore_ci.repo.rules_file import parse_rules, parse_skipped

            return RulesFile(parse_rules(data), parse_skipped(data))

        return self._load(RULES_PATH, lambda: self._rules_data, parse, RulesFile())

    def from_proposals(self, parse: Callable[[bytes], T], default: T, name: str = "") -> T:
        """What `parse` makes of the proposals file. Each `parse` needs its own `name` in the cache."""
        return self._load(PROPOSALS_PATH, self._proposals_data, parse, default, name)

    @cached_property
    def _rules_data(self) -> bytes | None:
        return self._tree.read(RULES_PATH)

    def _config_data(self, path: str) -> bytes | None:
        named = bool(self._workspace.config_path)
        outside = path.startswith("../")
        data = None
        if not outside:
            data = self._tree.read(path)
        if data is None and named and (outside or not self._lenient):
            from interlore_ci.repo.files import read_file

            data = read_file(*os.path.split(os.path.realpath(os.path.join(self._workspace.root, path))))
        if data is None and named:
            raise BadFileError(path, None, "no such file")
        misnamed = path.removesuffix("yaml") + "yml"
        if data is None and self._tree.read(misnamed) is not None:
            self._workspace.warn(Notice(misnamed, f"not read; rename it to {path}"))
        return data

    def _proposals_data(self) -> bytes | None:
        data = self._tree.read(PROPOSALS_PATH)
        if data is None and isinstance(self._tree, StagedTree) and not self._lenient:
            from interlore_ci.repo.files import read_file

            return read_file(self._workspace.root, PROPOSALS_PATH)  # teams need not commit it
        return data

    def _load(
        self, path: str, read: Callable[[], bytes | None], parse: Callable[[bytes], T], default: T, name: str = ""
    ) -> T:
        try:
            data = read()
            if data is None:
                return default
            return self._workspace.cache.memo(f"settings {path} {name}", "", blob_id(data), lambda: parse(data))
        except BadFileError as error:
            if not self._lenient:
                raise
            cause = error.cause
            if error.line:
                cause = f"line {error.line}: {cause}"
            self._workspace.warn(Notice(path, f"{cause}; going on without this version of the file"))
            return default


class DocumentStore:
    """One tree's documents. `settings` may come from another: on a pull request, the base's govern the head."""

    def __init__(self, workspace: Workspace, tree: Tree, settings: TreeSettings | None = None) -> None:
        self.workspace, self.tree = workspace, tree
        self.settings = settings or TreeSettings(workspace, tree)
        self._last_parsed: ParsedDocument | None = None
        self._last_facts: ExtractedDocument | None = None
        self._computed: dict[object, Any] = {}

    def __reduce__(self) -> tuple[object, ...]:
        """Another process gets the same files, and nothing that was worked out from them."""
        return type(self), (self.workspace, self.tree, self.settings)

    @property
    def config(self) -> Config:
        return self.settings.config

    @property
    def config_path(self) -> str:
        return self.workspace.config_path or CONFIG_PATH

    def is_source(self, path: str) -> bool:
        return selection.is_source(path, self.config, self._is_in_record_folder(path))

    def may_be_record(self, path: str) -> bool:
        return (source_kind(path) in _MAY_BE_RECORDS or self._is_in_record_folder(path)) and self.is_source(path)

    def _is_in_record_folder(self, path: str) -> bool:
        return is_document(path) and selection.is_in_record_folder(path, self.settings.record_folders)

    @cached_property
    def sources(self) -> dict[str, str]:
        """Every decision document, with its blob id."""
        return self.listing(f"sources {self.record_settings}", self.is_source)

    def listing(self, key: str | None, wanted: Wanted) -> dict[str, str]:
        """As `Tree.documents`, without the links to other listed files: CLAUDE.md is often a link to AGENTS.md."""
        listed = self.tree.documents(wanted, key)
        return {path: blob for path, blob in listed.items() if not (blob and self.tree.links.get(path) in listed)}

    def text(self, path: str) -> str:
        """A document's text with LF line ends; "" if it cannot be read."""
        try:
            return document_text(self._content(path))
        except UnreadableDocumentError:
            return ""

    def parse(self, path: str, warn: bool = True) -> ParsedDocument | None:
        """The parsed document; None, with a warning, if it cannot be read."""
        if self._last_parsed and self._last_parsed.document.path == path:
            return self._last_parsed
        try:
            parsed = read_document(path, self._content(path))
        except UnreadableDocumentError as error:
            if warn:
                self.workspace.warn(Notice(path, f"not read: {error}"))
            return None
        if self._is_in_record_folder(path):
            parsed = parsed._replace(document=parsed.document._replace(kind="adr"))
        self.workspace.parsed.add(path)
        self._last_parsed = parsed
        return parsed

    def _content(self, path: str) -> bytes:
        try:
            return self.tree.content(path, self.tree.blob(path) or "")
        finally:
            if self.tree.has_changed(path):  # what follows from this text would be kept under the id of another
                self.workspace.cache.may_keep = False

    def cached(self, name: str, path: str, compute: Callable[[ParsedDocument], T], warn: bool = True) -> T | None:
        """`compute` of the document, which is parsed only if the cache lacks the value.

        The value must depend on the document alone; anything else that it depends on belongs in `name`.
        """
        cache, blob = self.workspace.cache, self.tree.blob(path)
        if blob is None:
            return None
        name = self._entry_name(name, path)
        # A value is stored in a tuple, since None stands for a miss.
        cached: tuple[T] | None = cache.get(name, path, blob) if blob else None
        if cached:
            return cached[0]
        parsed = self.parse(path, warn)
        if not parsed:
            return None
        value = compute(parsed)
        cache.put(name, path, blob, (value,))
        return value

    def is_cached(self, name: str, path: str) -> bool:
        return self.workspace.cache.has(self._entry_name(name, path), path, self.tree.blob(path) or "")

    def _entry_name(self, name: str, path: str) -> str:
        if self._is_in_record_folder(path) and source_kind(path) != "adr":
            return f"{name} of a record"
        return name

    def read_all(self, paths: Sequence[str], read: Callable[[str], object]) -> None:
        """Fill the cache by calling `read` for each path, in several processes and with progress."""
        from interlore_ci.repo.read_ahead import read_ahead

        read_ahead(self.workspace, paths, partial(_read_each, read))

    def facts(self, path: str, warn: bool = True) -> ExtractedDocument | None:
        facts = self.cached("facts", path, self.facts_of, warn)
        if facts and warn:
            self.workspace.warn(*facts.warnings)
        return facts

    def outline(self, path: str) -> ExtractedDocument | None:
        """The facts without the commitments, which are most of their size."""
        facts = self.cached("outline", path, lambda parsed: self.facts_of(parsed)._replace(commitments=()))
        if facts:
            self.workspace.warn(*facts.warnings)
        return facts

    def read_outlines(self, paths: Sequence[str]) -> None:
        """Fill the cache with the outlines that it lacks."""
        known = self.workspace.cache.versions("outline")
        unknown = [path for path in paths if (path, self.tree.blob(path)) not in known]
        new = [path for path in unknown if not self.is_cached("outline", path)]
        if new:
            self.read_all(new, self.outline)

    def facts_of(self, parsed: ParsedDocument) -> ExtractedDocument:
        """The facts of a document that is already parsed, for a cached value that builds on them."""
        if not self._last_facts or self._last_facts.document.path != parsed.document.path:
            self._last_facts = extract_facts(parsed)
        return self._last_facts

    def blob(self, path: str) -> str | None:
        return self.tree.blob(path)

    def read(self, path: str) -> bytes | None:
        return self.tree.read(path)

    def memo(
        self, name: str, path: str, version: str, compute: Callable[[], T], keep: Callable[[T], bool] | None = None
    ) -> T:
        return self.workspace.cache.memo(name, path, version, compute, keep)

    def once(self, compute: Callable[[Self], T]) -> T:
        if compute not in self._computed:
            self._computed[compute] = compute(self)
        value: T = self._computed[compute]
        return value

    def warn(self, notice: Notice) -> None:
        self.workspace.warn(notice)

    @cached_property
    def record_files(self) -> dict[str, str]:
        return self.listing(f"records {self.record_settings}", self.may_be_record)

    @cached_property
    def record_settings(self) -> str:
        return ascii((self.config.sources, self.config.principles, self.config.exclude, self.settings.record_folders))


def _read_each(read: Callable[[str], object], paths: Sequence[str]) -> None:
    for path in paths:
        read(path)
