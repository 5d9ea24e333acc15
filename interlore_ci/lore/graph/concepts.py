"""The concepts that documents define, and their audit. The audit only flags; it never fails a run."""

from collections.abc import Iterator, Sequence, Set
from itertools import combinations

from interlore_ci.lore.graph.statements import block_place
from interlore_ci.lore.graph.values import Concept, Flag, Node
from interlore_ci.lore.graph.vocabulary import WORDS, node_type
from interlore_ci.lore.grouping.terms import WeightedTerms, overlap, weighted
from interlore_ci.model.document import Block
from interlore_ci.text.word_lists import word_set
from interlore_ci.text.words import letter_runs, stems, terms, words

SAME_DEFINITION = 0.5  # the overlap from which two definitions are one, reworded
MOST_COMPARED = 20  # definitions of one name


def read_concepts(path: str, blocks: Sequence[Block]) -> list[Concept]:
    """Reads rows under `Concept` or `Term`, and `**Term**: definition` in a glossary."""
    concepts = []
    for block in blocks:
        cells = {}
        for column, cell in zip(block.columns, block.cells, strict=False):
            cells["_".join(words(column))] = cell
        name = cells.get("concept") or cells.get("term")
        definition = cells.get("definition") or cells.get("meaning")
        if _is_glossary_item(block):
            name, definition = block.lead, block.text[len(block.lead) :].lstrip(" :—–-")
        if not name or not definition:
            continue
        aliases = [alias.strip(" `-—") for alias in cells.get("aliases", "").split(",")]
        concept = Concept(
            name=name.strip(" :`."),
            definition=definition,
            place=block_place(path, block),
            boundary=cells.get("boundary", ""),
            metric_ref=(cells.get("metric_ref") or cells.get("metric", "")).strip("`-— "),
            aliases=tuple(filter(None, aliases)),
            category=cells.get("category", "").strip("-— "),
            audience=cells.get("audience", "").strip("-— "),
        )
        concepts.append(concept)
    return concepts


def _is_glossary_item(block: Block) -> bool:
    if not block.lead or block.kind == "row" or not block.headings:
        return False
    return " ".join(letter_runs(block.headings[-1])) in word_set(WORDS, "glossary headings")


def stemmed(name: str) -> str:
    return " ".join(stems(name))


def spellings(concept: Concept) -> list[str]:
    """The concept's name and aliases, stemmed."""
    names = map(stemmed, (concept.name, *concept.aliases))
    return list(dict.fromkeys(filter(None, names)))


def audit_concepts(concepts: Sequence[Concept], nodes: Sequence[Node], used: Set[str]) -> list[Flag]:
    """The collisions, category errors and orphans. `used` holds the spellings that the documents use."""
    types: dict[str, set[str]] = {}
    for node in nodes:
        types.setdefault(stemmed(node.name), set()).add(node.type)
    flags = list(_between_namesakes(concepts))
    for concept in concepts:
        flags += _against_graph(concept, types)
        if used.isdisjoint(spellings(concept)) and types.keys().isdisjoint(spellings(concept)):
            flags.append(Flag("orphan", f"'{concept.name}' is defined, but no document uses it", (concept.place,)))
    return list(dict.fromkeys(flags))


def _between_namesakes(concepts: Sequence[Concept]) -> Iterator[Flag]:
    by_spelling: dict[str, list[Concept]] = {}
    for concept in concepts:
        for spelling in spellings(concept):
            by_spelling.setdefault(spelling, []).append(concept)
    for namesakes in by_spelling.values():
        for a, b in combinations(namesakes[:MOST_COMPARED], 2):
            yield from _between(a, b)


def _between(a: Concept, b: Concept) -> Iterator[Flag]:
    if a.audience and b.audience and a.audience.lower() != b.audience.lower():
        return  # one word may rightly mean different things to different audiences
    places = (a.place, b.place)
    if overlap(_definition_terms(a), _definition_terms(b)) >= SAME_DEFINITION:
        if a.category and b.category and stems(a.category) != stems(b.category):
            yield Flag("category error", f"'{a.name}' is both {a.category} and {b.category}", places)
    elif stems(a.name) == stems(b.name):
        yield Flag("collision", f"'{a.name}' has two definitions", places)
    else:
        yield Flag("collision", f"'{a.name}' and '{b.name}' share a name", places)


def _definition_terms(concept: Concept) -> WeightedTerms:
    return weighted(dict.fromkeys(terms(concept.definition), 1))


def _against_graph(concept: Concept, types: dict[str, set[str]]) -> Iterator[Flag]:
    claims = (
        (concept.name, node_type(concept.category)),
        (concept.metric_ref.removeprefix("metric:"), "metric"),
    )
    for name, claimed in claims:
        stated = types.get(stemmed(name), set())
        if claimed and stated and claimed not in stated:
            message = f"'{name}' is given as {claimed}, but documents use it as {', '.join(sorted(stated))}"
            yield Flag("category error", message, (concept.place,))
