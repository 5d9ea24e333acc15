"""The relations that a document states: in our notation, in a sentence, in a table or in a Mermaid diagram."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from interlore_ci.lore.graph.mermaid import Box, arrows
from interlore_ci.lore.graph.values import Node, StatedEdge
from interlore_ci.lore.sources.people import redact_names
from interlore_ci.model.document import Block, Place, shorten
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import sentences, stop_words, words

_Triple = tuple[Node, str, Node]

_NOTATION = re.compile(r"(\w{2,20}:.{1,120}?) ?(?:→|->|--) ?(\w{3,20}) ?(?:→|-->|->) ?(\w{2,20}:.{1,120})")
_TOKEN = re.compile(r"`[^`]{1,80}`|\w(?:[\w./-]{0,78}\w)?|[^\w\s]")


def read_statements(path: str, blocks: Sequence[Block]) -> list[StatedEdge]:
    statements = []
    for block in blocks:
        reader = _in_diagram if block.kind == "code" else _in_row if block.kind == "row" else _in_prose
        for source, relation, target in reader(block) if block.kind != "comment" else ():
            # An owner may be a team, but not a person.
            if source != target and all(redact_names(node.name) == node.name for node in (source, target)):
                place = Place(path, block.line, block.end_line, shorten(block.text, 200))
                statements.append(StatedEdge(source, relation, target, place))
    return statements


def node_type(text: str) -> str:
    return _names("nodes").get(_plain(text), "")


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("_", " ").strip(" \"'`").split())


@cache
def _names(section: str) -> dict[str, str]:
    """Each spelling with its type or relation; a relation that is read backwards starts with <."""
    names: dict[str, str] = {}
    for line in word_lists("lore/graph/words")[section]:
        main, *others = line.split(", ")
        names |= {_plain(name.lstrip("<")): "<" * name.startswith("<") + main for name in (main, *others)}
    return names


def _triple(source: Node | None, wording: str, target: Node | None) -> Iterator[_Triple]:
    relation = _names("edges").get(_plain(wording), "")
    if source and relation and target:
        source, target = (target, source) if relation.startswith("<") else (source, target)
        relation = relation.lstrip("<")
        yield source, "reads_secret" if (relation, target.type) == ("reads", "secret") else relation, target


def _node(text: str, default_type: str = "") -> Node | None:
    """`service:checkout`, "checkout service", or a bare name."""
    text = text.replace("`", "").strip(' ".')
    prefix, colon, rest = text.partition(":")
    if colon and node_type(prefix) and rest.strip():
        return Node(node_type(prefix), rest.strip())
    parts = text.split()
    for size in (2, 1):
        if len(parts) > size and (found := node_type(" ".join(parts[-size:]))):
            return Node(found, " ".join(parts[:-size]))
    named = any(map(str.isalnum, text)) and len(parts) <= 4 and text.lower() not in ("none", "n/a", "tbd")
    return Node(default_type, text) if named else None


def _in_row(row: Block) -> Iterator[_Triple]:
    """`| From | Relation | To |`, or a type over the first column and relations over the others."""
    cells = {_plain(column): cell for column, cell in zip(row.columns, row.cells, strict=False)}
    for source, target in (("from", "to"), ("source", "target")):
        for relation in ("relation", "relationship", "edge"):
            if {source, relation, target} <= cells.keys():
                yield from _triple(_node(cells[source]), cells[relation], _node(cells[target]))
    if row.columns and (kind := node_type(row.columns[0])):
        for column, cell in list(cells.items())[1:]:
            for name in cell.split(",")[:20]:
                other = _node(name, "owner" if column in ("owner", "owned by") else "")
                yield from _triple(_node(row.cells[0], kind), column, other)


def _in_diagram(code: Block) -> Iterator[_Triple]:
    """Real labels say "HTTP POST" or "Write usage", and real boxes seldom end in their type."""
    for source, label, target in arrows(code.text):
        relation = label if _plain(label) in _names("edges") else _suggested("arrow labels", label)
        first, second = _box_node(source, "service"), _box_node(target, "service" if relation == "calls" else "")
        yield from _triple(first, relation, second)


def _box_node(box: Box, default_type: str) -> Node | None:
    if box.name.lower().rpartition(" ")[2] in word_lists("lore/graph/words")["people"]:
        return Node("persona", box.name)
    suggested = "database" if box.cylinder else node_type(box.name) or _suggested("box names", box.name)
    return _node(box.name, suggested or default_type)


def _suggested(section: str, text: str) -> str:
    """By the first word of `text` that suggests anything."""
    suggestions = {
        word: main for main, *cues in map(str.split, word_lists("lore/graph/words")[section]) for word in cues
    }
    return next((suggestions[word] for word in words(text) if word in suggestions), "")


def _in_prose(block: Block) -> Iterator[_Triple]:
    if ":" in block.text[:22] and (found := _NOTATION.fullmatch(block.text[:300].replace("`", ""))):
        yield from _triple(_node(found[1]), found[2], _node(found[3]))
        return
    verbs = _verbs()
    if not block.task and not verbs.isdisjoint(block.text.split()):
        for sentence in sentences(block.text):
            yield from _in_sentence(_TOKEN.findall(sentence))


@cache
def _verbs() -> frozenset[str]:
    """The first word of each wording. A column may be called "Owner", but in a sentence that is no verb."""
    return frozenset(wording.split()[0] for wording in _names("edges")) - {"owner", "dependencies"}


def _in_sentence(tokens: list[str]) -> Iterator[_Triple]:
    lists = word_lists("lore/graph/words")
    if "?" in tokens or any(token.lower() in lists["hedges"] for token in tokens):
        return
    for at in (at for at, token in enumerate(tokens) if token in _verbs()):
        size = next((size for size in (3, 2, 1) if " ".join(tokens[at : at + size]) in _names("edges")), 0)
        before = [token for token in tokens[max(0, at - 6) : at] if token not in lists["adverbs"]]
        source = next(filter(None, (_mention(before[-length:], whole=True) for length in (4, 3, 2, 1))), None)
        after = tokens[at + size : at + size + 4]
        yield from _triple(source, " ".join(tokens[at : at + size]), _mention(after, whole=False))


def _mention(tokens: list[str], whole: bool) -> Node | None:
    """What the tokens start with: "the checkout service", "service `checkout`", "`checkout`" or "ADR-7".

    A name needs "the" or backticks, or any two nouns in a row would be a node.
    """
    definite = bool(tokens) and tokens[0].lower() in ("the", "our")
    tokens = tokens[definite:]
    for size in [len(tokens)] if whole else (3, 2, 1):
        first, *rest = tokens[:size] or [""]
        if rest and (kind := node_type(" ".join(rest))) and (_is_code(first) or (definite and _is_name(first))):
            return Node(kind, first.strip("`"))
        if rest and _is_code(rest[-1]) and (kind := node_type(" ".join([first, *rest[:-1]]))):
            return Node(kind, rest[-1].strip("`"))
        if not rest and definite and first.lower() in word_lists("lore/graph/words")["services"]:
            return Node("service", first.lower())
        if not rest and (_is_code(first) or re.fullmatch(r"ADR-\d{1,5}", first)):
            return Node("" if _is_code(first) else "adr", first.strip("`"))
    return None


def _is_code(token: str) -> bool:
    return token.startswith("`") and len(token) > 2


def _is_name(token: str) -> bool:
    word = token.lower()
    return len(word) > 1 and word not in stop_words() and word not in word_lists("lore/graph/words")["not names"]
