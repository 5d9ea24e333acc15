"""Named signals and their fitted weights, added up."""

from collections.abc import Mapping

BIAS = "bias"


def log_odds(signals: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return weights[BIAS] + sum(weights.get(name, 0) * value for name, value in signals.items())
