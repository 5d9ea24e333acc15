"""TF-IDF over stems: vectors, their cosine, and an index that finds the nearest texts without reading them all."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from heapq import nsmallest
from itertools import chain
from math import hypot, log, sqrt

from interlore_ci.text.word_lists import common_word_weights
from interlore_ci.text.words import terms

Counts = Mapping[str, float]  # how often a text has each term, 1 or more
Vector = dict[str, float]  # of length 1, or empty

# A query reads this many postings, rarest terms first, and then scores this many candidates exactly.
MOST_POSTINGS = 1500
CANDIDATES = 30
# Two texts are compared if they share one of their rarest terms, and stand this close in that term's list.
BLOCKING_TERMS = 4
BLOCK_WINDOW = 40


def term_counts(text: str) -> dict[str, int]:
    """A plain dict, so that it can be cached."""
    return dict(Counter(terms(text)))


@cache
def common_discounts() -> Mapping[str, float]:
    """A factor below 1 for each common stem. A small collection cannot show that "service" is common."""
    return {term: sqrt(weight) for term, weight in common_word_weights().items()}


def cosine(a: Vector, b: Vector) -> float:
    if len(a) > len(b):
        a, b = b, a
    return sum([weight * b[term] for term, weight in a.items() if term in b])


class Weights:
    """How rare each term is in a collection. The weights are smoothed, so a collection of two texts works too."""

    def __init__(self, texts: Sequence[Iterable[str]], discounts: Mapping[str, float] | None = None) -> None:
        """Each text is its distinct terms. `discounts` scale the terms that are known to say little anywhere."""
        self._discounts = discounts or {}
        self.size = len(texts)
        self.frequency = Counter(chain.from_iterable(texts))
        self.idf = cache(self._idf)

    @classmethod
    def of_frequencies(
        cls, size: int, frequency: Mapping[str, int], discounts: Mapping[str, float] | None = None
    ) -> "Weights":
        """For a collection of `size` texts, where it is known how many hold each term."""
        weights = cls((), discounts)
        weights.size = size
        weights.frequency.update(frequency)
        return weights

    def _idf(self, term: str) -> float:
        return log((self.size + 2) / (self.frequency.get(term, 0) + 0.5)) * self._discounts.get(term, 1.0)

    def vector(self, counts: Counts) -> Vector:
        idf = self.idf
        raw = {term: (1 + log(count)) * idf(term) for term, count in counts.items()}
        length = hypot(*raw.values())
        return {term: weight / length for term, weight in raw.items()}


class TermIndex:
    """Texts are known by their position in `texts`. Ties go to the earlier one, so pass them in a fixed order."""

    def __init__(self, texts: Sequence[Collection[str]], discounts: Mapping[str, float] | None = None) -> None:
        """Each text is its distinct terms."""
        self._texts = texts
        self._postings: dict[str, list[int]] = {}
        self.weights = Weights(texts, discounts)

    def candidates(self, wanted: Vector, n: int, accept: Callable[[int], bool] | None = None) -> list[int]:
        """Texts that `accept` allows, and enough of them to hold the `n` nearest nearly always."""
        rough: dict[int, float] = {}
        budget = MOST_POSTINGS
        shared = self._rarest(wanted)
        self._invert(shared)
        for term in shared:
            postings = self._postings[term]
            if len(postings) > budget and len(rough) >= n:
                break
            budget -= len(postings)
            gain = wanted[term] * self.weights.idf(term)
            for position in filter(accept, postings) if accept else postings:
                rough[position] = rough.get(position, 0.0) + gain
        ranked = [(-gain / sqrt(len(self._texts[position])), position) for position, gain in rough.items()]
        return [position for _, position in nsmallest(max(CANDIDATES, 3 * n), ranked)]

    def expect(self, terms: Iterable[str]) -> None:
        """Spares listing every term, where those of all the coming queries are known."""
        self._invert(self._rarest(terms))

    def _rarest(self, text: Iterable[str]) -> list[str]:
        frequency = self.weights.frequency
        return sorted((term for term in text if term in frequency), key=lambda term: (frequency[term], term))

    def _invert(self, terms: Sequence[str]) -> None:
        """The hook asks once, so the first query lists only its own terms. The next one that needs more lists all."""
        if any(term not in self._postings for term in terms):
            listed = set(self.weights.frequency if self._postings else terms)
            self._postings = {term: [] for term in listed}
            for position, text in enumerate(self._texts):
                for term in listed.intersection(text):
                    self._postings[term].append(position)


class SimilarityIndex(TermIndex):
    def __init__(self, texts: Sequence[Counts]) -> None:
        super().__init__(texts)
        self.texts = texts
        self._vectors: dict[int, Vector] = {}

    def vector(self, position: int) -> Vector:
        if position not in self._vectors:
            self._vectors[position] = self.weights.vector(self.texts[position])
        return self._vectors[position]

    def nearest(self, query: Counts, n: int, accept: Callable[[int], bool] | None = None) -> list[tuple[int, float]]:
        """Up to `n` (position, cosine), best first, among the texts that share a term and that `accept` allows."""
        wanted = self.weights.vector(query)
        scored = []
        for position in self.candidates(wanted, n, accept):
            scored.append((position, cosine(wanted, self.vector(position))))
        return sorted(scored, key=lambda hit: (-round(hit[1], 9), hit[0]))[:n]


def earlier_neighbours(texts: Sequence[Collection[str]]) -> Iterator[list[int]]:
    """For each text, the earlier ones that share a rare term with it, in order. Each text is its distinct terms."""
    frequency = Counter(chain.from_iterable(texts))
    blocks: dict[str, list[int]] = {}
    for later, text in enumerate(texts):
        shared = sorted([(frequency[term], term) for term in text if frequency[term] > 1])
        earlier: set[int] = set()
        for _, term in shared[:BLOCKING_TERMS]:
            block = blocks.setdefault(term, [])
            earlier.update(block[-BLOCK_WINDOW:])
            block.append(later)
        yield sorted(earlier)
