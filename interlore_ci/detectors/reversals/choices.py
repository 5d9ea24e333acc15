"""The named thing that a sentence takes or gives up: "Use Valkey instead of Redis for sessions".

A stance holds whole clauses. Two records contradict each other outright only over a name, so this reads less, and
only from sentences that open with the choice.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import stop_words, terms

_LONGEST_NAME = 5
_LONGEST_SENTENCE = 300
_LONGEST_CUE = 3
_SHORT_FORM = 5  # "Mongo" may stand for "MongoDB", but "Java" does not for "JavaScript"
_ARTICLES = ("the", "a", "an", "our", ":")
_BREAKS = (",", ";", ":", "(", "—", "because", "since", "which", "so")

# What a cue does to the name after it. Each is also a section of cues.txt.
CHOOSING, REMOVING, BANNING, PASSING_OVER = "choosing", "removing", "banning", "passing over"
_GIVING_UP = (REMOVING, BANNING, PASSING_OVER)


class Choice(NamedTuple):
    """What a sentence takes, what it gives up, and for what purpose, all as stems."""

    taken: tuple[str, ...] = ()
    given_up: tuple[str, ...] = ()
    purpose: tuple[str, ...] = ()
    manner: str = ""  # of giving up: REMOVING, BANNING or PASSING_OVER


@cache
def listed(section: str) -> frozenset[str]:
    return frozenset(phrase.replace("_", " ") for phrase in word_lists("detectors/reversals/cues")[section])


def read_choices(text: str) -> list[Choice]:
    """One for each clause that opens with a choice."""
    choices = map(read_choice, re.split(r"; | [—–] |, (?=(?:retir|remov|replac|dropp)ing )", text))
    return [choice for choice in choices if choice.taken or choice.given_up]


@lru_cache(maxsize=4)  # a profile asks about its title and its decision several times
def read_choice(sentence: str) -> Choice:
    words = _words(sentence)
    at, purpose = _opening(words)
    if not _cue(words, at)[0]:
        return _plain_ban(words)
    if words[at + 1 : at + 2] == ["and"] and _cue(words, at + 2)[0] == REMOVING:  # "Deprecate and remove"
        at += 2
    names: dict[str, list[str]] = {}
    while at < len(words):
        successor_due = REMOVING in names and CHOOSING not in names
        side, length = _cue(words, at, successor_due)
        if side and side not in names:
            names[side], at = _name(words, at + length)
        elif words[at] in listed("purpose") and not purpose:
            start, at = at + 1, _clause_end(words, at + 1)
            purpose = words[start:at]
        elif words[at] in _BREAKS and words[at] != ",":
            break
        else:
            at += 1
    manner = ""
    for side, name in names.items():
        if side in _GIVING_UP and name:
            manner = side
            break
    taken, given_up = _terms(names.get(CHOOSING, ())), _terms(names.get(manner, ()))
    return Choice(taken, given_up, tuple(terms(" ".join(purpose))), manner)


def _opening(words: list[str]) -> tuple[int, list[str]]:
    """Where the verb should stand, and the purpose that is named before it."""
    at, purpose = 0, []
    if words[:1] in (["for"], ["in"]) and "," in words:  # "For sessions, we use Redis"
        at = words.index(",") + 1
        purpose = words[1:at]
    while at < len(words) and not _cue(words, at)[0] and (words[at] in listed("opening") or words[at] in _BREAKS):
        at += 1
    has_modal = words[at + 1 : at + 2] in (["will"], ["must"], ["shall"])
    if has_modal and _cue(words, at + 2)[0] == CHOOSING:  # "Search will use Solr"
        return at + 2, purpose or [words[at]]
    return at, purpose


def _plain_ban(words: list[str]) -> Choice:
    """Reads "No Redux." and "Redux is not allowed in the editor."."""
    if words[:1] == ["no"]:
        name, at = _name(words, 1)
    else:
        name, at = _name(words, 0)
        length = _ban_length(words, at + 1)
        if not length:
            return Choice()
        at += 1 + length
    rest = words[at : _clause_end(words, at)]
    if not name or (rest and rest[0] not in listed("purpose")):  # "No migration is needed."
        return Choice()
    return Choice((), _terms(name), _terms(rest), BANNING)


def _ban_length(words: list[str], at: int) -> int:
    """How many words from here say "not allowed" or its like, or 0."""
    for length in (1, 2, 3):
        if " ".join(words[at : at + length]) in listed("banned"):
            return length
    return 0


def read_name(phrase: str) -> tuple[str, ...]:
    """The name that a rejected phrase starts with: "use Redis for sessions" is Redis."""
    words = _words(phrase)
    side, length = _cue(words, 0)
    return _terms(_name(words, length if side == CHOOSING else 0)[0])


def same_name(a: Sequence[str], b: Sequence[str]) -> bool:
    """So "Postgres" is "the PostgreSQL 16 database", but "Java 17" is not "Java 21"."""
    (words_a, versions_a), (words_b, versions_b) = _split_versions(a), _split_versions(b)
    if not words_a or len(words_a) != len(words_b) or (versions_a and versions_b and versions_a != versions_b):
        return False
    return all(map(_same_word, sorted(words_a), sorted(words_b)))


def other_version(a: Sequence[str], b: Sequence[str]) -> bool:
    return same_name(_split_versions(a)[0], _split_versions(b)[0]) and not same_name(a, b)


def rivals(a: Sequence[str], b: Sequence[str]) -> bool:
    """Of two technologies of one kind. A maker's name makes no difference: "Apache Kafka" is no rival of "Kafka"."""
    return not same_name(_split_versions(a)[0][-1:], _split_versions(b)[0][-1:])


def name_key(name: Sequence[str]) -> str:
    """Equal for any two names that are the same."""
    return min(_split_versions(name)[0], default="")[:_SHORT_FORM]


def subject_terms(stems: Iterable[str]) -> frozenset[str]:
    """What a title is about: its terms without numbers, and without the words that any title may have."""
    return frozenset(term for term in stems if not term.isdigit()) - _filler()


@cache
def _filler() -> frozenset[str]:
    sections = (CHOOSING, *_GIVING_UP, "kinds of thing", "title filler")
    filler = []
    for section in sections:
        filler += terms(" ".join(listed(section)))
    return frozenset(filler)


def technology_kind(name: Sequence[str]) -> str:
    """Both "PostgreSQL 16" and "Amazon DynamoDB" are a "database". "PostgreSQL views" are of no known kind."""
    named = _split_versions(name)[0]
    if not 0 < len(named) <= 2:
        return ""
    return _technologies().get(" ".join(named)) or _technologies().get(named[-1], "")


@cache
def _technologies() -> dict[str, str]:
    kinds = {}
    for kind, names in word_lists("detectors/technologies").items():
        for name in names:
            kinds[" ".join(terms(name))] = kind
    return kinds


def _split_versions(name: Sequence[str]) -> tuple[list[str], list[str]]:
    """A name's words, and its version numbers."""
    words, versions = [], []
    for term in name:
        if term.isdigit():
            versions.append(term)
        else:
            words.append(term)
    return words, versions


def _same_word(a: str, b: str) -> bool:
    return a == b or (min(len(a), len(b)) >= _SHORT_FORM and (a.startswith(b) or b.startswith(a)))


def _words(text: str) -> list[str]:
    return _token().findall(text[:_LONGEST_SENTENCE].lower().replace("’", "'"))


def _terms(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(terms(" ".join(word for word in words if word not in listed("kinds of thing"))))


def _cue(words: list[str], at: int, successor_due: bool = False) -> tuple[str, int]:
    """The side that the words at this position introduce, and how many they are."""
    for length in range(_LONGEST_CUE, 0, -1):
        phrase = " ".join(words[at : at + length])
        if side := _sides().get(phrase):
            return side, length
        if phrase == "not" and words[at - 1 : at] == [","]:
            return PASSING_OVER, length
        if successor_due and phrase in listed("succeeding"):
            return CHOOSING, length
    return "", 0


@cache
def _sides() -> dict[str, str]:
    sides: dict[str, str] = {}
    for side in (CHOOSING, *_GIVING_UP):
        sides |= dict.fromkeys(listed(side), side)
    return sides


def _name(words: list[str], at: int) -> tuple[list[str], int]:
    """The name that starts here, and where it ends. A longer run of words is a description, and names nothing."""
    while at < len(words) and words[at] in _ARTICLES:
        at += 1
    end = listed_end = _run_end(words, at)
    while words[listed_end : listed_end + 1] in ([","], ["and"]) and not _cue(words, listed_end + 1)[0]:
        listed_end = _run_end(words, listed_end + 1)
    if listed("purpose").intersection(words[listed_end : listed_end + 1]):  # "Use Bash, Go and Python for scripts"
        end = listed_end
    name = [word for word in words[at:end] if word not in (",", "and")]
    points = not name or name[0] in listed("pointing") or name[0].isdigit()  # "Chosen option: 2"
    is_name = not points and len(name) <= _LONGEST_NAME and not any("'" in word for word in name)
    return name if is_name else [], end


def _run_end(words: list[str], at: int) -> int:
    while at < len(words) and words[at] not in stop_words() and words[at] not in _BREAKS:
        at += 1
    return at


def _clause_end(words: list[str], at: int) -> int:
    while at < len(words) and words[at] not in _BREAKS and _cue(words, at)[0] not in _GIVING_UP and words[at] != "with":
        at += 1
    return at


@cache
def _token() -> re.Pattern[str]:
    return re.compile(r"\w[\w'./+#-]{0,60}(?<![.'])|[,;:(—]")
