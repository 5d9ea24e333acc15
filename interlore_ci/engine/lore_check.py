"""New journal entries against the catalogue, for the hook and for pull requests."""

from contextlib import suppress

from interlore_ci.documents.reader import read_document
from interlore_ci.engine.library import Library
from interlore_ci.engine.lore_sources import load_source, lore_settings, skipped, source_kind
from interlore_ci.model.errors import BadFileError, UnreadableDocumentError
from interlore_ci.model.finding import Finding
from interlore_ci.repo.trees import blob_id


def lesson_findings(baseline_library: Library, library: Library, path: str, old_data: bytes | None) -> list[Finding]:
    """Empty for a path that is no journal. A damaged catalogue is a warning: the change may be what mends it."""
    try:
        return _findings(baseline_library, library, path, old_data)
    except BadFileError as error:
        library.workspace.warn(skipped(error, "journal entries were not checked"))
        return []


def _findings(baseline: Library, library: Library, path: str, old_data: bytes | None) -> list[Finding]:
    settings = lore_settings(baseline)
    kind = source_kind(baseline, settings, path)
    data = baseline.tree.read(settings.catalog) if kind and kind != "postmortem" else None
    source = load_source(library, path, kind) if kind and data else None
    if not data or not source or source.kind == "postmortem":
        return []
    # Imported here, so that a commit without a journal pays nothing for them.
    from interlore_ci.lore.harvest import new_entries, read_source
    from interlore_ci.lore.matching import entry_findings, read_known

    index = library.workspace.index
    known, seen = index.memo("lessons", settings.catalog, blob_id(data), lambda: read_known(settings.catalog, data))
    old = source._replace(entries=())
    with suppress(UnreadableDocumentError):
        old = read_source(read_document(path, old_data or b""), source.kind)
    entries = [entry for entry in new_entries(old, source) if entry.key not in seen]
    return entry_findings(entries, known) if entries else []
