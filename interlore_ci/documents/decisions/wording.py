"""A claim's text, place and stance."""

from collections.abc import Sequence
from functools import reduce

from interlore_ci.documents.decisions.claims import Claim
from interlore_ci.documents.decisions.exceptions import without_exception
from interlore_ci.documents.decisions.options import Options
from interlore_ci.documents.decisions.sections import DECIDING, TURNED_DOWN, WINNER_MARKS, defends_a_choice, role_of
from interlore_ci.documents.decisions.statements import Statement
from interlore_ci.model.document import Block, Decision, Stance
from interlore_ci.model.place import Place, shorten
from interlore_ci.text.stance import read_stance

_LONGEST_TITLE = 80
_MOST_CELLS = 12
_MOST_DETAILS = 4
_LONGEST_DETAILS = 250


def details_of(statement: Statement, blocks: Sequence[Block]) -> Sequence[Block]:
    """The few short items that finish a sentence which ends in a colon."""
    if not statement.text.endswith(":"):
        return ()
    following = blocks[statement.number + 1 : statement.number + _MOST_DETAILS + 2]
    items = [block for block in following if block.parent >= statement.number and block.level > statement.block.level]
    is_plain = all(block.kind == "item" and block.parent == statement.number for block in items)
    is_short = len(items) <= _MOST_DETAILS and sum(len(block.text) for block in items) <= _LONGEST_DETAILS
    return items if is_plain and is_short and list(following[: len(items)]) == items else ()


def word_decision(path: str, claim: Claim, details: Sequence[Block], options: Options) -> Decision:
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
    """Without the words that only say what it is: "Decision:", "Rejected alternative:", "Why not"."""
    tag, colon, rest = text.partition(": ")
    if colon and (tag == "A" or (tag.count(" ") < 3 and role_of(tag) in (*DECIDING, *TURNED_DOWN))):
        is_topic = " " in tag and tag.lower().endswith((" decision", *WINNER_MARKS))
        return text if is_topic else rest
    if text.lower().startswith("why not "):
        return text[8:].replace("?", ".", 1)
    return text[4:].replace("?", ".", 1) if defends_a_choice(text[:_LONGEST_TITLE]) else text


def _joined(heading: str, text: str) -> str:
    return f"{heading} {text}" if heading.endswith((".", "?", ":")) else f"{heading}. {text}"


def _row_text(row: Block, negative: bool) -> tuple[str, list[str]]:
    """A row as sentences, and apart from them what its "Alternatives" column turns down."""
    said, turned_down = [], []
    for column, cell in zip(row.columns, row.cells, strict=False):
        if not negative and role_of(column) in TURNED_DOWN:
            turned_down += [cell] if any(map(str.isalpha, cell)) else []
        elif any(map(str.isalpha, cell)):
            said.append(without_exception(cell).rstrip("."))
    return reduce(_joined, said[1:_MOST_CELLS], "".join(said[:1])), turned_down
