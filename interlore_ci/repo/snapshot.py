"""One tree's documents, and the principles and rules that bind them."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from interlore_ci.model.document import Block, Document, ParsedDocument
from interlore_ci.model.principle import RulesFile, Scope
from interlore_ci.repo.binding_files import BindingFile, binding_part, find_binding_files
from interlore_ci.repo.document_store import DocumentStore
from interlore_ci.repo.trees import blob_id

if TYPE_CHECKING:
    from interlore_ci.repo.dating import Dating


class Snapshot(DocumentStore):
    @cached_property
    def binding_files(self) -> dict[str, BindingFile]:
        return find_binding_files(self)

    @cached_property
    def baseline_inputs(self) -> str:
        files = [(path, self.tree.blob(path), file) for path, file in self.binding_files.items()]
        return ascii((files, self.settings.rules_version))

    @cached_property
    def baseline_version(self) -> str:
        return blob_id(self.baseline_inputs.encode())

    @cached_property
    def principle_scopes(self) -> dict[str, Scope]:
        """Every file that binds, with the files that it governs. Principles files proper come first."""
        return {path: file.scope for path, file in self.binding_files.items()}

    def is_instructions(self, path: str) -> bool:
        return self.binding_files[path].role == "instructions"

    def principle_blocks(self, path: str) -> tuple[Block, ...]:
        """The blocks of a binding file that may bind, chores included."""
        file = self.binding_files[path]
        name = f"blocks {file.role} {file.sections}"
        return self.cached(name, path, lambda parsed: binding_part(parsed, file).blocks) or ()

    def binding_documents(self) -> list[ParsedDocument]:
        """The binding files that can be read, each with only the blocks that may bind."""
        documents = []
        for path, file in self.binding_files.items():
            parsed = self.parse(path)
            if parsed:
                documents.append(binding_part(parsed, file))
        return documents

    @property
    def imported_files(self) -> list[str]:
        return [path for path, file in self.binding_files.items() if file.imported_by]

    @property
    def rules(self) -> RulesFile:
        return self.settings.rules


class Timeline:
    """The order in which a snapshot's records were written."""

    def __init__(self, snapshot: Snapshot, known: Iterable[Document] = ()) -> None:
        """`known` are documents that the caller has read already."""
        self._snapshot = snapshot
        self._known = {document.path: document for document in known}
        self._orders: dict[str, tuple[str, int, str] | None] = {}

    @cached_property
    def dating(self) -> "Dating":
        from interlore_ci.repo.dating import Dating  # the hook never reads history

        return Dating(self._snapshot.workspace)

    def order_of(self, path: str) -> tuple[str, int, str] | None:
        """A key that sorts the records from old to new. None for a file that cannot be read."""
        if path not in self._orders:
            document = self._known.get(path)
            if not document and (facts := self._snapshot.facts(path, warn=False)):
                document = facts.document
            self._orders[path] = self.dating.order(document) if document else None
        return self._orders[path]

    def version_before(self, order: tuple[str, int, str]) -> str:
        """A checksum of the records that sort before `order`. A newer record leaves it as it is."""
        orders, checksums = self._prefixes
        return checksums[bisect_left(orders, order)]

    @cached_property
    def _prefixes(self) -> tuple[list[tuple[str, int, str]], list[str]]:
        orders = sorted(filter(None, map(self.order_of, self._snapshot.record_files)))
        checksums = [""]
        for _, _, path in orders:
            checksums.append(blob_id(ascii((checksums[-1], path, self._snapshot.record_files[path])).encode()))
        return orders, checksums
