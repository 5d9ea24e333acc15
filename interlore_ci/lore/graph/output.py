"""The advisory graph as a report, as Mermaid and as JSON."""

import re
from collections.abc import Sequence
from typing import Any

from interlore_ci.formats.escaping import code_span, escape_terminal
from interlore_ci.formats.terminal import plural
from interlore_ci.lore.graph.values import Edge, Graph
from interlore_ci.lore.output.reports import table
from interlore_ci.model.document import Place, shorten

_ACTIONS = {"proposed": "add", "unconfirmed": "remove"}  # what is proposed for an edge with this status


def notation(edge: Edge) -> str:
    return f"{edge.source} →{edge.relation}→ {edge.target}"


def graph_lines(graph: Graph, catalog: str) -> list[str]:
    nodes, edges = plural(len(graph.nodes), "node"), plural(len(graph.edges), "edge")
    counts = f"{nodes}, {edges}, {plural(len(graph.concepts), 'concept')}"
    lines = ["# Advisory graph", "", f"{counts}. `--format mermaid` and `--format json` give all of it."]
    additions = f"Proposed additions: copy those that are right under '## Graph' in {catalog}"
    lines += _edge_list(additions, graph.with_status("proposed"))
    lines += _edge_list("Proposed removals: no document states these", graph.with_status("unconfirmed"))
    if not graph.edges:
        lines += ["", "No document states a relation such as 'The checkout service calls the payments API.'"]
    lines += table("From postmortems", ("From", "Relation", "To"), map(_incident_row, graph.with_status("recorded")))
    flags = [(flag.kind, flag.message, ", ".join(map(str, flag.places[:3]))) for flag in graph.flags]
    return lines + table("Concept audit", ("Flag", "What", "Where"), flags)


def _edge_list(title: str, edges: Sequence[Edge]) -> list[str]:
    if not edges:
        return []
    lines = ["", f"## {title}", ""]
    for edge in edges:
        lines += [f"- {code_span(notation(edge))}", f"  - from {code_span(str(edge.evidence[0]))}"]
    return lines


def _incident_row(edge: Edge) -> tuple[str, str, str]:
    return shorten(str(edge.source), 48), edge.relation, shorten(str(edge.target), 56)


def graph_mermaid(graph: Graph) -> list[str]:
    """The graph as a flowchart. Dotted edges are proposals."""
    lines = ["flowchart LR"]
    names = {}
    for number, node in enumerate(graph.nodes):
        names[node] = f"n{number}"
        lines.append(f'    {names[node]}["{node.type}: {_label(node.name)}"]')
    for edge in graph.edges:
        arrow = "-.->" if edge.status in _ACTIONS else "-->"
        lines.append(f"    {names[edge.source]} {arrow}|{edge.relation}| {names[edge.target]}")
    return list(dict.fromkeys(lines))


def _label(text: str) -> str:
    text = shorten(escape_terminal(text.replace("`", "")), 80)
    return re.sub(r'["#<>&%;\\]', lambda found: f"#{ord(found[0])};", text)


def graph_json(graph: Graph) -> dict[str, Any]:
    edges, proposals = [], []
    for edge in graph.edges:
        ends = {"source": str(edge.source), "target": str(edge.target)}
        edges.append(edge._asdict() | ends | {"evidence": _places_json(edge.evidence)})
        if edge.status in _ACTIONS:
            proposals.append({"action": _ACTIONS[edge.status], "edge": notation(edge)})
    return {
        "nodes": [{"id": str(node), **node._asdict()} for node in graph.nodes],
        "edges": edges,
        "concepts": [concept._asdict() | {"place": concept.place._asdict()} for concept in graph.concepts],
        "audit": [flag._asdict() | {"places": _places_json(flag.places)} for flag in graph.flags],
        "proposals": proposals,
    }


def _places_json(places: Sequence[Place]) -> list[dict[str, Any]]:
    return [place._asdict() for place in places]
