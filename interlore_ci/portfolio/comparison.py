"""What several repositories show together."""

from collections.abc import Sequence
from typing import NamedTuple

from interlore_ci.model.document import Notice
from interlore_ci.patterns import load_catalogue
from interlore_ci.portfolio.choices import Side, Split, compare_choices
from interlore_ci.portfolio.principles import SharedPrinciple, shared_principles
from interlore_ci.portfolio.scans import Scan


class ProjectComparison(NamedTuple):
    today: str
    scans: list[Scan]  # by name; the names differ
    failed: tuple[Notice, ...]  # what was asked for and left out, with the cause
    shared: list[Side]
    opposed: list[Split]
    principles: list[SharedPrinciple]


def compare(scans: Sequence[Scan], failed: Sequence[Notice], today: str) -> ProjectComparison:
    ordered = sorted(scans, key=lambda scan: scan.name)
    shared, opposed = compare_choices(ordered)
    return ProjectComparison(
        today, ordered, tuple(failed), shared, opposed, shared_principles(ordered, load_catalogue())
    )
