"""What a detector is, and what it is handed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol, TypeVar

from interlore_ci.model.config import Config
from interlore_ci.model.document import Block, ExtractedDocument, Notice, ParsedDocument
from interlore_ci.model.finding import Candidate
from interlore_ci.model.principle import RulesFile, Scope

T = TypeVar("T")


class SnapshotView(Protocol):
    """The files of one commit, of the index or of the work tree, read through the cache."""

    @property
    def config(self) -> Config: ...

    @property
    def config_path(self) -> str: ...

    @property
    def rules(self) -> RulesFile: ...

    @property
    def imported_files(self) -> list[str]:
        """The binding files that bind because an agent's instructions bring them in."""

    @property
    def baseline_inputs(self) -> str:
        """Names the binding files, their versions and scopes, and the version of the rules."""

    @property
    def baseline_version(self) -> str:
        """A checksum of those."""

    @property
    def record_files(self) -> Mapping[str, str]:
        """The files that may hold decision records, each with its blob id."""

    @property
    def record_settings(self) -> str:
        """Changes with the settings that decide which files are records."""

    @property
    def principle_scopes(self) -> Mapping[str, Scope]:
        """The files whose principles are in force, each with what it governs."""

    @property
    def sources(self) -> Mapping[str, str]:
        """Every decision document, with its blob id."""

    def binding_documents(self) -> list[ParsedDocument]: ...

    def is_instructions(self, path: str) -> bool:
        """Whether a binding file is written for coding agents."""

    def principle_blocks(self, path: str) -> tuple[Block, ...]: ...

    def blob(self, path: str) -> str | None: ...

    def text(self, path: str) -> str:
        """A document's text, with credentials masked."""

    def read(self, path: str) -> bytes | None: ...

    def parse(self, path: str, warn: bool = True) -> ParsedDocument | None: ...

    def facts_of(self, parsed: ParsedDocument) -> ExtractedDocument: ...

    def cached(self, name: str, path: str, compute: Callable[[ParsedDocument], T], warn: bool = True) -> T | None:
        """`compute` of one document, from the cache where that has it."""

    def is_cached(self, name: str, path: str) -> bool: ...

    def read_all(self, paths: Sequence[str], read: Callable[[str], object]) -> None:
        """Fill the cache by calling `read` for each path. It is for many paths."""

    def memo(
        self, name: str, path: str, version: str, compute: Callable[[], T], keep: Callable[[T], bool] | None = None
    ) -> T:
        """`compute()`, from the cache while `version` stays the same."""

    def once(self, compute: Callable[["SnapshotView"], T]) -> T:
        """`compute(self)`, worked out once in a run."""

    def warn(self, notice: Notice) -> None: ...


class Subject(Protocol):
    """A document under check: all of it, or what a change adds to it."""

    @property
    def path(self) -> str: ...

    @property
    def facts(self) -> ExtractedDocument:
        """With only the statements that are under check."""

    @property
    def snapshot(self) -> SnapshotView:
        """The one that holds the document."""

    @property
    def before(self) -> SnapshotView | None:
        """The one before the change, if there is a change."""

    @property
    def timeline(self) -> str:
        """Changes with the records that the document follows, and with their text."""

    def earlier_versions(self) -> list[tuple[SnapshotView, str]]:
        """The files whose text, where this document holds it, is not new."""

    def follows(self, path: str) -> bool:
        """Whether the records in that file came before this document."""

    def cached(self, name: str, version: Callable[[], str], find: Callable[[], list[Candidate]]) -> list[Candidate]:
        """`find()`. For a whole document it is kept until the document or `version()` changes."""


class Detector(Protocol):
    name: str

    def find(self, subject: Subject, authority: SnapshotView) -> Iterable[Candidate]:
        """`authority` holds the principles and records that bind: on a pull request, the base."""
