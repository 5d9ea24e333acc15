"""The terms of a lesson, and how far two lessons' terms overlap.

The weights are fixed. In a journal, the words of a repeated lesson are the common ones and the rare shared words are
file names, so rarity within the journal points the wrong way.
"""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from math import fsum, sqrt
from typing import NamedTuple

from interlore_ci.text.similarity import common_discounts
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import stem, stem_set, terms

TITLE_WEIGHT = 3
PROBLEM_WEIGHT = 1  # it describes one place, and a repeat happens in another
LEARNING_WEIGHT = 2
ACTION_WEIGHT = 2
DAMPING = 0.75  # the power of a term's count, so that one word said often does not decide alone
GENERIC_WEIGHT = 0.5

Terms = Mapping[str, int]

_LISTS = "lore/grouping/terms"
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_FILE_NAME = re.compile(r"(?<![\w/.-])[\w/.-]{1,200}\.(?:[jt]sx?|py|go|rb|rs|md|java|kt|cs|php|swift|dart|vue|hs)\b")
_TOKEN = re.compile(r"[\w.-]{4,}", re.ASCII)
_JOINT = re.compile("[-_.][A-Za-z]|[a-z][A-Z]")
_WHERE = re.compile(" (?:in|for|from|via) ")


class WeightedTerms(NamedTuple):
    weights: dict[str, float]
    total: float


def subject(title: str) -> str:
    """The title up to the word that says where: "Path traversal" of "Path traversal in the upload form"."""
    return _WHERE.split(title)[0]


def lesson_terms(title: str, problem: str, learning: str, action: str) -> dict[str, int]:
    """How often each term occurs, counted by the weight of the part that it stands in."""
    parts = ((title, TITLE_WEIGHT), (problem, PROBLEM_WEIGHT), (learning, LEARNING_WEIGHT), (action, ACTION_WEIGHT))
    counts: Counter[str] = Counter()
    for text, times in parts:
        for term in topic_terms(text):
            counts[term] += times
    return dict(counts)


def topic_terms(text: str) -> list[str]:
    """The stems of a text without its file names. Synonyms give one stem."""
    synonyms = _synonyms()
    found = terms(_CAMEL_HUMP.sub(" ", _FILE_NAME.sub(" ", text)))
    # A pair that starts in hiragana is grammar, like our stop words.
    return [synonyms.get(term, term) for term in found if not "\u3040" <= term[0] <= "\u309f"]


def code_names(text: str) -> set[str]:
    """Names such as `aria-live`, `read_csv`, `Math.max` and `useMemo`, but no file's name."""
    names = set()
    for token in _TOKEN.findall(_FILE_NAME.sub(" ", text)):
        name = token.strip(".-_")
        if len(name) > 3 and name[0].isalpha() and _JOINT.search(name):
            names.add(name.lower())
    return names


def weight(term: str) -> float:
    return _weights().get(term, 1.0)


def weighted(counts: Terms) -> WeightedTerms:
    weights = {term: count**DAMPING * weight(term) for term, count in counts.items()}
    return WeightedTerms(weights, fsum(weights.values()))


def overlap(a: WeightedTerms, b: WeightedTerms) -> float:
    """The weight that two texts share, from 0 to 1."""
    ours, theirs = a.weights, b.weights
    # fsum gives the same result in whatever order the set lists its terms.
    shared = fsum([min(ours[term], theirs[term]) for term in ours.keys() & theirs.keys()])
    if not shared:
        return 0.0
    return shared / sqrt(a.total * b.total)


@cache
def _weights() -> dict[str, float]:
    weights = dict(common_discounts())
    for term in stem_set(_LISTS, "generic"):
        weights[term] = min(weights.get(term, 1.0), GENERIC_WEIGHT)
    return weights


@cache
def _synonyms() -> dict[str, str]:
    synonyms: dict[str, str] = {}
    for line in word_lists(_LISTS)["synonyms"]:
        group = list(map(stem, line.split()))
        synonyms |= dict.fromkeys(group, group[0])
    return synonyms
