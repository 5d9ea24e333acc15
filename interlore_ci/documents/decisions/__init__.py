"""Finds a document's decisions, marked or not, and gives each its text, place and stance."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from typing import NamedTuple

from interlore_ci.documents.decisions.annotations import find_exceptions, find_remarks, without_exception
from interlore_ci.documents.decisions.commitments import find_commitments
from interlore_ci.documents.decisions.marked import marked_claims
from interlore_ci.documents.decisions.prose import prose_claims
from interlore_ci.documents.decisions.statements import (
    DECIDING,
    TURNED_DOWN,
    WINNER_MARKS,
    FoundDecision,
    ProseStatement,
    SectionText,
    defends_a_choice,
    read_passages,
    role_of,
)
from interlore_ci.model.document import (
    KINDS,
    Block,
    Decision,
    ExtractedDocument,
    ParsedDocument,
    Place,
    Stance,
    shorten,
)
from interlore_ci.text.stance import read_stance
from interlore_ci.text.words import sentences, terms

_REFERENCE = re.compile(r"(?:\b(?i:option|approach|alternative) #?|^(?=[A-F](?:[.,:]| —| \(|$)))([A-Z]|\d{1,2})\b")
_DEFINITION = r"(?i:(option|approach|alternative) #?)?\(?([A-Z]|\d{1,2})(?:[:.)]| [—–-]| (?=\()) ?(?=\S)"
_MARK = r"(?i) ?\((?:recommended|chosen|selected|preferred|rejected)\)"
_LONGEST_OPTION = 160
_NEARBY = 80


class ListedOptions:
    """The lettered and numbered options of one document."""

    def __init__(self, passages: Sequence[SectionText]) -> None:
        self.passages = passages
        self.chosen: set[int] = set()  # the blocks that define an option which a decision names

    def spelled_out(self, text: str, number: int) -> str:
        """`text`, from block `number`, with the wording of each option that it only names."""

        def spell(reference: re.Match[str]) -> str:
            definitions = self._definitions.get(reference[1], [])
            if not definitions:
                return reference[0]
            # Each question of a document has its own options, which come before its answer.
            defined_at, wording = definitions[max(0, bisect_left(definitions, (number + 1, "")) - 1)]
            self.chosen.add(defined_at)
            nearby = text[max(0, reference.start() - _NEARBY) : reference.end() + _NEARBY]
            wanted = set(terms(wording))
            is_explained = len(wanted.intersection(terms(nearby))) * 2 > len(wanted)
            if is_explained:
                return reference[0]
            return f"{reference[0]} ({wording})"

        return _REFERENCE.sub(spell, text, count=4)

    @cached_property
    def _definitions(self) -> dict[str, list[tuple[int, str]]]:
        found: dict[str, list[tuple[int, str]]] = {}
        for passage in self.passages:
            for key, statement, wording in _defined_in(passage):
                wording = re.sub(_MARK, "", sentences(shorten(wording, _LONGEST_OPTION))[0]).rstrip(".")
                found.setdefault(key, []).append((statement.number, wording))
        return found


def _defined_in(passage: SectionText) -> Iterator[tuple[str, ProseStatement, str]]:
    lists_options = passage.section.role in ("options", "alternatives")
    position = 0
    for statement in filter(None, [passage.heading, *passage.statements]):
        text = statement.text.replace(" | ", ": ", 1).partition(" | ")[0]
        found = re.match(_DEFINITION, text)
        if found and (found[1] or lists_options):
            yield found[2], statement, text[found.end() :]
        elif lists_options and statement.block.kind == "item" and not statement.is_nested and _is_the_list(passage):
            position += 1  # the parser drops a list's numbers
            yield str(position), statement, text


def _is_the_list(passage: SectionText) -> bool:
    """The section is "Considered options" itself, not one option's pros and cons."""
    return not passage.section.inherited and "options" in passage.section.title.lower()


_LONGEST_TITLE = 80
_MOST_CELLS = 12
_MOST_DETAILS = 4
_LONGEST_DETAILS = 250


def details_of(statement: ProseStatement, blocks: Sequence[Block]) -> Sequence[Block]:
    """The few short items that finish a sentence which ends in a colon."""
    if not statement.text.endswith(":"):
        return ()
    following = blocks[statement.number + 1 : statement.number + _MOST_DETAILS + 2]
    items = []
    for block in following:
        if block.parent >= statement.number and block.level > statement.block.level:
            items.append(block)
    is_plain = all(block.kind == "item" and block.parent == statement.number for block in items)
    is_short = len(items) <= _MOST_DETAILS and sum(len(block.text) for block in items) <= _LONGEST_DETAILS
    if is_plain and is_short and list(following[: len(items)]) == items:
        return items
    return ()


def word_decision(path: str, claim: FoundDecision, details: Sequence[Block], options: ListedOptions) -> Decision:
    statement, block = claim.statement, claim.statement.block
    line, end_line = statement.lines
    quote = " ".join([without_exception(statement.text), "; ".join(item.text for item in details)]).strip()
    turned_down: list[str] = []
    if block.kind == "row":
        text, turned_down = _row_text(block, claim.negative)
    else:
        text = _untagged(statement.section.title if block.kind == "heading" else quote)
    if claim.heading:
        line, quote = claim.heading.block.line, _joined(statement.section.title, quote)
        text = _joined(_untagged(statement.section.title), text)
    if not claim.negative:
        text = options.spelled_out(text, statement.number)
    chosen, rejected = read_stance(text, claim.negative)
    place = Place(path, line, details[-1].end_line if details else end_line, shorten(quote))
    stance = Stance(chosen, (*rejected, *turned_down))
    return Decision(place, text, stance, block.headings, claim.strength, claim.signals)


def _untagged(text: str) -> str:
    """The text without the words that only say what it is: "Decision:", "Rejected alternative:", "Why not"."""
    tag, colon, rest = text.partition(": ")
    if colon and (tag == "A" or (tag.count(" ") < 3 and role_of(tag) in (*DECIDING, *TURNED_DOWN))):
        is_topic = " " in tag and tag.lower().endswith((" decision", *WINNER_MARKS))
        if is_topic:
            return text
        return rest
    if text.lower().startswith("why not "):
        return text[len("why not ") :].replace("?", ".", 1)
    if defends_a_choice(text[:_LONGEST_TITLE]):
        return text[len("why ") :].replace("?", ".", 1)
    return text


def _joined(heading: str, text: str) -> str:
    if heading.endswith((".", "?", ":")):
        return f"{heading} {text}"
    return f"{heading}. {text}"


def _row_text(row: Block, negative: bool) -> tuple[str, list[str]]:
    """A row as sentences, and apart from them what its "Alternatives" column turns down."""
    said, turned_down = [], []
    for column, cell in zip(row.columns, row.cells, strict=False):
        if not any(map(str.isalpha, cell)):
            continue
        if not negative and role_of(column) in TURNED_DOWN:
            turned_down.append(cell)
        else:
            said.append(without_exception(cell).rstrip("."))
    if not said:
        return "", turned_down
    return reduce(_joined, said[:_MOST_CELLS]), turned_down


_SAME = 0.6  # the share of their terms that two wordings of one option have in common
_MOST_CHOICES = 20


class _Worded(NamedTuple):
    claim: FoundDecision
    first_block: int
    last_block: int
    decision: Decision


def find_decisions(parsed: ParsedDocument) -> tuple[Decision, ...]:
    """The document's decisions, in its order."""
    if not KINDS[parsed.document.kind].has_decisions:
        return ()
    passages = read_passages(parsed)
    options = ListedOptions(passages)
    worded = _worded_decisions(passages, parsed, options)
    winners = options.chosen | _restated_winners(worded)
    kept = []
    for one in worded:
        if one.decision.text and not (one.claim.negative and one.first_block in winners):
            kept.append(one)
    reasons = find_exceptions(parsed.blocks, [(one.first_block, one.last_block) for one in kept])
    return tuple(one.decision._replace(exception=reasons.get(index, "")) for index, one in enumerate(kept))


def _worded_decisions(passages: list[SectionText], parsed: ParsedDocument, options: ListedOptions) -> list[_Worded]:
    worded = []
    folded_until = -1  # the last block that an earlier decision took in as one of its details
    for passage in passages:
        for claim in _claims(passage, parsed):
            number = claim.statement.number
            if number <= folded_until:
                continue
            details = details_of(claim.statement, parsed.blocks)
            if details:
                folded_until = number + len(details)
            first = claim.heading or claim.statement
            decision = word_decision(parsed.document.path, claim, details, options)
            worded.append(_Worded(claim, first.number, number + len(details), decision))
    return worded


def _restated_winners(worded: list[_Worded]) -> set[int]:
    """The blocks of the listed alternatives that a decision goes on to choose. Such a list often holds the winner."""
    alternatives = []
    choices = []
    for claim, first_block, _, decision in worded:
        if "rejected alternative" in claim.signals and claim.statement.section.role == "alternatives":
            alternatives.append((first_block, "".join(decision.stance.rejected[:1])))
        if claim.strength == 1 and not claim.negative:
            choices.append(" ".join(decision.stance.chosen[:2]))
    if not alternatives:
        return set()
    chosen = [set(terms(choice)) for choice in choices[:_MOST_CHOICES]]
    winners = set()
    for number, text in alternatives:
        name = set(terms(text))
        if len(name) > 1 and any(len(name & one) >= _SAME * len(name | one) for one in chosen):
            winners.add(number)
    return winners


def unmarked(passage: SectionText, marked: list[FoundDecision]) -> list[ProseStatement]:
    if not marked:
        return passage.statements
    taken = {(claim.statement.number, claim.statement.start) for claim in marked}
    found = []
    for statement in passage.statements:
        if (statement.number, statement.start) not in taken:
            found.append(statement)
    return found


def _claims(passage: SectionText, parsed: ParsedDocument) -> list[FoundDecision]:
    claims = marked_claims(passage)
    if KINDS[parsed.document.kind].only_advises:
        # A review gives advice: what it recommends or would turn down is not yet anyone's decision.
        found = []
        for claim in claims:
            if not claim.negative and not _is_advice(claim.statement):
                found.append(claim)
        return found
    claims += prose_claims(unmarked(passage, claims), parsed)
    return sorted(claims, key=_place)


def _place(claim: FoundDecision) -> tuple[int, int]:
    return claim.statement.number, claim.statement.start


def _is_advice(statement: ProseStatement) -> bool:
    marks = (statement.label, statement.section.title, *statement.block.headings[1:], *statement.block.columns)
    return "decision" not in " ".join(marks).lower() or any("recommend" in mark.lower() for mark in marks)


def extract_facts(parsed: ParsedDocument) -> ExtractedDocument:
    decisions = find_decisions(parsed)
    commitments = find_commitments(parsed, decisions)
    return ExtractedDocument(parsed.document, decisions, find_remarks(parsed), parsed.warnings, commitments)
