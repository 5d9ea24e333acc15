"""Turns weighted signals into a probability (logistic regression).

A weights file is a word list whose lines read `signal name: 1.5  # an example`. The line `base` is the intercept.
"""

import math
from collections.abc import Mapping
from functools import cache

from interlore_ci.text.word_lists import word_lists

BASE = "base"


@cache
def load_weights(file: str, section: str = "weights") -> dict[str, float]:
    """One section of a weights file, by signal name."""
    weights = {}
    for line in word_lists(file)[section]:
        without_example = line.partition("#")[0]
        name, _, value = without_example.rpartition(":")
        weights[name] = float(value)
    return weights


def log_odds(signals: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """The base plus each signal's value times its weight. A signal that has no weight counts for nothing."""
    return weights[BASE] + sum([weights.get(name, 0.0) * value for name, value in signals.items()])


def probability(signals: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """The signals' score, from 0 to 1."""
    return 1 / (1 + math.exp(-log_odds(signals, weights)))
