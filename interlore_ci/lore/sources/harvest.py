"""Turns a source document into its entries, and all entries into the instances that count."""

from collections.abc import Iterable, Mapping

from interlore_ci.documents.dates import path_date
from interlore_ci.documents.discovery import is_skipped, is_template_or_index
from interlore_ci.documents.front_matter import split_front_matter
from interlore_ci.lore import lore_kind, may_hold_lessons
from interlore_ci.lore.sources.agents import REMEDIATION_AGENT, UNKNOWN_AGENT, agent_name, file_owner
from interlore_ci.lore.sources.journal import read_journal
from interlore_ci.lore.sources.people import mentions_any, redact_names, redact_title
from interlore_ci.lore.sources.postmortem import is_postmortem, read_postmortem
from interlore_ci.lore.values import DatedEntry, Entry, Incident, SourceFile
from interlore_ci.model.detector import SnapshotView
from interlore_ci.model.document import ParsedDocument, Place
from interlore_ci.repo.snapshot import Snapshot
from interlore_ci.text.words import words

COPIED_SHARE = 0.8  # of the shorter entry's words, under one heading
MOST_COMPARED = 20
SAMPLED = 20  # documents, to tell a repository of postmortems


def source_kinds(snapshot: Snapshot) -> dict[str, str]:
    """The kind of each source, by path. In a repository that is mostly postmortems, every document is one."""
    config = snapshot.config
    kinds = {}
    others = []
    for path in snapshot.tree.documents():
        kind = lore_kind(path, config)
        if kind:
            kinds[path] = kind
        elif "sources" not in config.lore and may_hold_lessons(path, config) and _may_be_report(path):
            others.append(path)
    if _are_postmortems(snapshot, others):
        kinds |= dict.fromkeys(others, "postmortem")
    return dict(sorted(kinds.items()))


def _may_be_report(path: str) -> bool:
    """False for hidden folders, templates and indexes, but true of `2026-01-05-outage/README.md`."""
    folder, _, file = path.rpartition("/")
    if path.startswith(".") or is_skipped(folder):
        return False
    return not is_template_or_index(path) or (file.lower() in ("readme.md", "index.md") and bool(path_date(path)))


def _are_postmortems(snapshot: Snapshot, paths: list[str]) -> bool:
    """Whether most of an even sample of these documents read as postmortems."""
    sample = paths[:: len(paths) // SAMPLED + 1]
    found = 0
    for path in sample:
        if snapshot.cached("is postmortem", path, is_postmortem, warn=False):
            found += 1
    return 2 * found > len(sample)


def load_source(snapshot: SnapshotView, path: str, kind: str) -> SourceFile | None:
    """`read_source` through the cache. None, with a warning, if the file cannot be read."""

    def read(parsed: ParsedDocument) -> SourceFile:
        return read_source(parsed, kind, split_front_matter(snapshot.text(path)).fields)

    return snapshot.cached(f"lore {kind}", path, read)


def cited_entries(snapshot: SnapshotView, paths: Iterable[str]) -> dict[str, Entry]:
    """The entries of the files that a catalogue cites, by key. Files that are gone or excluded give none."""
    entries: dict[str, Entry] = {}
    for path in sorted(set(paths)):
        if snapshot.blob(path) and may_hold_lessons(path, snapshot.config):
            source = load_source(snapshot, path, lore_kind(path, snapshot.config) or "postmortem")
            if source:
                for entry in source.entries:
                    entries[entry.key] = entry
    return entries


def read_source(parsed: ParsedDocument, kind: str, front_matter: Mapping[str, str] = {}) -> SourceFile:
    """The entries of a document. `kind` is what its path says (see `lore_kind`), but a postmortem may lie anywhere."""
    path = parsed.document.path
    if kind != "postmortem":
        log = _read_log(parsed, kind)
        dated_advice = [entry for entry in log.entries if entry.stated and entry.labels and entry.action]
        is_diary = len(dated_advice) > 1
        if is_diary or not is_postmortem(parsed):
            return log
    entry = read_postmortem(parsed, front_matter)
    if entry:
        return SourceFile(path, "postmortem", entry.agent, (entry,))
    return SourceFile(path, "postmortem", "", ())


def _read_log(parsed: ParsedDocument, kind: str) -> SourceFile:
    path = parsed.document.path
    agent = owner = REMEDIATION_AGENT
    if kind != "remediation":
        kind, agent, owner = "journal", agent_name(path), file_owner(path)
    entries, placeholders = read_journal(path, parsed.blocks, agent, owner)
    return SourceFile(path, kind, agent, tuple(entries), placeholders)


def without_names(source: SourceFile, names: frozenset[str]) -> SourceFile:
    """The source with these names taken out too. The cache holds it without them, as they come from git."""
    entries = []
    for entry in source.entries:
        if mentions_any(f"{entry.agent} {entry.full_text}", names):
            entry = _entry_without(entry, names)
        entries.append(entry)
    return source._replace(entries=tuple(entries))


def _entry_without(entry: Entry, names: frozenset[str]) -> Entry:
    if entry.incident:
        entry = entry._replace(incident=Incident._make(redact_names(text, names) for text in entry.incident))
    if entry.agent in names:
        entry = entry._replace(agent=UNKNOWN_AGENT)
    return entry._replace(
        place=entry.place._replace(excerpt=redact_title(entry.place.excerpt, names)),
        title=redact_title(entry.title, names),
        problem=redact_names(entry.problem, names),
        learning=redact_names(entry.learning, names),
        action=redact_names(entry.action, names),
    )


def fold_copies(entries: Iterable[DatedEntry]) -> list[DatedEntry]:
    """One entry for each instance, oldest first, with the first day and the fullest text of its copies."""
    by_title: dict[tuple[str, ...], list[list[DatedEntry]]] = {}
    for dated in sorted(entries, key=_order):
        groups = by_title.setdefault(tuple(words(dated.entry.title)), [])
        copies = []
        for group in groups[-MOST_COMPARED:]:
            if any(_is_copy(member.entry, dated.entry) for member in group[:MOST_COMPARED]):
                groups.remove(group)
                copies += group
        groups.append([*copies, dated])
    instances: list[DatedEntry] = []
    for groups in by_title.values():
        instances += map(_folded, groups)
    return sorted(instances, key=_order)


def _order(dated: DatedEntry) -> tuple[str, Place]:
    return dated.date, dated.entry.place


def _is_copy(a: Entry, b: Entry) -> bool:
    """True for the same words, and for one agent's entry that was appended again after a shell ate its code spans."""
    same_day = a.stated == b.stated
    if a.terms == b.terms:
        return same_day or not a.incident
    if not same_day or a.agent != b.agent or a.incident:
        return False
    first, second = set(words(a.body)), set(words(b.body))
    return len(first & second) >= COPIED_SHARE * min(len(first), len(second))


def _folded(group: list[DatedEntry]) -> DatedEntry:
    group.sort(key=_order)
    fullest_first = [dated.entry for dated in group]
    fullest_first.sort(key=lambda entry: -sum(entry.terms.values()))
    return group[0]._replace(entry=fullest_first[0], copies=tuple(fullest_first[1:]))


def new_entries(old: SourceFile, new: SourceFile) -> list[Entry]:
    """The entries that `new` adds. One that was reworded or given another heading is not added; a repeat is."""
    old_keys = {entry.key for entry in old.entries}
    new_keys = {entry.key for entry in new.entries}
    gone = set()
    for entry in old.entries:
        if entry.key not in new_keys:
            gone.add((entry.learning, entry.action))
    added = []
    for entry in new.entries:
        if entry.key not in old_keys and (entry.learning, entry.action) not in gone:
            added.append(entry)
    return added
