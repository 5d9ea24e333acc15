"""What reaches consumers: messages and answers. The ledger records both, which is what the two metrics measure."""

import os
import re
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from interlore_ci.ladder.ledger import append_events
from interlore_ci.lore.curation import freshness
from interlore_ci.lore.curation.audit import query_event
from interlore_ci.lore.line_dates import line_times
from interlore_ci.lore.messages import delivery_event, messages, undelivered
from interlore_ci.lore.output.messages import message_text
from interlore_ci.lore.query import answers
from interlore_ci.lore.store import Lore
from interlore_ci.lore.values import Catalogue, Lesson, Message, short_hash
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import InterloreError, UsageError
from interlore_ci.model.finding import TIME_FORMAT, Event
from interlore_ci.repo.files import read_file, write_atomic


class RenderedMessage(NamedTuple):
    message: Message
    text: str


def due_letters(lore: Lore, size: str, consumer: str | None, again: bool) -> list[RenderedMessage]:
    lore.need_catalogue()
    catalogue = lore.refreshed(lore.file.catalogue)
    found = messages(catalogue, lore.settings.routing)
    if consumer:
        known = {*lore.settings.routing, *(name for lesson in catalogue.lessons for name in lesson.consumers)}
        if consumer.lower() not in map(str.lower, known):
            raise UsageError(f"there is no consumer {consumer}; these are known: {', '.join(sorted(known))}")
        found = [message for message in found if message.consumer.lower() == consumer.lower()]
    degraded = is_degraded(catalogue)
    found = found if again else undelivered(found, lore.events)
    return [RenderedMessage(message, message_text(message, size, lore.file.path, degraded)) for message in found]


def is_degraded(catalogue: Catalogue) -> bool:
    return freshness.health(freshness.score(catalogue.active)) == "degraded"


def write_letters(folder: str, letters: Sequence[RenderedMessage]) -> list[str]:
    """Adds to one file for each consumer. What a killed run already wrote is not written twice."""
    by_file: dict[str, list[str]] = {}
    for letter in letters:
        name = re.sub(r"\W+", "-", letter.message.consumer.lower()).strip("-")[:80] or "unnamed"
        by_file.setdefault(f"{name}.md", []).append(letter.text)
    for name, texts in by_file.items():
        old = read_file(folder, name) or b""
        if new := [data for text in texts if (data := f"{text}\n".encode()) not in old]:
            write_atomic(folder, name, b"\n".join([old, *new] if old else new))
    return [os.path.join(folder, name) for name in by_file]


def record_deliveries(lore: Lore, letters: Sequence[RenderedMessage]) -> None:
    """Call it after the letters are out: a kill in between repeats a message, and never loses one."""
    first = undelivered((letter.message for letter in letters), lore.events)
    if first:
        updated, now = _update_times(lore), lore.workspace.now()
        events = [delivery_event(message, now, updated(message.lesson.id)) for message in first]
        _record(lore, events, "these messages will be sent again")


def _update_times(lore: Lore) -> Callable[[str], str]:
    """When a lesson's lines last changed: by git, or by the file's time while they are not committed."""
    git, path = lore.workspace.git, lore.file.path
    if not git or lore.shallow:
        return lambda lesson_id: ""
    committed = line_times(git, path)
    location = os.path.join(lore.workspace.root, path)
    saved = time.strftime(TIME_FORMAT, time.gmtime(os.path.getmtime(location))) if os.path.exists(location) else ""

    def updated(lesson_id: str) -> str:
        place = lore.file.place(lesson_id)
        return max(committed.get(line, saved) for line in range(place.line, place.end_line + 1))

    return updated


def query(lore: Lore, question: str, limit: int) -> tuple[list[tuple[Lesson, float]], bool]:
    """The answers, and whether the catalogue is degraded. Without a catalogue, the sources themselves answer."""
    if not question.strip():
        raise UsageError("the question is empty")
    catalogue = lore.refreshed(lore.file.catalogue) if lore.file.parts else lore.curation.catalogue
    found = answers(catalogue.active, question, limit)
    if lore.file.parts and not lore.as_of:  # a look at another day is no real retrieval
        event = query_event(lore.workspace.now(), short_hash(question), [lesson for lesson, _ in found])
        _record(lore, [event], "this query does not count towards the stale retrieval rate")
    return found, is_degraded(catalogue)


def _record(lore: Lore, events: Sequence[Event], otherwise: str) -> None:
    try:
        append_events(lore.workspace.need_git("the ledger"), events)
    except InterloreError as error:
        lore.workspace.warn(Notice("", f"not recorded, so {otherwise}: {error}"))
