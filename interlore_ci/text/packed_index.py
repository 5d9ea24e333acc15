"""A similarity index in a form that loads quickly from the cache. A query unpacks only the texts that it scores."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from interlore_ci.text.similarity import Counts, SimilarityIndex, Weights

_POSITION = "I"  # the type code of the arrays


class PackedTexts(NamedTuple):
    texts: list[str]  # the terms of each, with their repeats, joined by spaces
    postings: dict[str, bytes]  # by term: an array of the positions of the texts that hold it


def pack_texts(texts: list[str]) -> PackedTexts:
    positions: dict[str, list[int]] = defaultdict(list)
    for position, text in enumerate(texts):
        for term in dict.fromkeys(text.split()):
            positions[term].append(position)
    return PackedTexts(texts, {term: array(_POSITION, found).tobytes() for term, found in positions.items()})


class PackedIndex(SimilarityIndex):
    """It gives the same answers as a SimilarityIndex of the same texts."""

    def __init__(self, packed: PackedTexts) -> None:
        super().__init__(())
        self._packed = packed
        self.texts = self._texts = _Unpacked(packed.texts)
        size = array(_POSITION).itemsize
        frequency = {term: len(positions) // size for term, positions in packed.postings.items()}
        self.weights = Weights.of_frequencies(len(packed.texts), frequency)

    def _invert(self, terms: Sequence[str]) -> None:
        for term in terms:
            self._postings[term] = array(_POSITION, self._packed.postings[term]).tolist()


class _Unpacked(Sequence[Counts]):
    def __init__(self, texts: list[str]) -> None:
        self._texts = texts

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, position: Any) -> Any:
        return Counter(self._texts[position].split())
