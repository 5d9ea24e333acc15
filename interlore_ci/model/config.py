"""The settings of `.interlore/config.yaml`, and where we keep things."""

from collections.abc import Mapping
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
