"""What words mean, as far as lists can say: synonyms, kinds of a thing, and how much a word tells.

A word's sense is "~" and the first entry of its line of synonyms, or else its stem.
"""

from functools import cache
from typing import NamedTuple

from interlore_ci.model.principle import Pattern
from interlore_ci.text.word_lists import common_word_weights, word_lists
from interlore_ci.text.words import stem, words

ARTICLES = frozenset({"a", "an", "the"})


class SenseEntry(NamedTuple):
    pattern: Pattern
    sense: str  # "" if the phrase has no synonyms
    broader: list[str]  # the senses of what it is a kind of: "Sentry" is telemetry


def pattern_of(phrase: str) -> Pattern:
    return tuple(stem(word) for word in words(phrase) if word not in ARTICLES)


@cache
def entries_from(first: str) -> list[SenseEntry]:
    """The entries whose first stem this is, the longest first. A hook's few decisions need few of them."""
    found: dict[Pattern, SenseEntry] = {}
    for phrase, listing in _listings().get(first, ()):
        pattern = pattern_of(phrase)
        entry = found.setdefault(pattern, SenseEntry(pattern, listing.sense, []))
        entry.broader.extend(listing.broader)
    return sorted(found.values(), key=lambda entry: -len(entry.pattern))


@cache
def _listings() -> dict[str, list[tuple[str, SenseEntry]]]:
    """By first stem: each phrase of text/senses.txt, with what its line says of it."""
    lists = word_lists("text/senses")
    lines = [(line, SenseEntry((), sense, [])) for sense, line in _synonyms().items()]
    for general, _, members in (line.partition(": ") for line in lists["kinds"]):
        lines += [(general, SenseEntry((), f"~{general}", [])), (members, SenseEntry((), "", [f"~{general}"]))]
    found: dict[str, list[tuple[str, SenseEntry]]] = {}
    for phrases, listing in lines:
        for phrase in phrases.split(", "):
            found.setdefault(stem(phrase.partition(" ")[0]), []).append((phrase, listing))
    return found


@cache
def _synonyms() -> dict[str, str]:
    return {"~" + line.partition(",")[0]: line for line in word_lists("text/senses")["synonyms"]}


def sense_of(pattern: Pattern) -> str:
    return next((entry.sense for first in pattern[:1] for entry in entries_from(first) if entry.pattern == pattern), "")


@cache
def weight(sense: str) -> float:
    """From 0.3 for the commonest words to 1. A line of synonyms is as common as its commonest word."""
    if not sense.startswith("~"):
        return common_word_weights().get(sense, 1.0)
    patterns = map(pattern_of, _synonyms().get(sense, sense[1:]).split(", "))
    return min((weight(p[0]) for p in patterns if len(p) == 1 and sense_of(p) == sense), default=1.0)


@cache
def word_set(name: str) -> frozenset[str]:
    """A section of text/reading.txt, as it is spelled there."""
    return frozenset(word_lists("text/reading")[name])


@cache
def stem_set(name: str) -> frozenset[str]:
    return frozenset(map(stem, word_set(name)))
