"""Reads the lists of words and of weights, which lie beside the code that uses them.

A list file has `[section]` lines, one entry a line, and `#` comment lines. It is neither YAML nor TOML because the
hook reads these on every commit, and importing either parser takes longer than reading all of the lists.
"""

import math
import os
from collections.abc import Mapping
from functools import cache

PACKAGE_DIR = os.path.dirname(os.path.dirname(__file__))


def package_text(name: str) -> str:
    with open(os.path.join(PACKAGE_DIR, name), encoding="utf-8") as file:
        return file.read()


@cache
def word_lists(name: str) -> dict[str, tuple[str, ...]]:
    """The sections of `<name>.txt` in the package. A section named `[x, words]` holds several words a line."""
    sections: dict[str, list[str]] = {}
    entries: list[str] = []
    words = False
    for line in map(str.strip, package_text(f"{name}.txt").splitlines()):
        if line.startswith("[") and line.endswith("]"):
            title, _, mode = line[1:-1].partition(", ")
            entries, words = sections.setdefault(title, []), mode == "words"
        elif line and not line.startswith("#"):
            entries.extend(line.split() if words else [line])
    return {title: tuple(found) for title, found in sections.items()}


@cache
def word_set(file: str, section: str) -> frozenset[str]:
    """One section of a word list, as a set."""
    return frozenset(word_lists(file)[section])


@cache
def common_word_weights() -> dict[str, float]:
    """The weight, below 1, of each stem that is common in design documents. Any other stem weighs 1."""
    weights: dict[str, float] = {}
    for weight, stems in word_lists("text/common_words").items():
        weights |= dict.fromkeys(stems, float(weight))
    return weights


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
