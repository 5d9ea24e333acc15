"""Joins what documents state with the graph that people accepted into the catalogue. It proposes, and never edits."""

import re
from collections.abc import Callable, Iterator, Sequence

from interlore_ci.lore.graph.concepts import audit, read_concepts
from interlore_ci.lore.graph.statements import read_statements
from interlore_ci.lore.graph.values import Concept, Edge, Flag, Graph, Node, Stated, StatedEdge
from interlore_ci.lore.values import Lesson
from interlore_ci.model.document import ParsedDocument, Place
from interlore_ci.text.word_lists import word_lists

GRAPH_HEADING = "Graph"

_IDENTIFIER = re.compile(r"[A-Za-z][\w./-]{2,60}")

_Key = tuple[Node, str, Node]


def read_stated(parsed: ParsedDocument) -> Stated:
    """A record that was turned down or replaced no longer describes the system."""
    if parsed.document.status in ("rejected", "superseded", "deprecated"):
        return Stated()
    path = parsed.document.path
    return Stated(tuple(read_statements(path, parsed.blocks)), tuple(read_concepts(path, parsed.blocks)))


def build_graph(
    documents: Sequence[Stated], accepted: Stated, incidents: Sequence[Edge], is_used: Callable[[Concept], bool]
) -> Graph:
    statements = [statement for stated in documents for statement in stated.statements]
    known: dict[str, dict[str, Node]] = {}  # by name in lower case and type: the first spelling
    for statement in (*accepted.statements, *statements):
        for node in (statement.source, statement.target):
            if node.type:
                known.setdefault(node.name.lower(), {}).setdefault(node.type, node)
    in_documents, in_catalogue = _keyed(statements, known), _keyed(accepted.statements, known)
    edges = [
        Edge(*key, "accepted" if key in in_catalogue else "proposed", tuple(places))
        for key, places in in_documents.items()
    ]
    edges += [
        Edge(*key, "unconfirmed", tuple(places)) for key, places in in_catalogue.items() if key not in in_documents
    ]
    edges.sort()
    concepts = [concept for stated in (accepted, *documents) for concept in stated.concepts]
    nodes = [node for edge in edges for node in (edge.source, edge.target)]
    flags = [*audit(concepts, nodes, is_used), *_misplaced(edges)]
    return Graph((*edges, *incidents), tuple(concepts), tuple(sorted(flags)))


def _keyed(statements: Sequence[StatedEdge], known: dict[str, dict[str, Node]]) -> dict[_Key, list[Place]]:
    """A bare name takes the type that other statements give it, else the one that its relation implies."""

    def typed(node: Node, implied: str) -> Node | None:
        namesakes = known.get(node.name.lower(), {})
        if not node.type and not namesakes and implied != "-" and _IDENTIFIER.fullmatch(node.name):
            return Node(implied, node.name)
        return namesakes[node.type] if node.type else next(iter(namesakes.values())) if len(namesakes) == 1 else None

    implied_types = {name: types for name, *types in map(str.split, word_lists("lore/graph/words")["implied types"])}
    found: dict[_Key, list[Place]] = {}
    for statement in statements:
        first, second = implied_types.get(statement.relation, ["-", "-"])
        if (source := typed(statement.source, first)) and (target := typed(statement.target, second)):
            found.setdefault((source, statement.relation, target), []).append(statement.place)
    return found


def _misplaced(edges: Sequence[Edge]) -> Iterator[Flag]:
    targets = {relation: types for relation, *types in map(str.split, word_lists("lore/graph/words")["targets"])}
    for edge in edges:
        if edge.target.type not in targets.get(edge.relation, [edge.target.type]):
            message = (
                f"{edge.source} {edge.relation} {edge.target}: the target must be {', '.join(targets[edge.relation])}"
            )
            yield Flag("category error", message, edge.evidence)


def incident_edges(lessons: Sequence[Lesson]) -> list[Edge]:
    """Four types of node and five relations: a small schema keeps the triples precise."""
    edges = []
    for lesson in lessons:
        earlier = None
        for citation in sorted((item for item in lesson.evidence if item.incident), key=lambda item: item.date):
            assert citation.incident
            incident = Node("incident", f"{citation.date} {citation.text}")
            cause, impact, remedy = map(Node, ("cause", "impact", "remedy"), citation.incident)
            links = [
                (incident, "caused_by", cause),
                (incident, "had_impact", impact),
                (cause, "led_to", impact),
                (impact if impact.name else incident, "remedied_by", remedy),
                *([(incident, "recurrence_of", earlier)] if earlier else []),
            ]
            place = (Place(citation.path, 1, 1, citation.text),)
            edges += [Edge(*link, "recorded", place) for link in links if link[0].name and link[2].name]
            earlier = incident
    return edges
