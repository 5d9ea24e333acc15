"""Which decisions a change brings."""

from collections.abc import Mapping

from interlore_ci.model.document import Decision, Facts, Remark
from interlore_ci.text.words import words

WITHDRAWN = ("rejected", "superseded", "deprecated")


def in_force(facts: Facts) -> Facts:
    """A withdrawn document decides nothing."""
    return facts._replace(decisions=(), remarks=()) if facts.document.status in WITHDRAWN else facts


def what_is_new(before: Mapping[str, Facts], after: Mapping[str, Facts]) -> dict[str, Facts]:
    """Each document of `after` with only its new or changed statements. Both hold only the changed documents.

    A statement is old if its document had it, or if it left another document in this change.
    """
    had = {path: _keys(facts) for path, facts in before.items()}
    moved = {key for path, keys in had.items() for key in keys - _keys(after.get(path))}
    new = {}
    for path, facts in after.items():
        facts, own = in_force(facts), had.get(path, set())
        new[path] = facts._replace(
            decisions=tuple(d for d in facts.decisions if (key := _key(d)) not in own and key not in moved),
            remarks=tuple(r for r in facts.remarks if (key := _key(r)) not in own and key not in moved),
        )
    return new


def _keys(facts: Facts | None) -> set[str]:
    if not facts:
        return set()
    facts = in_force(facts)
    return {*map(_key, facts.decisions), *map(_key, facts.remarks)}


def _key(statement: Decision | Remark) -> str:
    """Wrapping, case and punctuation do not count. Moving from "Non-goals" to "Goals", or a new exception, does."""
    key = "".join(words(statement.text))
    if isinstance(statement, Decision):
        return f"{key} {bool(statement.stance.chosen)} {bool(statement.exception)}"
    return key
