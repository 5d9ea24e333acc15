"""Reads every document for a scan. The cache holds what a scan needs apart from the text, which is far larger."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from interlore_ci.detectors.drift import Drift
from interlore_ci.detectors.reversals import profiles_of
from interlore_ci.documents.metadata import join_work_items
from interlore_ci.engine.subjects import WholeDocument
from interlore_ci.model.document import Decision, Document, ExtractedDocument, Notice, ParsedDocument
from interlore_ci.patterns import Choices, ScannedDocument, TradeoffCatalogue, load_catalogue, read_choices
from interlore_ci.patterns.further import further_statements
from interlore_ci.repo.read_ahead import read_ahead
from interlore_ci.repo.snapshot import Snapshot, Timeline
from interlore_ci.repo.trees import blob_id

_OVERVIEW = "overview"


class Overview(NamedTuple):
    document: Document
    decision_count: int
    warnings: tuple[Notice, ...]


def version_of(*inputs: object) -> str:
    return blob_id(ascii(inputs).encode())


def scanned_documents(snapshot: Snapshot) -> tuple[list[ScannedDocument], Timeline]:
    """Those that can be read, and the order in which they were written."""
    _read_new(snapshot, snapshot.once(_choices_name), _prepare_scan)
    read = overviews(snapshot)
    described = [overview.document for overview in read]
    items, timeline = join_work_items(described), Timeline(snapshot, described)
    documents = []
    for document, decision_count, _ in read:
        choices = choices_of(snapshot, document.path) or Choices()
        work_item, date = items[document.path], timeline.dating.date(document)
        outline, further = partial(_outline, snapshot, document), partial(further_of, snapshot, document.path)
        documents.append(ScannedDocument(document, decision_count, choices, work_item, date, outline, further))
    snapshot.workspace.cache.forget_others({*snapshot.sources, *snapshot.principle_scopes})
    return documents, timeline


def overviews(snapshot: Snapshot) -> list[Overview]:
    """Of every document that can be read."""
    _read_new(snapshot, _OVERVIEW, _prepare_overviews)
    found = []
    for path in snapshot.sources:
        if overview := _overview(snapshot, path):
            snapshot.workspace.warn(*overview.warnings)
            found.append(overview)
    return found


def catalogue_of(snapshot: Snapshot) -> TradeoffCatalogue:
    return snapshot.once(_load_catalogue)


def choices_of(snapshot: Snapshot, path: str) -> Choices | None:
    def read(parsed: ParsedDocument) -> Choices:
        return read_choices(parsed, snapshot.facts_of(parsed), catalogue_of(snapshot))

    return snapshot.cached(snapshot.once(_choices_name), path, read)


def further_of(snapshot: Snapshot, path: str) -> tuple[Decision, ...]:
    def read(parsed: ParsedDocument) -> tuple[Decision, ...]:
        return further_statements(parsed, snapshot.facts_of(parsed), choices_of(snapshot, path) or Choices())

    return snapshot.cached(f"further {snapshot.once(_choices_name)}", path, read) or ()


def _overview(snapshot: Snapshot, path: str) -> Overview | None:
    def read(parsed: ParsedDocument) -> Overview:
        facts = snapshot.facts_of(parsed)
        return Overview(facts.document, len(facts.decisions), facts.warnings)

    return snapshot.cached(_OVERVIEW, path, read)


def _outline(snapshot: Snapshot, document: Document) -> ExtractedDocument:
    return snapshot.outline(document.path) or ExtractedDocument(document, ())


def _choices_name(snapshot: Snapshot) -> str:
    return f"choices {version_of(snapshot.config.tradeoffs)}"


def _load_catalogue(snapshot: Snapshot) -> TradeoffCatalogue:
    tradeoffs = snapshot.config.tradeoffs
    return load_catalogue(tradeoffs, partial(snapshot.memo, "cues", "", version_of(tradeoffs)))


def _read_new(snapshot: Snapshot, name: str, prepare: Callable[[Snapshot, Sequence[str]], None]) -> None:
    """Calls `prepare` for the documents that have no entry of this name in the cache."""
    snapshot.workspace.cache.preload(name)
    new = [path for path in snapshot.sources if not snapshot.is_cached(name, path)]
    read_ahead(snapshot.workspace, new, partial(prepare, snapshot))


def _prepare_overviews(snapshot: Snapshot, paths: Sequence[str]) -> None:
    for path in paths:
        _overview(snapshot, path)


def _prepare_scan(snapshot: Snapshot, paths: Sequence[str]) -> None:
    """Works out, while each document is parsed, all that later steps will ask for."""
    read = []
    for path in paths:
        if facts := snapshot.facts(path):
            read.append(facts)
            snapshot.outline(path)
            _overview(snapshot, path)
            choices_of(snapshot, path)
            if snapshot.record_files:
                profiles_of(snapshot, path)
    timeline = Timeline(snapshot)
    for facts in read:  # one step at a time, so that each step's tables stay in the processor's cache
        Drift().find(WholeDocument(facts, snapshot, timeline), snapshot)
