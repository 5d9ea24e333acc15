"""Where an author says that a decision departs from the principles on purpose."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from interlore_ci.model.document import Block
from interlore_ci.model.place import shorten

# Few documents need these, so they are compiled on first use.
_COMMENT = r"(?is)(?<!`)<!-- {0,9}\n? {0,9}interlore: {0,9}exception\b:?(.{0,1000}?)-->"
_LABEL = r"(?:^|(?<=[.!?] ))(?:(?:Deliberate|Principle|Intentional) e|E)xception(?: to [^:.]{1,80})?: "
_NO_REASON = "marked as an exception"


def without_exception(text: str) -> str:
    """A statement without the exception that it carries."""
    if "xception" not in text:
        return text
    text = " ".join(re.sub(_COMMENT, "", text).split())
    label = re.search(_LABEL, text)
    return text[: label.start()].rstrip() if label else text


def find_exceptions(blocks: Sequence[Block], decided: Sequence[tuple[int, int]]) -> dict[int, str]:
    """The reason for each decision that has one, by its position in `decided`: its first and last block, in order."""
    reasons: dict[int, str] = {}
    firsts = [first for first, _ in decided]
    for number, block in enumerate(blocks):
        if block.kind == "code" or "xception" not in block.text:
            continue
        comment = re.search(_COMMENT, block.text)
        label = None if block.kind == "comment" else re.search(_LABEL, block.text)
        reason = comment[1].strip() or _NO_REASON if comment else block.text[label.end() :] if label else ""
        if not reason or reason.lower().rstrip(".") in ("none", "n/a"):
            continue
        before, after = bisect_right(firsts, number) - 1, bisect_left(firsts, number)
        ends_at = decided[before][1] if before >= 0 else -1
        follows = before >= 0 and (ends_at >= number or _section(blocks[ends_at]) == block.headings)
        touches = follows and blocks[ends_at].end_line + 1 >= block.line
        if block.kind == "comment" and not touches and firsts[after : after + 1] == [number + 1]:
            reasons[after] = shorten(reason)
        elif follows:
            reasons[before] = shorten(reason)
    return reasons


def _section(block: Block) -> tuple[str, ...]:
    return (*block.headings, block.text) if block.kind == "heading" else block.headings
