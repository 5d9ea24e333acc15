"""The request that has a model put each decision on the sides of tradeoffs, and name those that are still missing."""

from collections.abc import Sequence

from interlore_ci.judge.passages import digest
from interlore_ci.judge.prompts import fill
from interlore_ci.judge.reply import TEXT, list_of, object_schema
from interlore_ci.patterns.answers import Answers, Assignment, AxisSide
from interlore_ci.patterns.judged.batches import Statement
from interlore_ci.patterns.judged.entries import (
    SIDES,
    Entry,
    KnownAxis,
    add_axis,
    axis_lines,
    is_quote,
    numbered,
    objects_in,
    text_of,
)
from interlore_ci.patterns.judged.naming import KNOWN_SHARE

MOST_SIDES = 3  # of one decision
MOST_NEW = 15  # tradeoffs in one reply


class AssigningRequest:
    key = "sides"
    schema = object_schema(
        request=TEXT,
        tradeoffs=list_of(object_schema(id=TEXT, a=TEXT, b=TEXT)),
        sides=list_of(object_schema(n={"type": "integer"}, side=TEXT, quote=TEXT)),
    )

    def __init__(self, batch: Sequence[Statement], known: Sequence[KnownAxis], characters: int) -> None:
        self._decisions = {str(number): decision for number, decision in enumerate(batch, 1)}
        self._known = known
        self._shown = numbered([axis for axis in known if axis.confirmed], int(KNOWN_SHARE * characters))
        parts = {"known": axis_lines(self._shown), "decisions": self._decision_lines()}
        self.name = digest(*parts.values())[:8]
        self.prompt = fill("patterns/judged/assigning", request=self.name, **parts)

    def keep(self, reply: Entry, answers: Answers) -> int:
        """Add the evidence whose quotes are true to `answers`. Returns how many pieces were dropped."""
        for statement in self._decisions.values():
            answers.read[statement.key] = []
            answers.has_further |= statement.is_further
        new = {text_of(entry, "id"): entry for entry in objects_in(reply.get("tradeoffs"))[:MOST_NEW]}
        dropped = 0
        for piece in objects_in(reply[self.key]):
            decision, quote = self._decisions.get(str(piece.get("n"))), text_of(piece, "quote")
            if not decision or not is_quote(quote, [decision.text]):
                dropped += 1
                continue
            side = self._side(text_of(piece, "side"), new, answers)
            assignments = answers.read[decision.key]
            if not side:
                dropped += 1
            elif len(assignments) < MOST_SIDES and all(other.axis != side.axis for other in assignments):
                assignments.append(Assignment(side.axis, side.side, quote))
        return dropped

    def _decision_lines(self) -> str:
        lines, path = [], ""
        for number, decision in self._decisions.items():
            if decision.path != path:
                path = decision.path
                lines.append(f"=== {decision.title}")
            lines.append(f"{number} | {decision.text}")
        return "\n".join(lines)

    def _side(self, side_id: str, new: dict[str, Entry], answers: Answers) -> AxisSide | None:
        """What an id such as "T4a" or "N1b" stands for. A new axis is added."""
        axis_id, letter = side_id[:-1], side_id[-1:]
        if letter not in SIDES:
            return None
        if known := self._shown.get(axis_id):
            answers.named.setdefault(known.name, known.poles)
            return AxisSide(known.name, SIDES.index(letter))
        first = add_axis(new.get(axis_id, {}), self._known, answers)
        if first and letter != SIDES[0]:
            return first._replace(side=1 - first.side)
        return first
