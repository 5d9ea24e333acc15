"""The settings of `.interlore/config.yaml`, the globs in them, and where we keep things."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

CONFIG_PATH = ".interlore/config.yaml"
PROPOSALS_PATH = ".interlore/proposals.yaml"
RULES_PATH = ".interlore/rules.yaml"
CATALOG_PATH = "METAPATTERNS.md"
DEFAULT_PRINCIPLES_PATH = "PHILOSOPHY.md"


class Exemption(NamedTuple):
    """Documents that may deliberately go against a principle or record."""

    paths: tuple[str, ...]
    reason: str
    principle: str = ""  # words from it; empty means any


class Config(NamedTuple):
    sources: tuple[str, ...] | None = None  # None: discover them
    principles: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()
    judge_exclude: tuple[str, ...] = ()  # globs of the files that are never sent to a judge
    standing: tuple[str, ...] = ("accepted", "unknown")  # the statuses of records that bind; many logs state none
    exceptions: tuple[Exemption, ...] = ()
    issues_per_week: int = 3
    tradeoffs: tuple[Mapping[str, Any], ...] = ()  # {axis, section?, poles: 2 x {name, cues, principle}}
    lore: Mapping[str, Any] = {}  # {sources?, catalog?, multipliers?, routing?}


_TOKEN = re.compile(r"\*\*/|\*\*|\*|\?|\[!?[^\]/\[\\]+\]|.", re.DOTALL)
_WILDCARDS = {"**/": "(?:[^/]+/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def matches(path: str, globs: tuple[str, ...]) -> bool:
    """`*` stays in one folder, `**` crosses folders, and a folder's name covers all that is below it."""
    return bool(globs) and _compiled(globs).fullmatch(path) is not None


@lru_cache(maxsize=256)
def _compiled(globs: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(_translate(glob) for glob in globs), re.DOTALL)


def _translate(glob: str) -> str:
    glob = re.sub(r"(\*\*/)+", "**/", re.sub(r"\*{3,}", "**", glob.replace("\\", "/")))
    tokens = _TOKEN.findall(glob.removeprefix("./").strip("/"))
    below = "" if "*" in glob.rpartition("/")[2] else "(?:/.*)?"
    return "(?:" + "".join(_WILDCARDS.get(token) or _literal(token) for token in tokens) + below + ")"


def _literal(token: str) -> str:
    if len(token) == 1:
        return re.escape(token)
    negated = token[1] == "!"
    members = re.findall(r"(.)(?:-(.))?", token[1 + negated : -1])
    ranges = "".join(re.escape(low) + (f"-{re.escape(high)}" if high > low else "") for low, high in members)
    return f"[{'^' * negated}{ranges}]" if ranges else re.escape(token)
