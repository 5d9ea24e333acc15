"""Which lessons go to which consumers, and how urgently."""

from collections.abc import Iterable, Iterator

from interlore_ci.lore.curation.audit import DELIVERY
from interlore_ci.lore.curation.confidence import at_least, contradictions
from interlore_ci.lore.routing import Routing, default_routing, routed
from interlore_ci.lore.values import WARNING_TYPES, Catalogue, Lesson, Message
from interlore_ci.model.finding import Event

URGENCIES = ("low", "normal", "high")
URGENCY_RAISED_BY = {"FAILURE": 2, "ANTI": 2, "TRADEOFF": 1}
ARBITER = "Architect"  # hears where three or more lessons conflict


def messages(catalogue: Catalogue, routing: Routing) -> list[Message]:
    """Everything that the catalogue has to say today, the most urgent first."""
    lessons = {lesson.id: lesson for lesson in catalogue.active}
    contested = contradictions(catalogue)
    found: list[Message] = []
    for lesson in lessons.values():
        if lesson.id in contested:
            found += _contradiction(lesson, tuple(lessons[other] for other in contested[lesson.id]), routing)
        elif at_least(lesson, "EMERGING" if lesson.type in WARNING_TYPES else "PATTERN"):
            found += _guidance(lesson, routing)
    return sorted(found, key=lambda message: (-URGENCIES.index(message.urgency), message.lesson.id, message.consumer))


def undelivered(found: Iterable[Message], events: Iterable[Event]) -> list[Message]:
    sent = {(event.finding, event.action, event.where.lower()) for event in events if event.kind == DELIVERY}
    return [message for message in found if (message.lesson.id, message.occasion, message.consumer.lower()) not in sent]


def delivery_event(message: Message, now: str, updated: str) -> Event:
    """Going stale is no update to the catalogue, so it has no lag."""
    since = "" if message.occasion == "stale" else updated
    return Event(DELIVERY, now, message.lesson.id, message.occasion, where=message.consumer, reason=since)


def _consumers(lesson: Lesson, routing: Routing) -> dict[str, str]:
    """The catalogue's list counts, since people may edit it, and so does what the config changes in the routing."""
    defaults, reasons = default_routing(), routed(lesson, routing)
    configured = [consumer for consumer, selectors in routing.items() if selectors != defaults.get(consumer)]
    listed = (consumer for consumer in lesson.consumers if routing.get(consumer) != () or consumer in lesson.agents)
    names = [*listed, *(consumer for consumer in configured if consumer in reasons)]
    return {consumer: reasons.get(consumer, "the catalogue lists you for it") for consumer in names}


def _contradiction(lesson: Lesson, opponents: tuple[Lesson, ...], routing: Routing) -> Iterator[Message]:
    consumers = _consumers(lesson, routing)
    if len(opponents) > 1:
        consumers.setdefault(ARBITER, "three or more lessons conflict")
    occasion = f"contradicts {' '.join(other.id for other in opponents)}"
    for consumer, relevance in consumers.items():
        yield Message("LORE_ALERT", consumer, lesson, occasion, "high", relevance, opponents)


def _guidance(lesson: Lesson, routing: Routing) -> Iterator[Message]:
    consumers = _consumers(lesson, routing)
    stale = lesson.freshness == "STALE"
    occasion = "stale" if stale else lesson.level.lower() if at_least(lesson, "ESTABLISHED") else "new"
    if stale:
        watchers = (consumer for consumer, selectors in routing.items() if "STALE" in selectors)
        consumers = dict.fromkeys(watchers, "you receive stale lessons") | consumers
    urgency = URGENCIES[min(int(not stale) + URGENCY_RAISED_BY.get(lesson.type, 0), len(URGENCIES) - 1)]
    kind = "LORE_ALERT" if lesson.type in WARNING_TYPES else "LORE_INSIGHT"
    for consumer, relevance in consumers.items():
        yield Message(kind, consumer, lesson, occasion, urgency, relevance)
