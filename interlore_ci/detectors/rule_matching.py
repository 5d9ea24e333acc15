"""The drift check for rules: finds the triggers that a statement matches, and weighs each match.

A trigger that matches is only a suspicion. It is weighed against where it matched and the rule's own examples.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from interlore_ci.detectors.statement import NEAR_MISS, PLAINLY, Hit, HitKind, Signals, Statement, weigh
from interlore_ci.model.config import matches as matches_globs
from interlore_ci.model.finding import MODERATE
from interlore_ci.model.principle import Bag, Matcher, Pattern, ReadyRule, Slot, Trigger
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
from interlore_ci.text.words import stem_set

_SUMMARY = "This goes against a principle"
TEAM_RULE = HitKind("rule", _SUMMARY, "That the principle covers this case, and no exception does.")
BUILT_IN_RULE = HitKind("built-in-rule", _SUMMARY, "That the principle is meant to cover this case.", PLAINLY)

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
    """Every phrase of every trigger, filed under its rarest word."""
    index: PatternIndex = {}
    for rule_number, triggers in enumerate(rules):
        for trigger_number, trigger in enumerate(triggers):
            for group_number, group in enumerate(trigger):
                slot = Slot(rule_number, trigger_number, group_number)
                for pattern in _patterns(group):
                    index.setdefault(_rarest_word(pattern), {}).setdefault(pattern, []).append(slot)
    return index


def _patterns(phrases: Iterable[str]) -> Iterable[Pattern]:
    """A pattern for each phrase, and one for each sense that a phrase stands for."""
    patterns = dict.fromkeys(filter(None, map(pattern_of, phrases)))
    for pattern in list(patterns):
        if sense := sense_of(pattern):
            patterns[(sense,)] = None
    return patterns


def _rarest_word(pattern: Pattern) -> str:
    if len(pattern) == 1:
        return pattern[0]
    return max(topical(pattern) or pattern, key=weight)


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
    """Matches with other words between: "usage data" in "usage and crash data", "no log" in "will not keep a log"."""
    negated = pattern[0] in _NEGATORS
    if negated:
        rest, least_terms, reach_back = pattern[1:], 1, _REACH - 1
    else:
        rest, least_terms, reach_back = pattern, 2, _REACH
    if not stem_set("text/reading", "changes the meaning").isdisjoint(rest) or len(telling) < least_terms:
        return
    total = sum(map(weight, telling))
    for at in reading.at[telling[0]]:
        span = reading.span_at[at]
        nearby = set(range(max(span.start, at - reach_back), min(span.end, at + _REACH + len(telling) - 1))) - {at}
        if any(nearby.isdisjoint(reading.at[key]) for key in telling[1:]):
            continue
        if not negated:
            yield Match(at, span.side, span.role, LOOSE, total, len(telling))
        elif span.side != CHOSEN and _is_head(reading, at):
            yield Match(at, CHOSEN, span.role, LOOSE, total, len(telling))


def _is_head(reading: Reading, at: int) -> bool:
    """Whether the word is what its span turns down, and not a word far along in it, or spared: "we never edit X"."""
    start = reading.span_at[at].start
    in_qualifier = not word_class("starts a qualifier").isdisjoint(reading.words[start:at])
    for sense in reading.senses[start:at]:
        if sense == "~modify" or sense.lstrip("~") in stem_set("text/reading", "removes"):
            return False
    return len(reading.substance(start, at)) < _REACH and not in_qualifier


@lru_cache(maxsize=8192)
def topical(pattern: Pattern) -> Pattern:
    """The senses of its words, leaving out the small ones."""
    return tuple(sense_of((key,)) or key for key in pattern if key not in stem_set("text/words", "stop"))


def chosen_matches(reading: Reading, groups: dict[int, list[Match]], removals: Iterable[int]) -> dict[int, list[Match]]:
    """The matches that count: those in what the text chooses.

    Where a group of the trigger is about giving something up (`removals`: "skip", with "tests" in another), the
    thing given up counts, and so does turning it down in other words ("no tests"). So does what is refused, where a
    group is about refusing ("reject", with "duplicates" in another).
    """
    sides = {CHOSEN}
    refusals = set()
    for match in chain(*groups.values()):
        if match.removal and match.side == CHOSEN:
            sides.add(REMOVED)
        if reading.words[match.at] in word_class("refuses"):
            refusals.add(reading.words[match.at])

    def counts(match: Match) -> bool:
        return match.side in sides or match.role == CONDITION or reading.span_at[match.at].cue in refusals

    kept = {group: list(filter(counts, matches)) for group, matches in groups.items()}
    for removal in removals:
        if any(match.side == REJECTED and match.role < CONDITION for match in groups.get(removal, ())):
            continue  # "we will not drop the tests" gives nothing up
        for group, matches in groups.items():
            if group != removal and not kept.get(removal):
                given_up = [match._replace(fit=IMPLIED) for match in matches if _is_given_up(reading, match)]
                kept[group] = given_up or kept[group]
                kept[removal] = given_up
    return {group: matches for group, matches in kept.items() if matches}


def _is_given_up(reading: Reading, match: Match) -> bool:
    """Whether the text turns the thing down. A non-goal does not: it leaves a thing out of one piece of work."""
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
    """Whether the rule applies to the document at `path`."""
    if path is None:
        return True
    if not ready.passages[0].principle.scope.covers(path):
        return False
    return not ready.rule.paths or matches_globs(path, ready.rule.paths)


def is_excused(statement: Statement, ready: ReadyRule) -> bool:
    """Whether the decision chooses one of the rule's `unless` phrases."""
    for match in _excuses(statement, ready):
        if match.role != REASON and match.fit < LOOSE and not statement.is_result(match.at):
            return True
    return False


def _excuses(statement: Statement, ready: ReadyRule) -> Iterator[Match]:
    """The matches of the rule's `unless` phrases that are not turned down."""
    for pattern in ready.unless:
        for match in find_pattern(statement, pattern):
            if match.side != REJECTED:
                yield match


def _removal_groups(trigger: Trigger) -> Iterator[int]:
    """The numbers of the groups that hold a verb like "skip"."""
    for number, group in enumerate(trigger):
        if not word_class("removes").isdisjoint(group):
            yield number


def _closest(groups: dict[int, list[Match]]) -> list[Match]:
    """One match of each group: the plainest, and of those the ones that stand nearest to each other."""
    first, *others = groups.values()

    def around(anchor: Match) -> list[Match]:
        found = [anchor]
        for group in others:
            found.append(min(group, key=lambda match: (match.role == REASON, match.fit, abs(match.at - anchor.at))))
        return found

    def cost(found: list[Match]) -> tuple[int, int, int]:
        return max(match.role for match in found), sum(match.fit for match in found), _spread(found)

    return min(map(around, first[:8]), key=cost)


def _spread(found: list[Match]) -> int:
    places = [match.at for match in found]
    return max(places) - min(places)


def _likeness(stance: Bag, examples: Iterable[Bag]) -> float:
    """The similarity to the nearest of a rule's examples."""
    return max((similarity(stance, example) for example in examples), default=0.0)


def _hit(
    statement: Statement, ready: ReadyRule, found: list[Match], groups: dict[int, list[Match]], known: Signals
) -> Hit:
    passage = max(ready.passages, key=lambda p: similarity(statement.topic, p.bag) + p.affinity * _AFFINITY)
    like_violations = _likeness(statement.stance, ready.violations)
    like_allowed = _likeness(statement.stance, ready.allowed)
    reversed_stance = {}  # what it turns down, as if it were chosen
    for key, value in statement.stance.items():
        if key.startswith("-"):
            reversed_stance[key[1:]] = value
    places, spans, roles, fits = [], set(), set(), set()
    for match in found:
        end = min(len(statement.words), match.at + max(1, match.terms))
        places += [match.at, end - 1]
        spans.add(statement.span_at[match.at])
        roles.add(match.role)
        fits.add(match.fit)
    any_rejected = any(match.side == REJECTED for match in chain(*groups.values()))
    signals: Signals = {
        **known,
        "words of a breach": _breach(statement, ready),
        "in one clause": len(found) > 1 and len(spans) == 1,
        "across clauses": statement.starts_a_clause(min(places), max(places)),
        "put in its place": statement.puts_in(max(places), ready.vocabulary - ready.breaking),
        "across sentences": len({span.sentence for span in spans}) > 1,
        "common word": max(0.0, 1 - max(m.weight for m in found)),
        "in the statement": roles == {STATEMENT},
        "only in a reason": roles == {REASON},
        "far apart": min(1.0, max(0, _spread(found) - 4) / 20),
        "through a synonym": SYNONYM in fits,
        "loose match": LOOSE in fits,
        "by turning down": IMPLIED in fits,
        "also turned down": any_rejected and found[0].fit != IMPLIED,
        "like its violations": like_violations,
        "like what it allows": like_allowed,
        "more like what it allows": max(0.0, like_allowed - like_violations),
        "turns down what it allows": _likeness(reversed_stance, ready.allowed),
        "turns down a violation": _likeness(reversed_stance, ready.violations),
        "has exceptions": bool(passage.principle.exceptions),
        "in the rule's words": statement.share_in(ready.vocabulary),
        "hint of its exception": any(_excuses(statement, ready)),
        "words of its exceptions": min(1.0, sum(map(weight, statement.chosen & ready.excusing)) / 2),
        **statement.surroundings(places, ready.vocabulary),
        "built in, loosely": bool(ready.rule.name) and max(fits) >= LOOSE,
        "built in, with exceptions": bool(ready.rule.name) and bool(passage.principle.exceptions),
        "few examples": 0 if ready.rule.name else 1 - min(len(ready.violations), 3) / 3,
        "built in": bool(ready.rule.name),
        **statement.circumstances(ready.vocabulary, passage.principle),
    }
    if ready.even_on_request:
        signals |= {"on request": False, "on request, as allowed": False}
    confidence = weigh("rule", signals)
    is_exact = REASON not in roles and max(fits) < LOOSE
    if is_exact and not ready.violations and not like_allowed:
        confidence = max(confidence, _UNTESTED)
    if is_excused(statement, ready):
        confidence, signals = min(confidence, NEAR_MISS), {**signals, "the rule's exception": True}
    elif confidence >= MODERATE and _is_plain(statement, found, signals):
        confidence, signals = PLAINLY, {**signals, "plain commitment": True}
    kind = BUILT_IN_RULE if ready.rule.name else TEAM_RULE
    return Hit(kind, confidence, passage.principle, passage.sentence, signals, ready)


def _is_plain(statement: Statement, found: list[Match], signals: Signals) -> bool:
    doubts = _DOUBTS + _BUILT_IN_DOUBTS if signals["built in"] else _DOUBTS
    return (
        bool(signals["in the statement"])
        and statement.commits_before(min(m.at for m in found))
        and not any(signals[name] for name in doubts)
        and signals["like its violations"] >= max(0.3 - signals["few examples"], 2 * signals["like what it allows"])
    )
