"""Principles that several projects state."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from interlore_ci.model.document import Place
from interlore_ci.patterns import TradeoffCatalogue
from interlore_ci.patterns.votes import read_leans
from interlore_ci.portfolio.scans import Scan
from interlore_ci.portfolio.wording import agree, sided_terms
from interlore_ci.text.similarity import SimilarityIndex
from interlore_ci.text.stance import read_stance
from interlore_ci.text.words import opening_sentence

ALIKE = 0.5
LEAST_TERMS = 2
PLAIN_CUE = 1.0
LONGEST_RULE = 20  # words; in a longer sentence, a cue is seldom the point


class ProjectPrinciple(NamedTuple):
    project: str
    place: Place
    negative: bool


class SharedPrinciple(NamedTuple):
    title: str
    basis: str  # "tradeoff": they take the same pole of an axis; "wording": they are worded alike
    statements: tuple[ProjectPrinciple, ...]  # one a project


def shared_principles(scans: Sequence[Scan], catalogue: TradeoffCatalogue) -> list[SharedPrinciple]:
    """The most widely held first."""
    rules = {}
    for scan in scans:
        for principle in scan.principles:
            rules[ProjectPrinciple(scan.name, principle.place, principle.negative)] = opening_sentence(principle.text)
    found = list(_by_pole(rules, catalogue))
    for shared in found:
        for stated in shared.statements:
            rules.pop(stated, None)
    found += _by_wording(rules)
    return sorted(found, key=lambda shared: (-len(shared.statements), shared.basis, shared.title))


def _by_pole(rules: dict[ProjectPrinciple, str], catalogue: TradeoffCatalogue) -> Iterator[SharedPrinciple]:
    poles: dict[tuple[str, int], dict[str, ProjectPrinciple]] = {}
    for stated, rule in rules.items():
        if len(rule.split()) > LONGEST_RULE:
            continue
        for lean in read_leans(rule, catalogue, stated.negative):
            if lean.clarity >= PLAIN_CUE:
                poles.setdefault((lean.axis, lean.side), {}).setdefault(stated.project, stated)
    for (axis, side), by_project in poles.items():
        if len(by_project) >= 2:
            taken = catalogue.axes[axis].poles[side].name
            other = catalogue.axes[axis].poles[1 - side].name
            yield SharedPrinciple(f"{taken} over {other}", "tradeoff", tuple(by_project.values()))


def _by_wording(rules: dict[ProjectPrinciple, str]) -> Iterator[SharedPrinciple]:
    """Each member is like the group's first, so that a chain of likenesses cannot wander off the subject."""
    stated = list(rules)
    wordings = [sided_terms(rule, read_stance(rule, one.negative)) for one, rule in rules.items()]
    index = SimilarityIndex([wording.counts for wording in wordings])
    projects = len({one.project for one in stated})
    free = set(range(len(stated)))
    for first, wording in enumerate(wordings):
        if first not in free:
            continue
        members = {stated[first].project: first}
        for other, score in index.nearest(wording.counts, 3 * projects, free.__contains__):
            if score >= ALIKE and agree(wording, wordings[other], LEAST_TERMS):
                members.setdefault(stated[other].project, other)
        if len(members) >= 2:
            free -= set(members.values())
            group = tuple(stated[member] for member in members.values())
            yield SharedPrinciple(min((rules[one] for one in group), key=len), "wording", group)
