"""Everything that a scan reads and finds. It writes nothing but the cache."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from interlore_ci.detectors.principles import baseline_of
from interlore_ci.engine.pattern_inputs import earlier_patterns, instructions_of, stored_answers
from interlore_ci.engine.pipeline import DETECTORS, count_read, detect, rank
from interlore_ci.engine.principles import principles_path
from interlore_ci.engine.reading import catalogue_of, choices_of, further_of, scanned_documents, version_of
from interlore_ci.engine.session import Session
from interlore_ci.engine.subjects import UnreadDocument
from interlore_ci.ladder.amendments import gather
from interlore_ci.ladder.local import events_of, local_limits
from interlore_ci.ladder.state import ledger_state
from interlore_ci.lore import catalog_path
from interlore_ci.model.document import Notice, Place
from interlore_ci.model.finding import Candidate, Finding, Pattern
from interlore_ci.model.principle import CompiledPrinciples
from interlore_ci.model.result import Counts
from interlore_ci.patterns import (
    ScannedDocument,
    TradeoffCatalogue,
    find_patterns,
    pattern_finding,
)
from interlore_ci.patterns.answers import Answers
from interlore_ci.patterns.earlier import without_repeats
from interlore_ci.patterns.written import read_written_poles
from interlore_ci.repo.snapshot import Snapshot, Timeline

if TYPE_CHECKING:
    from interlore_ci.engine.tradeoffs import TradeoffReader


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
    catalogue = catalogue_of(snapshot)
    documents, timeline = scanned_documents(snapshot)
    if session.judge:
        reader = _reader(session, snapshot, documents)
        reader.ask(session.judge)
        answers = reader.answers
    else:
        answers = stored_answers(session)
    patterns = _patterns(snapshot, documents, catalogue, answers)
    if state.outcomes:  # only a rejection leaves a pattern out
        patterns = without_repeats(patterns, earlier_patterns(snapshot))
    candidates = gather(_conflicts(session, documents, snapshot, timeline), state, local_limits(snapshot))
    for pattern in patterns:
        if pattern.type == "emerging" and pattern.classification != "nascent":
            candidates.append(pattern_finding(pattern, principles_path(snapshot)))
    counts = count_read(snapshot, len(documents), sum(document.decision_count for document in documents))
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


def tradeoff_reader(session: Session) -> "TradeoffReader":
    """For asking about the work tree's patterns, and about nothing else."""
    snapshot = Snapshot(session, session.work_tree)
    documents, _ = scanned_documents(snapshot)
    return _reader(session, snapshot, documents)


def _reader(session: Session, snapshot: Snapshot, documents: Sequence[ScannedDocument]) -> "TradeoffReader":
    from interlore_ci.engine.tradeoffs import TradeoffReader

    return TradeoffReader(session, snapshot, documents, catalogue_of(snapshot))


def citable_places(session: Session, snapshot: Snapshot, path: str) -> list[Place]:
    """Places that a pattern or a lesson may cite, with all those in this document. It costs far less than a survey."""
    places = []
    for lesson in _lessons(session, snapshot):
        places += [lesson.place, *lesson.evidence]
    if not snapshot.is_source(path):
        return places
    facts, answers = snapshot.outline(path), stored_answers(session)
    if facts and answers.read:
        places += [decision.place for decision in facts.decisions]
    if answers.has_further:
        places += [statement.place for statement in further_of(snapshot, path)]
    if choices := choices_of(snapshot, path):
        places += [vote.place for vote in choices.votes]
        places += [vote.place for vote in choices.stated]
        places += [wording.place for wording in choices.wordings]
    return places


def _patterns(
    snapshot: Snapshot, documents: Sequence[ScannedDocument], catalogue: TradeoffCatalogue, answers: Answers
) -> list[Pattern]:
    baseline = baseline_of(snapshot)
    written = version_of(snapshot.baseline_version, list(baseline.sections), snapshot.config.tradeoffs)

    def find() -> list[Pattern]:
        instructions = instructions_of(snapshot)
        poles = snapshot.memo("poles", "", written, lambda: read_written_poles(baseline, catalogue, instructions))
        held = poles.texts_held
        patterns = find_patterns(documents, baseline, catalogue, answers, instructions, poles)
        if poles.texts_held > held:
            snapshot.workspace.cache.put("poles", "", written, poles)
        return patterns

    read = []
    for one in documents:
        document = one.document
        read.append((document.path, snapshot.blob(document.path), document.kind, one.work_item, one.date))
    return snapshot.memo("patterns", "", version_of(written, read, answers), find)


def _lessons(session: Session, snapshot: Snapshot) -> list[Candidate]:
    if snapshot.blob(catalog_path(snapshot.config)) is None:
        return []
    from interlore_ci.lore.nightly import catalogue_findings

    return catalogue_findings(snapshot, session)


def _conflicts(
    session: Session, documents: Sequence[ScannedDocument], snapshot: Snapshot, timeline: Timeline
) -> list[Candidate]:
    """Each has its document's work item as its first work key."""
    # The judge reads only so many documents in a run, and the newest matter most.
    newest_first = sorted(documents, key=lambda each: each.date or "9999", reverse=True)
    subjects = [UnreadDocument(one.document, snapshot, timeline) for one in newest_first]
    work_items = {one.document.path: one.work_item for one in documents}
    for detector in DETECTORS:
        session.cache.preload(detector.name)
    candidates = []
    for candidate in detect(session, subjects, snapshot, snapshot.config.exceptions):
        keys = dict.fromkeys((work_items[candidate.place.path], *candidate.work_keys))
        candidates.append(candidate._replace(work_keys=tuple(keys)))
    return candidates
