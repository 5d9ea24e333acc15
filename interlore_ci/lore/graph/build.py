"""The advisory graph of a work tree."""

from functools import cache

from interlore_ci.documents.discovery import is_document, is_template_or_index
from interlore_ci.documents.markdown import markdown_blocks
from interlore_ci.lore.graph.concepts import read_concepts, spellings
from interlore_ci.lore.graph.edges import GRAPH_HEADING, build_graph, incident_edges, read_stated
from interlore_ci.lore.graph.statements import read_statements
from interlore_ci.lore.graph.values import Concept, Graph, Stated
from interlore_ci.lore.store import Lore
from interlore_ci.model.config import matches
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import stems, words


def advisory_graph(lore: Lore) -> Graph:
    snapshot = lore.snapshot
    described = snapshot.tree.documents(lambda path: _describes_system(path, snapshot.config.exclude))
    paths = sorted({*snapshot.sources, *described, *(source.path for source in lore.sources)} - {lore.file.path})
    stated = [
        found for path in lore.workspace.progress(paths) if (found := snapshot.cached("graph", path, read_stated))
    ]
    accepted = _accepted(lore)
    concepts = [concept for each in (accepted, *stated) for concept in each.concepts]
    definitions = {concept.place[:2]: spellings(concept) for concept in concepts}

    @cache
    def used() -> set[str]:
        """The spellings that occur outside their own definitions."""
        wanted = {spelling for concept in concepts for spelling in spellings(concept)}
        lengths = {spelling.count(" ") + 1 for spelling in wanted}
        found: set[str] = set()
        for parsed in filter(None, map(snapshot.parse, paths)):
            for block in parsed.blocks:
                said = stems(block.text)
                phrases = {" ".join(said[at : at + length]) for length in lengths for at in range(len(said))}
                found |= (phrases & wanted).difference(definitions.get((parsed.document.path, block.line), ()))
            if found == wanted:
                break
        return found

    def is_used(concept: Concept) -> bool:
        return not used().isdisjoint(spellings(concept))

    return build_graph(stated, accepted, incident_edges(lore.curation.catalogue.active), is_used)


def _describes_system(path: str, exclude: tuple[str, ...]) -> bool:
    named = is_document(path) and not set(word_lists("lore/graph/words")["paths"]).isdisjoint(words(path))
    return named and not is_template_or_index(path) and not matches(path, exclude)


def _accepted(lore: Lore) -> Stated:
    for part in lore.file.parts:
        if part.role == "other" and part.lines[0].strip("# ").lower() == GRAPH_HEADING.lower():
            blocks = markdown_blocks("\n" * (part.line - 1) + "\n".join(part.lines))
            return Stated(tuple(read_statements(lore.file.path, blocks)), tuple(read_concepts(lore.file.path, blocks)))
    return Stated()
