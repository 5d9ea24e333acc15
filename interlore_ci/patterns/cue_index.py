"""Finds any of some thousands of cues in a sentence. `patterns/tradeoffs/words.txt` describes how a cue is written.

Trying each cue on each sentence would take minutes. So each cue is filed under its two rarest words, and is tried only
if the others are there as well.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cache, cached_property
from itertools import chain, compress, count, product
from operator import call
from typing import NamedTuple

from interlore_ci.patterns.forms import BARRIER, form, forms

MOST_GAP = 4
RARE_RANK = 2000
_UNWANTED = re.compile(r" ! [^+]{1,300}")
_NEEDED = re.compile(r"[^\s.+]{1,400}")
_JOINER = re.compile(r" ([+!]) ")


class CueSpan(NamedTuple):
    start: int
    end: int


class _Part(NamedTuple):
    """What stands between a cue's `+` and `!` signs."""

    wanted: bool
    phrases: list[str]


class FiledCues(NamedTuple):
    """Working this out takes longer than reading a document, so a scan keeps it."""

    keys: list[list[frozenset[str]]]  # for each cue, rarest first
    by_pair: dict[str, dict[str, tuple[int, ...]]]


Keep = Callable[[Callable[[], FiledCues]], FiledCues]  # calls its argument, or gives what that gave in an earlier run


class CueIndex:
    """Cues are known by their position in `cues`. No `..` reaches over punctuation or one of `gap_stops`."""

    def __init__(
        self, cues: Sequence[str], word_sets: Mapping[str, Sequence[str]], gap_stops: Set[str], keep: Keep = call
    ) -> None:
        self._gap_stops = {BARRIER, *gap_stops}
        self._word_sets = word_sets
        self._cues = cues
        self._spell, self._key, self._parts = cache(self._spellings), cache(self._key_words), cache(_parts)
        self._phrase = cache(self._by_first_word)
        self._keys, self._by_pair = keep(self._file_cues)
        self._partners = {word: set(partners) for word, partners in self._by_pair.items()}
        self._rarest = set(self._by_pair)

    def _file_cues(self) -> FiledCues:
        filed = FiledCues([], {})
        for number, cue in enumerate(self._cues):
            needed = sorted(chain.from_iterable(map(self._key, _NEEDED.findall(_UNWANTED.sub("", cue)))))
            keys = [key for _, key in needed]
            filed.keys.append(keys)
            for word in keys[0]:
                partners = filed.by_pair.setdefault(word, {})
                for partner in keys[1] if keys[1:] else [word]:
                    partners[partner] = (*partners.get(partner, ()), number)
        return filed

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {form(word): rank for rank, word in enumerate(self._word_sets.get("common", ()), 1)}

    def possible(self, present: set[str]) -> set[int]:
        """The cues whose words are all present."""
        paired: set[int] = set()
        for word in self._rarest & present:
            for partner in self._partners[word] & present:
                paired.update(self._by_pair[word][partner])
        return self._complete(paired, present) if paired else paired

    def _complete(self, numbers: Iterable[int], present: set[str]) -> set[int]:
        return {number for number in numbers if not any(map(present.isdisjoint, self._keys[number]))}

    def find(self, tokens: list[str], among: Iterable[int] | None = None) -> Iterator[tuple[int, CueSpan]]:
        """`among`: the cues that are possible in a text that the tokens are part of."""
        possible = self.possible(set(tokens)) if among is None else self._complete(among, set(tokens))
        for number in sorted(possible, reverse=True):
            (_, first), *rest = self._parts(self._cues[number])
            hits = self._chains(first, tokens)
            if hits and all(bool(self._chains(phrases, tokens)) == wanted for wanted, phrases in rest):
                yield number, hits[0]

    def _chains(self, phrases: Sequence[str], tokens: list[str]) -> list[CueSpan]:
        """Each place where the phrases follow one another closely."""
        hits = self._spans(phrases[0], tokens)
        for phrase in phrases[1:]:
            if not hits:
                break
            following = self._spans(phrase, tokens)
            longer = []
            for hit in dict.fromkeys(hits):
                for one in following:
                    if self._is_near(hit, one, tokens):
                        longer.append(CueSpan(hit.start, one.end))
                        break
            hits = longer
        return hits

    def _is_near(self, first: CueSpan, second: CueSpan, tokens: list[str]) -> bool:
        gap = second.start - first.end
        return 0 <= gap <= MOST_GAP and self._gap_stops.isdisjoint(tokens[first.end : second.start])

    def _spans(self, phrase: str, tokens: list[str]) -> list[CueSpan]:
        by_first = self._phrase(phrase)
        spans = []
        for at in compress(count(), map(by_first.__contains__, tokens)):  # much faster than a test in the loop
            for spelling in by_first[tokens[at]]:
                end = at + len(spelling)
                if tokens[at:end] == spelling:
                    spans.append(CueSpan(at, end))
        return spans

    def _by_first_word(self, phrase: str) -> dict[str, list[list[str]]]:
        found: dict[str, list[list[str]]] = {}
        for choice in product(*map(self._spell, phrase.split())):
            spelling = list(chain.from_iterable(choice))
            found.setdefault(spelling[0], []).append(spelling)
        return found

    def _key_words(self, word: str) -> list[tuple[float, frozenset[str]]]:
        """Sets of words, with their frequency, one of each being in any match: two for "in-process/in-memory"."""
        if word.endswith("?"):
            return []
        spellings = [sorted(one, key=self._frequency) for one in self._spell(word)]
        keys = dict.fromkeys(frozenset([one[at] for one in spellings]) for at in (0, -1))
        return [(sum(map(self._frequency, key)), key) for key in keys]

    def _frequency(self, token: str) -> float:
        """It falls with the word's rank. One that is not listed is rare, unless it is a mark, a letter or a digit."""
        return 1 / self._ranks.get(token, RARE_RANK) if len(token) > 1 else 1.0

    def _spellings(self, word: str) -> list[list[str]]:
        """The forms of each alternative in a cue's word: "a/b", "@a-word-set", or "optional?"."""
        spellings: list[list[str]] = []
        for name in word.removesuffix("?").split("/"):
            if name[0] == "@":
                spellings += map(forms, self._word_sets[name[1:]])
            else:
                spellings.append(forms(name))
        if word.endswith("?"):
            spellings.append([])
        return spellings


def _parts(cue: str) -> list[_Part]:
    pieces = ["+", *_JOINER.split(cue)]
    return [_Part(joiner == "+", part.split(" .. ")) for joiner, part in zip(pieces[::2], pieces[1::2], strict=True)]
