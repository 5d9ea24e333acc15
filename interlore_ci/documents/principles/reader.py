"""Reads the principles in a principles file, and marks those that restate an earlier one."""

import re
from collections import Counter
from collections.abc import Sequence

from interlore_ci.documents.principles.cues import has_phrase, without_numbering
from interlore_ci.documents.principles.selection import (
    in_rules_section,
    is_agents_rule,
    is_chore,
    is_ruled_out,
    is_statement,
)
from interlore_ci.documents.selection import role_of
from interlore_ci.model.document import Block, ParsedDocument, Place, shorten
from interlore_ci.model.principle import Principle, Scope
from interlore_ci.text.reading import Reading, similarity, weight
from interlore_ci.text.words import sentences, terms

LONGEST = 4000  # characters of one principle that are read
_LONGEST_PLAIN_RULE = 600  # characters; in an agents' file, a longer block mostly describes
_MOST_EXCEPTIONS = 10
_EXCEPTION_START = 120  # characters
_AWAY = re.compile(r"(?:(?<=runs )|(?<=run )|(?<=stays )|(?<=stay ))(?:off|out of) ")
_KEEP_OUT = re.compile(r"\b([Kk])eep ((?:[\w`-]{1,40} ){1,5})out of ")
_SLOGAN = re.compile(r"^((?:[\w-]{1,30} ){1,3}over) an? (?=[\w -]{1,30}(?:[.:]|$))")
_ZERO = re.compile(r"\b(?:Zero|ZERO|(?<=[a-z] )zero) ")


def read_principles(parsed: ParsedDocument, scope: Scope, is_imported: bool = False) -> list[Principle]:
    """A file that an agents' file imports is read as one of those."""
    path, blocks = parsed.document.path, parsed.blocks
    for_agents = is_imported or role_of(path) == "instructions"
    found = []
    for index, block in enumerate(blocks):
        if not is_statement(index, blocks) or (for_agents and is_chore(block)):
            continue
        if block.parent >= 0:
            context = shorten(sentences(blocks[block.parent].text[-LONGEST:])[-1])
        else:
            context = ""
        negative = block.kind != "heading" and is_ruled_out(block, blocks, context)
        if not for_agents or negative or is_agents_rule(block, context):
            is_plain_rule = negative or (in_rules_section(block) and len(block.text) <= _LONGEST_PLAIN_RULE)
            found.append(
                as_principle(path, block, scope)._replace(
                    negative=negative,
                    context=context,
                    exceptions=_exceptions(index, blocks),
                    describes=for_agents and not is_plain_rule,
                )
            )
    return found


def as_principle(path: str, block: Block, scope: Scope) -> Principle:
    place = Place(path, block.line, block.end_line, shorten(block.text))
    if block.kind == "heading":
        return Principle(place, without_numbering(block.text) or block.text, block.text, scope)
    return Principle(place, block.text, "".join(block.headings[-1:]), scope)


def read_wording(principle: Principle) -> Reading:
    """In a principle, "zero" and "keep X out of" are negations, and code joined by slashes is a list."""
    text = _ZERO.sub(lambda found: "No " if found[0][0] == "Z" else "no ", principle.text[:LONGEST])
    text = _SLOGAN.sub(r"\1 ", text)  # "Plain files over a database." is a choice, despite its article
    text = _KEEP_OUT.sub(lambda found: f"{'Never' if found[1] == 'K' else 'never'} put {found[2]}in ", text)
    reading = Reading(_AWAY.sub("never in ", text).replace("`/`", "`, `"), principle.negative)
    written = sentences(principle.text[:LONGEST])
    if len(written) == len(reading.sentences):
        reading.sentences = written
    return reading


def _exceptions(index: int, blocks: Sequence[Block]) -> tuple[str, ...]:
    """The block's own sentences that make an exception, and the blocks soon after it that do, each with its list."""
    block = blocks[index]
    found = []
    for number, sentence in enumerate(sentences(block.text[:LONGEST])):
        if has_phrase(sentence, "exception") or (number > 0 and has_phrase(sentence, "permission")):
            found.append(sentence)
    excepting = set()
    for at, other in enumerate(blocks[index + 1 : index + 1 + _MOST_EXCEPTIONS], index + 1):
        if other.kind == "heading":
            break
        if _excepts(other, block, is_next=at == index + 1):
            excepting.add(at)
        if at in excepting or other.parent in excepting:
            found.append(other.text)
    return tuple(map(shorten, found[:_MOST_EXCEPTIONS]))


def _excepts(other: Block, block: Block, is_next: bool) -> bool:
    """ "Exception: ..." just after the block, or "Do not use TDD for:" where the block speaks of TDD."""
    start = other.text[:_EXCEPTION_START]
    if is_next and start.lower().startswith("except"):
        return True
    is_limit = has_phrase(start, "limits a rule") or (start.endswith("for:") and has_phrase(start, "normative"))
    return is_limit and any(weight(term) == 1.0 for term in set(terms(start)).intersection(terms(block.text[:LONGEST])))


SAME = 0.6
_MOST_COMPARED = 20


def mark_restatements(principles: Sequence[Principle], readings: Sequence[Reading]) -> list[Principle]:
    """Sets `restates` on each principle that takes the same side on the same things as an earlier one."""
    bags = [reading.bag(sided=True) for reading in readings]
    holders: dict[str, list[int]] = {}
    marked: list[Principle] = []
    for index, (principle, bag) in enumerate(zip(principles, bags, strict=True)):
        shared: Counter[int] = Counter()
        for sense in bag:
            shared.update(holders.get(sense, ())[:_MOST_COMPARED])
        nearest = sorted(earlier for earlier, _ in shared.most_common(3))
        for earlier in nearest:
            if marked[earlier].scope == principle.scope and similarity(bag, bags[earlier]) >= SAME:
                principle = principle._replace(restates=marked[earlier].restates or marked[earlier].text)
                break
        marked.append(principle)
        for sense in bag:
            holders.setdefault(sense, []).append(index)
    return marked
