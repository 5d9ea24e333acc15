"""Finding a rule's quotes again, after the principles file was rewrapped or lightly edited."""

import re
from collections import Counter
from itertools import pairwise

from interlore_ci.model.document import ParsedDocument
from interlore_ci.text.words import stems

FOUND = 0.6  # the share of a quote's word pairs that must still stand together
_MOST_PLACES = 50
_NEGATIONS = frozenset({"no", "not", "never", "t", "cannot", "avoid"})
# What the source has and the parsed text lacks: link targets, tags, list numbers, checkboxes, a fence's language.
_MARKUP = re.compile(
    r"\]\([^()\s]{0,500}\)|<!--.{0,2000}?-->|^[ \t>]{0,40}(?:\d{1,4}[.)] |[-*] \[[xX]\]|```\w{1,20})", re.M
)


class QuoteFinder:
    def __init__(self, parsed: ParsedDocument) -> None:
        self.words: list[str] = []
        self.blocks: list[int] = []  # for each word, the index of its block
        for index, block in enumerate(parsed.blocks):
            found = stems(block.text) if block.kind != "comment" else []
            self.words += found
            self.blocks += [index] * len(found)
        self.places: dict[tuple[str, str], list[int]] = {}
        for at, pair in enumerate(pairwise(self.words)):
            self.places.setdefault(pair, []).append(at)

    def find(self, quote: str) -> list[int]:
        """The indexes of the blocks that hold the quote; none if it is gone, or now says the opposite."""
        wanted = stems(_MARKUP.sub(" ", quote))
        if len(wanted) < 2:
            return [self.blocks[self.words.index(word)] for word in wanted if word in self.words]
        pairs = list(pairwise(wanted))
        hits = [(at - n, n) for n, pair in enumerate(pairs) for at in self.places.get(pair, ())[:_MOST_PLACES]]
        if not hits:
            return []
        shift = Counter(offset for offset, _ in hits).most_common(1)[0][0]
        near = {n: offset + n for offset, n in hits if abs(offset - shift) <= 4 + len(wanted) // 3}
        near |= {n: offset + n for offset, n in hits if offset == shift}
        # One changed word breaks two pairs, which would be most of a short quote's.
        if len(near) + (len(near) > 1) < FOUND * len(pairs):
            return []
        first, last = near[min(near)], near[max(near)] + 1
        before = self._within_block(first, -min(near))
        after = self._within_block(last, len(pairs) - 1 - max(near))
        if _negations(self.words[before : after + 1]) != _negations(wanted):
            return []
        return list(range(self.blocks[first], self.blocks[last] + 1))

    def _within_block(self, at: int, steps: int) -> int:
        end = min(max(at + steps, 0), len(self.words) - 1)
        while self.blocks[end] != self.blocks[at]:
            end += 1 if end < at else -1
        return end


def _negations(found: list[str]) -> int:
    return sum(word in _NEGATIONS for word in found)
