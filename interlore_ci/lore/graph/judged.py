"""Asks the judge for the edges that documents state in their own words, checks the reply, and remembers it."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from interlore_ci.judge.passages import letters
from interlore_ci.judge.prompts import fill, quoted, title
from interlore_ci.judge.reply import TEXT, find_object, list_of, object_schema
from interlore_ci.judge.session import JudgeSession, Question
from interlore_ci.lore.graph.build import graph_paths, is_withdrawn
from interlore_ci.lore.graph.mermaid import is_flowchart
from interlore_ci.lore.graph.statements import block_place, is_person
from interlore_ci.lore.graph.values import Node, StatedEdge
from interlore_ci.lore.graph.vocabulary import main_names, table
from interlore_ci.lore.judging import (
    PROMPT_CHARACTERS,
    JudgedRun,
    batches,
    is_quoted,
    load_answers,
    may_send,
    objects,
    save_answers,
    texts,
    within_cap,
)
from interlore_ci.lore.store import Lore
from interlore_ci.lore.values import short_hash
from interlore_ci.model.document import Block, Notice, shorten

FILE_NAME = "graph.json"
EXCERPT_CHARACTERS = 8000
LONGEST_NAME = 60

_KEYS = ("excerpt", "quote", "source_type", "source", "relation", "target_type", "target")
SCHEMA = object_schema(edges=list_of(object_schema(**dict.fromkeys(_KEYS, TEXT))))


class _Excerpt(NamedTuple):
    """Some blocks of one document."""

    path: str
    blocks: list[Block]
    text: str  # as a request shows it


class GraphJudge:
    """The judge's answers about the graph's documents, and the requests for the excerpts that it has not read."""

    def __init__(self, run: JudgedRun, lore: Lore) -> None:
        self._run = run
        self._lore = lore
        stored = load_answers(run, FILE_NAME)
        self._read = set(texts(stored.get("read")))  # by the named judge
        self._handed_in = set(texts(stored.get("handed_in")))
        self._answers = objects(stored.get("edges"))

    def edges(self) -> list[StatedEdge]:
        """The stored edges whose excerpts are unchanged."""
        return list(filter(None, map(self._verified, self._answers)))

    def ask(self, judge: JudgeSession) -> None:
        questions = []
        for keys in within_cap(judge, self._batches(self._read, judge.limits.characters), "documents"):
            questions.append(Question(self._prompt(keys), SCHEMA, partial(self._on_reply, keys)))
        judge.ask_all(questions)

    def _on_reply(self, keys: Sequence[str], reply: str) -> list[Question]:
        self._take(reply)
        self._read.update(keys)
        self._save()
        return []

    def prompt(self) -> str:
        """The request for the next excerpts that have no answer, for any model to answer; "" if there are none."""
        requests = self._batches(self._read | self._handed_in, PROMPT_CHARACTERS)
        if not requests:
            return ""
        if len(requests) > 1:
            advice = "hand in its reply, and then ask for the next"
            self._run.warn(Notice("", f"this is the first of {len(requests)} requests; {advice}"))
        return self._prompt(requests[0])

    def hand_in(self, reply: str) -> None:
        """Stores the reply to `prompt`. Raises JudgeError."""
        self._take(reply)
        for keys in self._batches(self._read | self._handed_in, PROMPT_CHARACTERS)[:1]:
            self._handed_in.update(keys)
        self._save()

    @cached_property
    def _excerpts(self) -> dict[str, _Excerpt]:
        """By a hash of their text."""
        snapshot = self._lore.snapshot
        excerpts: dict[str, _Excerpt] = {}
        for path in graph_paths(self._lore):
            parsed = may_send(path, snapshot.config, self._run) and snapshot.parse(path)
            if not parsed or is_withdrawn(parsed):
                continue
            shown = []
            for block in filter(_may_state_edge, parsed.blocks):
                shown.append((block, _block_text(block)))
            for blocks in batches(shown, EXCERPT_CHARACTERS, len(shown)):
                body = "\n".join(map(_block_text, blocks))
                key = f"D-{short_hash(body)}"
                excerpts.setdefault(key, _Excerpt(path, blocks, f"{title(key, path)}\n{body}"))
        return excerpts

    def _batches(self, answered: set[str], characters: int) -> list[list[str]]:
        unread = []
        for key, excerpt in self._excerpts.items():
            if key not in answered:
                unread.append((key, excerpt.text))
        return batches(unread, characters, len(unread))

    def _prompt(self, keys: Sequence[str]) -> str:
        relations = []
        for relation in main_names("edges"):
            if relation in table("targets"):
                relation += f" (to: {', '.join(table('targets')[relation])})"
            relations.append(relation)
        excerpts = "\n\n".join(self._excerpts[key].text for key in keys)
        types = ", ".join(main_names("nodes"))
        return fill("lore/graph/prompt", types=types, relations="; ".join(relations), excerpts=excerpts)

    def _take(self, reply: str) -> None:
        items = objects(find_object(reply, "edges")["edges"])
        verified = list(filter(self._verified, items))
        for item in verified:
            answer = {key: item[key] for key in _KEYS}
            if answer not in self._answers:
                self._answers.append(answer)
        if len(verified) < len(items):
            cause = "each needs a known relation and types, and a quote and two names from one line"
            self._run.warn(Notice("", f"{len(items) - len(verified)} of the judge's edges do not count: {cause}"))

    def _verified(self, item: dict[str, Any]) -> StatedEdge | None:
        """The edge, if its words are the graph's and one block holds its quote and both its names."""
        if not all(isinstance(item.get(key), str) for key in _KEYS) or item["excerpt"] not in self._excerpts:
            return None
        source = Node(item["source_type"], shorten(item["source"].replace("`", "")))
        target = Node(item["target_type"], shorten(item["target"].replace("`", "")))
        if item["relation"] not in main_names("edges") or source == target or not all(map(_is_node, (source, target))):
            return None
        excerpt = self._excerpts[item["excerpt"]]
        for block in excerpt.blocks:
            said = letters(block.text)
            has_names = letters(source.name) in said and letters(target.name) in said
            if has_names and is_quoted(item["quote"], _block_text(block)):
                return StatedEdge(source, item["relation"], target, block_place(excerpt.path, block))
        return None

    def _save(self) -> None:
        read = {"read": sorted(self._read), "handed_in": sorted(self._handed_in)}
        save_answers(self._run, FILE_NAME, {"version": 1, **read, "edges": self._answers})


def _may_state_edge(block: Block) -> bool:
    if block.kind == "code":
        return is_flowchart(block.text)
    return block.kind != "comment"


def _block_text(block: Block) -> str:
    """A block as one quoted line. A row's cells come with the names of their columns."""
    text = block.text
    if block.kind == "row" and block.columns:
        text = "; ".join(map(": ".join, zip(block.columns, block.cells, strict=False)))
    elif block.kind == "heading":
        text = f"# {text}"
    return "".join(quoted(shorten(text, EXCERPT_CHARACTERS)))


def _is_node(node: Node) -> bool:
    has_name = bool(letters(node.name)) and len(node.name) <= LONGEST_NAME
    return has_name and node.type in main_names("nodes") and not is_person(node)
