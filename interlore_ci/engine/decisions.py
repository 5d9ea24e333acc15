"""`decisions`: what was read, and "did we decide this before?"."""

import os
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import takewhile
from typing import NamedTuple

from interlore_ci.detectors.principles import baseline_of
from interlore_ci.detectors.reversals import record_log
from interlore_ci.documents.metadata import join_work_items
from interlore_ci.model.document import Decision, Document, ExtractedDocument, LogEntry, Notice
from interlore_ci.model.principle import Principle
from interlore_ci.model.result import Listed
from interlore_ci.repo.dating import Dating
from interlore_ci.repo.snapshot import Snapshot
from interlore_ci.repo.trees import blob_id
from interlore_ci.text.packed_index import PackedIndex, PackedTexts, pack_texts
from interlore_ci.text.similarity import SimilarityIndex, term_counts
from interlore_ci.text.words import terms

LEAST_SIMILARITY = 0.08
TOUCHES = 0.2
TOUCHED_PRINCIPLES = 3
_SEARCH_ENTRY = "search entry"


class SearchIndex(NamedTuple):
    """What a search needs of all documents, so that it loads only those that it shows."""

    work_items: dict[str, str]  # by path
    starts: list[int]  # for each of those paths: the position of its first decision
    decisions: PackedTexts  # the terms of each, with those of its record's title
    warnings: list[Notice]

    def place(self, position: int) -> tuple[str, int]:
        """A decision's path, and its position among that document's."""
        document = bisect_right(self.starts, position) - 1
        return list(self.work_items)[document], position - self.starts[document]


class _SearchEntry(NamedTuple):
    """One document's part of the index."""

    document: Document
    texts: list[str]
    warnings: tuple[Notice, ...]


def list_decisions(snapshot: Snapshot, paths: Sequence[str]) -> list[Listed]:
    snapshot.read_outlines(paths)
    read = _outlines(snapshot, paths)
    return _listed(snapshot, read, join_work_items(facts.document for facts in read), Dating(snapshot.workspace))


def _outlines(snapshot: Snapshot, paths: Sequence[str]) -> list[ExtractedDocument]:
    return list(filter(None, map(snapshot.outline, snapshot.workspace.progress(paths))))


def _listed(
    snapshot: Snapshot, read: Sequence[ExtractedDocument], items: Mapping[str, str], dating: Dating
) -> list[Listed]:
    dated = [
        Listed(facts.document._replace(date=dating.date(facts.document)), items[facts.document.path], facts.decisions)
        for facts in read
    ]
    return with_current_statuses(dated, snapshot)


def with_current_statuses(documents: Sequence[Listed], snapshot: Snapshot) -> list[Listed]:
    """A record that a later one has replaced is superseded, whatever its own status says."""
    log = record_log(snapshot)
    ended = log.ended_by if log else {}
    found = []
    for listed in documents:
        document = listed.document
        entries = []
        for entry in document.entries:
            if (document.path, entry.span[0]) in ended:
                entry = entry._replace(status="superseded")
            entries.append(entry)
        if not entries and (document.path, 1) in ended:
            document = document._replace(status="superseded")
        found.append(listed._replace(document=document._replace(entries=tuple(entries))))
    return found


def by_record(documents: Sequence[Listed]) -> list[Listed]:
    """With each entry of a one-file log as a document of its own. Those with no decision are left out."""
    found = []
    for listed in documents:
        whole = listed.document
        parts: dict[LogEntry | None, list[Decision]] = {}
        for decision in listed.decisions:
            parts.setdefault(whole.entry_at(decision.place.line), []).append(decision)
        for entry, decisions in parts.items():
            document = whole._replace(entries=())
            if entry:
                document = whole.record_at(entry.span[0])._replace(date=entry.date or whole.date)
            found.append(Listed(document, listed.work_item, tuple(decisions), entry.span[0] if entry else 1))
    return found


def below_successors(shown: Sequence[Listed], known: Sequence[Listed], snapshot: Snapshot) -> list[Listed]:
    """The same order, but a replaced record's successor comes before it, taken from `known` if it is not shown."""
    by_key = {listed.key: listed for listed in (*known, *shown)}
    ordered: dict[tuple[str, int], Listed] = {}
    for listed in shown:
        chain = list(takewhile(lambda key: key in by_key and key not in ordered, _successors(snapshot, listed.key)))
        for key in reversed(chain):
            ordered.setdefault(key, by_key[key])
        ordered.setdefault(listed.key, listed)
    return list(ordered.values())


def _successors(snapshot: Snapshot, key: tuple[str, int]) -> Iterator[tuple[str, int]]:
    """The keys of the record that replaced this one, of the one that replaced that, and so on."""
    log = record_log(snapshot)
    if not log:
        return
    seen = {key}
    record = log.with_key(key)
    while record:
        record = log.successor(record)
        if not record or record.key in seen:
            return
        seen.add(record.key)
        yield record.key


def search_index(snapshot: Snapshot, paths: Sequence[str]) -> SearchIndex:
    def is_whole(index: SearchIndex) -> bool:
        """While a file cannot be read, each run must try again, and warn again."""
        return len(index.work_items) == len(paths)

    blobs = [snapshot.blob(path) or "" for path in paths]
    version = blob_id(os.fsencode("\0".join([snapshot.record_settings, *paths, *blobs])))
    index = snapshot.memo("search index", "", version, partial(_build_index, snapshot, paths), is_whole)
    snapshot.workspace.warn(*index.warnings)
    return index


def _build_index(snapshot: Snapshot, paths: Sequence[str]) -> SearchIndex:
    snapshot.workspace.cache.preload(_SEARCH_ENTRY)
    snapshot.read_outlines(paths)
    documents, starts = [], []
    texts: list[str] = []
    warnings: list[Notice] = []
    for path in snapshot.workspace.progress(paths):
        version = f"{snapshot.blob(path)} {snapshot.settings.record_folders}"
        entry = snapshot.memo(_SEARCH_ENTRY, path, version, partial(_search_entry, snapshot, path), keep=bool)
        if entry:
            documents.append(entry.document)
            starts.append(len(texts))
            texts += entry.texts
            warnings += entry.warnings
    return SearchIndex(join_work_items(documents), starts, pack_texts(texts), warnings)


def _search_entry(snapshot: Snapshot, path: str) -> _SearchEntry | None:
    facts = snapshot.outline(path)
    if not facts:
        return None
    texts = []
    for record, decision in _each_decision(by_record([Listed(facts.document, "", facts.decisions)])):
        texts.append(" ".join(terms(f"{decision.text} {record.document.title}")))
    return _SearchEntry(facts.document, texts, facts.warnings)


def _each_decision(records: Sequence[Listed]) -> list[tuple[Listed, Decision]]:
    return [(record, decision) for record in records for decision in record.decisions]


def search(index: SearchIndex, query: str, limit: int, snapshot: Snapshot) -> list[Listed]:
    """The records and other documents with only their matching decisions, the best match first."""

    @cache
    def records_in(path: str) -> list[Listed]:
        read = _outlines(snapshot, [path]) if path in index.work_items else []
        return by_record(_listed(snapshot, read, index.work_items, dating))

    dating = Dating(snapshot.workspace)
    matches: dict[tuple[str, int], Listed] = {}
    for position, score in PackedIndex(index.decisions).nearest(term_counts(query), limit):
        if score >= LEAST_SIMILARITY:
            path, number = index.place(position)
            record, decision = _each_decision(records_in(path))[number]
            earlier = matches[record.key].decisions if record.key in matches else ()
            matches[record.key] = record._replace(decisions=(*earlier, decision))
    openings = []
    for key in matches:
        for path, _ in _successors(snapshot, key):
            openings += [record._replace(decisions=record.decisions[:1]) for record in records_in(path)]
    found = list(matches.values())
    kept = []
    for listed in below_successors(found, openings, snapshot):
        if limit > 0:
            kept.append(listed._replace(decisions=listed.decisions[:limit]))
        limit -= len(listed.decisions)
    return kept


def touched_principles(snapshot: Snapshot, text: str, path: str | None = None) -> list[Principle]:
    """The principles on the same topic, which says nothing of agreement. With `path`, only those that govern it."""
    principles = [p for p in baseline_of(snapshot).principles if path is None or p.scope.covers(path)]
    index = SimilarityIndex([term_counts(principle.text) for principle in principles])
    return [principles[at] for at, score in index.nearest(term_counts(text), TOUCHED_PRINCIPLES) if score >= TOUCHES]
