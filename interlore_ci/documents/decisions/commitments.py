"""What commits the team without being a decision: requirements, tasks, list items, plan fields, rows and code."""

import re
from collections.abc import Iterator, Sequence

from interlore_ci.documents.decisions.annotations import find_exceptions, without_exception
from interlore_ci.documents.decisions.statements import (
    ASIDES,
    TURNED_DOWN,
    ProseStatement,
    SectionText,
    read_passages,
    role_of,
)
from interlore_ci.model.document import EXCERPT_LIMIT, KINDS, Block, Decision, ParsedDocument, Place, Stance, shorten

# The kinds of commitment. A commitment's `signals` hold its kind and nothing else.
REQUIREMENT, TASK, ITEM, FIELD, ROW, CODE = "requirement", "task", "item", "field", "row", "code"

_NOT_BINDING = frozenset((*ASIDES, "non-goals", "future"))  # roles of a section or a label
_NOT_TAKEN = frozenset((*TURNED_DOWN, "options", "non-goals", "future", "undecided"))
_OBLIGATION = re.compile(r"\b(?:SHALL|MUST|shall|must)\b")
# "FR-001:", "T012 [P] [US1]", "2.1", "BREAKING:", "THEN"
_TAGS = re.compile(
    r"(?:(?:[A-Z]{1,4}-?\d{1,4}[a-z]?|\d{1,3}(?:\.\d{1,3}){1,3}|\[\w{1,6}\]|BREAKING|THEN|AND)[.:]? ){1,5}"
)
_CROSS_MARKS = ("❌", "✗", "🚫")
_PREMISES = ("WHEN ", "GIVEN ", "Given ", "IF ")


def find_commitments(parsed: ParsedDocument, decisions: Sequence[Decision]) -> tuple[Decision, ...]:
    """In the document's order, leaving out the lines of `decisions`.

    A document has many, so their stance is not read: `stance.chosen` is the whole text, negations included.
    """
    if not KINDS[parsed.document.kind].has_commitments:
        return ()
    path = parsed.document.path
    decided: set[int] = set()
    for decision in decisions:
        decided.update(decision.place.lines)
    found: list[tuple[int, Decision | None]] = []  # by block; None stands for a decision, which may own an exception
    passages = read_passages(parsed)
    for statement in _binding_statements(passages):
        if statement.lines[0] in decided:
            found.append((statement.number, None))
            continue
        kind = _kind(statement)
        if kind:
            found.append((statement.number, _from_statement(path, statement, kind)))
    for number, block in _binding_code(parsed.blocks, passages):
        place = Place(path, block.line, block.end_line, shorten(block.text))
        found.append((number, _commitment(place, block, block.text, CODE)))
    found.sort(key=lambda entry: entry[0])
    reasons = find_exceptions(parsed.blocks, [(number, number) for number, _ in found])
    commitments = []
    for index, (_, commitment) in enumerate(found):
        if commitment and index in reasons:
            commitments.append(commitment._replace(exception=reasons[index]))
        elif commitment:
            commitments.append(commitment)
    return tuple(commitments)


def _binding_statements(passages: Sequence[SectionText]) -> Iterator[ProseStatement]:
    for passage in passages:
        if not _binds(passage):
            continue
        for statement in passage.statements:
            is_aside = statement.label_role in _NOT_BINDING or statement.introduced_as in _NOT_BINDING
            if not is_aside and not statement.block.quoted and not statement.text.startswith(_CROSS_MARKS):
                yield statement


def _binding_code(blocks: Sequence[Block], passages: Sequence[SectionText]) -> Iterator[tuple[int, Block]]:
    """The code blocks, without those that a heading or a label such as "Before:" sets aside."""
    opened_at = {passage.heading.number: passage for passage in passages if passage.heading}
    passage = passages[0]
    for number, block in enumerate(blocks):
        passage = opened_at.get(number, passage)
        if block.kind != "code" or block.quoted or not _binds(passage):
            continue
        label = blocks[number - 1].text.partition(":")[0] if number else ""
        role = role_of(label) if label.count(" ") < 4 else ""
        if not label.startswith(_CROSS_MARKS) and role not in _NOT_TAKEN and role != "context":
            yield number, block


def _binds(passage: SectionText) -> bool:
    """Everything under "Alternatives" is set aside, even a subsection with a role of its own."""
    if passage.section.role in _NOT_BINDING:
        return False
    outer = passage.heading.block.headings[1:] if passage.heading else ()
    return _NOT_TAKEN.isdisjoint(map(role_of, outer))


def _kind(statement: ProseStatement) -> str:
    """Empty for plain prose, a question, or the premise of a scenario."""
    block, text = statement.block, statement.text
    if text.endswith("?") or text.startswith(_PREMISES):
        return ""
    if block.kind == "row":
        return ROW
    if block.task:
        return TASK
    if _OBLIGATION.search(text):
        return REQUIREMENT
    if statement.label and block.bold and statement.body:
        return FIELD
    lists_changes = statement.section.title.lower() == "what changes"
    if block.kind == "item" or lists_changes:
        return ITEM
    return ""


def _from_statement(path: str, statement: ProseStatement, kind: str) -> Decision:
    quote = without_exception(statement.text)
    tags = _TAGS.match(quote)
    text = quote[tags.end() :] if tags else quote
    excerpt = quote if len(quote) <= EXCERPT_LIMIT else shorten(quote)
    return _commitment(Place(path, *statement.lines, excerpt), statement.block, text, kind)


def _commitment(place: Place, block: Block, text: str, kind: str) -> Decision:
    return Decision(place, text, Stance((text,), ()), block.headings, signals=(kind,))
