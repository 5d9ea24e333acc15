"""The ways in which a document is checked: whole, for what a change adds to it, or as a draft."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from interlore_ci.documents.changes import WITHDRAWN, in_force
from interlore_ci.model.document import Document, ExtractedDocument
from interlore_ci.model.finding import MODERATE, Candidate
from interlore_ci.repo.snapshot import Snapshot, Timeline

if TYPE_CHECKING:
    from interlore_ci.model.detector import SnapshotView


class WholeDocument:
    """A document as it stands. Dates decide what came before it."""

    before = None

    def __init__(self, facts: ExtractedDocument, snapshot: Snapshot, timeline: Timeline) -> None:
        self.path = facts.document.path
        self.snapshot = snapshot
        self._given = facts
        self._timeline = timeline

    @cached_property
    def facts(self) -> ExtractedDocument:
        return in_force(self._given)

    @property
    def timeline(self) -> str:
        return self._timeline.version_before(self._order)

    def earlier_versions(self) -> list[tuple["SnapshotView", str]]:
        return []

    def follows(self, path: str) -> bool:
        order = self._timeline.order_of(path)
        return order is not None and order < self._order

    def cached(self, name: str, version: Callable[[], str], find: Callable[[], list[Candidate]]) -> list[Candidate]:
        return self.snapshot.memo(name, self.path, f"{self.snapshot.tree.blob(self.path)} {version()}", find)

    def in_context(self, candidate: Candidate) -> Candidate:
        """Marked if it is older than its principle. Reading history is not worth it for a silent one."""
        if candidate.confidence < MODERATE:
            return candidate
        return self._timeline.dating.dated(candidate, self._given.document)

    @cached_property
    def _order(self) -> tuple[str, int, str]:
        return self._timeline.dating.order(self._given.document)


class LoneDocument(WholeDocument):
    """One of a few whole documents. Checking it costs less than finding out whether a cached result still holds."""

    def cached(self, name: str, version: Callable[[], str], find: Callable[[], list[Candidate]]) -> list[Candidate]:
        return find()


class UnreadDocument(WholeDocument):
    """A whole document whose statements are loaded only if a detector has no cached result."""

    def __init__(self, document: Document, snapshot: Snapshot, timeline: Timeline) -> None:
        super().__init__(ExtractedDocument(document, ()), snapshot, timeline)

    @cached_property
    def facts(self) -> ExtractedDocument:
        return in_force(self.snapshot.facts(self.path) or self._given)


class ChangedDocument:
    """What a change adds to a document. Everything that was there before the change came before it."""

    timeline = ""

    def __init__(
        self,
        facts: ExtractedDocument,
        before: Snapshot,
        after: Snapshot,
        changes: Mapping[str, str],
        merged: Snapshot | None,
    ) -> None:
        self.facts = facts
        self.path = facts.document.path
        self.before = before
        self.snapshot = after
        self._changes = changes
        self._merged = merged

    def earlier_versions(self) -> list[tuple["SnapshotView", str]]:
        """The document before the change and on a branch being merged, and the documents that the change removes."""
        removed = [path for path, entry in self._changes.items() if not entry]
        versions = [(self.before, path) for path in (self.path, *removed)]
        if self._merged:
            versions.append((self._merged, self.path))
        return [(snapshot, path) for snapshot, path in versions if _was_in_force(snapshot, path)]

    def follows(self, path: str) -> bool:
        document = self.facts.document
        if path not in self._changes:
            return True
        if not self._changes[path]:  # deleted, or this very record under its old name
            old = self.before.facts(path, warn=False)
            return bool(old and old.document.title != document.title and old.document.slug != document.slug)
        if self.before.tree.blob(path) is not None:
            return True
        added = self.snapshot.facts(path, warn=False)
        return document.kind != "adr" or bool(added and _precedes(added.document, document))

    def cached(self, name: str, version: Callable[[], str], find: Callable[[], list[Candidate]]) -> list[Candidate]:
        return find()

    def in_context(self, candidate: Candidate) -> Candidate:
        """A document's own exception arrives with the decision, so someone should see it once."""
        return candidate._replace(waived_by_change=candidate.exception)


class DraftDocument:
    """A text that is still being written. Every record came before it."""

    before = None
    timeline = ""

    def __init__(self, facts: ExtractedDocument, snapshot: Snapshot) -> None:
        self.facts = in_force(facts)
        self.path = facts.document.path
        self.snapshot = snapshot

    def earlier_versions(self) -> list[tuple["SnapshotView", str]]:
        return []

    def follows(self, path: str) -> bool:
        return True

    def cached(self, name: str, version: Callable[[], str], find: Callable[[], list[Candidate]]) -> list[Candidate]:
        return find()

    def in_context(self, candidate: Candidate) -> Candidate:
        return candidate


CheckedDocument = WholeDocument | ChangedDocument | DraftDocument


def _was_in_force(snapshot: Snapshot, path: str) -> bool:
    facts = snapshot.facts(path, warn=False) if snapshot.is_source(path) else None
    return bool(facts and facts.document.status not in WITHDRAWN)


def _precedes(first: Document, second: Document) -> bool:
    if first.date and second.date and first.date != second.date:
        return first.date < second.date
    return first.path < second.path
