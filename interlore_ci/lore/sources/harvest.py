"""Turns a source document into its entries, and all entries into the instances that count."""

from collections.abc import Iterable, Mapping

from interlore_ci.documents.front_matter import split_front_matter
from interlore_ci.lore.sources.agents import REMEDIATION_AGENT, agent_name
from interlore_ci.lore.sources.journal import read_journal
from interlore_ci.lore.sources.postmortem import is_postmortem, read_postmortem
from interlore_ci.lore.values import DatedEntry, Entry, SourceFile
from interlore_ci.model.detector import SnapshotView
from interlore_ci.model.document import ParsedDocument, Place
from interlore_ci.text.words import words

COPIED_SHARE = 0.8  # of the shorter entry's words, under one heading
MOST_COMPARED = 20


def load_source(snapshot: SnapshotView, path: str, kind: str) -> SourceFile | None:
    """`read_source` through the cache. None, with a warning, if the file cannot be read."""

    def read(parsed: ParsedDocument) -> SourceFile:
        return read_source(parsed, kind, split_front_matter(snapshot.text(path)).fields)

    return snapshot.cached(f"lore {kind}", path, read)


def read_source(parsed: ParsedDocument, kind: str, front_matter: Mapping[str, str] = {}) -> SourceFile:
    """The entries of a document. `kind` is what its path says; see `lore_kind`."""
    path = parsed.document.path
    if kind == "postmortem" or (kind != "journal" and is_postmortem(parsed.blocks)):
        entry = read_postmortem(parsed, front_matter)
        if entry:
            return SourceFile(path, "postmortem", entry.agent, (entry,))
        return SourceFile(path, "postmortem", "", ())
    agent = REMEDIATION_AGENT
    if kind != "remediation":
        kind, agent = "journal", agent_name(path)
    entries, placeholders = read_journal(path, parsed.blocks, agent)
    return SourceFile(path, kind, agent, tuple(entries), placeholders)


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
    gone = {(entry.learning, entry.action) for entry in old.entries if entry.key not in new_keys}
    added = []
    for entry in new.entries:
        if entry.key not in old_keys and (entry.learning, entry.action) not in gone:
            added.append(entry)
    return added
