"""`decisions`: what was read, and "did we decide this before?"."""

from collections.abc import Sequence

from interlore_ci.documents.work_items import join_work_items
from interlore_ci.engine.dating import Dating
from interlore_ci.engine.library import Library
from interlore_ci.model.document import Facts
from interlore_ci.model.principle import Principle
from interlore_ci.model.result import Listed
from interlore_ci.text.similarity import SimilarityIndex, term_counts

LEAST_SIMILARITY = 0.08
TOUCHES = 0.2
TOUCHED_PRINCIPLES = 3


def list_decisions(library: Library, paths: Sequence[str] | None = None) -> list[Listed]:
    """Of these documents, or of all that are found."""
    paths = list(library.sources) if paths is None else paths
    read: list[Facts] = list(filter(None, map(library.facts, library.workspace.progress(paths))))
    dating, items = Dating(library.workspace), join_work_items(facts.document for facts in read)
    return [
        Listed(facts.document._replace(date=dating.date(facts.document)), items[facts.document.path], facts.decisions)
        for facts in read
    ]


def search(documents: Sequence[Listed], query: str, limit: int) -> list[Listed]:
    """The documents with only their matching decisions, the best match first."""
    places = [(listed, decision) for listed in documents for decision in listed.decisions]
    index = SimilarityIndex([term_counts(f"{decision.text} {listed.document.title}") for listed, decision in places])
    found: dict[str, Listed] = {}
    for position, score in index.nearest(term_counts(query), limit):
        listed, decision = places[position]
        if score >= LEAST_SIMILARITY:
            so_far = found.get(listed.document.path, listed._replace(decisions=()))
            found[listed.document.path] = so_far._replace(decisions=(*so_far.decisions, decision))
    return list(found.values())


def touched_principles(library: Library, text: str, path: str | None = None) -> list[Principle]:
    """The principles on the same topic, which says nothing of agreement. With `path`, only those that govern it."""
    principles = [p for p in library.baseline.principles if path is None or p.scope.covers(path)]
    index = SimilarityIndex([term_counts(principle.text) for principle in principles])
    return [principles[at] for at, score in index.nearest(term_counts(text), TOUCHED_PRINCIPLES) if score >= TOUCHES]
