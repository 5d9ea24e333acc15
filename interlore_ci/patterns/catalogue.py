"""The tradeoff axes: those in `patterns/tradeoffs/`, and a team's own from its config."""

import os
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cache, cached_property
from operator import call
from typing import Any, NamedTuple

from interlore_ci.model.config import CONFIG_PATH
from interlore_ci.model.errors import BadFileError
from interlore_ci.patterns.cue_index import CueIndex, CueSpan, Keep
from interlore_ci.patterns.forms import WORDS, form, form_set
from interlore_ci.text.word_lists import PACKAGE_DIR, word_lists
from interlore_ci.text.words import words


class Pole(NamedTuple):
    name: str
    principle: str
    cues: tuple[str, ...] = ()  # each names the choice by itself
    hints: tuple[str, ...] = ()  # each counts only inside a decision, and for less
    truism: bool = False  # nearly any project would agree with it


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


class TradeoffCatalogue:
    """The axes by name, and a search for their cues in text."""

    def __init__(self, axes: Sequence[Axis], keep: Keep = call) -> None:
        self.axes = {axis.name: axis for axis in axes}
        self._keep = keep

    def possible(self, text: str, hints: bool) -> set[int]:
        """The cues whose words are all in the text: a quick test that leaves none for most text."""
        found = self._index.possible(form_set(text))
        return found if hints or not found else found & self._plain_cues

    def find(self, tokens: list[str], among: Set[int] | None = None) -> list[tuple[CueSpan, Meaning]]:
        return [(hit, self._meanings[number]) for number, hit in self._index.find(tokens, among)]

    # A scan whose documents are all in the index, in a repository with no principles, needs none of these.
    @cached_property
    def _meanings(self) -> list[Meaning]:
        meanings = []
        for axis in self.axes.values():
            for side, pole in enumerate(axis.poles):
                for cue in pole.cues:
                    meanings.append(Meaning(axis.name, side, cue, hint=False))
                for cue in pole.hints:
                    meanings.append(Meaning(axis.name, side, cue, hint=True))
        return meanings

    @cached_property
    def _index(self) -> CueIndex:
        cues = [meaning.cue for meaning in self._meanings]
        return CueIndex(cues, word_lists(WORDS), word_forms("own stance"), self._keep)

    @cached_property
    def _plain_cues(self) -> set[int]:
        return {number for number, meaning in enumerate(self._meanings) if not meaning.hint}


@cache
def word_forms(name: str) -> frozenset[str]:
    return frozenset(map(form, word_lists(WORDS)[name]))


def load_catalogue(extra: Sequence[Mapping[str, Any]] = (), keep: Keep = call) -> TradeoffCatalogue:
    """`extra` is `Config.tradeoffs`. An axis with the name of a built-in one replaces it."""
    axes = list(built_in_axes())
    for number, entry in enumerate(extra, 1):
        axes.append(_configured_axis(entry, number))
    return TradeoffCatalogue(axes, keep)


def built_in_axes() -> Iterator[Axis]:
    for file in sorted(os.listdir(os.path.join(PACKAGE_DIR, "patterns", "tradeoffs"))):
        name = f"patterns/tradeoffs/{file.removesuffix('.txt')}"
        if file.endswith(".txt") and name != WORDS:
            for title, lines in word_lists(name).items():
                yield _built_in_axis(title, lines)


def _built_in_axis(title: str, lines: Sequence[str]) -> Axis:
    names, topics = title.split(" vs "), ""
    poles: list[Pole] = []
    for line in lines:
        key, _, value = line.partition(": ")
        if key == "topics":
            topics = value
        elif key == "principle":
            name = names[len(poles)]
            poles.append(Pole(name, value, truism=name in word_lists("patterns/truisms")["truisms"]))
        else:
            cues: Any = (*getattr(poles[-1], key), *value.split(", "))
            poles[-1] = poles[-1]._replace(**{key: cues})
    return Axis(title, (poles[0], poles[1]), topics)


def _configured_axis(entry: Mapping[str, Any], number: int) -> Axis:
    """The config's schema has checked the entry's shape. What it cannot say is checked here."""
    _require_words(entry["axis"], "axis", number)
    first = _configured_pole(entry["poles"][0], number)
    second = _configured_pole(entry["poles"][1], number)
    if first.name == second.name:
        raise _bad(number, "the two poles need different names")
    return Axis(_one_line(entry["axis"]), (first, second), section=_one_line(entry.get("section") or ""))


def _configured_pole(pole: Mapping[str, Any], number: int) -> Pole:
    _require_words(pole["name"], "name", number)
    _require_words(pole["principle"], "principle", number)
    for cue in pole["cues"]:
        _require_words(cue, "cues", number)
    return Pole(_one_line(pole["name"]), _one_line(pole["principle"]), tuple(map(_plain_cue, pole["cues"])))


def _plain_cue(cue: str) -> str:
    """A team's cue is plain words, so that "CI/CD" is not read as two alternatives. Only ` + ` keeps its meaning."""
    return " + ".join(filter(None, (" ".join(words(part)) for part in cue.split(" + "))))


def _require_words(text: str, key: str, number: int) -> None:
    if not words(text):
        raise _bad(number, f"`{key}` must hold a word")


def _one_line(value: str) -> str:
    return " ".join(value.split())


def _bad(number: int, cause: str) -> BadFileError:
    return BadFileError(CONFIG_PATH, None, f"entry {number} of `tradeoffs`: {cause}")
