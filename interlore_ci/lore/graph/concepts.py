"""The concepts that documents define, and their audit. The audit only flags; it never fails a run."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from interlore_ci.lore.graph.statements import node_type
from interlore_ci.lore.graph.values import Concept, Flag, Node
from interlore_ci.lore.grouping.terms import overlap, weighed
from interlore_ci.model.document import Block, Place, shorten
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import stems, terms, words

SAME_DEFINITION = 0.5  # the overlap from which two definitions are one, reworded
MOST_COMPARED = 20  # definitions of one name


def read_concepts(path: str, blocks: Sequence[Block]) -> list[Concept]:
    """Rows under `Concept` or `Term`, and `**Term**: definition` in a glossary."""
    glossary = set(word_lists("lore/graph/words")["glossary headings"])
    concepts = []
    for block in blocks:
        place = Place(path, block.line, block.end_line, shorten(block.text, 200))
        cells = {"_".join(words(column)): cell for column, cell in zip(block.columns, block.cells, strict=False)}
        name = cells.get("concept") or cells.get("term")
        definition = cells.get("definition") or cells.get("meaning")
        if block.lead and block.kind != "row" and block.headings and _plain(block.headings[-1]) in glossary:
            name, definition = block.lead, block.text[len(block.lead) :].lstrip(" :—–-")
        if name and definition:
            concepts.append(
                Concept(
                    name=name.strip(" :`."),
                    definition=definition,
                    place=place,
                    boundary=cells.get("boundary", ""),
                    metric_ref=(cells.get("metric_ref") or cells.get("metric", "")).strip("`-— "),
                    aliases=tuple(filter(None, (alias.strip(" `-—") for alias in cells.get("aliases", "").split(",")))),
                    category=cells.get("category", "").strip("-— "),
                    audience=cells.get("audience", "").strip("-— "),
                )
            )
    return concepts


def _plain(heading: str) -> str:
    return " ".join(word for word in words(heading) if not word.isdigit())


def spellings(concept: Concept) -> list[str]:
    return list(dict.fromkeys(filter(None, (" ".join(stems(name)) for name in (concept.name, *concept.aliases)))))


def audit(concepts: Sequence[Concept], nodes: Sequence[Node], is_used: Callable[[Concept], bool]) -> list[Flag]:
    types: dict[str, set[str]] = {}
    for node in nodes:
        types.setdefault(" ".join(stems(node.name)), set()).add(node.type)
    flags = list(_between_namesakes(concepts))
    for concept in concepts:
        flags += _against_graph(concept, types)
        if not is_used(concept) and types.keys().isdisjoint(spellings(concept)):
            flags.append(Flag("orphan", f"'{concept.name}' is defined, but no document uses it", (concept.place,)))
    return list(dict.fromkeys(flags))


def _between_namesakes(concepts: Sequence[Concept]) -> Iterator[Flag]:
    by_spelling: dict[str, list[Concept]] = {}
    for concept in concepts:
        for spelling in spellings(concept):
            by_spelling.setdefault(spelling, []).append(concept)
    for a, b in (pair for namesakes in by_spelling.values() for pair in combinations(namesakes[:MOST_COMPARED], 2)):
        # One word may rightly mean different things to different audiences.
        if a.audience and b.audience and a.audience.lower() != b.audience.lower():
            continue
        if overlap(*(weighed(dict.fromkeys(terms(concept.definition), 1)) for concept in (a, b))) < SAME_DEFINITION:
            same_name = stems(a.name) == stems(b.name)
            what = f"'{a.name}' has two definitions" if same_name else f"'{a.name}' and '{b.name}' share a name"
            yield Flag("collision", what, (a.place, b.place))
        elif a.category and b.category and stems(a.category) != stems(b.category):
            yield Flag("category error", f"'{a.name}' is both {a.category} and {b.category}", (a.place, b.place))


def _against_graph(concept: Concept, types: dict[str, set[str]]) -> Iterator[Flag]:
    claims = (
        (concept.name, node_type(concept.category)),
        (concept.metric_ref.removeprefix("metric:"), "metric"),
    )
    for name, claimed in claims:
        stated = types.get(" ".join(stems(name)), set())
        if claimed and stated and claimed not in stated:
            message = f"'{name}' is given as {claimed}, but documents use it as {', '.join(sorted(stated))}"
            yield Flag("category error", message, (concept.place,))
