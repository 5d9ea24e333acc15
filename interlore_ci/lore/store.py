"""The lore of a work tree: its sources, its catalogue, and the steps between them that the commands share."""

import codecs
from collections.abc import Callable, Sequence
from functools import cached_property

from interlore_ci.documents.encoding import decode
from interlore_ci.ladder.ledger import read_events
from interlore_ci.lore import JOURNAL_PATH, PROJECT_PATH, catalog_path
from interlore_ci.lore.catalogue.reader import parse_catalogue
from interlore_ci.lore.catalogue.writer import catalogue_text
from interlore_ci.lore.curation.audit import Audit, audit
from interlore_ci.lore.curation.drafting import filled_in
from interlore_ci.lore.curation.filing import RunDates, curate
from interlore_ci.lore.curation.freshness import refreshed
from interlore_ci.lore.judging import JudgedRun
from interlore_ci.lore.judging.lessons import LessonJudge
from interlore_ci.lore.output.reports import journal_note, project_note
from interlore_ci.lore.settings import read_settings
from interlore_ci.lore.sources.agents import agent_name, defined_agents
from interlore_ci.lore.sources.harvest import fold_copies, load_source, source_kinds, without_names
from interlore_ci.lore.sources.history import authors, line_times
from interlore_ci.lore.sources.people import author_names
from interlore_ci.lore.values import Catalogue, Curation, DatedEntry, Entry, Harvest, LoreSettings, SourceFile
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import BadFileError, InterloreError, UsageError
from interlore_ci.model.finding import Event
from interlore_ci.repo.files import read_file, write_atomic
from interlore_ci.repo.snapshot import Snapshot

UNDATED = "so new evidence has the date that it states, and changes no freshness state"

_JOURNAL_HEADER = "# Lore's journal\n"
_PROJECT_HEADER = "# Project log\n\n| Date | Agent | Action | Files | Outcome |\n|---|---|---|---|---|\n"


class Lore:
    """To write, make it and use it while holding the workspace's lock. Without `run`, no judge plays a part."""

    def __init__(self, snapshot: Snapshot, as_of: str | None = None, run: JudgedRun | None = None) -> None:
        self.snapshot = snapshot
        self.workspace = snapshot.workspace
        self.as_of = as_of
        self.run = run
        self.today = as_of or self.workspace.now()[:10]
        self.shallow = bool(self.workspace.git and self.workspace.git.shallow)
        path = catalog_path(snapshot.config)
        self.data = snapshot.tree.read(path)
        self.file = parse_catalogue(path, self.data)

    def need_catalogue(self) -> None:
        if self.data is None:
            raise UsageError(f"there is no {self.file.path} yet; `interlore lore curate` writes it")

    @cached_property
    def settings(self) -> LoreSettings:
        agents = defined_agents(self.snapshot.tree.documents())
        agents.update(agent_name(source.path) for source in self.sources if source.kind == "journal")
        return read_settings(self.snapshot.config.lore, agents)

    @cached_property
    def _files(self) -> list[SourceFile]:
        """Every source that can be read, with or without entries."""
        kinds = source_kinds(self.snapshot)
        if not kinds and "sources" in self.snapshot.config.lore:
            self.workspace.warn(Notice("", "no document matches lore.sources in the config"))
        names: frozenset[str] = frozenset()
        if kinds and self.workspace.git:
            names = author_names(authors(self.workspace.git))
        files = []
        for path in self.workspace.progress(list(kinds)):
            source = load_source(self.snapshot, path, kinds[path])
            if not source:
                continue
            if source.kind == "postmortem" and not source.entries:
                self.workspace.warn(Notice(path, "no summary and no cause were found, so it gives no lesson"))
            files.append(without_names(source, names))
        return files

    @cached_property
    def sources(self) -> list[SourceFile]:
        return [source for source in self._files if source.entries or source.placeholders]

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """Every entry of the sources, by key."""
        entries: dict[str, Entry] = {}
        for source in self.sources:
            for entry in source.entries:
                entries[entry.key] = entry
        return entries

    @cached_property
    def instances(self) -> list[DatedEntry]:
        """The entries with their dates, and without copies. With `as_of`, later ones are left out."""
        if self.shallow:
            self.workspace.warn(Notice("", f"this shallow clone has no history (`git fetch --unshallow`), {UNDATED}"))
        found = []
        for source in self.workspace.progress(self.sources, "Dating entries", wait=0.5):
            for dated in self._dated(source):
                if not self.as_of or dated.unverified or dated.date <= self.as_of:
                    found.append(dated._replace(date=min(dated.date, self.today)))
        return fold_copies(found)

    def _dated(self, source: SourceFile) -> list[DatedEntry]:
        """Journals misdate their entries, so git dates them. An incident happened when its report says."""
        first = next(iter(source.entries), None)
        if first and first.incident and first.stated:
            return [DatedEntry(first, first.stated)]
        if self.shallow or not self.workspace.git:
            return [DatedEntry(entry, entry.stated or self.today, unverified=True) for entry in source.entries]
        times = line_times(self.workspace.git, source.path)
        dated = []
        for entry in source.entries:
            committed = times.get(entry.place.line, self.today)
            dated.append(DatedEntry(entry, committed[:10]))
        return dated

    def lesson_judge(self, instances: Sequence[DatedEntry]) -> LessonJudge:
        assert self.run
        return LessonJudge(self.run, self.snapshot.config, [dated.entry for dated in instances])

    @cached_property
    def judge(self) -> LessonJudge:
        """Use it before `curation`, which then has its answers."""
        return self.lesson_judge(self.instances)

    def curate(self, instances: Sequence[DatedEntry], stamp: str) -> Curation:
        """Files these instances. A file of which some entries are not among them loses no evidence."""
        left_out = self.entries.keys() - Harvest(instances).by_key.keys()
        paths = {source.path for source in self._files}
        for key in left_out:
            paths.discard(self.entries[key].place.path)
        harvest = Harvest(instances, frozenset(paths), left_out=frozenset(left_out))
        if self.run:
            judge = self.judge if instances is self.instances else self.lesson_judge(instances)
            harvest = harvest._replace(judged=judge.lessons())
        dates = RunDates(self.today, stamp, self.shallow)
        return curate(self.file.catalogue, harvest, self.settings, dates, self.workspace.progress)

    @cached_property
    def curation(self) -> Curation:
        return self.curate(self.instances, self.today)

    @cached_property
    def filed(self) -> Catalogue:
        """The lessons of the file as they stand today, without new evidence."""
        filled = []
        for lesson in self.file.catalogue.lessons:
            if lesson.brief:
                filled.append(filled_in(lesson, self.entries.get(lesson.evidence[0].key), self.settings))
        return self.refreshed(self.file.catalogue.changed(*filled))

    @cached_property
    def audited(self) -> Catalogue:
        """The lessons of the file, with the evidence that is not filed yet: that must not let them look stale."""
        filed = self.file.catalogue.by_id
        catalogue = self.curation.catalogue
        return catalogue._replace(lessons=tuple(lesson for lesson in catalogue.lessons if lesson.id in filed))

    @cached_property
    def events(self) -> list[Event]:
        return read_events(self.workspace.git) if self.workspace.git else []

    def audit(self, catalogue: Catalogue) -> Audit:
        return audit(catalogue, {source.path for source in self.sources}, self.events, self.today)

    def refreshed(self, catalogue: Catalogue, decided: Sequence[str] = ()) -> Catalogue:
        """In a shallow clone, only the lessons that a person just decided on change their state."""
        frozen = {}
        for lesson in catalogue.lessons:
            if self.shallow and lesson.id not in decided:
                frozen[lesson.id] = lesson.freshness
        return refreshed(catalogue, self.settings.multipliers, self.today, frozen)

    def decide(self, ids: Sequence[str], decision: Callable[[Catalogue], Catalogue]) -> Catalogue:
        """The catalogue after a person's decision on the lessons with these ids."""
        self.need_catalogue()
        return self.refreshed(decision(self.filed), ids)

    @property
    def old_text(self) -> str:
        return decode(self.data or b"")

    def new_text(self, catalogue: Catalogue, stamp: str | None = None) -> str:
        """The file's text for this catalogue: the old text, unless more than the date of the update would change."""
        if self.file.parts and catalogue_text(self.file, catalogue, self.file.updated) == self.old_text:
            return self.old_text
        text = catalogue_text(self.file, catalogue, stamp or self.today)
        try:
            parse_catalogue(self.file.path, text.encode())
        except BadFileError as error:
            raise InterloreError(f"{self.file.path} was left as it is: its new text would not open ({error})") from None
        return text

    def as_saved(self, text: str) -> str:
        """The text with the line ends and the byte order mark that the file has."""
        data = self.data or b""
        if data.startswith(codecs.BOM_UTF8):
            text = f"\ufeff{text}"
        if b"\r\n" in data:
            text = text.replace("\n", "\r\n")
        return text

    def save(self, text: str) -> None:
        write_atomic(self.workspace.root, self.file.path, self.as_saved(text).encode())

    def write_own_notes(self) -> None:
        """Call it before `save`: after a kill in between, the next run makes the same notes, and finds them there."""
        audited = self.audit(self.curation.catalogue)
        self._append(JOURNAL_PATH, _JOURNAL_HEADER, journal_note(self.curation, audited, len(self.sources)))
        self._append(PROJECT_PATH, _PROJECT_HEADER, project_note(self.curation, self.today, self.file.path))

    def _append(self, path: str, header: str, note: str) -> None:
        old = read_file(self.workspace.root, path) or header.encode()
        if not old.endswith(note.encode()):
            write_atomic(self.workspace.root, path, old.removesuffix(b"\n") + b"\n" + note.encode())
