"""Everything that a scan reads and finds. It writes nothing but the index."""

from collections.abc import Sequence
from typing import NamedTuple

from interlore_ci.detectors.drift import Drift
from interlore_ci.detectors.principles import baseline_of
from interlore_ci.detectors.reversals import profiles_of
from interlore_ci.documents.work_items import join_work_items
from interlore_ci.engine.judging import worded
from interlore_ci.engine.pipeline import count_read, detect, rank
from interlore_ci.engine.principles import principles_path
from interlore_ci.engine.session import Session
from interlore_ci.engine.subjects import WholeDocument
from interlore_ci.ladder.amendments import gather
from interlore_ci.ladder.local import events_of, local_situation
from interlore_ci.ladder.state import fold
from interlore_ci.lore.nightly import catalogue_findings
from interlore_ci.model.document import Facts
from interlore_ci.model.finding import Candidate, Finding, Pattern
from interlore_ci.model.place import Notice
from interlore_ci.model.principle import Baseline
from interlore_ci.model.result import Counts
from interlore_ci.patterns import (
    Catalogue,
    Choices,
    Surveyed,
    find_patterns,
    load_catalogue,
    pattern_finding,
    read_choices,
)
from interlore_ci.repo.read_ahead import read_ahead
from interlore_ci.repo.snapshot import Library
from interlore_ci.repo.timeline import Timeline
from interlore_ci.repo.trees import blob_id


class Survey(NamedTuple):
    """The findings have been up the ladder as a local run. Climbing again with another situation replaces that."""

    library: Library
    documents: list[Surveyed]
    baseline: Baseline
    patterns: list[Pattern]  # best first, nascent ones last
    findings: list[Finding]
    counts: Counts
    parsed: int
    warnings: list[Notice]
    complete: bool = True  # False if the judge was asked and did not answer for every document


def survey(session: Session, library: Library | None = None) -> Survey:
    """Of the work tree, unless a library of another tree is given."""
    library = library or Library(session, session.work_tree)
    memory, baseline = fold(events_of(library)), baseline_of(library)
    catalogue = load_catalogue(library.config.tradeoffs)
    timeline = Timeline(library)
    read = _read_all(library, catalogue, timeline)
    items = join_work_items(facts.document for facts, _ in read)
    documents = [
        Surveyed(facts, choices, items[facts.document.path], timeline.dating.date(facts.document))
        for facts, choices in read
    ]
    patterns = find_patterns(documents, baseline, catalogue)
    if session.judge:
        patterns = worded(session.judge, patterns, library)
    candidates = gather(_conflicts(session, documents, library, timeline), memory, local_situation(library))
    for pattern in patterns:
        if pattern.type == "emerging" and pattern.classification != "nascent":
            candidates.append(pattern_finding(pattern, principles_path(library)))
    counts = count_read(library, len(documents), sum(len(document.facts.decisions) for document in documents))
    findings = rank(candidates + catalogue_findings(library), library)
    return Survey(
        library,
        documents,
        baseline,
        patterns,
        findings,
        counts,
        len(session.parsed),
        session.warnings,
        session.complete,
    )


def _conflicts(
    session: Session, documents: Sequence[Surveyed], library: Library, timeline: Timeline
) -> list[Candidate]:
    """Each has its document's work item as its first work key."""
    # The judge reads only so many documents in a run, and the newest matter most.
    newest_first = sorted(documents, key=lambda each: each.date or "9999", reverse=True)
    subjects = [WholeDocument(document.facts, library, timeline) for document in newest_first]
    work_items = {document.facts.document.path: document.work_item for document in documents}
    candidates = []
    for candidate in detect(session, subjects, library, library.config.exceptions):
        keys = dict.fromkeys((work_items[candidate.place.path], *candidate.work_keys))
        candidates.append(candidate._replace(work_keys=tuple(keys)))
    return candidates


def _read_all(library: Library, catalogue: Catalogue, timeline: Timeline) -> list[tuple[Facts, Choices]]:
    session, sources = library.workspace, library.sources
    facet = f"choices {blob_id(ascii(library.config.tradeoffs).encode())}"
    has_records = bool(library.record_files)

    def read(path: str) -> tuple[Facts, Choices] | None:
        facts = library.facts(path)
        choices = library.facet(facet, path, lambda parsed: read_choices(parsed, library.facts_of(parsed), catalogue))
        return (facts, choices) if facts and choices is not None else None

    def read_new(path: str) -> tuple[Facts, Choices] | None:
        """Also works out, while the document is parsed, what later steps will ask for."""
        result = read(path)
        if result and has_records:
            profiles_of(library, path)
        return result

    def read_batch(paths: Sequence[str]) -> None:
        """One step at a time, so that each step's tables stay in the processor's cache."""
        for facts, _ in list(filter(None, map(read_new, paths))):
            Drift().find(WholeDocument(facts, library, timeline), library)

    new = {path: None for path, blob in sources.items() if not session.index.has(facet, path, blob)}
    read_ahead(session, list(new), read_batch)
    results = [(read_new if path in new else read)(path) for path in session.progress(list(sources))]
    session.index.forget_others({*sources, *library.principle_scopes})
    return list(filter(None, results))
