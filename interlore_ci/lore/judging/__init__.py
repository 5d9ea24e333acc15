"""The judge's part in lore: what the two kinds of request share. The lessons' is here, and the graph's in graph/."""

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, Protocol, TypeVar

from interlore_ci.judge.passages import letters
from interlore_ci.judge.session import JudgeSession
from interlore_ci.model.config import Config, matches
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import InterloreError
from interlore_ci.repo.files import read_file, write_atomic

T = TypeVar("T")

SHORTEST_QUOTE = 12  # letters
PROMPT_CHARACTERS = 200_000  # of the one request that `--prompt` prints


class JudgedRun(Protocol):
    """What lore needs of the engine's session."""

    judge: JudgeSession | None
    shows_verdicts: bool
    also_judge_exclude: tuple[str, ...]

    @property
    def verdicts_dir(self) -> str: ...

    def warn(self, *notices: Notice) -> None: ...


def may_send(path: str, config: Config, run: JudgedRun) -> bool:
    return not matches(path, (*config.judge_exclude, *run.also_judge_exclude))


def is_quoted(quote: object, text: str) -> bool:
    """Whether `quote` is some words that stand in the text."""
    return isinstance(quote, str) and len(letters(quote)) >= SHORTEST_QUOTE and letters(quote) in letters(text)


def objects(value: object) -> list[dict[str, Any]]:
    """The JSON objects in what should be a list of them."""
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, dict)]


def texts(value: object) -> list[str]:
    """The strings in what should be a list of them."""
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, str)]


def batches(items: Iterable[tuple[T, str]], characters: int, most: int) -> list[list[T]]:
    """The items in order, in batches of at most `most` whose texts fit `characters`."""
    found: list[list[T]] = []
    room = 0
    for item, text in items:
        if not found or len(text) > room or len(found[-1]) == most:
            found.append([])
            room = characters
        found[-1].append(item)
        room -= len(text)
    return found


def within_cap(judge: JudgeSession, requests: Sequence[T], material: str) -> Sequence[T]:
    """The requests that this run may send, with a warning if that is not all."""
    if len(requests) > judge.limits.calls:
        cap = f"{judge.limits.calls} of {len(requests)} requests (INTERLORE_JUDGE_MAX_CALLS)"
        judge.incomplete(f"the judge gets {cap}; run it again for the remaining {material}")
    return requests[: judge.limits.calls]


def load_answers(run: JudgedRun, name: str) -> dict[str, Any]:
    """A file of stored answers. It counts as empty if it is damaged, and under `--no-judge`."""
    if run.shows_verdicts:
        with suppress(InterloreError, ValueError, RecursionError):
            stored = json.loads(read_file(os.path.join(run.verdicts_dir, "lore"), name) or b"")
            if isinstance(stored, dict):
                return stored
    return {}


def save_answers(run: JudgedRun, name: str, answers: dict[str, Any]) -> None:
    """Where the file cannot be written, the answers last for this run, with a warning."""
    try:
        write_atomic(os.path.join(run.verdicts_dir, "lore"), name, json.dumps(answers, indent=1).encode())
    except InterloreError as error:
        run.warn(Notice("", f"the judge's answer was not stored: {error}"))
