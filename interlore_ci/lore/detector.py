"""New journal entries against the catalogue of lessons."""

from contextlib import suppress

from interlore_ci.documents.reader import read_document
from interlore_ci.lore.reading import load_source, lore_settings, skipped, source_kind
from interlore_ci.model.detector import SnapshotView, Subject
from interlore_ci.model.errors import BadFileError, UnreadableDocumentError
from interlore_ci.model.finding import Candidate
from interlore_ci.repo.trees import blob_id


class Lessons:
    name = "lessons"

    def find(self, subject: Subject, authority: SnapshotView) -> list[Candidate]:
        """Empty for a file that is no journal. A damaged catalogue is a warning: the change may be what mends it."""
        try:
            return self._find(subject, authority)
        except BadFileError as error:
            authority.warn(skipped(error, "journal entries were not checked"))
            return []

    def _find(self, subject: Subject, authority: SnapshotView) -> list[Candidate]:
        path, settings = subject.path, lore_settings(authority)
        kind = source_kind(authority, settings, path)
        data = authority.read(settings.catalog) if kind and kind != "postmortem" else None
        source = load_source(subject.snapshot, path, kind) if kind and data else None
        if not data or not source or source.kind == "postmortem":
            return []
        # Imported here, so that a commit without a journal pays nothing for them.
        from interlore_ci.lore.matching import entry_findings, read_known
        from interlore_ci.lore.sources.harvest import new_entries, read_source

        catalog = settings.catalog
        known, seen = authority.memo(self.name, catalog, blob_id(data), lambda: read_known(catalog, data))
        old = source._replace(entries=())
        if subject.before:
            with suppress(UnreadableDocumentError):
                old = read_source(read_document(path, subject.before.read(path) or b""), source.kind)
        entries = [entry for entry in new_entries(old, source) if entry.key not in seen]
        return entry_findings(entries, known) if entries else []
