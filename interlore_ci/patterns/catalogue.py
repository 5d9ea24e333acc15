"""The tradeoff axes: those in `patterns/tradeoffs/`, and a team's own from its config."""

import os
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cache, cached_property
from typing import Any, NamedTuple

from interlore_ci.model.config import CONFIG_PATH
from interlore_ci.model.errors import BadFileError
from interlore_ci.patterns.cue_index import CueIndex, Hit
from interlore_ci.patterns.forms import WORDS, form, form_set
from interlore_ci.text.word_lists import PACKAGE_DIR, word_lists
from interlore_ci.text.words import words


class Pole(NamedTuple):
    name: str
    principle: str
    cues: tuple[str, ...] = ()  # each names the choice by itself
    hints: tuple[str, ...] = ()  # each counts only inside a decision, and for less


class Axis(NamedTuple):
    name: str
    poles: tuple[Pole, Pole]
    topics: str = ""  # words that a fitting heading of the principles file would hold
    section: str = ""  # the heading that the team asked for


class Meaning(NamedTuple):
    axis: str
    side: int
    cue: str
    hint: bool


class Catalogue:
    def __init__(self, axes: Sequence[Axis]) -> None:
        self.axes = {axis.name: axis for axis in axes}

    def possible(self, text: str, hints: bool) -> set[int]:
        """The cues whose words are all in the text: a quick test that leaves none for most text."""
        found = self._index.possible(form_set(text))
        return found if hints or not found else found & self._plain_cues

    def find(self, tokens: list[str], among: Set[int] | None = None) -> list[tuple[Hit, Meaning]]:
        return [(hit, self._meanings[number]) for number, hit in self._index.find(tokens, among)]

    # A scan whose documents are all in the index, in a repository with no principles, needs none of these.
    @cached_property
    def _meanings(self) -> list[Meaning]:
        return [
            Meaning(axis.name, side, cue, hint)
            for axis in self.axes.values()
            for side, pole in enumerate(axis.poles)
            for cues, hint in ((pole.cues, False), (pole.hints, True))
            for cue in cues
        ]

    @cached_property
    def _index(self) -> CueIndex:
        return CueIndex([meaning.cue for meaning in self._meanings], word_lists(WORDS), word_forms("own stance"))

    @cached_property
    def _plain_cues(self) -> set[int]:
        return {number for number, meaning in enumerate(self._meanings) if not meaning.hint}


@cache
def word_forms(name: str) -> frozenset[str]:
    return frozenset(map(form, word_lists(WORDS)[name]))


def load_catalogue(extra: Sequence[Mapping[str, Any]] = ()) -> Catalogue:
    """`extra` is `Config.tradeoffs`. An axis with the name of a built-in one replaces it."""
    return Catalogue([*built_in_axes(), *(_configured_axis(entry, number) for number, entry in enumerate(extra, 1))])


def built_in_axes() -> Iterator[Axis]:
    for file in sorted(os.listdir(os.path.join(PACKAGE_DIR, "patterns", "tradeoffs"))):
        name = f"patterns/tradeoffs/{file.removesuffix('.txt')}"
        if file.endswith(".txt") and name != WORDS:
            yield from (_built_in_axis(title, lines) for title, lines in word_lists(name).items())


def _built_in_axis(title: str, lines: Sequence[str]) -> Axis:
    names, topics = title.split(" vs "), ""
    poles: list[Pole] = []
    for key, _, value in (line.partition(": ") for line in lines):
        if key == "topics":
            topics = value
        elif key == "principle":
            poles.append(Pole(names[len(poles)], value))
        else:
            cues: Any = (*getattr(poles[-1], key), *value.split(", "))
            poles[-1] = poles[-1]._replace(**{key: cues})
    return Axis(title, (poles[0], poles[1]), topics)


def _configured_axis(entry: Mapping[str, Any], number: int) -> Axis:
    name, poles, section = entry.get("axis"), entry.get("poles"), entry.get("section") or ""
    if not _is_text(name) or not isinstance(section, str):
        raise _bad(number, "`axis` must be a name, and `section` a heading")
    if not isinstance(poles, list | tuple) or len(poles) != 2:
        raise _bad(number, "`poles` must list exactly two poles")
    first, second = (_configured_pole(pole, number) for pole in poles)
    if first.name == second.name:
        raise _bad(number, "the two poles need different names")
    return Axis(_one_line(name), (first, second), section=_one_line(section))


def _configured_pole(pole: Any, number: int) -> Pole:
    if not isinstance(pole, Mapping) or not _is_text(pole.get("name")) or not _is_text(pole.get("principle")):
        raise _bad(number, "each pole needs a `name` and a `principle`")
    cues = pole.get("cues")
    if not isinstance(cues, list | tuple) or not cues or not all(map(_is_text, cues)):
        raise _bad(number, "each pole needs `cues`, a list of phrases")
    return Pole(_one_line(pole["name"]), _one_line(pole["principle"]), tuple(map(_plain_cue, cues)))


def _plain_cue(cue: str) -> str:
    """A team's cue is plain words, so that "CI/CD" is not read as two alternatives. Only ` + ` keeps its meaning."""
    return " + ".join(filter(None, (" ".join(words(part)) for part in cue.split(" + "))))


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(words(value))


def _one_line(value: Any) -> str:
    return " ".join(value.split())


def _bad(number: int, cause: str) -> BadFileError:
    return BadFileError(CONFIG_PATH, None, f"entry {number} of `tradeoffs`: {cause}")
