"""The `lore` key of the config, and who should hear of a lesson. repo/config.schema.json checks the values."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

from interlore_ci.lore.sources.agents import STAND_INS
from interlore_ci.lore.values import DOMAINS, Lesson, LoreSettings
from interlore_ci.text.word_lists import word_lists

DEFAULT_MULTIPLIERS = {"DESIGN": 1.5, "tooling": 0.5, "market": 0.5}


def read_settings(config: Mapping[str, Any], agents: Collection[str]) -> LoreSettings:
    """The settings of a repository that has these agents. The default routing applies to them and to no others."""
    multipliers = dict(DEFAULT_MULTIPLIERS)
    for name, value in config.get("multipliers", {}).items():
        name = str(name).upper()
        if value:
            multipliers[name if name in DOMAINS else name.lower()] = float(value)
    routing = {}
    for consumer, selectors in default_routing().items():
        if consumer in agents:
            routing[consumer] = selectors
    configured = {}
    for name, selectors in config.get("routing", {}).items():
        configured[str(name).capitalize()] = tuple(selectors or ())
    return LoreSettings(multipliers, routing | configured, frozenset(configured))


@cache
def default_routing() -> dict[str, tuple[str, ...]]:
    """What an agent with one of these names receives: domains, DOMAIN-TYPE pairs, scopes or STALE."""
    rows = map(str.split, word_lists("lore/curation/taxonomy")["routing"])
    return {consumer: tuple(selectors) for consumer, *selectors in rows}


def routed(lesson: Lesson, settings: LoreSettings) -> dict[str, str]:
    """Each consumer of the lesson, with why it concerns them."""
    found = {}
    for agent in lesson.agents:
        if agent not in STAND_INS or agent in settings.routing:
            found[agent] = "it comes from your own records"
    kinds = [f"{domain}-{lesson.type}" for domain in lesson.domains]
    kinds += [*lesson.domains, lesson.scope]
    for consumer, selectors in settings.routing.items():
        for kind in kinds:
            if kind in selectors:
                found.setdefault(consumer, f"you receive {kind} lessons")
    return found


def with_new_consumers(before: Lesson, after: Lesson, settings: LoreSettings) -> Lesson:
    """`after` with the consumers that the change brings. One whom a person took off the list stays off."""
    earlier = routed(before, settings)
    added = [consumer for consumer in routed(after, settings) if consumer not in earlier]
    return after._replace(consumers=tuple(dict.fromkeys([*after.consumers, *added])))
