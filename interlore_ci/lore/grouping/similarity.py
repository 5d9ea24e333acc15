"""How alike two lessons are, on the spec's scale of 0 to 100.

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

from interlore_ci.detectors.odds import log_odds
from interlore_ci.lore.grouping.terms import (
    Terms,
    code_names,
    lesson_terms,
    overlap,
    subject,
    topic_terms,
    weighed,
    weight,
)
from interlore_ci.lore.values import Entry, Lesson
from interlore_ci.text.similarity import TermIndex
from interlore_ci.text.word_lists import word_lists

SAME = 80  # and up: one lesson
VARIANT = 50  # and up: related lessons

KEY_TERMS = 10  # texts are compared only if one has some of the other's most telling terms
NEIGHBOURS = 12
RIVALS = 3
CHANCE_OVERLAP = 0.1  # what a rival is taken to share at least, so that a journal of two entries is no special case
LENGTHS = (15, 40, 70)  # in terms: the least that counts, the usual, and the most
UNKNOWN = 0.5  # the value of a signal that a text has nothing for
BEST_PAIR = 0.15  # its share in the score of two groups; the rest is the mean

_Shares = Mapping[str, float]  # of the weight of some terms


class LessonText(NamedTuple):
    terms: Terms
    title: str = ""
    diagnosis: str = ""
    advice: str = ""


class _Gist(NamedTuple):
    subject: _Shares
    point: _Shares  # the terms that both the advice and the rest of the text have
    advised_code: _Shares
    code: Set[str]


def entry_text(entry: Entry) -> LessonText:
    if entry.incident:  # its title is a symptom, not a lesson, and its action items are a to-do list
        return LessonText(entry.terms)
    return LessonText(entry.terms, entry.title, f"{entry.problem} {entry.learning}", entry.action)


def lesson_text(lesson: Lesson) -> LessonText:
    wrong = "" if lesson.went_wrong in lesson.pattern else lesson.went_wrong
    terms = lesson_terms(lesson.title, wrong, lesson.pattern, lesson.implication)
    return LessonText(terms, lesson.title, f"{wrong} {lesson.pattern}", lesson.implication)


class Comparison:
    """Texts are known by their position."""

    def __init__(self, texts: Sequence[LessonText]) -> None:
        self._texts = texts
        self._weighed = cache(lambda at: weighed(texts[at].terms))
        self._gist = cache(lambda at: _gist(texts[at]))
        self._overlap = cache(lambda a, b: overlap(self._weighed(a), self._weighed(b)))
        self._odds = cache(lambda a, b: log_odds(self.signals(a, b), _fitted("weights")))
        self._rivals = cache(lambda at: [(self.overlap(at, rival), rival) for rival in self.nearest(at)[: RIVALS + 1]])
        self.nearest = cache(self._nearest)

    def overlap(self, a: int, b: int) -> float:
        return self._overlap(a, b) if a < b else self._overlap(b, a)

    def odds(self, a: int, b: int) -> float:
        """The log-odds that the two teach one lesson."""
        return self._odds(a, b) if a < b else self._odds(b, a)

    def signals(self, a: int, b: int) -> dict[str, float]:
        ours, theirs = self._one_way(a, b), self._one_way(b, a)
        return {"overlap": self.overlap(a, b)} | {name: (ours[name] + theirs[name]) / 2 for name in ours}

    def _one_way(self, a: int, b: int) -> dict[str, float]:
        own, other = self._gist(a), self._texts[b].terms.keys()
        least, usual, most = LENGTHS
        rivals = [shared for shared, rival in self._rivals(a) if rival != b and shared > CHANCE_OVERLAP]
        return {
            "same subject": _share(own.subject, other),  # "Path traversal" in one title, and anywhere in the other text
            "same point": _share(own.point, other),  # one blames polling and advises against it; the other names it
            "advises the same code": _share(own.advised_code, self._gist(b).code),  # `aria-live`, not `aria-label`
            "length": log(min(max(len(self._texts[a].terms), least), most) / usual),  # short texts overlap by chance
            # Among a dozen entries on keyboard focus, any two overlap.
            "others come as close": sum((rivals + [CHANCE_OVERLAP] * RIVALS)[:RIVALS]) / RIVALS,
        }

    def _nearest(self, at: int) -> list[int]:
        """By overlap, the nearest first."""
        weights = self._index.weights
        shared = weights.vector({term: n for term, n in self._texts[at].terms.items() if weights.frequency[term] > 1})
        likely = self._index.candidates(dict(heapq.nlargest(KEY_TERMS, shared.items(), key=itemgetter(1))), 1)
        return sorted(set(likely) - {at}, key=lambda other: (-self.overlap(at, other), other))[:NEIGHBOURS]

    @cached_property
    def _index(self) -> TermIndex:
        return TermIndex([text.terms for text in self._texts])


def _gist(text: LessonText) -> _Gist:
    rest = f"{text.title} {text.diagnosis}"
    return _Gist(
        subject=_shares(set(topic_terms(subject(text.title)))),
        point=_shares(set(topic_terms(text.advice)).intersection(topic_terms(rest))),
        advised_code=_shares(code_names(" ".join(text.advice.split("`")[1::2]))),
        code=code_names(f"{rest} {text.advice}"),
    )


def _shares(terms: Set[str]) -> _Shares:
    total = fsum(map(weight, terms))
    return {term: weight(term) / total for term in terms}


def _share(part: _Shares, whole: Set[str]) -> float:
    return fsum([share for term, share in part.items() if term in whole]) if part else UNKNOWN


def similarity(odds: Iterable[float]) -> float:
    """Of two groups, from the log-odds of each pair. The mean keeps one stray member from linking them."""
    scores = list(odds)
    score = (1 - BEST_PAIR) * sum(scores) / len(scores) + BEST_PAIR * max(scores)
    for (low_value, low), (high_value, high) in pairwise(_fitted("scale").items()):
        if score < high:
            share = max(0.0, score - low) / (high - low)
            return round(int(low_value) + share * (int(high_value) - int(low_value)), 6)
    return 100


def verdict(score: float) -> str:
    return "same" if score >= SAME else "variant" if score >= VARIANT else "new"


@cache
def _fitted(section: str) -> dict[str, float]:
    rows = (line.split(" ", 1) for line in word_lists("lore/grouping/weights")[section])
    return {name: float(value) for value, name in rows}
