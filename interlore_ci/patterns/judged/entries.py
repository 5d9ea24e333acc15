"""What the requests about tradeoffs share: the list of known ones, and the checks on what a model wrote."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from interlore_ci.judge.backend import JudgeError
from interlore_ci.judge.passages import SHORTEST_QUOTE, letters
from interlore_ci.judge.reply import find_object
from interlore_ci.ladder.identity import same_axis
from interlore_ci.patterns.answers import Answers, AxisSide, PoleNames
from interlore_ci.text.secrets import mask_secrets
from interlore_ci.text.words import words

SIDES = ("a", "b")
LONGEST_NAME = 100
_NOT_PROSE = re.compile(r"[<>@#\[\]\x00-\x1f\x7f]|://|www\.")

Entry = dict[str, Any]


class KnownAxis(NamedTuple):
    name: str
    poles: PoleNames
    rejected: bool
    confirmed: bool  # by a model or in a proposal, and not only found by keywords


def numbered(axes: Sequence[KnownAxis], characters: int) -> dict[str, KnownAxis]:
    """As many as fit, by the ids that a request gives them."""
    found = {}
    for number, axis in enumerate(axes, 1):
        characters -= len(axis_line(f"T{number}", axis)) + 1
        if characters < 0:
            break
        found[f"T{number}"] = axis
    return found


def axis_line(axis_id: str, axis: KnownAxis) -> str:
    mark = " (rejected)" if axis.rejected else ""
    return " ".join(f"{axis_id}{mark} | a: {axis.poles.first} | b: {axis.poles.second or 'anything else'}".split())


def axis_lines(axes: dict[str, KnownAxis]) -> str:
    return "\n".join(axis_line(axis_id, axis) for axis_id, axis in axes.items()) or "(none yet)"


def add_axis(entry: Entry, known: Sequence[KnownAxis], answers: Answers) -> AxisSide | None:
    """Add the tradeoff that the entry names, unless one has that name already. Returns what its side "a" counts as."""
    poles = PoleNames(prose_of(entry, "a", LONGEST_NAME), prose_of(entry, "b", LONGEST_NAME))
    if not all(poles) or poles.first == poles.second:
        return None
    others = {axis.name: axis.poles for axis in known} | answers.named
    for name, theirs in others.items():
        for side, ours in enumerate((poles, poles[::-1])):
            if all(map(same_axis, ours, theirs)):
                answers.named.setdefault(name, theirs)
                return AxisSide(name, side)
    name = " vs ".join(poles)
    answers.named[name] = poles
    return AxisSide(name, 0)


def read_reply(text: str, key: str) -> Entry:
    """The reply's object. Raises JudgeError unless it has a list under `key`."""
    reply = find_object(text, key)
    if not isinstance(reply[key], list):
        raise JudgeError(f'"{key}" is not a list')
    return reply


def objects_in(value: object) -> list[Entry]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_of(entry: Entry, key: str) -> str:
    value = entry.get(key)
    return value.strip() if isinstance(value, str) else ""


def prose_of(entry: Entry, key: str, longest: int) -> str:
    """Empty unless it is short and plain: it may be written into a principles file or an issue."""
    text = text_of(entry, key)
    if len(text) > longest or _NOT_PROSE.search(text) or not text.isprintable() or not letters(text):
        return ""
    return mask_secrets(text)


def is_quote(quote: str, texts: Iterable[str]) -> bool:
    """Whether it stands word for word in one of the texts."""
    wanted = letters(quote)
    if len(words(quote)) < SHORTEST_QUOTE:
        return bool(wanted) and wanted in map(letters, texts)
    return bool(wanted) and any(wanted in letters(text) for text in texts)
