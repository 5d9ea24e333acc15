"""A trigger that lacks one group: what in the decision may stand in for it.

A rule lists "require, must, need" and the plan says "make users"; it lists "delete, purge" and the plan "throws away".
"""

from collections import Counter
from collections.abc import Sequence

from interlore_ci.detectors.drift_signals import Signals, Statement
from interlore_ci.detectors.rules.triggers import Match, topical
from interlore_ci.model.principle import Group
from interlore_ci.text.senses import akin_lines, pattern_of, weight

MISSING = "a group is missing"
_NEAR = 6  # words


def read_group(phrases: Sequence[str]) -> Group:
    patterns = set(filter(None, map(pattern_of, phrases)))
    lines = Counter(line for pattern in patterns for line in akin_lines(pattern))
    return Group(
        frozenset(sense for pattern in patterns for sense in topical(pattern)),
        frozenset(line for line, count in lines.items() if count > 1),
        frozenset(lines),
    )


def stand_ins(statement: Statement, missing: Group, found: Sequence[Match]) -> Signals:
    """`found`: the matches of the trigger's other groups."""
    taken = {at for match in found for at in range(match.at, match.at + match.terms)}
    lines = {at: own for at, own in statement.akin.items() if at not in taken}
    is_akin = any(not missing.akin.isdisjoint(own) for own in lines.values())
    nearby = (own for at, own in lines.items() if any(abs(at - match.at) <= _NEAR for match in found))
    shared = (statement.chosen & missing.senses).difference(
        statement.senses[at] for at in range(len(statement.words)) if at in taken
    )
    return {
        "akin to the missing group": is_akin,
        "akin to one of its phrases": not is_akin and any(not missing.touches.isdisjoint(own) for own in nearby),
        "words of the missing group": min(1.0, sum(map(weight, shared))),
    }
