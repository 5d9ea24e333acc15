"""The advisory graph: what documents say about the parts of a system, and about its words."""

from typing import NamedTuple

from interlore_ci.model.document import Place


class Node(NamedTuple):
    type: str  # empty until another edge gives it
    name: str

    def __str__(self) -> str:
        return f"{self.type}:{self.name}"


class StatedEdge(NamedTuple):
    source: Node
    relation: str
    target: Node
    place: Place


class Concept(NamedTuple):
    name: str
    definition: str
    place: Place
    boundary: str = ""
    metric_ref: str = ""
    aliases: tuple[str, ...] = ()
    category: str = ""
    audience: str = ""


class Stated(NamedTuple):
    """What one document contributes."""

    edges: tuple[StatedEdge, ...] = ()
    concepts: tuple[Concept, ...] = ()


class Edge(NamedTuple):
    source: Node
    relation: str
    target: Node
    # "accepted": in the catalogue and in a document; "proposed": only in a document; "unconfirmed": only in the
    # catalogue; "recorded": part of a postmortem's triple.
    status: str
    evidence: tuple[Place, ...]


class Flag(NamedTuple):
    kind: str  # "collision", "orphan" or "category error"
    message: str
    places: tuple[Place, ...]


class Graph(NamedTuple):
    edges: tuple[Edge, ...]
    concepts: tuple[Concept, ...]
    flags: tuple[Flag, ...]

    @property
    def nodes(self) -> list[Node]:
        nodes = {Node("concept", concept.name) for concept in self.concepts}
        for edge in self.edges:
            nodes |= {edge.source, edge.target}
        return sorted(nodes)

    def with_status(self, status: str) -> list[Edge]:
        return [edge for edge in self.edges if edge.status == status]
