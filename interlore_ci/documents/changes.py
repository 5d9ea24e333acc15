"""Which decisions and commitments a change brings."""

from collections.abc import Mapping

from interlore_ci.model.document import Decision, Document, ExtractedDocument
from interlore_ci.text.words import words

WITHDRAWN = ("rejected", "superseded", "deprecated")


def in_force(facts: ExtractedDocument) -> ExtractedDocument:
    """A withdrawn document decides nothing, and nor does a withdrawn entry of a one-file log."""
    if facts.document.entries:
        document = facts.document
        return facts._replace(
            decisions=_standing(facts.decisions, document), commitments=_standing(facts.commitments, document)
        )
    if facts.document.status in WITHDRAWN:
        return facts._replace(decisions=(), remarks=(), commitments=())
    return facts


def _standing(statements: tuple[Decision, ...], log: Document) -> tuple[Decision, ...]:
    found = []
    for one in statements:
        if log.record_at(one.place.line).status not in WITHDRAWN:
            found.append(one)
    return tuple(found)


def what_is_new(
    before: Mapping[str, ExtractedDocument], after: Mapping[str, ExtractedDocument]
) -> dict[str, ExtractedDocument]:
    """Each document of `after` with only its new or changed statements. Both hold only the changed documents.

    A statement is old if its document had it, or if it left another document in this change.
    """
    had = {path: _keys(facts) for path, facts in before.items()}
    moved: set[str] = set()
    for path, keys in had.items():
        moved |= keys - _keys(after.get(path))
    new = {}
    for path, facts in after.items():
        facts = in_force(facts)
        old = had.get(path, set()) | moved
        new[path] = facts._replace(
            decisions=tuple(one for one in facts.decisions if _key(one) not in old),
            commitments=tuple(one for one in facts.commitments if _commitment_key(one) not in old),
        )
    return new


def _keys(facts: ExtractedDocument | None) -> set[str]:
    if not facts:
        return set()
    facts = in_force(facts)
    return {*map(_key, facts.decisions), *map(_commitment_key, (*facts.decisions, *facts.commitments))}


def _key(statement: Decision) -> str:
    """Wrapping, case and punctuation do not count. Moving from "Non-goals" to "Goals", or a new exception, does."""
    return f"{''.join(words(statement.text))} {bool(statement.stance.chosen)} {bool(statement.exception)}"


def _commitment_key(statement: Decision) -> str:
    """A commitment that becomes a decision is new, since decisions are checked more closely."""
    return f"commitment {_key(statement)}"
