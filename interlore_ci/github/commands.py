"""Reads `/interlore VERB ID reason` lines from a comment."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from interlore_ci.documents.reader import read_document
from interlore_ci.github.items import Comment
from interlore_ci.model.document import shorten
from interlore_ci.model.errors import UnreadableDocumentError
from interlore_ci.model.finding import VERBS

PREFIX = "/interlore"
MOST_COMMANDS = 20  # in one comment
_LONGEST_REASON = 300
_HTML_QUOTE = re.compile(r"(?<!`)<(/?)(?:blockquote|code|pre|q)\b[^<>]{0,200}>", re.IGNORECASE)


class SlashCommand(NamedTuple):
    verb: str
    finding: str
    reason: str

    @property
    def is_valid(self) -> bool:
        return self.verb in VERBS and bool(self.finding)


def read_commands(comment: Comment) -> list[SlashCommand]:
    """The comment's commands. An edited comment has none: an editor could put words in its author's mouth."""
    if comment.edited or comment.author.is_bot or PREFIX not in comment.body.lower():
        return []
    commands = []
    for line in _own_lines(comment.body):
        prefix, verb, finding, reason = [*line.split(maxsplit=3), "", "", "", ""][:4]
        if prefix.lower() == PREFIX:
            finding = finding.strip("`.,:;").lower()
            commands.append(SlashCommand(verb.lower(), finding, shorten(reason, _LONGEST_REASON)))
    return commands[:MOST_COMMANDS]


def _own_lines(body: str) -> Iterator[str]:
    """The lines of the comment's paragraphs: not quotes, code, lists or hidden HTML."""
    try:
        blocks = read_document("comment.md", _without_html_quotes(body).encode("utf-8", "replace")).blocks
    except UnreadableDocumentError:
        return
    for block in blocks:
        if block.kind == "paragraph" and not block.quoted:
            yield from (block.text[start:end] for start, end in pairwise((0, *block.breaks, None)))


def _without_html_quotes(body: str) -> str:
    pieces = _HTML_QUOTE.split(body)
    kept, depth = [pieces[0]], 0
    for slash, text in zip(pieces[1::2], pieces[2::2], strict=True):
        if slash:
            depth = max(0, depth - 1)
        else:
            depth += 1
        if depth:
            text = "…"
        kept.append(text)
    return "".join(kept)
