"""Lore's settings and sources, as one snapshot has them."""

from interlore_ci.documents.encoding import decode
from interlore_ci.documents.front_matter import split_front_matter
from interlore_ci.lore.settings import SettingError, read_settings
from interlore_ci.lore.sources.agents import lore_kind
from interlore_ci.lore.values import LoreSettings, SourceFile
from interlore_ci.model.config import matches
from interlore_ci.model.detector import SnapshotView
from interlore_ci.model.document import Notice, ParsedDocument
from interlore_ci.model.errors import BadFileError


def lore_settings(snapshot: SnapshotView) -> LoreSettings:
    try:
        return read_settings(snapshot.config.lore)
    except SettingError as error:
        from interlore_ci.documents.safe_yaml import line_of

        path = snapshot.config_path
        data = None if path.startswith("../") else snapshot.read(path)
        raise BadFileError(path, line_of(path, data, error.keys) if data else None, str(error)) from None


def source_kind(snapshot: SnapshotView, settings: LoreSettings, path: str) -> str | None:
    return None if matches(path, snapshot.config.exclude) else lore_kind(path, settings)


def load_source(snapshot: SnapshotView, path: str, kind: str) -> SourceFile | None:
    from interlore_ci.lore.sources.harvest import read_source  # the hook needs it only for a journal

    def read(parsed: ParsedDocument) -> SourceFile:
        return read_source(parsed, kind, split_front_matter(decode(snapshot.read(path) or b"")).fields)

    return snapshot.cached(f"lore {kind}", path, read)


def skipped(error: BadFileError, effect: str) -> Notice:
    return Notice(error.path, f"line {error.line}: " * bool(error.line) + f"{error.cause}; {effect}")
