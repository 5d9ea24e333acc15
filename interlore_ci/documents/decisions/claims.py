"""A statement taken as a decision, before it is worded."""

from typing import NamedTuple

from interlore_ci.documents.decisions.statements import Statement


class Claim(NamedTuple):
    statement: Statement
    signals: tuple[str, ...]
    strength: float = 1.0
    negative: bool = False  # it names what is turned down
    heading: Statement | None = None  # the heading right above it, where that begins the decision
