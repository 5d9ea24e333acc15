"""A plan leaves a stack that the principles fix: it replaces one of its entries, or takes up a rival of one."""

import re
from collections.abc import Iterator
from functools import cache

from interlore_ci.detectors.hits import CONCRETE, Hit
from interlore_ci.detectors.statement import Statement
from interlore_ci.documents.principles.stack import NAME
from interlore_ci.model.principle import CompiledPrinciples
from interlore_ci.text.reading import CHOSEN
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import words

# Compiled on first use, which most runs of the hook never reach.
_OPENING = r"(?:[\w ]{1,30} (?:MUST|SHALL|must|shall|will) )?"
_THING = rf"(?:the |our |[\w-]{{1,30}}['’]s )?(?:existing |current )?(?P<name>{NAME})"
_PACKAGE = r" (?:dependency|package|library|framework)"
_REPLACEMENTS = (
    rf"{_OPENING}(?i:replace|swap) {_THING}(?:{_PACKAGE})? (?:with|by|for) ",
    rf"{_OPENING}(?i:migrate|switch|move) (?:away )?from {_THING} to ",
    rf"{_OPENING}(?i:remove|drop) {_THING}{_PACKAGE}(?:\.|$| entirely)",
)
_REPLACING = frozenset(("replace", "swap", "migrate", "switch", "move", "remove", "drop"))
_SAME_START = 5  # letters: "Postgres" is no rival of "PostgreSQL"


def stack_hits(statement: Statement, baseline: CompiledPrinciples, path: str) -> Iterator[Hit]:
    if not baseline.claims.stack:
        return
    replaced, displaced = _replaced(statement), _displaced(statement, baseline)
    if not replaced and not displaced:
        return
    for entry in baseline.claims.stack:
        principle, name = baseline.principles[entry.principle], words(entry.name)
        if not principle.scope.covers(path):
            continue
        if name == replaced:
            yield Hit("stack", CONCRETE, principle, entry.sentence, {"replaces it": True})
        elif displaced.intersection(name):
            yield Hit("stack", CONCRETE, principle, entry.sentence, {"takes up a rival": True})


def _replaced(statement: Statement) -> list[str]:
    """The words of the name that it replaces, or removes as a dependency."""
    if _REPLACING.isdisjoint(statement.words):
        return []
    for pattern in _REPLACEMENTS:
        if found := re.match(pattern, statement.text):
            return words(found["name"])
    return []


def _displaced(statement: Statement, baseline: CompiledPrinciples) -> set[str]:
    """The rivals of the technologies that it takes up.

    A technology displaces nothing if the principles speak of it, or if a rival is chosen beside it.
    """
    displaced: set[str] = set()
    for at in statement.objects:
        word = statement.words[at]
        if word not in _kinds() or at == 0 or statement.span_at[at].side != CHOSEN:
            continue
        rivals = {name for name in _kinds()[word] if name[:_SAME_START] != word[:_SAME_START]}
        is_known = any(word[:_SAME_START] in principle.text.lower() for principle in baseline.principles)
        is_side_work = bool(statement.side_work) and not statement.is_stack_field
        if not is_known and not is_side_work and rivals.isdisjoint(statement.said):
            displaced |= rivals
    return displaced


@cache
def _kinds() -> dict[str, tuple[str, ...]]:
    """For each technology, all those of its kind."""
    return {name: names for names in word_lists("detectors/technologies").values() for name in names}
