"""Reads a decision or a principle word by word: each word's sense, its side, and the part it plays.

A word's sense is "~" and the first entry of its line of synonyms in text/senses.txt, or else its stem.
"""

from collections.abc import Container, Iterable, Iterator
from functools import cache
from itertools import filterfalse
from typing import NamedTuple

from interlore_ci.model.principle import Bag, Pattern
from interlore_ci.text.stance import read_phrases
from interlore_ci.text.word_lists import common_word_weights, word_lists, word_set
from interlore_ci.text.words import sentences, stem, stop_words, words

ARTICLES = frozenset({"a", "an", "the"})


class SenseEntry(NamedTuple):
    pattern: Pattern
    sense: str  # "" if the phrase has no synonyms
    broader: list[str]  # the senses of what it is a kind of: "Sentry" is telemetry


def pattern_of(phrase: str) -> Pattern:
    return tuple(stem(word) for word in words(phrase) if word not in ARTICLES)


@cache
def entries_from(first: str) -> list[SenseEntry]:
    """The entries whose first stem this is, the longest first. A hook's few decisions need few of them."""
    found: dict[Pattern, SenseEntry] = {}
    for phrase, listing in _listings().get(first, ()):
        pattern = pattern_of(phrase)
        entry = found.setdefault(pattern, SenseEntry(pattern, listing.sense, []))
        entry.broader.extend(listing.broader)
    return sorted(found.values(), key=lambda entry: -len(entry.pattern))


@cache
def _listings() -> dict[str, list[tuple[str, SenseEntry]]]:
    """By first stem: each phrase of text/senses.txt, with what its line says of it."""
    lists = word_lists("text/senses")
    lines = [(line, SenseEntry((), sense, [])) for sense, line in _synonyms().items()]
    for general, _, members in (line.partition(": ") for line in lists["kinds"]):
        lines += [(general, SenseEntry((), f"~{general}", [])), (members, SenseEntry((), "", [f"~{general}"]))]
    found: dict[str, list[tuple[str, SenseEntry]]] = {}
    for phrases, listing in lines:
        for phrase in phrases.split(", "):
            found.setdefault(stem(phrase.partition(" ")[0]), []).append((phrase, listing))
    return found


@cache
def _synonyms() -> dict[str, str]:
    found = {}
    for line in word_lists("text/senses")["synonyms"]:
        found["~" + line.partition(",")[0]] = line
    return found


def possible_senses(found: Iterable[str]) -> set[str]:
    """All the stems and senses that `Reading.at` can have for a text with these words."""
    stems = set(map(stem, found))
    senses = stems.copy()
    for first in _listings().keys() & stems:
        for entry in entries_from(first):
            if stems.issuperset(entry.pattern):
                senses.add(entry.sense)
                senses.update(entry.broader)
    return senses


def sense_of(pattern: Pattern) -> str:
    for first in pattern[:1]:
        for entry in entries_from(first):
            if entry.pattern == pattern:
                return entry.sense
    return ""


@cache
def weight(sense: str) -> float:
    """From 0.3 for the commonest words to 1. A line of synonyms is as common as its commonest word."""
    if not sense.startswith("~"):
        return common_word_weights().get(sense, 1.0)
    patterns = map(pattern_of, _synonyms().get(sense, sense[1:]).split(", "))
    return min((weight(p[0]) for p in patterns if len(p) == 1 and sense_of(p) == sense), default=1.0)


def word_class(name: str) -> frozenset[str]:
    """A section of text/reading.txt, such as "light verbs"."""
    return word_set("text/reading", name)


# Sides. REMOVED is the object of a verb like "drop": chosen in form, given up in effect.
CHOSEN, REMOVED, REJECTED = range(3)
# Roles. In "If it fails, retry twice, so that ..., because ..." the parts are CONDITION, STATEMENT, DETAIL, REASON.
STATEMENT, DETAIL, CONDITION, REASON = range(4)
BY_PARENT = "never:"  # the cue of what is rejected by standing under "Non-goals" or "Never:"
CHOICES = ("over", "instead of", "rather than")  # the cues of what lost to something else

_TITLE_WORDS = 8
_ITEM_WORDS = 2
_PRONOUNS = ("it", "they", "we", "this", "that", "there")
_LEAVES = ("leave", "leaves")
_MARKS = " .,;:()-—"


class Span(NamedTuple):
    """Words of one side and role, with no comma between them."""

    start: int
    end: int
    side: int
    role: int
    sentence: int
    cue: str  # what made it a rejected one


class Reading:
    """`negative`: the text stands under "Non-goals" or "Never:". Articles are left out."""

    shares_purpose = False  # whether Z is chosen in "X over Y for Z"; in a principle, Z says where Y is ruled out

    def __init__(self, text: str, negative: bool = False) -> None:
        label, colon, rest = text.partition(": ")
        if colon and label.lower().strip("❌✗🚫 )").endswith(word_lists("text/reading")["rejecting labels"]):
            text, negative = rest, True
        self.sentences = sentences(text)
        self.words: list[str] = []
        self.spans: list[Span] = []
        self.span_at: list[Span] = []  # one for each word, like `stems` and `senses`
        for number, sentence in enumerate(self.sentences):
            self._read_sentence(number, sentence, negative)
        self.stems = list(map(stem, self.words))
        empty = _empty_words()
        self.senses = self.stems.copy()
        for at, word in enumerate(self.words):
            if word in empty:
                self.senses[at] = ""
        self.at: dict[str, list[int]] = {}  # where each stem and each sense stands
        self._look_up()

    def terms(self, start: int = 0, end: int | None = None) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, self.senses[start:end])))

    def substance(self, start: int, end: int) -> tuple[str, ...]:
        """The terms without the verbs that only take something up: "add", "have"."""
        light = word_class("light verbs")
        found = []
        for at in range(start, end):
            if self.senses[at] and self.words[at] not in light:
                found.append(self.senses[at])
        return tuple(found)

    def thing(self, start: int, end: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The thing that these words name, and its circumstances: "write PID files | to track processes"."""
        for at in range(start + 1, end):
            if self.words[at] in word_class("starts a qualifier"):
                core = self.substance(start, at)
                if len(core) > 1 or (core and weight(core[0]) == 1.0):
                    return core, self.substance(at, end)
        return self.substance(start, end), ()

    def find(self, sense: str, sides: Container[int] = (CHOSEN,)) -> list[int]:
        """Where the sense stands on one of these sides, outside the reasons."""
        spans = self.span_at
        found = []
        for at in self.at.get(sense, ()):
            if spans[at].side in sides and spans[at].role != REASON:
                found.append(at)
        return found

    def words_of(self, side: int, sentence: int | None = None) -> list[str]:
        """The words on one side, outside the reasons."""
        found = []
        for span in self.spans:
            if span.side == side and span.role != REASON and sentence in (None, span.sentence):
                found += self.words[span.start : span.end]
        return found

    def bag(self, sided: bool = False, sentence: int | None = None) -> Bag:
        """A unit vector. With `sided`, what the text turns down differs from the same thing chosen."""
        found: Bag = {}
        for sense, span in zip(self.senses, self.span_at, strict=True):
            if sense and sentence in (None, span.sentence):
                key = f"-{sense}" if sided and span.side != CHOSEN else sense
                found[key] = max(found.get(key, 0.0), weight(sense) * (1.0 if span.role == STATEMENT else 0.6))
        length = sum(value * value for value in found.values()) ** 0.5
        return {key: value / length for key, value in found.items()}

    def _read_sentence(self, number: int, sentence: str, negative: bool) -> None:
        after_title = number == 1 and len(self.words) <= _TITLE_WORDS and self.words[:1] != ["we"]
        role = opening = STATEMENT if number == 0 or after_title else DETAIL
        if number and not word_class("hypothetical").isdisjoint(words(sentence)):
            role = opening = REASON
        for text, cue in _stretches(sentence, negative and number == 0):
            if cue is None and ";" in text:
                role = max(opening, DETAIL)
            for piece in filter(None, text.strip(_MARKS).replace(")", ",").replace(" (", ",").split(",")):
                found = list(filterfalse(ARTICLES.__contains__, words(piece)))
                if found:
                    # What a rejected alternative goes on to say tells why it was rejected.
                    explains = negative and cue == "" and self.spans[:1] and self.spans[0].cue == BY_PARENT
                    if explains:
                        self._read_piece(found, cue or "", REASON, number)
                    else:
                        role = self._read_piece(found, cue or "", role, number)

    def _read_piece(self, found: list[str], cue: str, role: int, sentence: int) -> int:
        """Cuts the words where the role or the side changes. Returns the role that carries on after them."""
        if cue.startswith("in favo") and found[0] in word_class("removes"):
            cue = ""  # "drop X in favour of Y" does choose to drop X
        if self.shares_purpose and cue in CHOICES and "for" in found:
            purpose = found.index("for")
        else:
            purpose = 0
        if purpose and not found[purpose - 1].endswith("ing"):  # "waiting for" is one verb
            role = self._read_piece(found[:purpose], cue, role, sentence)
            return self._read_piece(found[purpose:], "", role, sentence)
        base = REJECTED if cue else CHOSEN
        if not cue and self._continues_removal(found, sentence):
            side = REMOVED
        else:
            side = base
        start, now, turns = 0, role, _turning_words()
        may_turn = () if turns.isdisjoint(found) else found
        for at, word in enumerate(may_turn):
            if word not in turns and (side != REMOVED or word not in word_class("ends an object")):
                continue
            before = found[at - 1] if at else ""
            ended, cut, next_role, next_side = side, at, now, base
            if _starts_a_reason(found, at):
                next_role = role = REASON
            elif word in word_class("consequence") and not at:
                next_role = role = max(role, DETAIL)
            elif word in word_class("condition"):
                next_role = max(now, CONDITION)
            elif word in word_class("removed") and before in word_class("passive") and not cue:
                ended, cut = REMOVED, at - 1
            elif word == "optional" and found[start] in word_class("makes") and at > start + 1 and not cue:
                self._add(found[start : start + 1], side, now, sentence, cue)
                start, ended = start + 1, REMOVED
            elif not cue and _removes(found, at):
                cut, next_side = at + 1, REMOVED
            elif side != REMOVED:
                continue
            self._add(found[start:cut], ended, now, sentence, cue)
            start, now, side = max(start, cut), next_role, next_side
        self._add(found[start:], side, now, sentence, cue)
        return role

    def _continues_removal(self, found: list[str], sentence: int) -> bool:
        """The second item in "remove the worker, Redis and the queue"."""
        last = self.spans[-1] if self.spans else None
        return bool(last and last.side == REMOVED and last.sentence == sentence) and len(found) <= _ITEM_WORDS

    def _add(self, found: list[str], side: int, role: int, sentence: int, cue: str) -> None:
        if found:
            span = Span(len(self.words), len(self.words) + len(found), side, role, sentence, cue)
            self.spans.append(span)
            self.words += found
            self.span_at += [span] * len(found)

    def _look_up(self) -> None:
        stems, covered = self.stems, 0
        for at, first in enumerate(stems):
            self.at.setdefault(first, []).append(at)
            for entry in entries_from(first):
                end = at + len(entry.pattern)
                if end > at + 1 and tuple(stems[at:end]) != entry.pattern:
                    continue
                for sense in filter(None, (entry.sense, *entry.broader)):
                    self.at.setdefault(sense, []).append(at)
                if entry.sense and at >= covered:
                    self.senses[at:end] = [entry.sense] + [""] * (end - at - 1)
                    covered = end


def _starts_a_reason(found: list[str], at: int) -> bool:
    """ "..., as the fix is late" gives a reason, and "..., as one commit" does not. Nor does "the rationale stays"."""
    if found[at] == "as":
        is_clause = "".join(found[1:2]) in _PRONOUNS or not word_class("in a clause").isdisjoint(found[2:])
        return not at and is_clause and "as" not in found[1:3]
    return found[at] in word_class("reason") or (found[at] == "rationale" and len(found) == 1)


def _removes(found: list[str], at: int) -> bool:
    """ "Block" and "stop" are as often nouns, so they need a word before them that verbs follow."""
    if found[at] in _LEAVES:
        return "out" in found[at + 1 :]
    is_verb = not at or found[at - 1] in word_class("before a verb") or found[at] not in word_class("often a noun")
    return is_verb and found[at] in word_class("removes")


@cache
def _empty_words() -> frozenset[str]:
    return stop_words() | word_class("filler") | set("0123456789")


@cache
def _turning_words() -> frozenset[str]:
    return frozenset({"as", "rationale", *_LEAVES}).union(
        *map(word_class, ("reason", "consequence", "condition", "removed", "removes"))
    )


def _stretches(sentence: str, negative: bool) -> Iterator[tuple[str, str | None]]:
    """Each phrase with the cue that rejects it or "", and with None the cues and marks between the phrases."""
    plain, done = sentence.replace("`", ""), 0
    for number, phrase in enumerate(read_phrases(sentence)):
        start = plain.find(phrase.text, done)
        if start > done:
            yield plain[done:start], None
        yield phrase.text, phrase.cue or (BY_PARENT if negative and not number else "")
        done = start + len(phrase.text)
    yield plain[done:], None


def similarity(a: Bag, b: Bag) -> float:
    return sum(value * b[key] for key, value in a.items() if key in b)


def share_in(bag: Bag, senses: Container[str]) -> float:
    """How much of a text, from 0 to 1, these senses make up."""
    return sum(value * value for sense, value in bag.items() if sense in senses)
