"""Joins the edges that documents state with those that people accepted into the catalogue."""

import re
from collections.abc import Iterator, Sequence

from interlore_ci.lore.graph.values import Edge, Flag, Node, StatedEdge
from interlore_ci.lore.graph.vocabulary import table
from interlore_ci.lore.values import Incident, Lesson
from interlore_ci.model.document import Place

_IDENTIFIER = re.compile(r"[A-Za-z][\w./-]{2,60}")

_Triple = tuple[Node, str, Node]
_Namesakes = dict[str, dict[str, Node]]  # the first spelling of each node, by its name in lower case and its type


def joined_edges(in_documents: Sequence[StatedEdge], in_catalogue: Sequence[StatedEdge]) -> list[Edge]:
    """Each edge once, with its status and every place that states it."""
    namesakes: _Namesakes = {}
    for edge in (*in_catalogue, *in_documents):
        for node in (edge.source, edge.target):
            if node.type:
                namesakes.setdefault(node.name.lower(), {}).setdefault(node.type, node)
    stated = _places(in_documents, namesakes)
    accepted = _places(in_catalogue, namesakes)
    edges = []
    for triple, places in (accepted | stated).items():
        if triple not in accepted:
            status = "proposed"
        elif triple not in stated:
            status = "unconfirmed"
        else:
            status = "accepted"
        edges.append(Edge(*triple, status, tuple(dict.fromkeys(places))))
    return sorted(edges)


def _places(edges: Sequence[StatedEdge], namesakes: _Namesakes) -> dict[_Triple, list[Place]]:
    """The places of each edge whose ends both have a type."""
    places: dict[_Triple, list[Place]] = {}
    for edge in edges:
        source_type, target_type = table("implied types").get(edge.relation, ["-", "-"])
        source = _typed(edge.source, source_type, namesakes)
        target = _typed(edge.target, target_type, namesakes)
        if source and target:
            places.setdefault((source, edge.relation, target), []).append(edge.place)
    return places


def _typed(node: Node, implied_type: str, namesakes: _Namesakes) -> Node | None:
    """A bare name takes the type that other edges give it, else the one that its relation implies."""
    by_type = namesakes.get(node.name.lower(), {})
    if node.type:
        return by_type[node.type]
    if len(by_type) == 1:
        return next(iter(by_type.values()))
    if not by_type and implied_type != "-" and _IDENTIFIER.fullmatch(node.name):
        return Node(implied_type, node.name)
    return None


def wrong_targets(edges: Sequence[Edge]) -> Iterator[Flag]:
    """A flag for each edge that ends at a type that its relation does not allow."""
    for edge in edges:
        allowed = table("targets").get(edge.relation)
        if allowed and edge.target.type not in allowed:
            message = f"{edge.source} {edge.relation} {edge.target}: the target must be {', '.join(allowed)}"
            yield Flag("category error", message, edge.evidence)


def incident_edges(lessons: Sequence[Lesson]) -> list[Edge]:
    """The cause, impact and remedy of each incident, and which incident it repeats."""
    edges = []
    for lesson in lessons:
        earlier = Node("incident", "")
        for citation in sorted(lesson.evidence, key=lambda citation: citation.date):
            if not citation.incident:
                continue
            node = Node("incident", f"{citation.date} {citation.text}")
            places = (Place(citation.path, 1, 1, citation.text),)
            for source, relation, target in _incident_triples(node, citation.incident, earlier):
                if source.name and target.name:
                    edges.append(Edge(source, relation, target, "recorded", places))
            earlier = node
    return edges


def _incident_triples(node: Node, incident: Incident, earlier: Node) -> list[_Triple]:
    cause = Node("cause", incident.cause)
    impact = Node("impact", incident.impact)
    remedied = impact if impact.name else node
    return [
        (node, "caused_by", cause),
        (node, "had_impact", impact),
        (cause, "led_to", impact),
        (remedied, "remedied_by", Node("remedy", incident.remedy)),
        (node, "recurrence_of", earlier),
    ]
