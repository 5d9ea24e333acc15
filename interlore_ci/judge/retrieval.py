"""Which records and passages are nearest to a document."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from interlore_ci.judge.passages import Passage
from interlore_ci.text.similarity import Counts, Weights, common_discounts
from interlore_ci.text.words import terms

SECTION_TERMS = 150  # a longer section is searched for in parts
SHORTEST_SECTION = 8  # terms; fewer match by accident


def term_counts(passages: Iterable[Passage]) -> Counter[str]:
    return Counter(term for passage in passages for term in terms(passage.block.text))


def sections(passages: Sequence[Passage]) -> list[Counter[str]]:
    """The terms of the whole, then those of each section. A conflict is often one paragraph on another topic."""
    parts: list[Counter[str]] = []
    for headings, section in groupby(passages, lambda passage: passage.block.headings):
        part = Counter(terms("".join(headings[-1:])))
        for passage in section:
            part.update(terms(passage.block.text))
            if part.total() >= SECTION_TERMS:
                parts.append(part)
                part = Counter()
        parts.append(part)
    return [term_counts(passages), *(part for part in parts if len(part) >= SHORTEST_SECTION)]


class TextIndex:
    """Texts, known by their position, to be compared with queries by the cosine of their weighted terms."""

    def __init__(self, texts: Sequence[Counts]) -> None:
        self._size = len(texts)
        self._weights = Weights(texts, common_discounts())
        self._postings: dict[str, list[tuple[int, float]]] = {}
        for position, counts in enumerate(texts):
            for term, weight in self._weights.vector(counts).items():
                self._postings.setdefault(term, []).append((position, weight))

    def scores(self, query: Counts) -> list[float]:
        scores = [0.0] * self._size
        for term, wanted in self._weights.vector(query).items():
            for position, weight in self._postings.get(term, ()):
                scores[position] += wanted * weight
        return scores

    def best_scores(self, queries: Sequence[Counts]) -> list[float]:
        """Each text's score for the query that is nearest to it."""
        return [max(scores) for scores in zip(*map(self.scores, queries), strict=True)]


def nearest_passages(passages: Sequence[Passage], queries: Sequence[Counts], least: float = 0.0) -> list[Passage]:
    """Those that score above `least`, the nearest first. Headings are left out."""
    prose = [passage for passage in passages if passage.block.kind != "heading"]
    scores = TextIndex([term_counts([passage]) for passage in prose]).best_scores(queries)
    ranked = sorted(range(len(prose)), key=lambda position: -round(scores[position], 9))
    return [prose[position] for position in ranked if scores[position] > least]


def within(characters: int, passages: Iterable[Passage]) -> list[Passage]:
    """Those that fit, taken in the order given."""
    kept = []
    for passage in dict.fromkeys(passages):
        if len(passage.source) <= characters:
            characters -= len(passage.source)
            kept.append(passage)
    return kept


def in_order(passages: Iterable[Passage]) -> list[Passage]:
    return sorted(set(passages), key=lambda passage: (passage.path, passage.block.line, passage.block.text))


def with_introductions(chosen: Iterable[Passage], file: Sequence[Passage]) -> list[Passage]:
    """In the file's order, with their headings and the lines that introduce their lists, such as "Never:"."""
    kept = set(chosen)
    outlines = {passage.block.headings[:depth] for passage in kept for depth in range(1, 7)}
    introduction = None
    for passage in file:
        block = passage.block
        if block.kind == "heading":
            introduction = None
            if (*block.headings, block.text) in outlines:
                kept.add(passage)
            continue
        if introduction and block.parent >= 0 and passage in kept:
            kept.add(introduction)
        if block.text.endswith(":") or block.lead == block.text:
            introduction = passage
    return in_order(kept)
