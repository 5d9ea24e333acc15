"""The other files that an agents' file brings in as rules."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from interlore_ci.documents.discovery import names, stem
from interlore_ci.documents.selection import is_rules_text
from interlore_ci.model.document import Block, ParsedDocument
from interlore_ci.text.words import sentences

_MOST_IMPORTS = 50
_MOST_NAMED = 8
_LONGEST_BLOCK = 4000
_CODE = re.compile(r"`[^`]*`")
_IMPORT = re.compile(r"(?:(?<![^\s(])@|#\[\[file:)([\w./-]{0,200}\w)")
_FILE = re.compile(r"(?<![\w./:~-])[\w./-]{0,200}\.[a-z]{2,15}\b")
_AUTHORITY = re.compile(r"\b(?:authoritative|authority|binding|source of truth)\b")
_ORDER = re.compile(r"\b(?:follow|obey|adhere|comply|abide|must|first|before|govern(?:s|ed|ance))\b")
_DENIAL = re.compile(r"\b(?:not|never|n['’]t|no longer) (?:\w+ )?(?:follow|read|authoritative|binding|source of)")


class Import(NamedTuple):
    paths: tuple[str, ...]  # where it may lie: beside the file that names it, else from the root
    is_loaded: bool  # by the agent itself (`@docs/rules.md`); otherwise a sentence says to follow it


def read_imports(parsed: ParsedDocument) -> tuple[Import, ...]:
    path, blocks = parsed.document.path, parsed.blocks
    loaded: list[str] = []
    named: list[str] = []
    for block in blocks:
        if block.kind not in ("code", "comment"):
            loaded += _IMPORT.findall(_CODE.sub("", block.text))
            named += _named_as_rules(block, blocks)
    return (*_imports(loaded, path, True)[:_MOST_IMPORTS], *_imports(named, path, False)[:_MOST_NAMED])


def speaks_of_rules(text: str) -> bool:
    return not names("rule words").isdisjoint(re.findall(r"[a-z]+", text.lower()))


def _imports(written: Sequence[str], path: str, is_loaded: bool) -> list[Import]:
    found = []
    for name in written:
        places = (posixpath.join(posixpath.dirname(path), name), name.lstrip("/"))
        paths = dict.fromkeys(map(posixpath.normpath, places))
        inside = tuple(each for each in paths if each.isprintable() and not each.startswith(("/", "../")))
        if inside and (is_rules_text(name) or name.endswith(".txt")):
            found.append(Import(inside, is_loaded))
    return list(dict.fromkeys(found))


def _named_as_rules(block: Block, blocks: Sequence[Block]) -> Iterator[str]:
    """A file is named as rules where it is called an authority, or where its rules are to be read or followed."""
    if not block.links and not _FILE.search(block.text):
        return
    if block.parent >= 0:
        introduction = blocks[block.parent].text[-_LONGEST_BLOCK:]
    else:
        introduction = ""
    around = " ".join([*block.headings[-1:], introduction]).lower()
    linked = []
    for link in block.links:
        if "://" not in link:
            linked.append(unquote(link.removeprefix("mdc:").partition("#")[0]))
    said = sentences(block.text[:_LONGEST_BLOCK])
    for number, sentence in enumerate(said):
        # "Read X first. It is authoritative."
        following = []
        for each in said[number + 1 : number + 2]:
            if each.startswith(("It ", "This ", "You ")):
                following.append(each)
        words = _FILE.sub("", " ".join([sentence, *following])).lower()
        if _DENIAL.search(words):
            continue
        shown = [link for link in linked if len(said) == 1 or posixpath.basename(link) in sentence]
        for name in [*shown, *_FILE.findall(sentence)]:
            is_rules = speaks_of_rules(f"{stem(name)} {words}")
            if _AUTHORITY.search(words) or (is_rules and _ORDER.search(f"{around} {words}")):
                yield name
