"""The documents, principles and standing records of one tree, read through the index."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Self, TypeVar

from interlore_ci.detectors.reversals import record_log
from interlore_ci.documents import selection
from interlore_ci.documents.discovery import principle_rank, source_kind
from interlore_ci.documents.facts import extract_facts
from interlore_ci.documents.reader import document_text, read_document
from interlore_ci.engine.renames import renames_since
from interlore_ci.engine.settings import Settings
from interlore_ci.engine.workspace import Workspace
from interlore_ci.ladder.steps import Situation
from interlore_ci.model.config import CONFIG_PATH, Config
from interlore_ci.model.document import Block, Facts, ParsedDocument
from interlore_ci.model.errors import UnreadableDocumentError
from interlore_ci.model.place import Notice
from interlore_ci.model.principle import Baseline, Principle, Scope
from interlore_ci.model.result import Counts
from interlore_ci.repo.trees import Tree, blob_id

T = TypeVar("T")
_MAY_BE_RECORDS = (None, "design", "adr")  # with other path kinds, a document's content cannot make it a record


class Library:
    """`settings` may come from another tree: on a pull request, the base's govern the head's documents."""

    def __init__(self, workspace: Workspace, tree: Tree, settings: Settings | None = None) -> None:
        self.workspace, self.tree = workspace, tree
        self.settings = settings or Settings(workspace, tree)
        self._last_parsed: ParsedDocument | None = None
        self._last_facts: Facts | None = None
        self._computed: dict[object, Any] = {}

    @property
    def config(self) -> Config:
        return self.settings.config

    @property
    def config_path(self) -> str:
        return self.workspace.config_path or CONFIG_PATH

    def is_source(self, path: str) -> bool:
        return selection.is_source(path, self.config)

    def may_be_record(self, path: str) -> bool:
        return source_kind(path) in _MAY_BE_RECORDS and self.is_source(path)

    def is_principles_file(self, path: str) -> bool:
        return selection.is_principles_file(path, self.config)

    @cached_property
    def sources(self) -> dict[str, str]:
        """Every decision document, with its blob id."""
        return self._without_aliases(self.tree.documents(self.is_source))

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
            self._last_parsed = read_document(path, self.tree.content(path, self.tree.blob(path) or ""))
        except UnreadableDocumentError as error:
            if warn:
                self.workspace.warn(Notice(path, f"not read: {error}"))
            return None
        self.workspace.parsed.add(path)
        return self._last_parsed

    def facet(self, name: str, path: str, compute: Callable[[ParsedDocument], T], warn: bool = True) -> T | None:
        """`compute` of the document, which is parsed only if the index lacks the value.

        The value must depend on the document alone; anything else that it depends on belongs in `name`.
        """
        index, blob = self.workspace.index, self.tree.blob(path)
        if blob is None:
            return None
        cached: tuple[T] | None = index.get(name, path, blob) if blob else None
        if cached is None and (parsed := self.parse(path, warn)):
            cached = (compute(parsed),)
            index.put(name, path, blob, cached)
        return cached[0] if cached else None

    def facts(self, path: str, warn: bool = True) -> Facts | None:
        facts = self.facet("facts", path, self.facts_of, warn)
        if facts and warn:
            self.workspace.warn(*facts.warnings)
        return facts

    def facts_of(self, parsed: ParsedDocument) -> Facts:
        """For a facet that builds on the facts."""
        if not self._last_facts or self._last_facts.document.path != parsed.document.path:
            self._last_facts = extract_facts(parsed)
        return self._last_facts

    def read(self, path: str) -> bytes | None:
        return self.tree.read(path)

    def memo(self, name: str, path: str, version: str, compute: Callable[[], T]) -> T:
        return self.workspace.index.memo(name, path, version, compute)

    def once(self, compute: Callable[[Self], T]) -> T:
        if compute not in self._computed:
            self._computed[compute] = compute(self)
        value: T = self._computed[compute]
        return value

    def warn(self, notice: Notice) -> None:
        self.workspace.warn(notice)

    @cached_property
    def record_files(self) -> dict[str, str]:
        return {path: blob for path, blob in self._governing.items() if self.may_be_record(path)}

    @cached_property
    def baseline_version(self) -> str:
        files = {path: blob for path, blob in self._governing.items() if self.is_principles_file(path)}
        return blob_id(ascii((files, self.config.principles, self.settings.rules_version)).encode())

    @cached_property
    def principle_scopes(self) -> dict[str, Scope]:
        """The principles files in force, each with the folder that it governs."""
        files = [path for path in self._governing if self.is_principles_file(path)]
        # An unfilled constitution must not hide the rules in AGENTS.md.
        if self.config.principles is None and len(set(map(principle_rank, files))) > 1:
            files = [path for path in files if principle_rank(path) or self.facet("stated", path, _states_principles)]
        return {path: Scope(folder) for path, folder in selection.principle_scopes(files, self.config).items()}

    def principle_blocks(self, path: str) -> tuple[Block, ...]:
        """The blocks of a binding file that may bind, chores included."""
        return self.facet("blocks", path, lambda parsed: parsed.blocks) or ()

    @cached_property
    def baseline(self) -> Baseline:
        index = self.workspace.index
        baseline: Baseline | None = index.get("baseline", "", self.baseline_version)
        if baseline is None:
            from interlore_ci.detectors.baseline import build_baseline

            files = list(filter(None, map(self.parse, self.principle_scopes)))
            baseline = build_baseline(files, self.principle_scopes, self.settings.rules.rules)
            if len(files) == len(self.principle_scopes):  # otherwise the warning must come again
                index.put("baseline", "", self.baseline_version, baseline)
        for glob in selection.unmatched(self.config.principles or (), self._governing):
            self.workspace.warn(Notice(glob, "the config names this under principles, but there is no such file"))
        self.workspace.warn(*baseline.warnings)
        return baseline

    @cached_property
    def unruled(self) -> list[Principle]:
        """The principles that have no rule, and were not found to need none."""
        from interlore_ci.detectors.rules.binding import principles_without_rule

        skipped = {" ".join(text.split()) for text in self.settings.rules.skipped}
        return [p for p in principles_without_rule(self.baseline) if " ".join(p.text.split()) not in skipped]

    @property
    def principles_path(self) -> str:
        """Where an accepted principle goes. The file need not exist."""
        return selection.home_of_principles(self.principle_scopes, self.config)

    def situation(self, base: str = "HEAD") -> Situation:
        """Of a local run on this tree, which is `base` or a change on top of it."""
        return Situation(
            exists=lambda path: self.tree.blob(path) is not None, renamed=renames_since(self.workspace, base)
        )

    def counts(self, documents: int, decisions: int) -> Counts:
        log = record_log(self)
        baseline, records = self.baseline, log.binding if log else 0
        rules = (
            len(baseline.rules) + len(baseline.built_in),
            records,
            len(baseline.stale),
            len(self.unruled),
        )
        return Counts(documents, decisions, len(baseline.principles), *rules)

    @cached_property
    def _governing(self) -> dict[str, str]:
        """The files that others are checked against. The hook lists only these."""
        key = ascii((self.config.sources, self.config.principles, self.config.exclude))
        listed = self.tree.documents(lambda path: self.is_principles_file(path) or self.may_be_record(path), key)
        return self._without_aliases(listed)

    def _without_aliases(self, listed: dict[str, str]) -> dict[str, str]:
        """CLAUDE.md is often a link to AGENTS.md."""
        return {path: blob for path, blob in listed.items() if not (blob and self.tree.links.get(path) in listed)}


def _states_principles(parsed: ParsedDocument) -> bool:
    from interlore_ci.detectors.baseline import build_baseline

    return bool(build_baseline([parsed], {}, ()).principles)
