"""How alike two lessons are, on a scale of 0 to 100.

Two entries on one topic share about as many words as two that teach one lesson. So the overlap is only one signal of
several: the others ask whether the advice is the same, and whether the pair stands out from its neighbours.
"""

import heapq
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cache, cached_property
from itertools import pairwise
from math import fsum, log
from operator import itemgetter
from typing import NamedTuple

from interlore_ci.lore.grouping.terms import (
    Terms,
    code_names,
    lesson_terms,
    overlap,
    subject,
    topic_terms,
    weight,
    weighted,
)
from interlore_ci.lore.values import Entry, Lesson
from interlore_ci.text.similarity import TermIndex
from interlore_ci.text.word_lists import load_weights, log_odds

SAME = 80  # and up: one lesson
VARIANT = 50  # and up: related lessons

WEIGHTS = "lore/grouping/weights"
KEY_TERMS = 10  # texts are compared only if one has some of the other's most telling terms
NEIGHBOURS = 12
RIVALS = 3
CHANCE_OVERLAP = 0.1  # what a rival is taken to share at least, so that a journal of two entries is no special case
SHORTEST, USUAL_LENGTH, LONGEST = 15, 40, 70  # in terms
UNKNOWN = 0.5  # the value of a signal that a text has nothing for
BEST_PAIR = 0.15  # its share in the score of two groups; the rest is the mean

_Shares = Mapping[str, float]  # each term's share in the weight of some terms


class LessonText(NamedTuple):
    """What is compared of an entry or a lesson."""

    terms: Terms
    title: str = ""
    diagnosis: str = ""
    advice: str = ""


class _Features(NamedTuple):
    subject: _Shares
    point: _Shares  # the terms that both the advice and the rest of the text have
    advised_code: _Shares
    code: Set[str]


def entry_text(entry: Entry) -> LessonText:
    if entry.incident:  # its title is a symptom, not a lesson, and its action items are a to-do list
        return LessonText(entry.terms)
    return LessonText(entry.terms, entry.title, f"{entry.problem} {entry.learning}", entry.action)


def lesson_text(lesson: Lesson) -> LessonText:
    went_wrong = lesson.went_wrong
    if went_wrong in lesson.pattern:
        went_wrong = ""
    terms = lesson_terms(lesson.title, went_wrong, lesson.pattern, lesson.implication)
    return LessonText(terms, lesson.title, f"{went_wrong} {lesson.pattern}", lesson.implication)


class Comparison:
    """Compares the texts of a collection, which are known by their position. Every result is computed once."""

    def __init__(self, texts: Sequence[LessonText]) -> None:
        self._texts = texts
        self._weighted = cache(lambda at: weighted(texts[at].terms))
        self._features = cache(lambda at: _features(texts[at]))
        self._overlap = cache(lambda a, b: overlap(self._weighted(a), self._weighted(b)))
        self._odds = cache(lambda a, b: log_odds(self.signals(a, b), load_weights(WEIGHTS)))
        self.nearest = cache(self._nearest)

    def overlap(self, a: int, b: int) -> float:
        return self._overlap(min(a, b), max(a, b))

    def odds(self, a: int, b: int) -> float:
        """The log-odds that the two teach one lesson."""
        return self._odds(min(a, b), max(a, b))

    def signals(self, a: int, b: int) -> dict[str, float]:
        signals = {"overlap": self.overlap(a, b)}
        backwards = self._one_way(b, a)
        for name, value in self._one_way(a, b).items():
            signals[name] = (value + backwards[name]) / 2
        return signals

    def _one_way(self, a: int, b: int) -> dict[str, float]:
        own = self._features(a)
        other = self._texts[b].terms.keys()
        length = min(max(len(self._texts[a].terms), SHORTEST), LONGEST)
        return {
            "same subject": _share(own.subject, other),  # "Path traversal" in one title, and anywhere in the other text
            "same point": _share(own.point, other),  # one blames polling and advises against it; the other names it
            "advises the same code": _share(own.advised_code, self._features(b).code),  # `aria-live`, not `aria-label`
            "length": log(length / USUAL_LENGTH),  # short texts overlap by chance
            "others come as close": self._rival_overlap(a, b),  # among a dozen entries on focus, any two overlap
        }

    def _rival_overlap(self, a: int, b: int) -> float:
        """The mean overlap of `a` with its nearest texts other than `b`."""
        overlaps = [CHANCE_OVERLAP] * RIVALS
        for rival in self.nearest(a)[: RIVALS + 1]:
            if rival != b:
                overlaps.append(self.overlap(a, rival))
        return sum(heapq.nlargest(RIVALS, overlaps)) / RIVALS

    def _nearest(self, at: int) -> list[int]:
        """The texts that overlap most with this one, the nearest first."""
        weights = self._index.weights
        shared = {}
        for term, count in self._texts[at].terms.items():
            if weights.frequency[term] > 1:
                shared[term] = count
        telling = heapq.nlargest(KEY_TERMS, weights.vector(shared).items(), key=itemgetter(1))
        likely = set(self._index.candidates(dict(telling), 1)) - {at}
        return sorted(likely, key=lambda other: (-self.overlap(at, other), other))[:NEIGHBOURS]

    @cached_property
    def _index(self) -> TermIndex:
        return TermIndex([text.terms for text in self._texts])


def _features(text: LessonText) -> _Features:
    rest = f"{text.title} {text.diagnosis}"
    code_spans = text.advice.split("`")[1::2]
    return _Features(
        subject=_shares(set(topic_terms(subject(text.title)))),
        point=_shares(set(topic_terms(text.advice)).intersection(topic_terms(rest))),
        advised_code=_shares(code_names(" ".join(code_spans))),
        code=code_names(f"{rest} {text.advice}"),
    )


def _shares(terms: Set[str]) -> _Shares:
    total = fsum(map(weight, terms))
    return {term: weight(term) / total for term in terms}


def _share(part: _Shares, whole: Set[str]) -> float:
    if not part:
        return UNKNOWN
    return fsum([share for term, share in part.items() if term in whole])


def similarity(odds: Iterable[float]) -> float:
    """The similarity of two groups, from the log-odds of each pair. The mean keeps a stray member from linking them."""
    scores = list(odds)
    score = (1 - BEST_PAIR) * sum(scores) / len(scores) + BEST_PAIR * max(scores)
    for (low_value, low), (high_value, high) in pairwise(load_weights(WEIGHTS, "scale").items()):
        if score < high:
            share = max(0.0, score - low) / (high - low)
            return round(int(low_value) + share * (int(high_value) - int(low_value)), 6)
    return 100
