"""Reads `Label: value`: in one text, and in the fields at the top of a document, however they are laid out."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from interlore_ci.model.document import Block
from interlore_ci.text.word_lists import word_set
from interlore_ci.text.words import letter_runs

LONGEST_LABEL = 60
_MOST_LABEL_WORDS = 6


def split_label(text: str, most_words: int = _MOST_LABEL_WORDS) -> tuple[str, str]:
    """The label and the value of "Status: Accepted". A text that has no label gives ("", text).

    A label is a few words before a colon, not counting a remark in brackets. The colon in a URL, in a time of day,
    in a code span or after a whole sentence ends no label.
    """
    label, colon, rest = text[:LONGEST_LABEL].partition(":")
    if not colon or rest[:1] not in ("", " "):
        return "", text
    name = label
    if label.endswith(")"):
        name = label.partition(" (")[0]
    inside_code = label.count("`") % 2 == 1
    if name.count(" ") >= most_words or inside_code or ". " in label[3:]:
        return "", text
    return label, text[len(label) + 1 :].strip()


def label_of(text: str) -> str:
    """The label that the text starts with, or ""."""
    return split_label(text)[0]


_COLON = re.compile(r"[:：](?!//)")
_SECTIONS = ("status", "date", "ticket", "supersedes", "superseded", "kind", "tag", "history")
LONGEST_FIELD_TEXT = 1500
TOP_BLOCKS = 30
_MOST_FIELDS = 500


class Field(NamedTuple):
    label: str
    value: str
    links: tuple[str, ...] = ()


@lru_cache(maxsize=1 << 12)
def label_key(text: str) -> str:
    return " ".join(letter_runs(text[:60]))


def metadata_words(section: str) -> frozenset[str]:
    """One section of documents/metadata.txt."""
    return word_set("documents/metadata", section)


def labelled(fields: Sequence[Field], section: str) -> list[Field]:
    """The fields whose label is in `[<section> labels]`, in the document's order."""
    labels = _labels()
    return [field for field in fields if labels.get(field.label) == section]


def is_empty(value: str) -> bool:
    """True of "none", of a dash, and of what a template leaves behind: "ADR-NNNN", "[link, if any]"."""
    first = next(iter(value.lower().split()), "").strip(".,;()`[]{}<>_*\"'~?…-—–")
    is_placeholder = re.search(r"(?i)\b(?:n{3,}|x{3,}|if any|(?:if|when) applicable)\b", value[:60])
    is_blank = not first and not any(map(str.isalnum, value))
    return is_blank or first in metadata_words("empty values") or bool(is_placeholder)


def read_fields(front_matter: dict[str, str], blocks: Sequence[Block]) -> list[Field]:
    """Front matter first; then the labelled lines and rows of the opening; then sections that are named for a label."""
    fields = [Field(label_key(key), value) for key, value in front_matter.items()]
    opening = _opening_size(blocks)
    under = ""
    for index, block in enumerate(blocks):
        if block.kind == "heading":
            under = _section_label(block.text) if len(block.headings) < 2 else ""
        if (index >= opening and not under) or block.kind in ("code", "comment"):
            continue
        if block.task and not block.ticked:
            continue
        section = under if block.kind != "heading" else ""
        if index < opening or (section and _labels()[section] != "history"):
            fields += _block_fields(block)
        if section:
            fields.append(Field(section, block.text[:LONGEST_FIELD_TEXT], block.links))
        if len(fields) > _MOST_FIELDS:
            break
    return fields


def _opening_size(blocks: Sequence[Block]) -> int:
    """Everything before the second section that is not metadata, and no further than a reader would look."""
    headings = []
    for index, block in enumerate(blocks[:TOP_BLOCKS]):
        if block.kind == "heading":
            headings.append(index)
    content = [index for index in headings[1:] if label_key(blocks[index].text.partition(":")[0]) not in _labels()]
    if len(content) > 1:
        return content[1]
    return TOP_BLOCKS


def _section_label(heading: str) -> str:
    label = label_key(heading.partition(" (")[0])
    if label in metadata_words("section labels"):
        return label
    return ""


def _block_fields(block: Block) -> list[Field]:
    if block.kind == "row":
        return [Field(label_key(label), value, block.links) for label, value in _row_pairs(block)]
    text = block.text[:LONGEST_FIELD_TEXT]
    if "Status " in text and not block.lead:
        bare = _bare_fields(text, block)
        if bare:
            return bare
    if not (block.lead or ":" in text or "：" in text):
        return []
    marks = list(_label_marks(text, block))
    ends = [start for start, _, _ in marks[1:]] + [len(text)]
    fields = []
    for (_, value_start, label), end in zip(marks, ends, strict=False):
        fields.append(Field(label, text[value_start:end].strip(" |·•"), block.links))
    return fields


def _row_pairs(row: Block) -> list[tuple[str, str]]:
    """A table has its labels either in its header or in its first column."""
    cells, columns = row.cells, row.columns
    may_start_with_label = len(cells) == 2 or (len(cells) > 2 and label_key(cells[0]) in _labels())
    second = label_key(columns[1]) if len(columns) > 1 else ""
    header_has_labels = second in _labels() and second not in metadata_words("plain statuses")
    if may_start_with_label and not header_has_labels:
        return [(columns[0], columns[1]), (cells[0], cells[1])]
    return list(zip(columns, cells, strict=False))


def _bare_fields(text: str, block: Block) -> list[Field]:
    """What is left of an HTML table, "Status Accepted Created Mar 10, 2025", or "Status as of 2025-03-10: Draft"."""
    dated = re.match(r"Status as of ([^:]{6,20}): (.+)", text)
    if dated:
        return [Field("status", dated[2], block.links), Field("last updated", dated[1])]
    found = re.findall(r"\b(Status|Created|Date|Updated) (?=([A-Z\d].{0,30}))", text)
    is_table = len(found) > 1 and not text.endswith(".") and "Status:" not in text
    if is_table:
        return [Field(label.lower(), value) for label, value in found]
    return []


def _label_marks(text: str, block: Block) -> Iterator[tuple[int, int, str]]:
    """(start, start of the value, label) for each label. Several may share a line."""
    starts = {0, *block.breaks, *(start for start, _ in block.bold)}
    taken = 0
    if block.lead and label_key(block.lead) in _labels() and ":" not in text[: len(block.lead) + 2]:
        taken = len(block.lead)
        yield 0, taken, label_key(block.lead)
    for colon in _COLON.finditer(text, taken):
        label_end = colon.start()
        if text.endswith(" ", 0, label_end):
            label_end -= 1
        before = text[max(taken, label_end - 40) : label_end]
        words = before.split(" ")
        for count in (3, 2, 1):
            label = " ".join(words[-count:])
            start = label_end - len(label)
            if any(start < at < label_end for at in block.breaks):
                continue  # the first words end the line before
            if _labels().get(label_key(label)) == "supersedes" and any(map(str.isdigit, label)):
                break  # "Supersedes ADR 6: Use cron" is a sentence
            follows_field = taken > 0 and label[:1].isupper() and label_key(label) in _labels()
            opens_line = start in starts and (start == 0 or taken > 0 or label[:1].isupper())
            if (opens_line and label_key(label)) or follows_field:
                yield start, colon.end(), label_key(label)
                taken = colon.end()
                break


@cache
def _labels() -> dict[str, str]:
    """What each known label stands for: "state" is a "status"."""
    labels: dict[str, str] = {}
    for section in _SECTIONS:
        labels |= dict.fromkeys(metadata_words(f"{section} labels"), section)
    return labels
