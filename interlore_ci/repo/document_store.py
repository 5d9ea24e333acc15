"""The documents of one tree, read through the cache."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Self, TypeVar

from interlore_ci.documents import selection
from interlore_ci.documents.decisions import extract_facts
from interlore_ci.documents.discovery import is_document, source_kind
from interlore_ci.documents.reader import document_text, read_document
from interlore_ci.model.config import CONFIG_PATH, Config
from interlore_ci.model.document import ExtractedDocument, Notice, ParsedDocument
from interlore_ci.model.errors import UnreadableDocumentError
from interlore_ci.repo.settings import Settings
from interlore_ci.repo.trees import Tree, Wanted
from interlore_ci.repo.workspace import Workspace

T = TypeVar("T")
_MAY_BE_RECORDS = (None, "design", "adr")  # with other path kinds, a document's content cannot make it a record


class DocumentStore:
    """`settings` may come from another tree: on a pull request, the base's govern the head's documents."""

    def __init__(self, workspace: Workspace, tree: Tree, settings: Settings | None = None) -> None:
        self.workspace, self.tree = workspace, tree
        self.settings = settings or Settings(workspace, tree)
        self._last_parsed: ParsedDocument | None = None
        self._last_facts: ExtractedDocument | None = None
        self._computed: dict[object, Any] = {}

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
        return self.listing(None, self.is_source)

    def listing(self, key: str | None, wanted: Wanted) -> dict[str, str]:
        """As `Tree.documents`, without the links to other listed files: CLAUDE.md is often a link to AGENTS.md."""
        listed = self.tree.documents(wanted, key)
        return {path: blob for path, blob in listed.items() if not (blob and self.tree.links.get(path) in listed)}

    def text(self, path: str) -> str:
        """A document's text with LF line ends; "" if it cannot be read."""
        try:
            return document_text(self.tree.content(path, self.tree.blob(path) or ""))
        except UnreadableDocumentError:
            return ""

    def parse(self, path: str, warn: bool = True) -> ParsedDocument | None:
        """None, with a warning, if it cannot be read."""
        if self._last_parsed and self._last_parsed.document.path == path:
            return self._last_parsed
        try:
            parsed = read_document(path, self.tree.content(path, self.tree.blob(path) or ""))
        except UnreadableDocumentError as error:
            if warn:
                self.workspace.warn(Notice(path, f"not read: {error}"))
            return None
        if self._is_in_record_folder(path):
            parsed = parsed._replace(document=parsed.document._replace(kind="adr"))
        self.workspace.parsed.add(path)
        self._last_parsed = parsed
        return parsed

    def cached(self, name: str, path: str, compute: Callable[[ParsedDocument], T], warn: bool = True) -> T | None:
        """`compute` of the document, which is parsed only if the cache lacks the value.

        The value must depend on the document alone; anything else that it depends on belongs in `name`.
        """
        cache, blob = self.workspace.cache, self.tree.blob(path)
        if blob is None:
            return None
        if self._is_in_record_folder(path) and source_kind(path) != "adr":
            name += " of a record"
        cached: tuple[T] | None = cache.get(name, path, blob) if blob else None
        if cached is None and (parsed := self.parse(path, warn)):
            cached = (compute(parsed),)
            cache.put(name, path, blob, cached)
        return cached[0] if cached else None

    def facts(self, path: str, warn: bool = True) -> ExtractedDocument | None:
        facts = self.cached("facts", path, self.facts_of, warn)
        if facts and warn:
            self.workspace.warn(*facts.warnings)
        return facts

    def facts_of(self, parsed: ParsedDocument) -> ExtractedDocument:
        """For a cached value that builds on the facts."""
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
        key = ascii((self.config.sources, self.config.principles, self.config.exclude, self.settings.record_folders))
        return self.listing(f"records {key}", self.may_be_record)
