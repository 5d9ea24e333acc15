"""The rules that ship with interlore. Each is off unless a repository states its principle."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cache
from typing import NamedTuple

from interlore_ci.detectors.rule_matching import LOOSE, Match, index_triggers, match_groups
from interlore_ci.documents.principles.cues import has_phrase, is_normative, listed
from interlore_ci.model.principle import Principle, Rule, Trigger
from interlore_ci.text.reading import CHOSEN, DETAIL, REJECTED, STATEMENT, Reading, word_class
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import words

_LONGEST_SENTENCE = 45  # words; a longer one describes something
_LONGEST_MAXIM = 14  # words, of a sentence with no word like "must"
_AT_HOME = 3
_STATED_WITHIN = 10  # words


class BuiltIn(NamedTuple):
    rule: Rule
    stated: tuple[Trigger, ...]  # what a principle that switches it on says
    example: str  # such a principle


@cache
def catalogue() -> tuple[BuiltIn, ...]:
    return tuple(_parse(name, lines) for name, lines in word_lists("detectors/rules/built_in").items())


def _parse(name: str, lines: Sequence[str]) -> BuiltIn:
    fields: dict[str, list[str]] = {"principle": [], "stated": [], "breaks": [], "unless": [], "bad": [], "fine": []}
    for line in lines:
        key, _, value = line.partition(": ")
        fields[key].append(value)
    stated = tuple(map(_parse_trigger, fields["stated"]))
    triggers = tuple(map(_parse_trigger, fields["breaks"]))
    unless: tuple[str, ...] = ()
    for line in fields["unless"]:
        unless += tuple(line.split(", "))
    rule = Rule("", (), triggers, unless, tuple(fields["bad"]), tuple(fields["fine"]), name=name)
    return BuiltIn(rule, stated, fields["principle"][0])


def _parse_trigger(line: str) -> Trigger:
    """Reads "skip, drop + tests": groups with " + " between them, and phrases with ", "."""
    return tuple(tuple(group.split(", ")) for group in line.split(" + "))


def switched_on(
    principles: Sequence[Principle], readings: Sequence[Reading]
) -> Iterator[tuple[Rule, tuple[Principle, ...]]]:
    """Each built-in rule with the principles of one file that state it. Its quotes are the sentences that do."""
    if not principles:
        return
    index = index_triggers(entry.stated for entry in catalogue())
    stating: dict[tuple[int, str], dict[Principle, str]] = {}
    for principle, reading in zip(principles, readings, strict=True):
        for (number, trigger), groups in match_groups(_literally(reading), index).items():
            wanted = catalogue()[number].stated[trigger]
            if len(groups) != len(wanted):
                continue
            text = _sentence(reading, _stated_places(reading, groups), principle.describes)
            if text:
                stating.setdefault((number, principle.place.path), {}).setdefault(principle, text)
    on = []
    for number, path in sorted(stating):
        quotes = stating[number, path]
        rule = catalogue()[number].rule._replace(path=path, quotes=tuple(quotes.values()))
        on.append((rule, tuple(quotes)))
    at_home = _triggers_at_home([rule for rule, _ in on], readings)
    for number, (rule, quoted) in enumerate(on):
        triggers = []
        for trigger_number, breach in enumerate(rule.triggers):
            if at_home[number, trigger_number] < _AT_HOME:
                triggers.append(breach)
        if triggers:
            yield rule._replace(triggers=tuple(triggers)), quoted


def _literally(reading: Reading) -> Reading:
    """Without what its words are kinds of: "no Redis" does not say "no database"."""
    narrow = copy(reading)
    narrow.at = {}
    for key, places in reading.at.items():
        literal = [at for at in places if key in (reading.stems[at], reading.senses[at])]
        if literal:
            narrow.at[key] = literal
    return narrow


def _triggers_at_home(rules: Sequence[Rule], readings: Sequence[Reading]) -> Counter[tuple[int, int]]:
    """How many principles set off each trigger. A project that keeps speaking of its daemon has not banned daemons."""
    index = index_triggers(rule.triggers for rule in rules)
    counts: Counter[tuple[int, int]] = Counter()
    for reading in readings:
        for (number, trigger), groups in match_groups(reading, index).items():
            if len(rules[number].triggers[trigger]) == len(groups) == 1 and _is_favoured(groups[0]):
                counts[number, trigger] += 1
    return counts


def _is_favoured(matches: Sequence[Match]) -> bool:
    return all(match.side == CHOSEN for match in matches) and any(match.role == STATEMENT for match in matches)


def _stated_places(reading: Reading, groups: dict[int, list[Match]]) -> list[list[int]]:
    """Where each group is stated. This is strict, since a rule that is wrongly switched on is wrong every time."""
    split = [_split_negated(reading, matches, len(groups) == 1) for matches in groups.values()]
    # In "never commit secrets", the group for "secrets" lies in what the group for "no commit" turns down.
    sides = {CHOSEN}
    if any(negated for negated, _ in split):
        sides.add(REJECTED)
    places = []
    for negated, others in split:
        exact = [match.at for match in others if match.fit < LOOSE and match.side in sides]
        places.append(negated + exact)
    return places


def _split_negated(reading: Reading, matches: Sequence[Match], is_only_group: bool) -> tuple[list[int], list[Match]]:
    """Where the group's phrases like "no X" stand, and the matches that may state it in another way."""
    negated, others = [], []
    for match in matches:
        if match.role > DETAIL:
            continue
        is_negated = _turned_down(reading, match) is not None
        if is_negated and (not is_only_group or _is_the_thing(reading, match)):
            negated.append(match.at)
        if not is_negated or not is_only_group:
            others.append(match)
    return negated, others


def _turned_down(reading: Reading, match: Match) -> int | None:
    """Where the X of a phrase "no X" stands."""
    at = match.at
    if reading.words[at] in ("no", "never", "without"):
        at += 1
    if match.side == CHOSEN and at < len(reading.words) and reading.span_at[at].side == REJECTED:
        return at
    return None


def _is_the_thing(reading: Reading, match: Match) -> bool:
    """Whether X itself is ruled out: "do not add a database", not "do not query it", "no second X" or "no X locks"."""
    at = _turned_down(reading, match) or 0
    span = reading.span_at[at]
    for before in range(span.start, at):
        if reading.substance(before, before + 1) and reading.words[before] not in listed("brings a thing in"):
            return False
    end = at + 1
    while end < span.end and reading.words[end] not in _ends_a_thing():
        end += 1
    if end < span.end and reading.words[end] in ("that", "which", "where"):
        return False
    return len(reading.terms(at, end)) <= match.terms


@cache
def _ends_a_thing() -> frozenset[str]:
    return word_class("starts a qualifier").union(listed("ends a thing"))


def _sentence(reading: Reading, places: Sequence[Sequence[int]], describes: bool) -> str:
    """The first sentence in which all the groups stand close together."""
    for at in places[0]:
        number = reading.span_at[at].sentence
        is_together = all(_is_near(reading, at, group) for group in places[1:])
        sentence = reading.sentences[number]
        in_prose = reading.words[at] in ("no", "never", *words(" ".join(sentence.split("`")[::2])))
        if is_together and in_prose and _binds(sentence, describes):
            return sentence
    return ""


def _is_near(reading: Reading, at: int, others: Sequence[int]) -> bool:
    for other in others:
        if abs(other - at) <= _STATED_WITHIN and reading.span_at[other].sentence == reading.span_at[at].sentence:
            return True
    return False


def _binds(sentence: str, describes: bool) -> bool:
    length = sentence.count(" ")
    if length > _LONGEST_SENTENCE or has_phrase(sentence, "permission"):
        return False
    if is_normative(sentence):
        return True
    return length <= _LONGEST_MAXIM and not describes and " | " not in sentence
