"""The advisory graph as a report, as Mermaid and as JSON."""

import re
from typing import Any

from interlore_ci.formats.escaping import code_span, escape_terminal
from interlore_ci.formats.terminal import plural
from interlore_ci.lore.graph.values import Edge, Graph
from interlore_ci.lore.output.reports import table
from interlore_ci.model.document import shorten

_PROPOSALS = {"proposed": "add", "unconfirmed": "remove"}


def notation(edge: Edge) -> str:
    return f"{edge.source} →{edge.relation}→ {edge.target}"


def graph_lines(graph: Graph, catalog: str) -> list[str]:
    counts = (
        plural(len(graph.nodes), "node"),
        plural(len(graph.edges), "edge"),
        plural(len(graph.concepts), "concept"),
    )
    lines = ["# Advisory graph", "", f"{', '.join(counts)}. `--format mermaid` and `--format json` give all of it."]
    titles = {
        "proposed": f"Proposed additions: copy those that are right under '## Graph' in {catalog}",
        "unconfirmed": "Proposed removals: no document states these",
    }
    for status, title in titles.items():
        listed = [
            line
            for edge in graph.edges
            if edge.status == status
            for line in (f"- {code_span(notation(edge))}", f"  - from {code_span(str(edge.evidence[0]))}")
        ]
        lines += ["", f"## {title}", "", *listed] if listed else []
    if not graph.edges:
        lines += ["", "No document states a relation such as 'The checkout service calls the payments API.'"]
    recorded = [edge for edge in graph.edges if edge.status == "recorded"]
    lines += table("From postmortems", ("From", "Relation", "To"), map(_incident_row, recorded))
    rows = [(flag.kind, flag.message, ", ".join(map(str, flag.places[:3]))) for flag in graph.flags]
    return lines + table("Concept audit", ("Flag", "What", "Where"), rows)


def _incident_row(edge: Edge) -> tuple[str, str, str]:
    return shorten(str(edge.source), 48), edge.relation, shorten(str(edge.target), 56)


def graph_mermaid(graph: Graph) -> list[str]:
    """Dotted edges are proposals."""
    names = {node: f"n{number}" for number, node in enumerate(graph.nodes)}
    lines = ["flowchart LR", *(f'    {name}["{node.type}: {_label(node.name)}"]' for node, name in names.items())]
    arrows = (
        f"    {names[edge.source]} -{'.' * (edge.status in _PROPOSALS)}->|{edge.relation}| {names[edge.target]}"
        for edge in graph.edges
    )
    return [*lines, *dict.fromkeys(arrows)]


def _label(text: str) -> str:
    return re.sub(
        r'["#<>&%;\\]', lambda found: f"#{ord(found[0])};", shorten(escape_terminal(text.replace("`", "")), 80)
    )


def graph_json(graph: Graph) -> dict[str, Any]:
    return {
        "nodes": [{"id": str(node), **node._asdict()} for node in graph.nodes],
        "edges": [
            edge._asdict()
            | {"source": str(edge.source), "target": str(edge.target)}
            | {"evidence": [place._asdict() for place in edge.evidence]}
            for edge in graph.edges
        ],
        "concepts": [concept._asdict() | {"place": concept.place._asdict()} for concept in graph.concepts],
        "audit": [flag._asdict() | {"places": [place._asdict() for place in flag.places]} for flag in graph.flags],
        "proposals": [
            {"action": _PROPOSALS[edge.status], "edge": notation(edge)}
            for edge in graph.edges
            if edge.status in _PROPOSALS
        ],
    }
