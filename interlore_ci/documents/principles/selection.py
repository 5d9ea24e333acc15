"""Which blocks of a principles file are principles."""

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
    titles = (*block.headings, block.text) if block.kind == "heading" else block.headings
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
    titles = (*block.headings[1:], block.text) if block.kind == "heading" else block.headings[1:] or block.headings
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
