"""The settings of `.interlore/config.yaml`, the globs in them, and where we keep things."""

import re
from collections.abc import Callable, Mapping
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


def matches(path: str, globs: tuple[str, ...]) -> bool:
    """Whether a glob matches. `*` stays in one folder, `**` crosses folders, and a folder covers all below it."""
    return bool(globs) and _matcher(globs)(path)


@lru_cache(maxsize=256)
def _matcher(globs: tuple[str, ...]) -> Callable[[str], bool]:
    from wcmatch import glob

    patterns = []
    for written in globs:
        written = written.replace("\\", "/")
        pattern = written.removeprefix("./").strip("/")
        pattern = re.sub(r"(?<![^/])\*{2,}+(?=[^/])", "**/*", pattern)  # `docs/**.md`
        patterns.append(pattern)
        if pattern and "*" not in written.rpartition("/")[2]:
            patterns.append(f"{pattern}/**")
    return glob.compile(patterns, flags=glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX, limit=0).match
