"""Numbers with a unit, and the bounds that principles put on them: "coverage of at least 90%"."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from interlore_ci.model.principle import Limit
from interlore_ci.text.reading import REJECTED, Reading, Span
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import stem, stop_words

# The look behind comes after the first digit, since a pattern that opens with a class scans faster.
_QUANTITY = r"(\d(?<![\w.,]\d)\d{0,8}(?:,\d{3}){0,2}(?:\.\d{1,3})?)[ -]?(%|[a-z]{1,12}\b)"
_LOOK_BACK = 40  # characters
_NEGATIONS = frozenset({"no", "not", "never"})


class Quantity(NamedTuple):
    amount: float
    unit: str
    before: str  # the text that leads up to it
    digits: str  # its first digits, as a word of the text


@cache
def _units() -> dict[str, tuple[str, float]]:
    """For each spelling of a unit: its base unit, and how many of those it is."""
    units: dict[str, tuple[str, float]] = {}
    for line in word_lists("documents/principles/cues")["units"]:
        factor, unit, *spellings = line.split()
        units |= dict.fromkeys(spellings, (unit, float(factor)))
    return units


def quantities(sentence: str) -> Iterator[Quantity]:
    text = sentence.lower()
    for found in re.finditer(_QUANTITY, text):
        if found[2] not in stop_words():
            unit, factor = _units().get(found[2]) or (stem(found[2]), 1.0)
            before = text[max(0, found.start() - _LOOK_BACK) : found.start()].rstrip(" ~")
            digits = found[1].replace(",", ".").partition(".")[0]
            yield Quantity(float(found[1].replace(",", "")) * factor, unit, before, digits)


def _is_a_case(reading: Reading, spans: list[Span], quantity: Quantity) -> bool:
    """True of "Do not tune for inputs under 4 kB", which names the inputs and sets no bound."""
    for span in spans:
        if any(word.startswith(quantity.digits) for word in reading.words[span.start : span.end]):
            return span.side == REJECTED and _NEGATIONS.isdisjoint(quantity.before.split()[-3:])
    return False


def read_limits(principle: int, reading: Reading) -> Iterator[Limit]:
    for number, sentence in enumerate(reading.sentences):
        spans = [span for span in reading.spans if span.sentence == number]
        for quantity in quantities(sentence):
            at_least = quantity.before.endswith(word_lists("documents/principles/cues")["at least"])
            if (
                at_least or quantity.before.endswith(word_lists("documents/principles/cues")["at most"])
            ) and not _is_a_case(reading, spans, quantity):
                terms = reading.substance(spans[0].start, spans[-1].end)
                about = tuple(term for term in terms if term not in _units() and not term[0].isdigit())
                yield Limit(principle, sentence, quantity.unit, quantity.amount, at_least, about)
