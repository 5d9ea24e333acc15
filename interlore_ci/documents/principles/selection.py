"""Says which blocks of a principles file are principles, and which of those name what is ruled out."""

import re
from collections.abc import Sequence

from interlore_ci.documents.discovery import names
from interlore_ci.documents.principles.cues import has_phrase, has_word, is_normative, listed, without_numbering
from interlore_ci.model.document import Block
from interlore_ci.text.words import sentences, terms, words

_PLACEHOLDER = re.compile(r"\[[A-Z][A-Z0-9]{0,30}(?:_[A-Z0-9]{1,30}){1,6}\]|\{\{[^{}]{1,60}\}\}")
_COMMAND = re.compile(r"`[^`]{1,200}` {0,3}(?:[-–—:#|]|$)")
_RUNS_OR_IMPORTS = re.compile(r"\b[Rr]un:? `|`git |^@[\w./-]+(?: @|$)")
_LABEL_WORDS = 8  # up to this long, a line that ends in a colon only introduces a list


def is_statement(index: int, blocks: Sequence[Block]) -> bool:
    """Not governance, a comment, a command, a template's placeholder, or a line about the file or the project."""
    block = blocks[index]
    if block.kind in ("code", "comment") or _PLACEHOLDER.search(block.text) or not terms(block.text):
        return False
    if block.kind == "heading":
        titles = (*block.headings, block.text)
    else:
        titles = block.headings
    if any(map(_is_skipped, titles[1:] or titles)):
        return False
    text = without_numbering(block.text).lower()
    if block.kind == "heading":
        return _heading_is_rule(text)
    if text.startswith(tuple(start if ":" in start else f"{start} " for start in listed("about the file"))):
        return len(sentences(text)) > 1 and has_phrase(text, "normative")
    if _COMMAND.match(block.text) or _is_preamble(index, blocks):
        return has_phrase(text, "normative") or "no" in words(text)
    return not text.endswith(":") or len(words(text)) > _LABEL_WORDS


def is_agents_rule(block: Block, introduction: str) -> bool:
    """An agents' file mixes rules with a tour of the repository."""
    if has_phrase(f"{introduction} {block.text}", "normative"):
        return True
    if has_word("".join(block.headings[-1:]), "descriptive sections"):
        return False
    return in_rules_section(block) or any(map(is_normative, sentences(block.text)))


def is_chore(block: Block) -> bool:
    """What an agents' file says of commands, formatting and etiquette, which no plan is held against."""
    if block.kind == "heading":
        titles = (*block.headings[1:], block.text)
    else:
        titles = block.headings[1:] or block.headings
    if not names("chore headings").isdisjoint(words("".join(titles[-1:]))):
        return True
    return all(map(_is_chore, sentences(block.text)))


def _is_chore(sentence: str) -> bool:
    joined = f"-{'-'.join(words(sentence))}-"
    return bool(_RUNS_OR_IMPORTS.search(sentence)) or any(f"-{chore}-" in joined for chore in names("chores"))


def in_rules_section(block: Block) -> bool:
    return has_word(" ".join(block.headings[1:] or block.headings), "normative sections")


def _is_preamble(index: int, blocks: Sequence[Block]) -> bool:
    """The paragraph between the title and the first section."""
    kinds = [block.kind for block in blocks[:3]]
    return index == 1 and kinds == ["heading", "paragraph", "heading"] and blocks[2].level > blocks[0].level


def _is_skipped(title: str) -> bool:
    """ "Amendment Process" is skipped; "License keys are never checked online" is not."""
    text = without_numbering(title).lower()
    return text.startswith(listed("skipped sections")) and not _heading_is_rule(text)


def _heading_is_rule(text: str) -> bool:
    """ "No telemetry", "Why no ORM" and "It stays free" are rules; "Testing" and "What we never do" are not."""
    found = words(text)
    if found[:1] == ["why"] and (found[1:2] == ["no"] or ", not " in text or "over" in found):
        return not text.endswith("?")
    if len(found) < 2 or found[0] in listed("starts a question") or found[-1] in ("not", "never", "t"):
        return False
    return has_word(text, "makes a heading a rule") or has_phrase(text, "normative")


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
