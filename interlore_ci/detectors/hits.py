"""A possible conflict, and how its signals add up to a confidence. The weights are in detectors/weights.txt."""

import math
from functools import cache
from typing import NamedTuple

from interlore_ci.model.finding import HIGH
from interlore_ci.model.principle import Principle, ReadyRule
from interlore_ci.text.word_lists import word_lists

Signals = dict[str, float]  # each from 0 to 1
BASE = "base"  # the weight that every hit starts from
NEAR_MISS = 0.25  # a weaker hit is not worth listing, even as a silent finding
CONCRETE = 0.75  # a plan takes up the very thing that a principle names
BELOW_HIGH = HIGH - 0.05  # the most that adding signals up can give
PLAINLY = 0.9  # a plain commitment to the very thing that is forbidden


class Hit(NamedTuple):
    detector: str
    confidence: float
    principle: Principle
    sentence: str  # the principle's sentence that it goes against
    signals: Signals
    rule: ReadyRule | None = None


def section_of(detector: str) -> str:
    """Where its weights are."""
    return detector.removeprefix("built-in-")


def weigh(section: str, signals: Signals) -> float:
    """The chance that the hit is right, with the upper half squeezed to end at BELOW_HIGH."""
    weights = _weights(section)
    total = weights[BASE] + sum([weights.get(name, 0.0) * value for name, value in signals.items() if value])
    chance = 1 / (1 + math.exp(-total))
    return chance if chance <= 0.5 else 0.5 + (chance - 0.5) * 2 * (BELOW_HIGH - 0.5)


@cache
def _weights(section: str) -> dict[str, float]:
    lines = (line.partition("#")[0].rpartition(":") for line in word_lists("detectors/weights")[section])
    return {name: float(value) for name, _, value in lines}
