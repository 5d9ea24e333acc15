"""`Alignment:` and `Conflict/Risk:` lines: the author's own evidence for and against a principle."""

import re
from collections.abc import Iterator

from interlore_ci.documents.decisions.statements import lines_of
from interlore_ci.model.document import Block, ParsedDocument, Remark
from interlore_ci.model.place import Place, shorten

_NAME = r"(?i:(?:philosophy )?(?:(alignment)|conflicts? ?/ ?risks?))"
_LABEL = f"{_NAME}:"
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
    text = block.text
    labels = []
    if _may_hold_label(text):
        bold_starts = {start for start, _ in block.bold}
        labels = [
            label
            for label in re.finditer(_LABEL, text)
            if label.start() in bold_starts
            or not label[1]
            or text[max(0, label.start() - 2) : label.start()] in ("", ". ")
        ]
    ends = [*(label.start() - 1 for label in labels[1:]), len(text)]
    for label, end in zip(labels, ends, strict=False):
        yield label.start(), label.end(), end, not label[1]
    if not labels and block.headings and (heading := _HEADING.fullmatch(block.headings[-1])):
        yield 0, 0, len(text), not heading[1]
