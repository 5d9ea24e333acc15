"""Everything that a scan reads and finds. It writes nothing but the cache."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from interlore_ci.detectors.drift import Drift
from interlore_ci.detectors.principles import baseline_of
from interlore_ci.detectors.reversals import profiles_of
from interlore_ci.documents.metadata import join_work_items
from interlore_ci.engine.pipeline import DETECTORS, count_read, detect, rank
from interlore_ci.engine.principles import principles_path
from interlore_ci.engine.session import Session
from interlore_ci.engine.subjects import OutlinedDocument, WholeDocument
from interlore_ci.engine.tradeoffs import TradeoffReader, earlier_patterns, instructions_of, stored_answers
from interlore_ci.ladder.amendments import gather
from interlore_ci.ladder.local import events_of, local_limits
from interlore_ci.ladder.state import ledger_state
from interlore_ci.lore import catalog_path
from interlore_ci.model.document import ExtractedDocument, Notice, ParsedDocument, Place
from interlore_ci.model.finding import Candidate, Finding, Pattern
from interlore_ci.model.principle import CompiledPrinciples
from interlore_ci.model.result import Counts
from interlore_ci.patterns import (
    Choices,
    ScannedDocument,
    TradeoffCatalogue,
    find_patterns,
    load_catalogue,
    pattern_finding,
    read_choices,
)
from interlore_ci.patterns.answers import Answers
from interlore_ci.patterns.earlier import without_repeats
from interlore_ci.patterns.written import read_written_poles
from interlore_ci.repo.read_ahead import read_ahead
from interlore_ci.repo.snapshot import Snapshot, Timeline
from interlore_ci.repo.trees import blob_id


class Survey(NamedTuple):
    """The findings are ranked as for a local run. CI ranks their candidates again, with its own limits."""

    snapshot: Snapshot
    documents: list[ScannedDocument]
    baseline: CompiledPrinciples
    patterns: list[Pattern]  # best first, nascent ones last
    findings: list[Finding]
    counts: Counts
    parsed: int
    warnings: list[Notice]
    complete: bool = True  # False if the judge was asked and did not answer for every document


def survey(session: Session, snapshot: Snapshot | None = None) -> Survey:
    """Of the work tree, unless a snapshot of another tree is given."""
    snapshot = snapshot or Snapshot(session, session.work_tree)
    state, baseline = ledger_state(events_of(snapshot)), baseline_of(snapshot)
    catalogue = snapshot.once(_catalogue)
    documents, timeline = _documents(snapshot)
    if session.judge:
        reader = TradeoffReader(session, snapshot, documents, catalogue)
        reader.ask(session.judge)
        answers = reader.answers
    else:
        answers = stored_answers(session)
    patterns = _patterns(snapshot, documents, catalogue, answers)
    patterns = without_repeats(patterns, earlier_patterns(snapshot))
    candidates = gather(_conflicts(session, documents, snapshot, timeline), state, local_limits(snapshot))
    for pattern in patterns:
        if pattern.type == "emerging" and pattern.classification != "nascent":
            candidates.append(pattern_finding(pattern, principles_path(snapshot)))
    counts = count_read(snapshot, len(documents), sum(len(document.facts.decisions) for document in documents))
    findings = rank(candidates + _lessons(session, snapshot), snapshot)
    return Survey(
        snapshot,
        documents,
        baseline,
        patterns,
        findings,
        counts,
        len(session.parsed),
        session.warnings,
        session.complete,
    )


def tradeoff_reader(session: Session) -> TradeoffReader:
    """For asking about the work tree's patterns, and about nothing else."""
    snapshot = Snapshot(session, session.work_tree)
    documents, _ = _documents(snapshot)
    return TradeoffReader(session, snapshot, documents, snapshot.once(_catalogue))


def citable_places(session: Session, snapshot: Snapshot, path: str) -> list[Place]:
    """Places that a pattern or a lesson may cite, with all those in this document. It costs far less than a survey."""
    places = []
    for lesson in _lessons(session, snapshot):
        places += [lesson.place, *lesson.evidence]
    if not snapshot.is_source(path):
        return places
    facts = snapshot.outline(path)
    if facts and stored_answers(session).read:
        places += [decision.place for decision in facts.decisions]
    if choices := _choices(snapshot, path):
        places += [vote.place for vote in choices.votes]
        places += [vote.place for vote in choices.stated]
        places += [wording.place for wording in choices.wordings]
    return places


def _patterns(
    snapshot: Snapshot, documents: Sequence[ScannedDocument], catalogue: TradeoffCatalogue, answers: Answers
) -> list[Pattern]:
    baseline, instructions = baseline_of(snapshot), instructions_of(snapshot)
    written = _version(snapshot.baseline_version, list(baseline.sections), snapshot.config.tradeoffs)

    def find() -> list[Pattern]:
        poles = snapshot.memo("poles", "", written, lambda: read_written_poles(baseline, catalogue, instructions))
        held = poles.texts_held
        patterns = find_patterns(documents, baseline, catalogue, answers, instructions, poles)
        if poles.texts_held > held:
            snapshot.workspace.cache.put("poles", "", written, poles)
        return patterns

    read = []
    for one in documents:
        document = one.facts.document
        read.append((document.path, snapshot.blob(document.path), document.kind, one.work_item, one.date))
    return snapshot.memo("patterns", "", _version(written, read, answers), find)


def _version(*inputs: object) -> str:
    return blob_id(ascii(inputs).encode())


def _lessons(session: Session, snapshot: Snapshot) -> list[Candidate]:
    if snapshot.blob(catalog_path(snapshot.config)) is None:
        return []
    from interlore_ci.lore.nightly import catalogue_findings

    return catalogue_findings(snapshot, session)


def _documents(snapshot: Snapshot) -> tuple[list[ScannedDocument], Timeline]:
    read = _read_all(snapshot)
    described = [facts.document for facts, _ in read]
    items, timeline = join_work_items(described), Timeline(snapshot, described)
    documents = []
    for facts, choices in read:
        work_item, date = items[facts.document.path], timeline.dating.date(facts.document)
        documents.append(ScannedDocument(facts, choices, work_item, date))
    return documents, timeline


def _conflicts(
    session: Session, documents: Sequence[ScannedDocument], snapshot: Snapshot, timeline: Timeline
) -> list[Candidate]:
    """Each has its document's work item as its first work key."""
    # The judge reads only so many documents in a run, and the newest matter most.
    newest_first = sorted(documents, key=lambda each: each.date or "9999", reverse=True)
    subjects = [OutlinedDocument(document.facts, snapshot, timeline) for document in newest_first]
    work_items = {document.facts.document.path: document.work_item for document in documents}
    for detector in DETECTORS:
        session.cache.preload(detector.name)
    candidates = []
    for candidate in detect(session, subjects, snapshot, snapshot.config.exceptions):
        keys = dict.fromkeys((work_items[candidate.place.path], *candidate.work_keys))
        candidates.append(candidate._replace(work_keys=tuple(keys)))
    return candidates


def _choices_name(snapshot: Snapshot) -> str:
    return f"choices {_version(snapshot.config.tradeoffs)}"


def _catalogue(snapshot: Snapshot) -> TradeoffCatalogue:
    tradeoffs = snapshot.config.tradeoffs
    return load_catalogue(tradeoffs, partial(snapshot.memo, "cues", "", _version(tradeoffs)))


def _choices(snapshot: Snapshot, path: str) -> Choices | None:
    def read(parsed: ParsedDocument) -> Choices:
        return read_choices(parsed, snapshot.facts_of(parsed), snapshot.once(_catalogue))

    return snapshot.cached(snapshot.once(_choices_name), path, read)


def _read_all(snapshot: Snapshot) -> list[tuple[ExtractedDocument, Choices]]:
    """Each document's outline and choices."""
    session, sources = snapshot.workspace, snapshot.sources
    choices_name = snapshot.once(_choices_name)
    session.cache.preload(choices_name)
    session.cache.preload("outline")
    new = [path for path in sources if not snapshot.is_cached(choices_name, path)]
    read_ahead(session, new, partial(_read_new, snapshot))
    results = []
    for path in sources:
        outline, choices = snapshot.outline(path), _choices(snapshot, path)
        if outline and choices is not None:
            results.append((outline, choices))
    session.cache.forget_others({*sources, *snapshot.principle_scopes})
    return results


def _read_new(snapshot: Snapshot, paths: Sequence[str]) -> None:
    """Works out, while each document is parsed, all that later steps will ask for."""
    read = []
    for path in paths:
        if facts := snapshot.facts(path):
            read.append(facts)
            snapshot.outline(path)
            _choices(snapshot, path)
            if snapshot.record_files:
                profiles_of(snapshot, path)
    timeline = Timeline(snapshot)
    for facts in read:  # one step at a time, so that each step's tables stay in the processor's cache
        Drift().find(WholeDocument(facts, snapshot, timeline), snapshot)
