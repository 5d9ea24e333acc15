"""The entries of a one-file log, such as DECISIONS.md. Each is a record of its own."""

import re
from collections.abc import Sequence

from interlore_ci.documents.dates import parse_date
from interlore_ci.documents.fields import labelled, read_fields, word_set, words_of
from interlore_ci.documents.status import read_status
from interlore_ci.documents.supersession import read_superseded_by, read_supersedes
from interlore_ci.model.document import Block, Entry
from interlore_ci.model.place import shorten

_NUMBERED = re.compile(r"\W{0,3}(?:(?i:adr|decision)[ #-]{0,2}|[A-Z]{1,4}-?)?\d")
_NAMED_AS_RECORD = re.compile(r"\W{0,3}(?:ADR|DEC)[ #-]{0,2}\d")


def read_entries(path: str, blocks: Sequence[Block]) -> tuple[Entry, ...]:
    """Empty for any document that is not a log."""
    headings = [block for block in blocks if block.kind == "heading"]
    if not _is_named_as_log(path):
        records = [heading for heading in headings if _NAMED_AS_RECORD.match(heading.text)]
        # One record may well give a heading to another that it discusses.
        if len(records) < 2 or records[0] is headings[0]:
            return ()
        entries = _sections(path, blocks, records)
        return entries if all(entry.status != "unknown" for entry in entries) else ()
    titles = [heading for heading in headings if not _is_label(heading.text)]
    numbered = [heading for heading in titles if _NUMBERED.match(heading.text)]
    lettered = [heading for heading in numbered if not heading.text[0].isdigit()]
    if lettered:
        return _sections(path, blocks, lettered)
    if any(len(heading.headings) < 2 and _is_the_decision(heading.text) for heading in headings):
        return ()
    if numbered:
        return _sections(path, blocks, numbered)
    return _rows(path, blocks) or _sections(path, blocks, [heading for heading in titles if heading.headings])


def _is_named_as_log(path: str) -> bool:
    name = path.rpartition("/")[2].rpartition(".")[0]
    words = set(words_of(name))
    if re.search(r"\d{3}", name) or not words <= word_set("log names"):
        return False
    return not words.isdisjoint(("decisions", "adr", "adrs")) or {"decision", "log"} <= words


def _is_the_decision(heading: str) -> bool:
    """Right under the title, such a heading shows that the file is a single record."""
    return words_of(heading) in (["decision"], ["decision", "outcome"])


def _is_label(heading: str) -> bool:
    """True of a part of one record, such as "Context" or "Status"."""
    return " ".join(words_of(heading)) in word_set("section labels") | word_set("record parts")


def _sections(path: str, blocks: Sequence[Block], titles: Sequence[Block]) -> tuple[Entry, ...]:
    """One entry under each of the outermost titles."""
    level = min((title.level for title in titles), default=0)
    starts = {title.line for title in titles if title.level == level}
    sections: list[list[Block]] = []
    is_inside = False
    for block in blocks:
        if block.kind == "heading" and block.line in starts:
            sections.append([])
            is_inside = True
        elif block.kind == "heading" and block.level <= level and not _is_label(block.text):
            is_inside = False
        if is_inside:
            sections[-1].append(block)
    return tuple(_entry(path, section[0].text, section) for section in sections)


def _rows(path: str, blocks: Sequence[Block]) -> tuple[Entry, ...]:
    """One entry for each row of a table with a "Decision" column."""
    entries = []
    for row in blocks:
        cells = dict(zip(map(str.lower, row.columns), row.cells, strict=False))
        if decision := cells.get("decision"):
            title = f"{row.cells[0]}: {decision}" if _NUMBERED.match(row.cells[0]) else decision
            entries.append(_entry(path, title, [row]))
    return tuple(entries)


def _entry(path: str, title: str, section: Sequence[Block]) -> Entry:
    """The section is read as if it were a whole file. A heading above it, such as "Superseded", counts as a folder."""
    above = section[0].headings
    blocks = [block._replace(headings=block.headings[len(above) :]) for block in section]
    fields = read_fields({}, blocks)
    groups = [heading.split()[0] for heading in above[1:]]
    status = read_status("/".join([*groups, path.rpartition("/")[2]]), title, fields, blocks)
    dates = [parse_date(text) for text in (*(field.value for field in labelled(fields, "date")), title)]
    date = next(filter(None, dates), None)
    span = section[0].line, section[-1].end_line
    return Entry(span, shorten(title), status, date, read_supersedes(fields, blocks), read_superseded_by(fields))
