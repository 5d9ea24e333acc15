"""A trigger that matches is only a suspicion. It is weighed against where it matched and the rule's own examples."""

from collections.abc import Callable, Iterator

from interlore_ci.detectors.hits import NEAR_MISS, PLAINLY, Hit, Signals, weigh
from interlore_ci.detectors.rules.triggers import (
    IMPLIED,
    LOOSE,
    SYNONYM,
    Match,
    chosen_matches,
    find_pattern,
    match_groups,
)
from interlore_ci.detectors.statement import Statement
from interlore_ci.model.finding import MODERATE
from interlore_ci.model.globs import matches
from interlore_ci.model.principle import Matcher, ReadyRule, Trigger
from interlore_ci.text.reading import REASON, REJECTED, STATEMENT, similarity
from interlore_ci.text.senses import weight, word_set

_UNTESTED = 0.55  # with no examples to score against, a trigger that matches is shown
_BREACH_WORDS = 3  # rare words
_AFFINITY = 0.6  # how far the sentence cited follows the rule, and not the decision
# Any of these signals keeps a hit from high confidence.
_DOUBTS = (
    *("far apart", "also turned down", "by turning down", "hint of its exception", "side work", "hedged"),
    *("watches for it", "leads away", "on request, as allowed"),
)
_BUILT_IN_DOUBTS = ("another thing", "has exceptions")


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
    return (n for n, group in enumerate(trigger) if not word_set("removes").isdisjoint(group))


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
