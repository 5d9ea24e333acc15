"""How a record speaks: of a change to what stands, or of something more. This needs no second record."""

from collections.abc import Iterable, Mapping
from itertools import islice
from math import sqrt
from typing import NamedTuple

from interlore_ci.detectors.reversals.cues import has_cue, spelled_cues, topic_terms
from interlore_ci.text.words import stem, words

_ANNOUNCES = "announces a change"
_SECOND_LOOK = "title takes a second look"
_LEADING_SENTENCES = 3
_MOST_SENTENCES = 16
_LONGEST_SENTENCE = 300
_BRIEF_TEXT = 150  # words; one cue in a text this short is not yet a habit


class Telling(NamedTuple):
    """Each text holds the terms of some sentences, one a line."""

    removals: str = ""  # it decides or expects that something goes away
    denials: str = ""  # it decides or expects that something is not done
    complaints: str = ""  # its context finds fault with something
    memories: str = ""  # it tells of the past
    marks: tuple[tuple[str, float], ...] = ()  # signals, and their values

    @property
    def announces_change(self) -> bool:
        return _ANNOUNCES in dict(self.marks)

    @property
    def doubts_the_past(self) -> bool:
        """Its title, or the start of its decision, removes something or looks at it again."""
        return self.announces_change or _SECOND_LOOK in dict(self.marks)


class _Sentence(NamedTuple):
    text: str
    words: list[str]
    stems: list[str]


def read_telling(title: str, parts: Mapping[str, str]) -> Telling:
    """`parts` is a record's prose by what it is for."""
    split = {name: list(map(_sentence, text.split(". "))) for name, text in parts.items()}
    heading, everything = _sentence(title), [sentence for part in split.values() for sentence in part]
    decided, leading = [heading, *split["decision"], *split["consequences"]], split["decision"][:_LEADING_SENTENCES]
    said = [word for sentence in everything for word in sentence.words]
    marks = {
        # "Drop the feed worker"
        _ANNOUNCES: any(map(_removes, [heading, *leading])),
        # "Simplify feed handling"
        _SECOND_LOOK: has_cue("second look", heading.stems),
        # "The worker becomes a receiver. The price table is unchanged."
        "says what changes and what stays": sqrt(len(set(spelled_cues("before and after", said)))),
        # "In practice most polls proved to be empty."
        "tells of a lesson": sqrt(len(set(spelled_cues("hindsight", said)))),
        # "We already poll the feed, but alerts are missing."
        "fills a gap": sqrt(100 * len(spelled_cues("gap", said)) / (len(said) + _BRIEF_TEXT)),
    }
    return Telling(
        removals=_lines(filter(_removes, decided)),
        denials=_lines(one for one in decided if spelled_cues("denial", one.words)),
        complaints=_lines(one for one in split["context"] if has_cue("complaint", one.stems)),
        memories=_lines(one for one in everything if spelled_cues("history", one.words)),
        marks=tuple((name, float(value)) for name, value in marks.items() if value),
    )


def _sentence(text: str) -> _Sentence:
    said = words(text)
    return _Sentence(text, said, list(map(stem, said)))


def _removes(sentence: _Sentence) -> bool:
    return has_cue("removal", sentence.stems)


def _lines(sentences: Iterable[_Sentence]) -> str:
    kept = islice(sentences, _MOST_SENTENCES)
    return "\n".join(" ".join(topic_terms(sentence.text[:_LONGEST_SENTENCE])) for sentence in kept)
