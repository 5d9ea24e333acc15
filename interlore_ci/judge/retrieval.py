"""Which records and passages are nearest to a document."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, groupby
from struct import Struct
from typing import NamedTuple

from interlore_ci.judge.passages import Passage
from interlore_ci.text.similarity import Counts, Weights, common_discounts
from interlore_ci.text.words import terms

SECTION_TERMS = 150  # a longer section is searched for in parts
SHORTEST_SECTION = 8  # terms; fewer match by accident
_POSTING = Struct("=Id")  # a text's position, and a term's weight in it


def term_counts(passages: Iterable[Passage]) -> Counter[str]:
    return Counter(term for passage in passages for term in terms(passage.block.text))


def sections(passages: Sequence[Passage]) -> list[Counter[str]]:
    """The terms of the whole, then those of each section. A conflict is often one paragraph on another topic."""
    whole: Counter[str] = Counter()
    parts: list[Counter[str]] = []
    for headings, section in groupby(passages, lambda passage: passage.block.headings):
        part = Counter(terms("".join(headings[-1:])))
        for passage in section:
            own = terms(passage.block.text)
            whole.update(own)
            part.update(own)
            if part.total() >= SECTION_TERMS:
                parts.append(part)
                part = Counter()
        parts.append(part)
    return [whole, *(part for part in parts if len(part) >= SHORTEST_SECTION)]


class TextIndex(NamedTuple):
    """Texts, known by their position, to be compared with queries by the cosine of their weighted terms."""

    size: int
    postings: dict[str, bytes]  # by term: a _POSTING for each text that holds it. Bytes load quickly from the cache.

    def best_scores(self, queries: Sequence[Counts]) -> list[float]:
        """Each text's score for the query that is nearest to it."""
        shared = self.postings.keys() & chain.from_iterable(queries)
        postings = {term: list(_POSTING.iter_unpack(self.postings[term])) for term in shared}
        frequency = {term: len(found) for term, found in postings.items()}
        weights = Weights.of_frequencies(self.size, frequency, common_discounts())
        by_query = []
        for query in queries:
            scores = [0.0] * self.size
            for term, wanted in weights.vector(query).items():
                for position, weight in postings.get(term, ()):
                    scores[position] += wanted * weight
            by_query.append(scores)
        return [max(scores) for scores in zip(*by_query, strict=True)]


def index_texts(texts: Sequence[Counts]) -> TextIndex:
    weights = Weights(texts, common_discounts())
    postings: dict[str, bytearray] = defaultdict(bytearray)
    for position, counts in enumerate(texts):
        for term, weight in weights.vector(counts).items():
            postings[term] += _POSTING.pack(position, weight)
    return TextIndex(len(texts), {term: bytes(found) for term, found in postings.items()})


def nearest_passages(passages: Sequence[Passage], queries: Sequence[Counts], least: float = 0.0) -> list[Passage]:
    """Those that score above `least`, the nearest first. Headings are left out."""
    prose = [passage for passage in passages if passage.block.kind != "heading"]
    scores = index_texts([term_counts([passage]) for passage in prose]).best_scores(queries)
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
