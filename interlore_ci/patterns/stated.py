"""Axes that a decision states itself: "Tabs over spaces", "Use Redis rather than Memcached"."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from interlore_ci.patterns.forms import WORDS
from interlore_ci.text.stance import read_phrases
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import stems, stop_words

MOST_WORDS = 3
_NAME = re.compile(r"[^\W_][\w./-]{0,40}|[,;:()]")
_PRODUCT = re.compile(
    r"(?:^|[:.] |\b[Ww]e (?:will |decided to )?)(?:[Uu]se|[Aa]dopt|[Cc]hose) "
    r"([A-Z][\w+#]{1,30}(?: [A-Z][\w+#]{1,30}){0,2})"
    r"(?= (?:for|as|to|because)\b|[.,]? ?$)"
)
_CONTRASTS = ("over", "instead of", "rather than", "in preference to", "in place of", "not")
_CONTRAST_SIGNS = ("refer", ", not ", *(f" {cue} " for cue in _CONTRASTS if cue != "not"))
_PRODUCT_SIGNS = ("use ", "Use ", "dopt ", "hose ")


class Contrast(NamedTuple):
    chosen: str
    rejected: str


def may_state(text: str) -> bool:
    """A quick test, which any text with a contrast or a chosen product passes."""
    return any(map(text.__contains__, _CONTRAST_SIGNS + _PRODUCT_SIGNS))


def read_contrasts(sentence: str) -> Iterator[Contrast]:
    if not any(map(sentence.__contains__, _CONTRAST_SIGNS)):
        return
    for before, after in pairwise(read_phrases(sentence)):
        # "X, not Y" contrasts two things; "X is not Y" does not.
        contrasted = after.cue in (*_CONTRASTS, "to") and (after.cue != "not" or f", not {after.text[:1]}" in sentence)
        if contrasted and not before.rejected:
            chosen, rejected = _option(before.text), _option(after.text)
            if chosen and rejected and option_key(chosen) != option_key(rejected):
                yield Contrast(chosen, rejected)


def read_product(sentence: str) -> Iterator[Contrast]:
    """A named product that is chosen against nothing in particular: "We will use Kafka for events"."""
    if found := _PRODUCT.search(sentence):
        yield Contrast(found[1], "")


@lru_cache(maxsize=1 << 12)
def option_key(option: str) -> str:
    return " ".join(stems(option))


def _option(phrase: str) -> str:
    """The first run of naming words: "SQLite" in "we chose SQLite for the queue". A long run is no name."""
    names = [name.rstrip(".") for name in _NAME.findall(phrase)]
    for at, name in enumerate(names):
        if name.lower() in _choosing_verbs():
            names = names[at:]
            break
    from_first_name = dropwhile(lambda name: not _names_something(name), names)
    run = list(takewhile(_names_something, from_first_name))
    return " ".join(run) if len(run) <= MOST_WORDS else ""


def _names_something(word: str) -> bool:
    return word[0].isalpha() and word.lower() not in _filler()


@cache
def _choosing_verbs() -> frozenset[str]:
    return frozenset({"use", "uses", *word_lists("text/stance")["preference"]})


@cache
def _filler() -> frozenset[str]:
    return stop_words().union(word_lists(WORDS)["not an option"])
