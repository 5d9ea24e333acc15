"""The drift check for rules: finds the triggers that a statement matches, and weighs each match.

A trigger that matches is only a suspicion. It is weighed against where it matched and the rule's own examples.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from interlore_ci.detectors.statement import NEAR_MISS, PLAINLY, Hit, Signals, Statement, weigh
from interlore_ci.model.config import matches
from interlore_ci.model.finding import MODERATE
from interlore_ci.model.principle import Matcher, Pattern, ReadyRule, Slot, Trigger
from interlore_ci.text.reading import (
    BY_PARENT,
    CHOSEN,
    CONDITION,
    REASON,
    REJECTED,
    REMOVED,
    STATEMENT,
    Reading,
    pattern_of,
    sense_of,
    similarity,
    weight,
    word_class,
)
from interlore_ci.text.words import stem, stem_set, stop_words

PatternIndex = dict[str, dict[Pattern, list[Slot]]]
EXACT, SYNONYM, LOOSE, IMPLIED = range(4)  # IMPLIED: "no tests" taken for "skip" and "tests"
_NEGATORS = ("no", "without")
_ALSO_REMOVALS = (("option",), ("leav", "out"))
_REACH = 3  # words

_UNTESTED = 0.55  # with no examples to score against, a trigger that matches is shown
_BREACH_WORDS = 3  # rare words
_AFFINITY = 0.6  # how far the sentence cited follows the rule, and not the decision
# Any of these signals keeps a hit from high confidence.
_DOUBTS = (
    *("far apart", "also turned down", "by turning down", "hint of its exception", "side work", "hedged"),
    *("watches for it", "leads away", "on request, as allowed"),
)
_BUILT_IN_DOUBTS = ("another thing", "has exceptions")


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
        removal = pattern[0].lstrip("~") in stem_set("text/reading", "removes") or pattern in _ALSO_REMOVALS
        total = sum(map(weight, telling)) or 0.3
        return [Match(at, spans[at].side, spans[at].role, fit, total, len(telling), removal) for at in starts]
    if len(pattern) > 1 and telling and all(map(reading.at.__contains__, telling)):
        return list(_find_loosely(reading, pattern, telling))
    return []


def _find_loosely(reading: Reading, pattern: Pattern, telling: Pattern) -> Iterator[Match]:
    """ "Usage data" in "usage and crash data"; "no receipt" in "will not write a receipt"."""
    negated = pattern[0] in _NEGATORS
    if (
        not set(pattern[negated:]).isdisjoint(stem_set("text/reading", "changes the meaning"))
        or len(telling) < 2 - negated
    ):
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
    in_qualifier = not word_class("starts a qualifier").isdisjoint(reading.words[start:at])
    is_spared = any(
        s == "~modify" or s.lstrip("~") in stem_set("text/reading", "removes") for s in reading.senses[start:at]
    )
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
    refusals = {reading.words[m.at] for matches in groups.values() for m in matches} & word_class("refuses")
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


def rule_hits(
    statement: Statement, matcher: Matcher, path: str | None, beside: Callable[[ReadyRule], Signals] = lambda _: {}
) -> Iterator[Hit]:
    """`path` is the decision's document; with None, every rule covers it. `beside` adds signals from elsewhere."""
    matched = match_groups(statement, matcher.patterns)
    for (number, index), groups in matched.items():
        ready = matcher.rules[number]
        trigger = ready.rule.triggers[index]
        if len(groups) < len(trigger) or not covers(ready, path):
            continue
        kept = chosen_matches(statement, groups, _removal_groups(trigger))
        if len(kept) == len(trigger):
            yield _hit(statement, ready, _closest(kept), groups, beside(ready))


def _breach(statement: Statement, ready: ReadyRule) -> float:
    return min(1.0, sum(map(weight, statement.chosen & ready.breaking)) / _BREACH_WORDS)


def covers(ready: ReadyRule, path: str | None) -> bool:
    scope, globs = ready.passages[0].principle.scope, ready.rule.paths
    return path is None or (scope.covers(path) and (not globs or matches(path, globs)))


def is_excused(statement: Statement, ready: ReadyRule) -> bool:
    """Whether the decision chooses one of the rule's `unless` phrases."""
    return any(m.role != REASON and m.fit < LOOSE and not statement.is_result(m.at) for m in _excuses(statement, ready))


def _excuses(statement: Statement, ready: ReadyRule) -> list[Match]:
    return [match for pattern in ready.unless for match in find_pattern(statement, pattern) if match.side != REJECTED]


def _removal_groups(trigger: Trigger) -> Iterator[int]:
    return (n for n, group in enumerate(trigger) if not word_class("removes").isdisjoint(group))


def _closest(groups: dict[int, list[Match]]) -> list[Match]:
    """One match of each group: the plainest, and of those the ones that stand nearest to each other."""
    first, *others = groups.values()

    def around(anchor: Match) -> list[Match]:
        return [anchor, *(min(g, key=lambda m: (m.role == REASON, m.fit, abs(m.at - anchor.at))) for g in others)]

    choices = map(around, first[:8])
    return min(choices, key=lambda found: (max(m.role for m in found), sum(m.fit for m in found), _spread(found)))


def _spread(found: list[Match]) -> int:
    return max(m.at for m in found) - min(m.at for m in found)


def _hit(
    statement: Statement, ready: ReadyRule, found: list[Match], groups: dict[int, list[Match]], known: Signals
) -> Hit:
    passage = max(ready.passages, key=lambda p: similarity(statement.topic, p.bag) + p.affinity * _AFFINITY)
    like_violations = max((similarity(statement.stance, bag) for bag in ready.violations), default=0.0)
    like_allowed = max((similarity(statement.stance, bag) for bag in ready.allowed), default=0.0)
    reversed_stance = {key[1:]: value for key, value in statement.stance.items() if key[0] == "-"}
    places = [at for m in found for at in (m.at, min(len(statement.words), m.at + max(1, m.terms)) - 1)]
    spans = {statement.span_at[m.at] for m in found}
    signals: Signals = {
        **known,
        "words of a breach": _breach(statement, ready),
        "in one clause": len(found) > 1 and len(spans) == 1,
        "across clauses": statement.starts_a_clause(min(places), max(places)),
        "put in its place": statement.puts_in(max(places), ready.vocabulary - ready.breaking),
        "across sentences": len({span.sentence for span in spans}) > 1,
        "common word": max(0.0, 1 - max(m.weight for m in found)),
        "in the statement": all(m.role == STATEMENT for m in found),
        "only in a reason": all(m.role == REASON for m in found),
        "far apart": min(1.0, max(0, _spread(found) - 4) / 20),
        "through a synonym": any(m.fit == SYNONYM for m in found),
        "loose match": any(m.fit == LOOSE for m in found),
        "by turning down": any(m.fit == IMPLIED for m in found),
        "also turned down": any(m.side == REJECTED for g in groups.values() for m in g) and found[0].fit != IMPLIED,
        "like its violations": like_violations,
        "like what it allows": like_allowed,
        "more like what it allows": max(0.0, like_allowed - like_violations),
        "turns down what it allows": max((similarity(reversed_stance, bag) for bag in ready.allowed), default=0.0),
        "turns down a violation": max((similarity(reversed_stance, bag) for bag in ready.violations), default=0.0),
        "has exceptions": bool(passage.principle.exceptions),
        "in the rule's words": statement.share_in(ready.vocabulary),
        "hint of its exception": bool(_excuses(statement, ready)),
        "words of its exceptions": min(1.0, sum(map(weight, statement.chosen & ready.excusing)) / 2),
        **statement.surroundings(places, ready.vocabulary),
        "built in, loosely": bool(ready.rule.name) and any(m.fit >= LOOSE for m in found),
        "built in, with exceptions": bool(ready.rule.name) and bool(passage.principle.exceptions),
        "few examples": 0 if ready.rule.name else 1 - min(len(ready.violations), 3) / 3,
        "built in": bool(ready.rule.name),
        **statement.circumstances(ready.vocabulary, passage.principle),
    }
    if ready.even_on_request:
        signals |= {"on request": False, "on request, as allowed": False}
    confidence = weigh("rule", signals)
    is_exact = all(m.role != REASON and m.fit < LOOSE for m in found)
    if is_exact and not ready.violations and not like_allowed:
        confidence = max(confidence, _UNTESTED)
    if is_excused(statement, ready):
        confidence, signals = min(confidence, NEAR_MISS), {**signals, "the rule's exception": True}
    elif confidence >= MODERATE and _is_plain(statement, found, signals):
        confidence, signals = PLAINLY, {**signals, "plain commitment": True}
    detector = "built-in-rule" if ready.rule.name else "rule"
    return Hit(detector, confidence, passage.principle, passage.sentence, signals, ready)


def _is_plain(statement: Statement, found: list[Match], signals: Signals) -> bool:
    doubts = _DOUBTS + _BUILT_IN_DOUBTS if signals["built in"] else _DOUBTS
    return (
        bool(signals["in the statement"])
        and statement.commits_before(min(m.at for m in found))
        and not any(signals[name] for name in doubts)
        and signals["like its violations"] >= max(0.3 - signals["few examples"], 2 * signals["like what it allows"])
    )
