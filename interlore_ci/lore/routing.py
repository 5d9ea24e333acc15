"""Who should hear of a lesson."""

from collections.abc import Mapping

from interlore_ci.lore.values import DOMAINS, SCOPES, TYPES, Lesson
from interlore_ci.text.word_lists import word_lists

SELECTORS = (*DOMAINS, *(f"{domain}-{type_}" for domain in DOMAINS for type_ in TYPES), *SCOPES, "STALE")

Routing = Mapping[str, tuple[str, ...]]


def default_routing() -> dict[str, tuple[str, ...]]:
    rows = map(str.split, word_lists("lore/curation/taxonomy")["routing"])
    return {consumer: tuple(selectors) for consumer, *selectors in rows}


def routed(lesson: Lesson, routing: Routing) -> dict[str, str]:
    """Each consumer, with why the lesson concerns it."""
    kinds = (*(f"{domain}-{lesson.type}" for domain in lesson.domains), *lesson.domains, lesson.scope)
    found = dict.fromkeys(lesson.agents, "it comes from your own records")
    for consumer, selectors in routing.items():
        if selector := next((kind for kind in kinds if kind in selectors), None):
            found.setdefault(consumer, f"you receive {selector} lessons")
    return found


def with_new_consumers(before: Lesson, after: Lesson, routing: Routing) -> Lesson:
    """Adds only the consumers that the change brings, so that one whom a person took off stays off."""
    earlier = routed(before, routing)
    added = (consumer for consumer in routed(after, routing) if consumer not in earlier)
    return after._replace(consumers=tuple(dict.fromkeys([*after.consumers, *added])))
