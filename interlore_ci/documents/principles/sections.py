"""The sections of a README, or the like, that state principles."""

import re
from collections.abc import Collection, Sequence

from interlore_ci.documents.discovery import names
from interlore_ci.documents.principles.cues import without_numbering
from interlore_ci.model.document import Block

_LONGEST_TITLE = 80
_TITLE_PARTS = re.compile(r" and | - |[&:(/,—–]")
_WHAT_IT_IS_NOT = re.compile(r"what .{1,40}(?: not| never|n t)(?: do)?")


def principle_sections(blocks: Sequence[Block], titles: Collection[str] = ()) -> tuple[Block, ...]:
    """The sections with one of `titles`, or without any, those whose heading says that they hold principles."""
    wanted = set(map(_spaced, titles))
    kept: list[Block] = []
    moved: dict[int, int] = {}  # the index of a kept block, before and after
    level = 0  # of the heading of the open section
    for index, block in enumerate(blocks):
        if block.kind == "heading" and (not level or block.level <= level):
            if wanted:
                opens = _is_one_of(block.text, wanted)
            else:
                opens = _heads_principles(block.text)
            level = block.level if opens else 0
        if level:
            moved[index] = len(kept)
            kept.append(block._replace(parent=moved.get(block.parent, -1)))
    return tuple(kept)


def _is_one_of(title: str, wanted: set[str]) -> bool:
    return _spaced(title) in wanted or _spaced(without_numbering(title)) in wanted


def _heads_principles(title: str) -> bool:
    """ "Design principles", "Philosophy and goals" and "What this is not" do; "Philosophy quotes" does not."""
    if len(title) > _LONGEST_TITLE:
        return False
    endings = tuple(f" {_spaced(name)}" for name in names("principles files") | names("principles headings"))
    parts = map(_spaced, _TITLE_PARTS.split(without_numbering(title).lower()))
    return any(f" {part}".endswith(endings) or _WHAT_IT_IS_NOT.fullmatch(part) for part in parts)


def _spaced(title: str) -> str:
    """The same for a heading and for the anchor of a link to it."""
    return " ".join(re.findall(r"[^\W_]+", title.lower()))
