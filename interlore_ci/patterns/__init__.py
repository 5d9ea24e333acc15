"""Choices that recur across work items. Only `scan` comes here; the hook never does."""

from interlore_ci.patterns.catalogue import TradeoffCatalogue, load_catalogue
from interlore_ci.patterns.choices import Choices, ScannedDocument, read_choices
from interlore_ci.patterns.findings import pattern_finding
from interlore_ci.patterns.survey import find_patterns

__all__ = [
    "Choices",
    "ScannedDocument",
    "TradeoffCatalogue",
    "find_patterns",
    "load_catalogue",
    "pattern_finding",
    "read_choices",
]
