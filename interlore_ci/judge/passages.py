"""The pieces of text that a model is shown, and where a quote from it stands among them."""

import hashlib
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from interlore_ci.model.detector import SnapshotView
from interlore_ci.model.document import Block, Place, shorten
from interlore_ci.text.words import sentences, words

SHORTEST_QUOTE = 2  # words, unless it is the whole passage
QUOTED_WHOLE = 240  # characters; of a longer passage, a finding shows only the sentences concerned
SHORT_LINE = 60
_NOT_LETTERS = re.compile(r"[\W_]+")


class Passage(NamedTuple):
    """A block of a document, with its lines as they were written."""

    path: str
    block: Block
    source: str

    @property
    def key(self) -> str:
        return block_key(self.block)

    def holds(self, line: int) -> bool:
        return self.block.line <= line <= self.block.end_line


def block_key(block: Block) -> str:
    """Names a block by its words and its heading, so that moving or rewrapping it changes nothing."""
    heading = "".join(block.headings[-1:])
    return digest(letters(heading), letters(block.text))


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode("utf-8", "replace")).hexdigest()[:20]


def letters(text: str) -> str:
    """Quotes are compared by their letters and digits, which works in any script and ignores markup."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFC", text).casefold())


def passages_of(path: str, blocks: Iterable[Block], text: str) -> list[Passage]:
    lines = text.split("\n")
    return [Passage(path, block, "\n".join(lines[block.line - 1 : block.end_line])) for block in blocks]


def read_passages(snapshot: SnapshotView, path: str) -> list[Passage]:
    """Every block of a document; none if it cannot be read."""
    found = snapshot.cached(
        "passages", path, lambda parsed: passages_of(path, parsed.blocks, snapshot.text(path)), warn=False
    )
    return found or []


def distinct(passages: Iterable[Passage]) -> list[Passage]:
    """Teams copy their rules into each agent's file. A short line is a copy only under the same heading."""
    first: dict[str, Passage] = {}
    for passage in passages:
        text = passage.block.text
        first.setdefault(letters(text) if len(text) > SHORT_LINE else passage.key, passage)
    return list(first.values())


def passage_at(passages: Iterable[Passage], line: int) -> Passage | None:
    return next((passage for passage in passages if passage.holds(line)), None)


def find_quote(quote: str, passages: Sequence[Passage]) -> Passage | None:
    """The passage in which the quote stands. Of several that it runs across, the one that holds most of it."""
    wanted = letters(quote)
    if len(words(quote)) < SHORTEST_QUOTE:
        return next((passage for passage in passages if wanted and letters(passage.block.text) == wanted), None)
    # A model may copy a link as it is written, or only its words.
    shares = _shares(wanted, [passage.source for passage in passages])
    shares = shares or _shares(wanted, [passage.block.text for passage in passages])
    return passages[max(shares, key=shares.__getitem__)] if shares else None


def place_of(quote: str, passage: Passage) -> Place:
    """The passage's own words around the quote, and the lines that hold it."""
    block, wanted = passage.block, letters(quote)
    if len(block.text) <= QUOTED_WHOLE and block.kind != "code":
        return Place(passage.path, block.line, block.end_line, shorten(block.text))
    lines = passage.source.split("\n")
    held = list(_shares(wanted, lines)) or range(len(lines))
    pieces = lines if block.kind == "code" else sentences(block.text)
    around = " ".join(pieces[index] for index in _shares(wanted, pieces))
    excerpt = around if 0 < len(around) <= QUOTED_WHOLE else _from_quote(around or block.text, wanted)
    return Place(passage.path, block.line + held[0], block.line + held[-1], shorten(excerpt))


def _from_quote(text: str, wanted: str) -> str:
    """A long sentence, from a few words before the quote."""
    pieces = text.split()
    start = max(0, min(_shares(wanted, pieces), default=0) - 6)
    return ("… " if start else "") + " ".join(pieces[start:])


def _shares(wanted: str, pieces: Sequence[str]) -> dict[int, int]:
    """Where the letters first stand in the joined pieces: how many of them each piece holds, by its index."""
    plain = [letters(piece) for piece in pieces]
    start = "".join(plain).find(wanted)
    if start < 0 or not wanted:
        return {}
    end = start + len(wanted)
    offsets = [0, *accumulate(map(len, plain))]
    first, last = bisect_right(offsets, start) - 1, bisect_right(offsets, end - 1) - 1
    return {index: min(end, offsets[index + 1]) - max(start, offsets[index]) for index in range(first, last + 1)}
