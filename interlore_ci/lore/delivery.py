"""Which lessons go to which consumers and how urgently, and the ledger's record of what was delivered."""

import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence

from interlore_ci.ladder.ledger import append_events
from interlore_ci.lore.curation.audit import DELIVERY
from interlore_ci.lore.curation.confidence import at_least, contradictions
from interlore_ci.lore.output.messages import Message
from interlore_ci.lore.settings import default_routing, routed
from interlore_ci.lore.sources.history import line_times
from interlore_ci.lore.store import Lore
from interlore_ci.lore.values import WARNING_TYPES, Catalogue, Lesson, LoreSettings
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import InterloreError, UsageError
from interlore_ci.model.finding import TIME_FORMAT, Event
from interlore_ci.repo.files import read_file, write_atomic

URGENCIES = ("low", "normal", "high")
URGENCY_RAISED_BY = {"FAILURE": 2, "ANTI": 2, "TRADEOFF": 1}
ARBITER = "Architect"  # hears where three or more lessons conflict


def due_messages(lore: Lore, consumer: str | None, again: bool) -> list[Message]:
    """The messages for one consumer or for all. With `again`, also those that were delivered."""
    lore.need_catalogue()
    found = messages(lore.filed, lore.settings)
    known = set(lore.settings.routing)
    for lesson in lore.filed.lessons:
        known.update(_consumers(lesson, lore.settings))
    if not known:
        advice = "name one under `lore.routing` in the config"
        lore.workspace.warn(Notice("", f"this repository has no agent that could receive lessons; {advice}"))
    if consumer:
        if consumer.lower() not in map(str.lower, known):
            raise UsageError(f"there is no consumer {consumer}; these are known: {', '.join(sorted(known)) or 'none'}")
        found = [message for message in found if message.consumer.lower() == consumer.lower()]
    return found if again else undelivered(found, lore.events)


def messages(catalogue: Catalogue, settings: LoreSettings) -> list[Message]:
    """Everything that the catalogue has to say today, the most urgent first."""
    lessons = catalogue.by_id
    contested = contradictions(catalogue)
    found: list[Message] = []
    for lesson in catalogue.active:
        is_warning = lesson.type in WARNING_TYPES and at_least(lesson, "EMERGING")
        if lesson.id in contested:
            found += _contradiction(lesson, tuple(lessons[other] for other in contested[lesson.id]), settings)
        elif is_warning or at_least(lesson, "PATTERN"):
            found += _guidance(lesson, settings)
    return sorted(found, key=lambda message: (-URGENCIES.index(message.urgency), message.lesson.id, message.consumer))


def _consumers(lesson: Lesson, settings: LoreSettings) -> dict[str, str]:
    """Who hears of a lesson, and why: those on its list, which people may edit, and those whom the config adds."""
    reasons = routed(lesson, settings)
    consumers = {}
    for name in lesson.consumers:
        is_absent = name in default_routing() and name not in settings.routing
        is_turned_off = settings.routing.get(name) == ()
        if name in reasons or not (is_absent or is_turned_off):
            consumers[name] = reasons.get(name, "the catalogue lists you for it")
    for name in settings.configured & reasons.keys():
        consumers[name] = reasons[name]
    return consumers


def _contradiction(lesson: Lesson, opponents: tuple[Lesson, ...], settings: LoreSettings) -> Iterator[Message]:
    consumers = _consumers(lesson, settings)
    if len(opponents) > 1 and settings.routing.get(ARBITER):
        consumers.setdefault(ARBITER, "three or more lessons conflict")
    occasion = " ".join(["contradicts", *(other.id for other in opponents)])
    for consumer, relevance in consumers.items():
        yield Message("LORE_ALERT", consumer, lesson, occasion, "high", relevance, opponents)


def _guidance(lesson: Lesson, settings: LoreSettings) -> Iterator[Message]:
    consumers = _consumers(lesson, settings)
    occasion, urgency = "new", URGENCIES.index("normal")
    if lesson.freshness == "STALE":
        occasion, urgency = "stale", URGENCIES.index("low")
        for consumer, selectors in settings.routing.items():
            if "STALE" in selectors:
                consumers.setdefault(consumer, "you receive stale lessons")
    elif at_least(lesson, "ESTABLISHED"):
        occasion = lesson.level.lower()
    urgency = min(urgency + URGENCY_RAISED_BY.get(lesson.type, 0), len(URGENCIES) - 1)
    kind = "LORE_ALERT" if lesson.type in WARNING_TYPES else "LORE_INSIGHT"
    for consumer, relevance in consumers.items():
        yield Message(kind, consumer, lesson, occasion, URGENCIES[urgency], relevance)


def undelivered(found: Iterable[Message], events: Iterable[Event]) -> list[Message]:
    sent = set()
    for event in events:
        if event.kind == DELIVERY:
            sent.add((event.finding, event.action, event.where.lower()))
    due = []
    for message in found:
        if (message.lesson.id, message.occasion, message.consumer.lower()) not in sent:
            due.append(message)
    return due


def write_messages(folder: str, due: Sequence[Message], texts: Sequence[str]) -> list[str]:
    """Adds each text to its consumer's file, unless a killed run already wrote it there. Returns the files."""
    by_file: dict[str, list[bytes]] = {}
    for message, text in zip(due, texts, strict=True):
        name = re.sub(r"\W+", "-", message.consumer.lower()).strip("-")[:80] or "unnamed"
        by_file.setdefault(f"{name}.md", []).append(f"{text}\n".encode())
    for name, pieces in by_file.items():
        old = read_file(folder, name) or b""
        new = [piece for piece in pieces if piece not in old]
        if new:
            write_atomic(folder, name, b"\n".join(filter(None, [old, *new])))
    return [os.path.join(folder, name) for name in by_file]


def record_deliveries(lore: Lore, sent: Sequence[Message]) -> None:
    """Call it after the messages are out: a kill in between repeats a message, and never loses one."""
    first_sent = undelivered(sent, lore.events)
    if not first_sent:
        return
    updated = _update_times(lore)
    now = lore.workspace.now()
    events = []
    for message in first_sent:
        events.append(delivery_event(message, now, updated.get(message.lesson.id, "")))
    record(lore, events, "these messages will be sent again")


def delivery_event(message: Message, now: str, updated: str) -> Event:
    """`updated` is when the lesson last changed."""
    if message.occasion == "stale":
        updated = ""  # going stale is no update to the catalogue, so it has no lag
    return Event(DELIVERY, now, message.lesson.id, message.occasion, where=message.consumer, reason=updated)


def _update_times(lore: Lore) -> dict[str, str]:
    """When each lesson's lines last changed: by git, or by the file's time while they are not committed."""
    location = os.path.join(lore.workspace.root, lore.file.path)
    if not lore.workspace.git or lore.shallow or not os.path.exists(location):
        return {}
    committed = line_times(lore.workspace.git, lore.file.path)
    saved = time.strftime(TIME_FORMAT, time.gmtime(os.path.getmtime(location)))
    times = {}
    for part in lore.file.parts:
        if part.lesson:
            lines = range(part.line, part.line + len(part.lines))
            times[part.lesson.id] = max(committed.get(line, saved) for line in lines)
    return times


def record(lore: Lore, events: Sequence[Event], otherwise: str) -> None:
    """Appends to the ledger. Where that fails, it warns of the consequence `otherwise`."""
    try:
        append_events(lore.workspace.need_git("the ledger"), events)
    except InterloreError as error:
        lore.workspace.warn(Notice("", f"not recorded, so {otherwise}: {error}"))
