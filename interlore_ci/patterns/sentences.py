"""The sentences of a document that may hold a choice, and how much each says."""

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

from interlore_ci.documents.decisions.statements import DECIDING, ProseStatement, lines_of, read_passages
from interlore_ci.model.document import KINDS, Block, Decision, ExtractedDocument, Kind, ParsedDocument, Place, shorten
from interlore_ci.patterns.forms import form
from interlore_ci.text.phrases import phrase_list
from interlore_ci.text.words import sentences, words_and_marks

DECIDED = 1.0  # "**Decision:** Hooks fail open.", or the title of a record
REASONED = 0.7  # a later sentence of a decision
BRIEF = 0.9  # any sentence of a note so short that it has room for nothing but its point
BINDING = 0.65  # "Hooks must fail open."
DESIGNED = 0.6  # under "Approach"
PASSING = 0.45  # anywhere else: a task, an acceptance criterion
FIRM = 0.8  # from here up, a vote is a decision in its own right
TENTATIVE = 0.5  # a factor: "We could fail open."

BRIEF_CHARACTERS = 800
SHORT_BLOCK, EXCERPT_CHARACTERS = 200, 300
OPENING_CHARACTERS = 60  # a decision's statement goes on after a short label: "Storage. Use SQLite."
_UNDECIDED = frozenset(("undecided", "options", "alternatives", "rejected", "context", "future", "bookkeeping"))
_DESIGN = frozenset((*DECIDING, "approach", "design", "rules", "goals", "non-goals", "rationale", "summary"))
_NEGATIVE = ("non-goals", "rejected", "alternatives")
_CLAUSE_BREAK = re.compile(r"([;:—–(]| - |\b(?:because|since|so|but|when|if|where|unless|until)\b)", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")


class Sentence(NamedTuple):
    text: str
    standing: float  # what its place in the document gives it
    negative: bool  # it stands under "Non-goals" or the like
    block: Block
    start: int  # in the block's text

    @property
    def weight(self) -> float:
        """Its own wording counts too, which is worth reading only for the few sentences that hold a cue."""
        moods = moods_of(self.text)
        if "tentative" in moods:
            return self.standing * TENTATIVE
        return max(self.standing, BINDING) if "binding" in moods else self.standing


def moods_of(sentence: str) -> list[str]:
    return phrase_list("patterns/moods").names_in(words_and_marks(sentence))


def without_faults(sentence: str) -> str:
    """The sentence without the clauses that find fault with something, which are no evidence for it."""
    moods = moods_of(sentence)
    if "fault" in moods:
        return ""
    if "condemning" not in moods:
        return sentence
    return "".join(clause for clause in _CLAUSE_BREAK.split(sentence) if "condemning" not in moods_of(clause))


def read_voters(
    parsed: ParsedDocument, facts: ExtractedDocument
) -> Iterator[tuple[ProseStatement, float, bool, float]]:
    """The decisions, and any other statement that does not weigh, ask or report, as arguments for `split`."""
    decided: dict[int, Decision] = {}
    for one in facts.decisions:
        decided |= dict.fromkeys(one.place.lines, one)
    statements = []
    for passage in read_passages(parsed):
        if passage.heading:
            statements.append(passage.heading)
        statements += passage.statements
    brief = sum([len(statement.text) for statement in statements]) <= BRIEF_CHARACTERS
    kind = parsed.document.kind
    for statement in statements:
        roles = {statement.section.role, statement.introduced_as, statement.label_role}
        block = statement.block
        first, last = statement.lines if block.breaks else (block.line, block.end_line)
        if decision := decided.get(first) or decided.get(last):
            negative = not (roles.isdisjoint(_NEGATIVE) or _is_winner(decision, roles))
            # What a decision folds in, such as the items under it, is its detail.
            own = statement.text[:OPENING_CHARACTERS] in decision.text[: 3 * OPENING_CHARACTERS]
            standing = DECIDED if own or first == decision.place.line else REASONED
            standing = standing * (1 + decision.strength) / 2
            if negative and "non-goals" not in roles:
                standing *= REASONED  # it may praise the option before turning it down
            if brief:
                standing = max(standing, BRIEF)
            yield statement, standing, negative, REASONED / DECIDED
        elif not KINDS[kind].looks_back and not block.quoted and roles.isdisjoint(_UNDECIDED):
            yield statement, _standing(statement, roles, kind, brief), "non-goals" in roles, 1.0


def _is_winner(decision: Decision, roles: Set[str]) -> bool:
    """The chosen option often stands in the list of alternatives."""
    return "alternatives" in roles and not decision.stance.rejected


def _standing(statement: ProseStatement, roles: Set[str], kind: Kind, brief: bool) -> float:
    block = statement.block
    if block.kind == "heading" and not block.headings and kind == "adr":
        return DECIDED
    if block.kind == "heading" and statement.section.role in DECIDING:
        return FIRM
    if brief and not block.task:
        return BRIEF
    if roles.isdisjoint(_DESIGN):
        return PASSING
    return DESIGNED


def split(statement: ProseStatement, standing: float, negative: bool, later: float) -> Iterator[Sentence]:
    """`later` scales the sentences after the opening."""
    at = 0
    for number, text in enumerate(sentences(statement.text)):
        at = statement.text.find(text, at)
        if not text.endswith("?"):
            # What follows a thing turned down may describe it, or say what is done instead.
            scale = 1.0
            if negative and number > 0:
                scale = TENTATIVE
            elif at > OPENING_CHARACTERS:
                scale = later
            yield Sentence(text, standing * scale, negative and not number, statement.block, statement.start + at)
        at += len(text)


def cite(path: str, sentence: Sentence, word: str) -> Place:
    """A short block whole; else the sentence, cut so that the word of this form can be seen."""
    text, start, end = sentence.block.text, sentence.start, sentence.start + len(sentence.text)
    if len(text) <= SHORT_BLOCK:
        return Place(path, *lines_of(sentence.block, 0, len(text)), shorten(text, EXCERPT_CHARACTERS))
    if end - start < OPENING_CHARACTERS:
        end = min(len(text), start + 2 * EXCERPT_CHARACTERS)
    at = start
    if end - start > SHORT_BLOCK:
        for found in _WORD.finditer(text, start, end):
            if form(found[0].lower()) == word:
                at = found.start()
                break
    ellipsis = ""
    if at - start > SHORT_BLOCK:
        ellipsis = "…"
        space = text.rfind(" ", start, at - OPENING_CHARACTERS)
        start = space + 1 if space >= 0 else at
    excerpt = shorten(ellipsis + text[start:end], EXCERPT_CHARACTERS)
    return Place(path, *lines_of(sentence.block, start, min(end, start + len(excerpt))), excerpt)
