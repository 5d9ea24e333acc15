"""Builds the advisory graph of a work tree. It proposes changes to the accepted graph, and makes none."""

from collections.abc import Sequence

from interlore_ci.documents.discovery import is_document, is_template_or_index
from interlore_ci.documents.markdown import markdown_blocks
from interlore_ci.lore.graph.concepts import audit_concepts, read_concepts, spellings
from interlore_ci.lore.graph.edges import incident_edges, joined_edges, wrong_targets
from interlore_ci.lore.graph.statements import read_edges
from interlore_ci.lore.graph.values import Concept, Graph, Node, Stated, StatedEdge
from interlore_ci.lore.graph.vocabulary import WORDS
from interlore_ci.lore.store import Lore
from interlore_ci.model.config import matches
from interlore_ci.model.document import Block, ParsedDocument
from interlore_ci.repo.snapshot import Snapshot
from interlore_ci.text.phrases import PhraseList
from interlore_ci.text.word_lists import word_set
from interlore_ci.text.words import stems, words


def graph_paths(lore: Lore) -> list[str]:
    """The documents that the graph is read from. Those that describe the system come first."""
    snapshot = lore.snapshot
    describing = snapshot.tree.documents(lambda path: _describes_system(path, snapshot.config.exclude))
    others = sorted({*snapshot.sources, *(source.path for source in lore.sources)})
    return [path for path in dict.fromkeys([*describing, *others]) if path != lore.file.path]


def _describes_system(path: str, exclude: tuple[str, ...]) -> bool:
    if not is_document(path) or word_set(WORDS, "paths").isdisjoint(words(path)):
        return False
    return not is_template_or_index(path) and not matches(path, exclude)


def advisory_graph(lore: Lore, judged: Sequence[StatedEdge] = ()) -> Graph:
    """The graph that the documents state. `judged` are the edges that a judge found in them."""
    paths = sorted(graph_paths(lore))
    accepted = _accepted(lore)
    concepts = list(accepted.concepts)
    stated: list[StatedEdge] = []
    for path in lore.workspace.progress(paths):
        found = lore.snapshot.cached("graph", path, _read_document) or Stated()
        stated += found.edges
        concepts += found.concepts
    edges = joined_edges([*stated, *judged], accepted.edges)
    nodes: list[Node] = []
    for edge in edges:
        nodes += [edge.source, edge.target]
    flags = audit_concepts(concepts, nodes, _used_spellings(lore.snapshot, paths, concepts))
    flags += wrong_targets(edges)
    edges += incident_edges(lore.curation.catalogue.active)
    return Graph(tuple(edges), tuple(concepts), tuple(sorted(flags)))


def is_withdrawn(parsed: ParsedDocument) -> bool:
    """Whether it is a record that was turned down or replaced, and so no longer describes the system."""
    return parsed.document.status in ("rejected", "superseded", "deprecated")


def _read_document(parsed: ParsedDocument) -> Stated:
    if is_withdrawn(parsed):
        return Stated()
    return _read_blocks(parsed.document.path, parsed.blocks)


def _read_blocks(path: str, blocks: Sequence[Block]) -> Stated:
    return Stated(tuple(read_edges(path, blocks)), tuple(read_concepts(path, blocks)))


def _accepted(lore: Lore) -> Stated:
    """What people wrote under `## Graph` in the catalogue."""
    for part in lore.file.parts:
        if part.role == "other" and part.lines[0].strip("# ").lower() == "graph":
            lines_above = "\n" * (part.line - 1)
            return _read_blocks(lore.file.path, markdown_blocks(lines_above + "\n".join(part.lines)))
    return Stated()


def _used_spellings(snapshot: Snapshot, paths: Sequence[str], concepts: Sequence[Concept]) -> set[str]:
    """The spellings of concepts that occur outside their own definitions."""
    defined_at = {(concept.place.path, concept.place.line): spellings(concept) for concept in concepts}
    wanted = set[str]().union(*defined_at.values())
    phrases = PhraseList({"concepts": wanted})
    used: set[str] = set()
    for path in paths:
        if used == wanted:
            break
        parsed = snapshot.parse(path)
        if not parsed:
            continue
        for block in parsed.blocks:
            used |= phrases.phrases_in(stems(block.text)).difference(defined_at.get((path, block.line), ()))
    return used
