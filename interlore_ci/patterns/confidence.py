"""How sure we are that a maintainer would call a pole a real recurring choice."""

from collections.abc import Sequence
from math import sqrt

from interlore_ci.model.finding import HIGH, JUDGE, MODERATE, Classification
from interlore_ci.patterns.candidates import AxisVotes, Ballot
from interlore_ci.patterns.sentences import BINDING, FIRM

# The more decisions there are, the more of them share a phrase by chance, and the more were copied from a neighbour.
CHANCE = {"catalogue": 0.1, "stated": 0.12, "repeated": 0.2, JUDGE: 0.05}
EVEN_ODDS = 0.5  # the squared support, after chance, that gives a confidence of one half
MENTIONS = 4.0  # the most decisions that any number of mentions is worth
MARGIN = 0.01


def support(ballots: Sequence[Ballot]) -> float:
    """Each work item counts once, by its best vote: a decision about 1, a passing mention far less.

    A common phrase gathers mentions without anyone having chosen it, so all mentions together have a limit.
    """
    decisions, mentions = 0.0, 0.0
    for weight in _best_weights(ballots):
        if weight >= FIRM:
            decisions += min(1.0, weight) ** 3
        else:
            mentions += weight**3
    return decisions + mentions / (1 + mentions / MENTIONS)


def leading_side(votes: AxisVotes) -> int:
    return 1 if support(votes.sides[1]) > support(votes.sides[0]) else 0


def firm_items(ballots: Sequence[Ballot]) -> int:
    """How many work items made this choice as a decision in its own right."""
    return _items_from(FIRM, ballots)


def _items_from(least: float, ballots: Sequence[Ballot]) -> int:
    return len([weight for weight in _best_weights(ballots) if weight >= least])


def confidence(votes: AxisVotes, side: int, decisions: int) -> float:
    """From 0 to 1. Votes for the other pole do not lower it: a tension is a recurring choice too."""
    chance = CHANCE[JUDGE if votes.cued else votes.source]
    odds = (support(votes.sides[side]) / (1 + chance * sqrt(decisions))) ** 2 / EVEN_ODDS
    return odds / (1 + odds)


def ceiling(ballots: Sequence[Ballot], classification: Classification) -> float:
    """The highest confidence allowed. Mentions make no proposal; to be sure takes three decisions over some time."""
    firm = firm_items(ballots)
    if firm >= 3 and classification == "established":
        return 1.0
    if firm >= 2 or _items_from(BINDING, ballots) >= 4:
        return HIGH - MARGIN
    return MODERATE - MARGIN


def _best_weights(ballots: Sequence[Ballot]) -> list[float]:
    best: dict[str, float] = {}
    for weight, evidence, _ in ballots:
        best[evidence.work_item] = max(weight, best.get(evidence.work_item, 0.0))
    return list(best.values())
