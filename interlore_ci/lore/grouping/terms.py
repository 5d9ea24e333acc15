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

from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import stem, terms

TITLE_WEIGHT = 3
PROBLEM_WEIGHT = 1  # it describes one place, and a repeat happens in another
LEARNING_WEIGHT = 2
ACTION_WEIGHT = 2
DAMPING = 0.75  # the power of a term's count, so that one word said often does not decide alone
GENERIC_WEIGHT = 0.5

Terms = Mapping[str, int]

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_FILE_NAME = re.compile(r"(?<![\w/.-])[\w/.-]{1,200}\.(?:[jt]sx?|py|go|rb|rs|md|java|kt|cs|php|swift|dart|vue|hs)\b")
_TOKEN = re.compile(r"[\w.-]{4,}", re.ASCII)
_JOINT = re.compile("[-_.][A-Za-z]|[a-z][A-Z]")
_WHERE = re.compile(" (?:in|for|from|via) ")


class Weighed(NamedTuple):
    weights: dict[str, float]
    total: float


def subject(title: str) -> str:
    """The title up to the word that says where: "Path traversal" in the upload form."""
    return _WHERE.split(title)[0]


def lesson_terms(title: str, problem: str, learning: str, action: str) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for text, times in (
        (title, TITLE_WEIGHT),
        (problem, PROBLEM_WEIGHT),
        (learning, LEARNING_WEIGHT),
        (action, ACTION_WEIGHT),
    ):
        for term in topic_terms(text):
            counts[term] += times
    return dict(counts)


def topic_terms(text: str) -> list[str]:
    synonyms = _synonyms()
    found = terms(_CAMEL_HUMP.sub(" ", _FILE_NAME.sub(" ", text)))
    # A pair that starts in hiragana is grammar, like our stop words.
    return [synonyms.get(term, term) for term in found if not "\u3040" <= term[0] <= "\u309f"]


def code_names(text: str) -> set[str]:
    """`aria-live`, `read_csv`, `Math.max` and `useMemo`, but no file's name."""
    tokens = (token.strip(".-_") for token in _TOKEN.findall(_FILE_NAME.sub(" ", text)))
    return {token.lower() for token in tokens if len(token) > 3 and token[0].isalpha() and _JOINT.search(token)}


def weight(term: str) -> float:
    return _weights().get(term, 1.0)


def weighed(counts: Terms) -> Weighed:
    fixed = _weights()
    weights = {term: count**DAMPING * fixed.get(term, 1.0) for term, count in counts.items()}
    return Weighed(weights, fsum(weights.values()))


def overlap(a: Weighed, b: Weighed) -> float:
    ours, theirs = a.weights, b.weights
    # fsum gives the same result in whatever order the set lists its terms.
    shared = fsum([min(ours[term], theirs[term]) for term in ours.keys() & theirs.keys()])
    return shared / sqrt(a.total * b.total) if shared else 0.0


@cache
def _weights() -> dict[str, float]:
    weights = {term: sqrt(float(value)) for value, found in word_lists("text/common_words").items() for term in found}
    for term in set(map(stem, word_lists("lore/grouping/terms")["generic"])):
        weights[term] = min(weights.get(term, 1.0), GENERIC_WEIGHT)
    return weights


@cache
def _synonyms() -> dict[str, str]:
    groups = [list(map(stem, line.split())) for line in word_lists("lore/grouping/terms")["synonyms"]]
    return {term: group[0] for group in groups for term in group}
