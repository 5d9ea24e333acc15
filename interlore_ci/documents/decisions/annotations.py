"""Reads what authors say about the principles: deliberate exceptions, and `Alignment:` and `Conflict/Risk:` lines."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from interlore_ci.documents.decisions.statements import lines_of
from interlore_ci.model.document import Block, ParsedDocument, Place, Remark, shorten

# Few documents need these, so they are compiled on first use.
_COMMENT = r"(?is)(?<!`)<!-- {0,9}\n? {0,9}interlore: {0,9}exception\b:?(.{0,1000}?)-->"
_EXCEPTION_LABEL = r"(?:^|(?<=[.!?] ))(?:Deliberate [Ee]xception(?: to [^:]{1,80})?|Exception to [^:]{1,80}): "
_NO_REASON = "marked as an exception"


def without_exception(text: str) -> str:
    """A statement without the exception that it carries."""
    if "xception" not in text:
        return text
    text = " ".join(re.sub(_COMMENT, "", text).split())
    label = re.search(_EXCEPTION_LABEL, text)
    if label:
        return text[: label.start()].rstrip()
    return text


def find_exceptions(blocks: Sequence[Block], decided: Sequence[tuple[int, int]]) -> dict[int, str]:
    """The reason for each decision that has one, by its position in `decided`: its first and last block, in order."""
    reasons: dict[int, str] = {}
    firsts = [first for first, _ in decided]
    for number, block in enumerate(blocks):
        if block.kind == "code" or "xception" not in block.text:
            continue
        reason = _stated_reason(block)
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


def _stated_reason(block: Block) -> str:
    """The reason in an `interlore: exception` comment, or after "Deliberate exception:" or "Exception to …:"."""
    comment = re.search(_COMMENT, block.text)
    if comment:
        return comment[1].strip() or _NO_REASON
    label = re.search(_EXCEPTION_LABEL, block.text)
    if label and block.kind != "comment":
        return block.text[label.end() :]
    return ""


def _section(block: Block) -> tuple[str, ...]:
    if block.kind == "heading":
        return (*block.headings, block.text)
    return block.headings


_NAME = r"(?i:(?:philosophy )?(?:(alignment)|conflicts? ?/ ?risks?))"
_REMARK_LABEL = f"{_NAME}:"
_HEADING = re.compile(_NAME)
_NOTHING = ("none", "no ", "n/a", "nothing")


def find_remarks(parsed: ParsedDocument) -> tuple[Remark, ...]:
    found = []
    sections = {block.text for block in parsed.blocks if block.kind == "heading" and _HEADING.fullmatch(block.text)}
    for block in parsed.blocks:
        is_under_label = sections and block.headings and block.headings[-1] in sections
        if (is_under_label or _may_hold_label(block.text)) and block.kind in ("paragraph", "item"):
            for label_start, start, end, conflict in _remarks_in(block):
                text = block.text[start:end].strip()
                if any(map(str.isalpha, text)) and not text.lower().startswith(_NOTHING):
                    place = Place(parsed.document.path, *lines_of(block, label_start, end), shorten(text))
                    found.append(Remark(place, text, conflict))
    return tuple(found)


def _may_hold_label(text: str) -> bool:
    return ":" in text and ("ment:" in text or "isk:" in text or "isks:" in text)


def _remarks_in(block: Block) -> Iterator[tuple[int, int, int, bool]]:
    """Where each remark's label starts, where its text starts and ends, and whether it admits a conflict."""
    labels = _remark_labels(block)
    ends = [label.start() - 1 for label in labels[1:]] + [len(block.text)]
    for label, end in zip(labels, ends, strict=False):
        yield label.start(), label.end(), end, not label[1]
    if not labels and block.headings:
        heading = _HEADING.fullmatch(block.headings[-1])
        if heading:
            yield 0, 0, len(block.text), not heading[1]


def _remark_labels(block: Block) -> list[re.Match[str]]:
    """Each "Conflict/Risk:", and each "Alignment:" that is bold or starts a sentence."""
    if not _may_hold_label(block.text):
        return []
    bold_starts = {start for start, _ in block.bold}
    labels = []
    for label in re.finditer(_REMARK_LABEL, block.text):
        is_conflict = not label[1]
        starts_sentence = label.start() == 0 or block.text.endswith(". ", 0, label.start())
        if is_conflict or starts_sentence or label.start() in bold_starts:
            labels.append(label)
    return labels
