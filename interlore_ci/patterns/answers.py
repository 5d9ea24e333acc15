"""What a model has said about a project's tradeoffs, after its quotes were checked."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from interlore_ci.judge.passages import digest, letters
from interlore_ci.model.document import Decision

PARTICULAR, GENERAL, NO_RULE = "particular", "general", "none"


class AxisSide(NamedTuple):
    axis: str
    side: int


class Assignment(NamedTuple):
    """One decision's side of one tradeoff."""

    axis: str
    side: int
    quote: str


class PoleNames(NamedTuple):
    first: str
    second: str


class Review(NamedTuple):
    """What the leading side of a tradeoff is worth as a principle."""

    side: int
    worth: str
    principle: str
    already_said: str  # a quote from the principles or the agents' files
    goes_against: str  # likewise
    work_items: int  # on that side at the time
    basis: str  # names the principles and rejections that it was held against


_Row = TypeVar("_Row", AxisSide, Assignment, PoleNames, Review)


@dataclass
class Answers:
    has_names: bool = False  # the first request is answered
    has_further: bool = False  # `read` holds statements that are no decisions
    read: dict[str, list[Assignment]] = field(default_factory=dict)  # by decision key; its main point first
    named: dict[str, PoleNames] = field(default_factory=dict)  # the axes that a model has named or taken up
    joined: dict[str, AxisSide] = field(default_factory=dict)  # what an axis's first side turned out to be
    reviews: dict[str, Review] = field(default_factory=dict)

    def resolve(self, axis: str, side: int) -> AxisSide:
        """The side that this one is counted under."""
        seen = set()
        while axis in self.joined and axis not in seen:
            seen.add(axis)
            axis, first = self.joined[axis]
            side = 1 - first if side else first
        return AxisSide(axis, side)

    def join(self, lesser: AxisSide, kept: AxisSide) -> None:
        """From now on, count `lesser` as `kept`, and the opposite sides likewise."""
        self.joined[lesser.axis] = AxisSide(kept.axis, 0 if lesser.side == kept.side else 1)
        if review := self.reviews.pop(lesser.axis, None):
            self.reviews.setdefault(kept.axis, review._replace(side=self.resolve(lesser.axis, review.side).side))


def decision_key(decision: Decision) -> str:
    """Names a decision by its words, so that one that is moved or copied is not read again."""
    return digest(letters(decision.text))


def dump_answers(answers: Answers) -> bytes:
    content = {
        "version": 1,
        "has_names": answers.has_names,
        "has_further": answers.has_further,
        "named": {axis: row._asdict() for axis, row in answers.named.items()},
        "joined": {axis: row._asdict() for axis, row in answers.joined.items()},
        "reviews": {axis: row._asdict() for axis, row in answers.reviews.items()},
        "read": {key: [row._asdict() for row in rows] for key, rows in answers.read.items()},
    }
    return json.dumps(content, indent=1).encode()


def parse_answers(data: bytes) -> Answers:
    """Raises ValueError if the data is damaged."""
    try:
        content = json.loads(data)
        return Answers(
            has_names=bool(content["read"] or content.get("has_names")),
            has_further=bool(content.get("has_further")),
            read={key: [_row(Assignment, row) for row in rows] for key, rows in content["read"].items()},
            named={axis: _row(PoleNames, row) for axis, row in content["named"].items()},
            joined={axis: _row(AxisSide, row) for axis, row in content["joined"].items()},
            reviews={axis: _row(Review, row) for axis, row in content["reviews"].items()},
        )
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(error) from None


def _row(kind: type[_Row], values: dict[str, Any]) -> _Row:
    row = kind(**values)
    if list(map(type, row)) != list(kind.__annotations__.values()) or values.get("side", 0) not in (0, 1):
        raise ValueError(values)
    return row
