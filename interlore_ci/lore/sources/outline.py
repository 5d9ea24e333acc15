"""Sorts the blocks of a postmortem into sections and stated fields."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from interlore_ci.documents.dates import parse_date
from interlore_ci.lore.sources.people import full_names, listed_names, redact_names
from interlore_ci.lore.sources.sentences import LABELS, joined, leading_label, opening
from interlore_ci.model.document import Block
from interlore_ci.text.phrases import has_phrase
from interlore_ci.text.word_lists import word_lists, word_set
from interlore_ci.text.words import words

FIELD_LIMIT = 300
LONGEST_LABEL = 29

_URL = re.compile(r":? ?<?https?://\S{1,500}")
_QUESTION_MARK = re.compile("[?？]")
_TICKET_LINK = re.compile(r" ?\(?(?:(?:GitHub )?[Ii]ssue|PR|#\d{1,9})\)?\.?$")
_OWNER_NOTE = re.compile(r" [(\[][A-Z@][^()\[\]]{0,60}[)\]](?: [A-Z]{2,10}-\d{1,9})?\.?$")


class Outline:
    """A section's role is the name of a `[heading …]` list in labels.txt, or "" for the text under the title."""

    def __init__(self, blocks: Sequence[Block], front_matter: Mapping[str, str]) -> None:
        self._sections: dict[str, list[Block]] = {}
        self._stated: dict[str, list[str]] = {}
        self._people: list[str] = []
        for key, value in front_matter.items():
            self._state(_named_fields([(key, value)]))
        levels = [block.level for block in blocks if block.kind == "heading"]
        # Where the title is in the front matter, the first heading is a section like the others.
        has_title = bool(levels) and levels[0] not in levels[1:]
        for block in blocks:
            if block.kind not in ("code", "comment"):
                self._sort(block, _block_role(block, has_title))
        prose = [block.text for block in blocks if block.kind in ("paragraph", "item")]
        self.names = listed_names(self._people) | full_names(prose)

    def _sort(self, block: Block, role: str) -> None:
        if block.kind == "heading":
            if role == "timeline":
                self._sections.setdefault(role, []).append(block)
            return
        fields = _named_fields(_labelled_values(block))
        if role == "people":
            self._people += block.cells or [block.text]
        if fields and role not in ("remedy", "timeline"):
            self._state(fields)
        else:
            self._people += [value for field, value in fields if field == "people"]
            self._sections.setdefault(role, []).append(block)

    def _state(self, fields: list[tuple[str, str]]) -> None:
        for field, value in fields:
            self._stated.setdefault(field, []).append(value)
            if field == "people":
                self._people.append(value)

    def field(self, name: str) -> str:
        """The first value stated for a `[field …]` list of labels.txt, or ""."""
        return redact_names("".join(self._stated.get(name, [])[:1]), self.names)

    def figure(self, name: str) -> str:
        """As `field`, but "" where the document states several values, as it does for the phases of an incident."""
        if len(set(self._stated.get(name, []))) > 1:
            return ""
        return self.field(name)

    def prose(self, role: str) -> str:
        """The first paragraphs and items of a section."""
        texts = [block.text for block in self._sections.get(role, ()) if block.kind != "row"]
        return self._cleaned(texts[:6])

    def points(self, role: str, count: int) -> str:
        """The first sentence of each of a section's first items, or without a list its first sentences."""
        items = list(filter(_is_point, self._sections.get(role, ())))
        if not items:
            return opening(self.prose(role), count, 500)
        points = []
        for block in items[:20]:
            point = capitalised(opening(_point_text(block), 1, FIELD_LIMIT))
            is_paperwork = role == "remedy" and has_phrase(words(point), LABELS, "paperwork")
            if words(point) and not point.endswith("?") and not is_paperwork:
                points.append(point)
        return self._cleaned(points[:count])

    def cause(self) -> str:
        """From the section on the cause, else from the contributing factors. Of five whys, the last is the root."""
        blocks = self._sections.get("cause", [])
        whys = list(filter(_is_why, blocks))
        if whys and blocks[0].kind == "item":
            answer = _QUESTION_MARK.split(whys[-1].text, maxsplit=1)[1].lstrip(" →->")
            return self._cleaned([answer]) or self.prose("cause")
        return self.prose("cause") or self.points("factors", 3)

    def day(self) -> str | None:
        """The stated date, else the first in the timeline."""
        timeline = [block.text[:40] for block in self._sections.get("timeline", ())]
        for text in (self.field("date"), *timeline):
            if day := parse_date(text):
                return day
        return None

    def _cleaned(self, texts: list[str]) -> str:
        return redact_names(joined(_URL.sub("", text[:2000]) for text in texts), self.names)


def capitalised(text: str) -> str:
    """With a capital first, unless it starts with a name such as `pg_dump` or iOS."""
    first = text.partition(" ")[0]
    if first.isalpha() and first.islower():
        return text[0].upper() + text[1:]
    return text


@lru_cache(maxsize=1024)
def heading_role(heading: str, exact: bool = False) -> str:
    """The role of the section under this heading, or "". With `exact`, the heading may hold little beside the cue."""
    plain = re.sub(r"^[\W\d_]{1,12}", "", heading.casefold())
    for section, cues in word_lists(LABELS).items():
        if section.startswith("heading ") and any(_has_cue(plain, cue, exact) for cue in cues):
            return section.removeprefix("heading ")
    return ""


def _has_cue(heading: str, cue: str, exact: bool) -> bool:
    if exact and len(heading) > len(cue) + 9:
        return False
    if cue.isascii():
        return f" {cue}" in f" {heading}"
    return cue in heading


def _block_role(block: Block, has_title: bool) -> str:
    """The role of the innermost heading that has one. Everything inside a timeline or a remedy belongs to it."""
    headings = block.headings
    if block.kind == "heading":
        headings += (block.text,)
    roles = []
    for index, heading in enumerate(headings):
        role = heading_role(heading, exact=has_title and index == 0)  # a title may hold any word
        if role:
            roles.append(role)
    if roles and roles[0] in ("timeline", "remedy"):
        return roles[0]
    if roles:
        return roles[-1]
    return "other" if len(headings) > 1 else ""


def _is_point(block: Block) -> bool:
    return block.kind == "row" or (block.kind == "item" and block.level == 1)


def _is_why(block: Block) -> bool:
    return block.kind == "item" and bool(_QUESTION_MARK.search(block.lead or block.text[:150]))


def _point_text(block: Block) -> str:
    """What an item or a row says, without its owner, due date or the link to its ticket."""
    if block.kind == "row":
        wanted = word_set(LABELS, "remedy columns")
        cells = []
        for column, cell in zip(block.columns, block.cells, strict=False):
            if column.lower() in wanted:
                cells.append(cell)
        return max(cells or block.cells, key=len)
    text = block.text
    if block.links:
        text = _TICKET_LINK.sub("", text)
    return _OWNER_NOTE.sub("", text)


def _labelled_values(block: Block) -> list[tuple[str, str]]:
    """What a block states as `Label: value`, as a row of two cells, or under a column's name."""
    if block.kind == "row":
        pairs = list(zip(block.columns, block.cells, strict=False))
        if len(pairs) == 2 and _fields_of(block.cells[0]):
            return [(block.cells[0], block.cells[1])]
        return pairs
    pairs = []
    for start, end in pairwise((0, *block.breaks, len(block.text))):
        line = block.text[start:end]
        label, value = leading_label(line)
        if 0 < len(label) <= LONGEST_LABEL and (pairs or _fields_of(label)):
            pairs.append((label, value))
        elif pairs:
            label, value = pairs.pop()
            pairs.append((label, f"{value} {line.strip()}"))
    return pairs


def _named_fields(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """(field, value) for each (label, value) whose label is known and whose value is not blank."""
    fields = []
    for label, value in pairs:
        if value.strip(" -—"):
            for field in _fields_of(label):
                fields.append((field, value.strip()))
    return fields


@lru_cache(maxsize=1024)
def _fields_of(label: str) -> list[str]:
    label = re.sub("(?<!on)[-_]", " ", label.strip(" :").casefold())
    fields = []
    for section, labels in word_lists(LABELS).items():
        if section.startswith("field ") and label in labels:
            fields.append(section.removeprefix("field "))
    return fields
