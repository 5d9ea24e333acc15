"""Harvesting, curating and deciding: the use cases that read or write the catalogue."""

import codecs
from collections.abc import Callable, Sequence
from functools import cached_property

from interlore_ci.documents.reader import decode
from interlore_ci.ladder.ledger import read_events
from interlore_ci.lore import lore_kind
from interlore_ci.lore.catalogue.reader import parse_catalogue
from interlore_ci.lore.catalogue.writer import catalogue_text
from interlore_ci.lore.curation.audit import Audit, audit
from interlore_ci.lore.curation.filing import RunDates, curate
from interlore_ci.lore.curation.freshness import refreshed
from interlore_ci.lore.line_dates import line_times
from interlore_ci.lore.own_journal import own_notes
from interlore_ci.lore.settings import lore_settings
from interlore_ci.lore.sources.harvest import fold_copies, load_source
from interlore_ci.lore.values import Catalogue, Curation, DatedEntry, Entry, SourceFile
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import BadFileError, InterloreError, UsageError
from interlore_ci.model.finding import Event
from interlore_ci.repo.files import read_file, write_atomic
from interlore_ci.repo.snapshot import Snapshot

UNDATED = "so new evidence has the date that it states, and changes no freshness state"


class Lore:
    """The lore of a work tree on one day. To write, make it and use it while holding the workspace's lock."""

    def __init__(self, snapshot: Snapshot, as_of: str | None = None) -> None:
        self.snapshot, self.workspace, self.as_of = snapshot, snapshot.workspace, as_of
        self.today = as_of or self.workspace.now()[:10]
        self.shallow = bool(self.workspace.git and self.workspace.git.shallow)
        self.settings = lore_settings(snapshot)
        self.data = snapshot.tree.read(self.settings.catalog)
        self.file = parse_catalogue(self.settings.catalog, self.data)

    def need_catalogue(self) -> None:
        if self.data is None:
            raise UsageError(f"there is no {self.settings.catalog} yet; `interlore lore curate` writes it")

    @cached_property
    def sources(self) -> list[SourceFile]:
        snapshot = self.snapshot
        paths = snapshot.tree.documents(lambda path: bool(lore_kind(path, snapshot.config)))
        kinds = {path: lore_kind(path, snapshot.config) or "" for path in paths}
        if not paths and self.settings.sources is not None:
            self.workspace.warn(Notice("", "no document matches lore.sources in the config"))
        found = list(
            filter(None, (load_source(snapshot, path, kinds[path]) for path in self.workspace.progress(list(paths))))
        )
        for source in found:
            if source.kind == "postmortem" and not source.entries:
                self.workspace.warn(Notice(source.path, "no summary and no cause were found, so it gives no lesson"))
        return [source for source in found if source.entries or source.placeholders]

    @cached_property
    def sightings(self) -> list[DatedEntry]:
        dated = [sighting for source in self.sources for sighting in self._dated(source)]
        if self.shallow:
            self.workspace.warn(Notice("", f"this shallow clone has no history (`git fetch --unshallow`), {UNDATED}"))
        if self.as_of:
            dated = [sighting for sighting in dated if sighting.unverified or sighting.date <= self.as_of]
        return fold_copies(sighting._replace(date=min(sighting.date, self.today)) for sighting in dated)

    def _dated(self, source: SourceFile) -> list[DatedEntry]:
        """Journals misdate their entries, so git dates them. An incident happened when its report says."""
        git = None if self.shallow else self.workspace.git
        undated = any(not (entry.incident and entry.stated) for entry in source.entries)
        times = line_times(git, source.path) if git and undated else {}

        def sighting(entry: Entry) -> DatedEntry:
            if entry.incident and entry.stated:
                return DatedEntry(entry, entry.stated)
            if not git:
                return DatedEntry(entry, entry.stated or self.today, unverified=True)
            return DatedEntry(entry, times.get(entry.place.line, self.today)[:10])

        return list(map(sighting, source.entries))

    def curate(self, sightings: Sequence[DatedEntry] | None = None, stamp: str | None = None) -> Curation:
        occasion = RunDates(self.today, stamp or self.today, self.shallow)
        return curate(self.file.catalogue, self.sightings if sightings is None else sightings, self.settings, occasion)

    @cached_property
    def curation(self) -> Curation:
        return self.curate()

    @cached_property
    def audited(self) -> Catalogue:
        """The lessons of the file, with the evidence that is not filed yet: that must not let them look stale."""
        filed = {lesson.id for lesson in self.file.catalogue.lessons}
        catalogue = self.curation.catalogue
        return catalogue._replace(lessons=tuple(lesson for lesson in catalogue.lessons if lesson.id in filed))

    @cached_property
    def events(self) -> list[Event]:
        return read_events(self.workspace.git) if self.workspace.git else []

    def audit(self, catalogue: Catalogue) -> Audit:
        return audit(catalogue, {source.path for source in self.sources}, self.events, self.today)

    def refreshed(self, catalogue: Catalogue, decided: Sequence[str] = ()) -> Catalogue:
        """In a shallow clone, only the lessons that a person just decided on change their state."""
        frozen = {lesson.id: lesson.freshness for lesson in catalogue.lessons if lesson.id not in decided}
        return refreshed(catalogue, self.settings.multipliers, self.today, frozen if self.shallow else {})

    def decide(self, ids: Sequence[str], decision: Callable[[Catalogue], Catalogue]) -> Catalogue:
        self.need_catalogue()
        return self.refreshed(decision(self.refreshed(self.file.catalogue)), [name.upper() for name in ids])

    @property
    def old_text(self) -> str:
        return decode(self.data or b"")

    def new_text(self, catalogue: Catalogue, stamp: str | None = None) -> str:
        """The old text itself unless something other than the date of the update would change."""
        if self.file.parts and catalogue_text(self.file, catalogue, self.file.updated) == self.old_text:
            return self.old_text
        text = catalogue_text(self.file, catalogue, stamp or self.today)
        try:
            parse_catalogue(self.file.path, text.encode())
        except BadFileError as error:
            raise InterloreError(f"{self.file.path} was left as it is: its new text would not open ({error})") from None
        return text

    def as_saved(self, text: str) -> str:
        """With the line ends and the byte order mark that the file has."""
        data = self.data or b""
        marked = "\ufeff" * data.startswith(codecs.BOM_UTF8) + text
        return marked.replace("\n", "\r\n") if b"\r\n" in data else marked

    def save(self, text: str) -> None:
        if text != self.old_text:
            write_atomic(self.workspace.root, self.file.path, self.as_saved(text).encode())

    def write_own_notes(self) -> None:
        """Call it before `save`: after a kill in between, the next run makes the same notes, and finds them there."""
        notes = own_notes(self.curation, self.audit(self.curation.catalogue), self.file.path, len(self.sources))
        for path, (header, text) in notes.items():
            old = read_file(self.workspace.root, path) or header.encode()
            if not old.endswith(text.encode()):
                write_atomic(self.workspace.root, path, old + b"\n" * (not old.endswith(b"\n")) + text.encode())
