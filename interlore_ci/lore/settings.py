"""Checks the `lore` key of the config."""

from collections.abc import Iterable, Mapping
from typing import Any

from interlore_ci.lore.curation.freshness import DEFAULT_MULTIPLIERS
from interlore_ci.lore.routing import SELECTORS, default_routing
from interlore_ci.lore.values import DOMAINS, LoreSettings
from interlore_ci.model.config import CATALOG_PATH
from interlore_ci.model.detector import SnapshotView
from interlore_ci.model.errors import BadFileError, UsageError

LARGEST_MULTIPLIER = 100


class SettingError(UsageError):
    def __init__(self, keys: tuple[str, ...], cause: str) -> None:
        super().__init__(f"{'.'.join(('lore', *keys))} {cause}")
        self.keys = ("lore", *keys)


def lore_settings(snapshot: SnapshotView) -> LoreSettings:
    try:
        return read_settings(snapshot.config.lore)
    except SettingError as error:
        from interlore_ci.documents.safe_yaml import line_of

        path = snapshot.config_path
        data = None if path.startswith("../") else snapshot.read(path)
        raise BadFileError(path, line_of(path, data, error.keys) if data else None, str(error)) from None


def read_settings(raw: Mapping[str, Any]) -> LoreSettings:
    sources = raw.get("sources")
    return LoreSettings(
        catalog=_catalog(raw.get("catalog") or CATALOG_PATH),
        sources=None if sources is None else _texts(("sources",), sources),
        multipliers=DEFAULT_MULTIPLIERS | dict(map(_multiplier, _items("multipliers", raw))),
        routing=default_routing() | dict(map(_route, _items("routing", raw))),
    )


def _catalog(value: object) -> str:
    parts = value.replace("\\", "/").removeprefix("./").split("/") if isinstance(value, str) else [""]
    if {"", ".", "..", ".git"} & {part.lower() for part in parts} or not parts[-1].endswith(".md") or ":" in parts[0]:
        raise SettingError(("catalog",), "must be the path of a .md file inside the repository")
    return "/".join(parts)


def _texts(keys: tuple[str, ...], value: object) -> tuple[str, ...]:
    values = [value] if isinstance(value, str) else value
    if not isinstance(values, list | tuple) or not all(isinstance(item, str) and item for item in values):
        raise SettingError(keys, "must be a list of texts")
    return tuple(values)


def _items(key: str, raw: Mapping[str, Any]) -> Iterable[tuple[str, object]]:
    value = raw.get(key) or {}
    if not isinstance(value, Mapping):
        raise SettingError((key,), "must be a mapping")
    return ((str(name), item) for name, item in value.items())


def _multiplier(item: tuple[str, object]) -> tuple[str, float]:
    name, value = item
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= LARGEST_MULTIPLIER:
        raise SettingError(("multipliers", name), f"must be a number above 0, at most {LARGEST_MULTIPLIER}")
    if name.isupper() and name not in DOMAINS:
        raise SettingError(("multipliers", name), f"is not a domain{_hint(name, DOMAINS)}; tags are in lower case")
    return name.upper() if name.upper() in DOMAINS else name.lower(), float(value)


def _route(item: tuple[str, object]) -> tuple[str, tuple[str, ...]]:
    name, value = item
    keys = ("routing", name)
    if not name.replace("-", "").replace("_", "").isalnum():
        raise SettingError(keys, "must be named with letters, digits, - and _")
    selectors = tuple(selector.upper() for selector in _texts(keys, [] if value is None else value))
    for selector in selectors:
        if selector not in SELECTORS:
            cause = f"has '{selector}', which is no domain, DOMAIN-TYPE, scope or STALE{_hint(selector, SELECTORS)}"
            raise SettingError(keys, cause)
    return name.capitalize(), selectors


def _hint(name: str, known: tuple[str, ...]) -> str:
    from difflib import get_close_matches

    return "".join(f" (did you mean {near}?)" for near in get_close_matches(name, known, 1))
