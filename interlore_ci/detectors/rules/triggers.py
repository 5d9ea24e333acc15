"""Which groups of which triggers a text matches."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from interlore_ci.model.principle import Pattern, Slot, Trigger
from interlore_ci.text.reading import BY_PARENT, CHOSEN, CONDITION, REJECTED, REMOVED, Reading
from interlore_ci.text.senses import pattern_of, sense_of, stem_set, weight, word_set
from interlore_ci.text.words import stem, stop_words

PatternIndex = dict[str, dict[Pattern, list[Slot]]]
EXACT, SYNONYM, LOOSE, IMPLIED = range(4)  # IMPLIED: "no tests" taken for "skip" and "tests"
_NEGATORS = ("no", "without")
_ALSO_REMOVALS = (("option",), ("leav", "out"))
_REACH = 3  # words


class Match(NamedTuple):
    at: int
    side: int
    role: int
    fit: int
    weight: float
    terms: int  # how many words of the phrase carry a topic
    removal: bool = False  # the phrase starts with a verb like "skip"


def index_triggers(rules: Iterable[Iterable[Trigger]]) -> PatternIndex:
    index: PatternIndex = {}
    for r, triggers in enumerate(rules):
        for t, trigger in enumerate(triggers):
            for g, group in enumerate(trigger):
                patterns = dict.fromkeys(filter(None, map(pattern_of, group)))
                patterns |= dict.fromkeys((sense,) for sense in map(sense_of, patterns) if sense)
                for pattern in patterns:
                    anchor = pattern[0] if len(pattern) == 1 else max(topical(pattern) or pattern, key=weight)
                    index.setdefault(anchor, {}).setdefault(pattern, []).append(Slot(r, t, g))
    return index


def match_groups(reading: Reading, index: PatternIndex) -> dict[tuple[int, int], dict[int, list[Match]]]:
    """By rule and trigger, then by group. Matches on every side are given."""
    found: dict[tuple[int, int], dict[int, list[Match]]] = {}
    for key in filter(index.__contains__, reading.at):
        for pattern, slots in index[key].items():
            if matches := find_pattern(reading, pattern):
                for rule, trigger, group in slots:
                    found.setdefault((rule, trigger), {}).setdefault(group, []).extend(matches)
    return found


def find_pattern(reading: Reading, pattern: Pattern) -> list[Match]:
    telling, spans = topical(pattern), reading.span_at
    starts = reading.at.get(pattern[0], [])
    if len(pattern) > 1:
        starts = [at for at in starts if tuple(reading.stems[at : at + len(pattern)]) == pattern]
    if starts:
        fit = SYNONYM if pattern[0][0] == "~" else EXACT
        removal = pattern[0].lstrip("~") in stem_set("removes") or pattern in _ALSO_REMOVALS
        total = sum(map(weight, telling)) or 0.3
        return [Match(at, spans[at].side, spans[at].role, fit, total, len(telling), removal) for at in starts]
    if len(pattern) > 1 and telling and all(map(reading.at.__contains__, telling)):
        return list(_find_loosely(reading, pattern, telling))
    return []


def _find_loosely(reading: Reading, pattern: Pattern, telling: Pattern) -> Iterator[Match]:
    """ "Usage data" in "usage and crash data"; "no receipt" in "will not write a receipt"."""
    negated = pattern[0] in _NEGATORS
    if not set(pattern[negated:]).isdisjoint(stem_set("changes the meaning")) or len(telling) < 2 - negated:
        return
    for at in reading.at[telling[0]]:
        span = reading.span_at[at]
        reach = range(max(span.start, at - _REACH + negated), min(span.end, at + _REACH + len(telling) - 1))
        if not all(any(other in reach and other != at for other in reading.at[key]) for key in telling[1:]):
            continue
        if not negated:
            yield Match(at, span.side, span.role, LOOSE, sum(map(weight, telling)), len(telling))
        elif span.side != CHOSEN and _is_head(reading, at):
            yield Match(at, CHOSEN, span.role, LOOSE, sum(map(weight, telling)), len(telling))


def _is_head(reading: Reading, at: int) -> bool:
    """Whether the word is what its span turns down, and not a word far along in it, or spared: "we never edit X"."""
    start = reading.span_at[at].start
    in_qualifier = not word_set("starts a qualifier").isdisjoint(reading.words[start:at])
    is_spared = any(s == "~modify" or s.lstrip("~") in stem_set("removes") for s in reading.senses[start:at])
    return len(reading.substance(start, at)) < _REACH and not in_qualifier and not is_spared


@lru_cache(maxsize=8192)
def topical(pattern: Pattern) -> Pattern:
    """The senses of its words, leaving out the small ones."""
    return tuple(sense_of((key,)) or key for key in pattern if key not in _small_words())


@cache
def _small_words() -> frozenset[str]:
    return frozenset(map(stem, stop_words()))


def chosen_matches(reading: Reading, groups: dict[int, list[Match]], removals: Iterable[int]) -> dict[int, list[Match]]:
    """The matches that count: those in what the text chooses.

    Where a group of the trigger is about giving something up (`removals`: "skip", with "tests" in another), the
    thing given up counts, and so does turning it down in other words ("no tests"). So does what is refused, where a
    group is about refusing ("reject", with "duplicates" in another).
    """
    removes = any(m.removal and m.side == CHOSEN for matches in groups.values() for m in matches)
    sides = (CHOSEN, REMOVED) if removes else (CHOSEN,)
    refusals = {reading.words[m.at] for matches in groups.values() for m in matches} & word_set("refuses")
    kept = {
        g: [m for m in matches if m.side in sides or m.role == CONDITION or reading.span_at[m.at].cue in refusals]
        for g, matches in groups.items()
    }
    for removal in removals:
        if any(m.side == REJECTED and m.role < CONDITION for m in groups.get(removal, ())):
            continue  # "we will not drop the tests" gives nothing up
        for g, matches in groups.items():
            if g != removal and not kept.get(removal):
                given_up = [m._replace(fit=IMPLIED) for m in matches if _is_given_up(reading, m)]
                kept[g], kept[removal] = given_up or kept[g], given_up
    return {g: matches for g, matches in kept.items() if matches}


def _is_given_up(reading: Reading, match: Match) -> bool:
    """A non-goal only leaves a thing out of one piece of work."""
    is_non_goal = reading.span_at[match.at].cue == BY_PARENT
    return match.side != CHOSEN and match.role < CONDITION and not is_non_goal and _is_head(reading, match.at)
