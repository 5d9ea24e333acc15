"""The request that has a model put decisions on the sides of tradeoffs, and name those that are not known yet."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from interlore_ci.judge.passages import digest
from interlore_ci.judge.prompts import fill
from interlore_ci.judge.reply import TEXT, list_of, object_schema
from interlore_ci.ladder.identity import same_axis
from interlore_ci.model.document import shorten
from interlore_ci.patterns.answers import Answers, Assignment, PoleNames, decision_key
from interlore_ci.patterns.choices import ScannedDocument, standing_decisions
from interlore_ci.patterns.judged.entries import (
    SIDES,
    Entry,
    KnownAxis,
    axis_lines,
    is_quote,
    numbered,
    objects_in,
    prose_of,
    text_of,
)

DECISION_SENT, TITLE_SENT = 220, 50  # characters
LINE_MARKS = 8  # characters around a decision or a title
LONGEST_NAME = 90
KNOWN_SHARE = 0.3  # the room for known tradeoffs, beside that for decisions
MOST_TRADEOFFS = 200  # in one reply
_EVIDENCE = object_schema(n={"type": "integer"}, side={"type": "string", "enum": list(SIDES)}, quote=TEXT)
_TRADEOFF = object_schema(id=TEXT, a=TEXT, b=TEXT, evidence=list_of(_EVIDENCE))


class Unread(NamedTuple):
    """A decision as it is sent."""

    key: str
    text: str
    path: str
    title: str


def unread_batches(documents: Sequence[ScannedDocument], answers: Answers, characters: int) -> list[list[Unread]]:
    """The first batch draws on as many documents as it can, since the tradeoffs that it names guide the others."""
    by_document = _unread(documents, answers)
    spread: list[Unread] = []
    for turn in zip_longest(*by_document):
        spread += filter(None, turn)
    if not spread:
        return []
    first = _batches(spread, characters)[0]
    rest = sorted(spread[len(first) :], key=lambda one: one.path)
    return [sorted(first, key=lambda one: one.path), *_batches(rest, characters)]


def _unread(documents: Sequence[ScannedDocument], answers: Answers) -> list[list[Unread]]:
    """Each document's, the surest first. The documents are shuffled, in the same way every time."""
    seen = set(answers.read)
    by_document = []
    for scanned in sorted(documents, key=lambda one: digest(one.facts.document.path)):
        document, unread = scanned.facts.document, []
        title = shorten(document.title or document.path, TITLE_SENT)
        for decision in sorted(standing_decisions(scanned), key=lambda one: -one.strength):
            key = decision_key(decision)
            if key not in seen:
                seen.add(key)
                unread.append(Unread(key, shorten(decision.text, DECISION_SENT), document.path, title))
        by_document.append(unread)
    return by_document


def _batches(decisions: Sequence[Unread], characters: int) -> list[list[Unread]]:
    batches: list[list[Unread]] = []
    paths: set[str] = set()
    room = 0
    for decision in decisions:
        if room <= 0:
            batches.append([])
            paths, room = set(), characters
        batches[-1].append(decision)
        room -= len(decision.text) + LINE_MARKS
        if decision.path not in paths:
            paths.add(decision.path)
            room -= len(decision.title) + LINE_MARKS
    return batches


class AssigningRequest:
    key = "tradeoffs"
    schema = object_schema(request=TEXT, tradeoffs=list_of(_TRADEOFF) | {"maxItems": MOST_TRADEOFFS})

    def __init__(self, batch: Sequence[Unread], known: Sequence[KnownAxis], characters: int) -> None:
        self._decisions = {str(number): decision for number, decision in enumerate(batch, 1)}
        self._known = known
        self._shown = numbered(known, int(KNOWN_SHARE * characters))
        parts = {"known": axis_lines(self._shown), "decisions": self._decision_lines()}
        self.name = digest(*parts.values())[:8]
        self.prompt = fill("patterns/judged/assigning", request=self.name, **parts)

    def keep(self, entries: Sequence[Entry], answers: Answers) -> int:
        """Add the evidence whose quotes are true to `answers`. Returns how many pieces were dropped."""
        dropped = 0
        for decision in self._decisions.values():
            answers.read[decision.key] = []
        for entry in entries[:MOST_TRADEOFFS]:
            evidence = objects_in(entry.get("evidence"))
            true = list(filter(self._is_true, evidence))
            axis = self._axis(entry, answers) if true else None
            if not axis:
                dropped += len(evidence)
                continue
            dropped += len(evidence) - len(true)
            name, sides = axis
            for piece in true:
                assignments = answers.read[self._decisions[str(piece["n"])].key]
                if all(other.axis != name for other in assignments):
                    assignments.append(Assignment(name, sides.index(piece["side"]), text_of(piece, "quote")))
        return dropped

    def _decision_lines(self) -> str:
        lines, path = [], ""
        for number, decision in self._decisions.items():
            if decision.path != path:
                path = decision.path
                lines.append(f"=== {decision.title}")
            lines.append(f"{number} | {decision.text}")
        return "\n".join(lines)

    def _is_true(self, piece: Entry) -> bool:
        decision = self._decisions.get(str(piece.get("n")))
        if not decision or piece.get("side") not in SIDES:
            return False
        return is_quote(text_of(piece, "quote"), [decision.text])

    def _axis(self, entry: Entry, answers: Answers) -> tuple[str, tuple[str, ...]] | None:
        """The entry's axis, and its letters for that axis's first and second side. A new axis is added."""
        if known := self._shown.get(text_of(entry, "id")):
            answers.named.setdefault(known.name, known.poles)
            return known.name, SIDES
        poles = PoleNames(prose_of(entry, "a", LONGEST_NAME), prose_of(entry, "b", LONGEST_NAME))
        if not all(poles) or poles.first == poles.second:
            return None
        others = {axis.name: axis.poles for axis in self._known} | answers.named
        for name, theirs in others.items():
            for sides, ours in ((SIDES, poles), (SIDES[::-1], poles[::-1])):
                if all(map(same_axis, ours, theirs)):
                    answers.named.setdefault(name, theirs)
                    return name, sides
        name = " vs ".join(poles)
        answers.named[name] = poles
        return name, SIDES
