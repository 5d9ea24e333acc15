"""What "Option B" stands for."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property

from interlore_ci.documents.decisions.statements import Passage, Statement
from interlore_ci.model.place import shorten
from interlore_ci.text.words import sentences, terms

_REFERENCE = re.compile(r"(?:\b(?i:option|approach|alternative) #?|^(?=[A-F](?:[.,:]| —| \(|$)))([A-Z]|\d{1,2})\b")
_DEFINITION = r"(?i:(option|approach|alternative) #?)?\(?([A-Z]|\d{1,2})(?:[:.)]| [—–-]| (?=\()) ?(?=\S)"
_MARK = r"(?i) ?\((?:recommended|chosen|selected|preferred|rejected)\)"
_LONGEST_OPTION = 160
_NEARBY = 80


class Options:
    """The lettered and numbered options of one document."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.chosen: set[int] = set()  # the blocks that define an option which a decision names

    def spelled_out(self, text: str, number: int) -> str:
        """`text`, from block `number`, with the wording of each option that it only names."""

        def spell(reference: re.Match[str]) -> str:
            definitions = self._definitions.get(reference[1], [])
            if not definitions:
                return reference[0]
            # Each question of a document has its own options, which come before its answer.
            defined_at, wording = definitions[max(0, bisect_left(definitions, (number + 1, "")) - 1)]
            self.chosen.add(defined_at)
            nearby = text[max(0, reference.start() - _NEARBY) : reference.end() + _NEARBY]
            wanted = set(terms(wording))
            is_explained = len(wanted.intersection(terms(nearby))) * 2 > len(wanted)
            return reference[0] if is_explained else f"{reference[0]} ({wording})"

        return _REFERENCE.sub(spell, text, count=4)

    @cached_property
    def _definitions(self) -> dict[str, list[tuple[int, str]]]:
        found: dict[str, list[tuple[int, str]]] = {}
        for passage in self.passages:
            for key, statement, wording in _defined_in(passage):
                wording = re.sub(_MARK, "", sentences(shorten(wording, _LONGEST_OPTION))[0]).rstrip(".")
                found.setdefault(key, []).append((statement.number, wording))
        return found


def _defined_in(passage: Passage) -> Iterator[tuple[str, Statement, str]]:
    lists_options = passage.section.role in ("options", "alternatives")
    position = 0
    for statement in filter(None, [passage.heading, *passage.statements]):
        text = statement.text.replace(" | ", ": ", 1).partition(" | ")[0]
        if (found := re.match(_DEFINITION, text)) and (found[1] or lists_options):
            yield found[2], statement, text[found.end() :]
        elif lists_options and statement.block.kind == "item" and not statement.is_nested and _is_the_list(passage):
            position += 1  # the parser drops a list's numbers
            yield str(position), statement, text


def _is_the_list(passage: Passage) -> bool:
    """The section is "Considered options" itself, not one option's pros and cons."""
    return not passage.section.inherited and "options" in passage.section.title.lower()
