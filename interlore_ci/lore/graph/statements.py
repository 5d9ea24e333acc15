"""Reads the edges that a document states: in our notation, in a sentence, in a table or in a Mermaid diagram."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from interlore_ci.lore.graph.mermaid import Box, arrows
from interlore_ci.lore.graph.values import Node, StatedEdge
from interlore_ci.lore.graph.vocabulary import WORDS, node_type, plain, spellings_of, suggested
from interlore_ci.lore.sources.people import redact_names
from interlore_ci.model.document import Block, Place, shorten
from interlore_ci.text.word_lists import word_set
from interlore_ci.text.words import sentences, stop_words

_Triple = tuple[Node, str, Node]

_NOTATION = re.compile(r"(\w{2,20}:.{1,120}?) ?(?:→|->|--) ?(\w{3,20}) ?(?:→|-->|->) ?(\w{2,20}:.{1,120})")
# Unlike the usual tokenizer, it keeps letter case, code spans and names such as `job.done`.
_TOKEN = re.compile(r"`[^`]{1,80}`|\w(?:[\w./-]{0,78}\w)?|[^\w\s]")


def read_edges(path: str, blocks: Sequence[Block]) -> list[StatedEdge]:
    edges = []
    for block in blocks:
        for source, relation, target in _triples(block):
            if source != target and not is_person(source) and not is_person(target):
                edges.append(StatedEdge(source, relation, target, block_place(path, block)))
    return edges


def block_place(path: str, block: Block) -> Place:
    return Place(path, block.line, block.end_line, shorten(block.text, 200))


def is_person(node: Node) -> bool:
    """An owner may be a team, but not a person."""
    return redact_names(node.name) != node.name


def _triples(block: Block) -> Iterator[_Triple]:
    if block.kind == "code":
        yield from _in_diagram(block)
    elif block.kind == "row":
        yield from _in_row(block)
    elif block.kind != "comment":
        yield from _in_prose(block)


def _triple(source: Node | None, wording: str, target: Node | None) -> Iterator[_Triple]:
    """The edge, if both ends are nodes and the wording names a relation."""
    relation = spellings_of("edges").get(plain(wording), "")
    if not (source and relation and target):
        return
    if relation.startswith("<"):
        source, relation, target = target, relation[1:], source
    if relation == "reads" and target.type == "secret":
        relation = "reads_secret"
    yield source, relation, target


def _node(text: str, default_type: str = "") -> Node | None:
    """Reads `service:checkout`, "checkout service", or a bare name."""
    text = text.replace("`", "").strip(' ".')
    prefix, _, rest = text.partition(":")
    if node_type(prefix) and rest.strip():
        return Node(node_type(prefix), rest.strip())
    parts = text.split()
    for size in (2, 1):
        type_ = node_type(" ".join(parts[-size:]))
        if type_ and len(parts) > size:
            return Node(type_, " ".join(parts[:-size]))
    if any(map(str.isalnum, text)) and len(parts) <= 4 and text.lower() not in ("none", "n/a", "tbd"):
        return Node(default_type, text)
    return None


def _in_row(row: Block) -> Iterator[_Triple]:
    """Reads `| From | Relation | To |`, or a type over the first column and relations over the others."""
    cells = dict(zip(map(plain, row.columns), row.cells, strict=False))
    for source, target in (("from", "to"), ("source", "target")):
        for relation in ("relation", "relationship", "edge"):
            if {source, relation, target} <= cells.keys():
                yield from _triple(_node(cells[source]), cells[relation], _node(cells[target]))
    if not row.columns or not node_type(row.columns[0]):
        return
    first = _node(row.cells[0], node_type(row.columns[0]))
    for column, cell in list(cells.items())[1:]:
        default_type = "owner" if column in ("owner", "owned by") else ""
        for name in cell.split(",")[:20]:
            yield from _triple(first, column, _node(name, default_type))


def _in_diagram(code: Block) -> Iterator[_Triple]:
    """Real labels say "HTTP POST" or "Write usage", and real boxes seldom end in their type, so both are inferred."""
    for source, label, target in arrows(code.text):
        relation = label
        if plain(label) not in spellings_of("edges"):
            relation = suggested("arrow labels", label)
        target_type = "service" if relation == "calls" else ""
        yield from _triple(_box_node(source, "service"), relation, _box_node(target, target_type))


def _box_node(box: Box, default_type: str) -> Node | None:
    if box.name.lower().rpartition(" ")[2] in word_set(WORDS, "people"):
        return Node("persona", box.name)
    if box.cylinder:
        return _node(box.name, "database")
    return _node(box.name, node_type(box.name) or suggested("box names", box.name) or default_type)


def _in_prose(block: Block) -> Iterator[_Triple]:
    notation = ":" in block.text[:22] and _NOTATION.fullmatch(block.text[:300].replace("`", ""))
    if notation:
        yield from _triple(_node(notation[1]), notation[2], _node(notation[3]))
    elif not block.task and not _verbs().isdisjoint(block.text.split()):
        for sentence in sentences(block.text):
            yield from _in_sentence(_TOKEN.findall(sentence))


@cache
def _verbs() -> frozenset[str]:
    """The first word of each relation's spellings, but not those that only name a column."""
    return frozenset(spelling.split()[0] for spelling in spellings_of("edges")) - {"owner", "dependencies"}


def _in_sentence(tokens: list[str]) -> Iterator[_Triple]:
    if "?" in tokens or word_set(WORDS, "hedges").intersection(map(str.lower, tokens)):
        return
    for at, token in enumerate(tokens):
        if token not in _verbs():
            continue
        for end in (at + 3, at + 2, at + 1):
            wording = " ".join(tokens[at:end])
            if wording in spellings_of("edges"):
                yield from _triple(_subject(tokens[max(0, at - 6) : at]), wording, _object(tokens[end : end + 4]))
                break


def _subject(before: list[str]) -> Node | None:
    """The node that the tokens end with."""
    tokens = [token for token in before if token not in word_set(WORDS, "adverbs")]
    for length in (4, 3, 2, 1):
        if node := _mention(tokens[-length:]):
            return node
    return None


def _object(after: list[str]) -> Node | None:
    """The node that the tokens start with."""
    for length in (4, 3, 2, 1):
        if node := _mention(after[:length]):
            return node
    return None


def _mention(tokens: list[str]) -> Node | None:
    """Reads "the checkout service", "service `checkout`", "`checkout`" or "ADR-7".

    A name needs "the" or backticks, or any two nouns in a row would be a node.
    """
    has_article = bool(tokens) and tokens[0].lower() in ("the", "our")
    if has_article:
        tokens = tokens[1:]
    if not tokens:
        return None
    first, last = tokens[0], tokens[-1]
    if len(tokens) == 1:
        return _bare_mention(first, has_article)
    type_after = node_type(" ".join(tokens[1:]))
    if type_after and (_is_code(first) or (has_article and _is_name(first))):
        return Node(type_after, first.strip("`"))
    type_before = node_type(" ".join(tokens[:-1]))
    if type_before and _is_code(last):
        return Node(type_before, last.strip("`"))
    return None


def _bare_mention(token: str, has_article: bool) -> Node | None:
    if has_article and token.lower() in word_set(WORDS, "services"):
        return Node("service", token.lower())
    if _is_code(token):
        return Node("", token.strip("`"))
    if re.fullmatch(r"ADR-\d{1,5}", token):
        return Node("adr", token)
    return None


def _is_code(token: str) -> bool:
    return token.startswith("`") and len(token) > 2


def _is_name(token: str) -> bool:
    word = token.lower()
    return len(word) > 1 and word not in stop_words() and word not in word_set(WORDS, "not names")
