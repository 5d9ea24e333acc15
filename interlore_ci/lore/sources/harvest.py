"""From a source document to its entries, and from all entries to the instances that count."""

from collections.abc import Iterable, Mapping
from itertools import chain

from interlore_ci.lore.sources.agents import REMEDIATION_AGENT, agent_name
from interlore_ci.lore.sources.journal import read_journal
from interlore_ci.lore.values import DatedEntry, Entry, SourceFile
from interlore_ci.model.document import ParsedDocument, Place
from interlore_ci.text.words import words

COPIED_SHARE = 0.8  # of the shorter entry's words, under one heading
MOST_COMPARED = 20


def read_source(parsed: ParsedDocument, kind: str, front_matter: Mapping[str, str] = {}) -> SourceFile:
    path = parsed.document.path
    if kind != "journal":
        from interlore_ci.lore.sources.postmortem import is_postmortem, read_postmortem

        if kind == "postmortem" or is_postmortem(parsed.blocks):
            entry = read_postmortem(parsed, front_matter)
            return SourceFile(path, "postmortem", entry.agent if entry else "", (entry,) if entry else ())
    kind, agent = (kind, REMEDIATION_AGENT) if kind == "remediation" else ("journal", agent_name(path))
    entries, placeholders = read_journal(path, parsed.blocks, agent)
    return SourceFile(path, kind, agent, tuple(entries), placeholders)


def fold_copies(sightings: Iterable[DatedEntry]) -> list[DatedEntry]:
    """One sighting for each instance, oldest first, with the first day and the fullest text of its copies."""
    by_title: dict[tuple[str, ...], list[list[DatedEntry]]] = {}
    for sighting in sorted(sightings, key=_order):
        groups = by_title.setdefault(tuple(words(sighting.entry.title)), [])
        same = [group for group in groups[-MOST_COMPARED:] if _holds_copy(group, sighting.entry)]
        for group in same:
            groups.remove(group)
        groups.append([*chain.from_iterable(same), sighting])
    return sorted((_folded(group) for groups in by_title.values() for group in groups), key=_order)


def _order(sighting: DatedEntry) -> tuple[str, Place]:
    return sighting.date, sighting.entry.place


def _holds_copy(group: list[DatedEntry], entry: Entry) -> bool:
    return any(_is_copy(member.entry, entry) for member in group[:MOST_COMPARED])


def _is_copy(a: Entry, b: Entry) -> bool:
    """The same words, or one agent's entry appended again after the shell ate its code spans."""
    same_day = a.stated == b.stated
    if a.terms == b.terms:
        return same_day or not a.incident
    if not same_day or a.agent != b.agent or a.incident:
        return False
    shorter, longer = sorted((set(words(f"{each.problem} {each.learning} {each.action}")) for each in (a, b)), key=len)
    return len(shorter & longer) >= COPIED_SHARE * len(shorter)


def _folded(group: list[DatedEntry]) -> DatedEntry:
    group.sort(key=_order)
    entries = sorted((sighting.entry for sighting in group), key=lambda entry: -sum(entry.terms.values()))
    return group[0]._replace(entry=entries[0], copies=tuple(entries[1:]))


def new_entries(old: SourceFile, new: SourceFile) -> list[Entry]:
    """An entry that was reworded or given another heading is not new. One that is written a second time is."""
    old_keys, new_keys = ({entry.key for entry in source.entries} for source in (old, new))
    gone = {(entry.learning, entry.action) for entry in old.entries if entry.key not in new_keys}
    return [entry for entry in new.entries if entry.key not in old_keys and (entry.learning, entry.action) not in gone]
