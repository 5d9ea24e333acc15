"""Whether a statement names what is ruled out, though it holds no negation itself."""

import re
from collections.abc import Sequence

from interlore_ci.documents.principles.cues import listed
from interlore_ci.model.document import Block

_WORD = re.compile(r"[a-z']{1,30}")
_LABEL_LENGTH = 30
_LEAST_ITEMS, _ITEM_WORDS = 4, 4


def is_ruled_out(block: Block, blocks: Sequence[Block], introduction: str) -> bool:
    """`introduction` is the last sentence before the block's list."""
    if block.text.startswith(listed("cross marks") + listed("check marks")):
        return block.text.startswith(listed("cross marks"))
    if block.kind == "paragraph":
        return _is_enumeration(block.text) and any(map(_rules_out, block.headings[-1:]))
    if block.parent >= 0:
        parent = blocks[block.parent]
        if (introduction.endswith(":") or parent.lead == parent.text) and _rules_out(introduction):
            return True
        # "Instead:" under a heading such as "Anti-patterns" turns its list back; an item's children explain it.
        if parent.kind == "item" or (introduction.endswith(":") and len(introduction) < _LABEL_LENGTH):
            return False
    return any(map(_rules_out, block.headings[-1:]))


def _is_enumeration(text: str) -> bool:
    """ "Video, voice, ads, payments and plugins." is a list, though it is written as a paragraph."""
    items = text.split(", ")
    return len(items) >= _LEAST_ITEMS and ". " not in text and text.count(" ") < _ITEM_WORDS * len(items)


def _rules_out(title: str) -> bool:
    """ "Things we rule out:", "What this is not", "Agents must never:". Not "Never block the UI", a rule itself."""
    title = title.lower().replace("’", "'")
    if any(cue in title for cue in listed("both sorts")):
        return False
    if title.startswith(listed("cross marks")) or any(cue in title for cue in listed("rules out")):
        return True
    found = _WORD.findall(title)
    if found[:1] == ["what"] and not {"never", "not"}.isdisjoint(found[:5]):
        return True
    for back, word in enumerate(reversed(found[-3:])):
        if word in listed("ends ruled out"):
            introduces = found[0] in listed("starts a question") or title.endswith((":", ")"))
            return back == 0 or found[-1] in ("do", "this", "these", "list") or (introduces and "," not in title)
    return False
