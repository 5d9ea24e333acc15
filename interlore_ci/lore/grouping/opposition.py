"""Whether two pieces of advice contradict each other. Opposite advice shares its vocabulary, so stance decides."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from interlore_ci.lore.grouping.terms import topic_terms, weight
from interlore_ci.lore.values import Lesson
from interlore_ci.text.stance import read_phrases
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import sentences, stem, stems

COVERED = 0.8  # the share of a rejected phrase's weight that the other side must advise
CENTRAL = 0.3  # and the share of that advice which it must make up
SAME_OBJECT = 0.6
LEAST_WEIGHT = 0.6  # one generic word rejects nothing in particular

_Phrase = frozenset[str]


_BLAME = re.compile(r"(?:\w{2,20}ing )?`([^`]{3,80})`((?: [\w-]{1,30}){1,8})")


class Position(NamedTuple):
    advice: str
    reason: str = ""


NO_POSITION = Position("")


class _Advice(NamedTuple):
    chosen: tuple[_Phrase, ...]
    rejected: tuple[_Phrase, ...]
    orders: tuple[tuple[str, _Phrase], ...]  # (verb, what it applies to), for verbs that have an opposite


def catalogued_position(lesson: Lesson) -> Position:
    """A conditional lesson holds both sides, so neither contradicts it."""
    return NO_POSITION if lesson.cases else Position(lesson.implication, lesson.pattern)


def contradicts(first: Position, second: Position) -> bool:
    a, b = _advice(first.advice), _advice(second.advice)
    opposed = _advises_the_rejected(a, b) or _advises_the_rejected(b, a) or _opposite_orders(a, b)
    return opposed or _advises_the_blamed(first, second) or _advises_the_blamed(second, first)


def _advises_the_blamed(a: Position, b: Position) -> bool:
    """ "Setting `lazy=true` on the logo delays it" against "Always add `lazy=true` to images"."""
    blamed = _BLAME.match(a.reason)
    if (
        not blamed
        or f"`{blamed[1]}`" in a.advice
        or set(word_lists("lore/curation/taxonomy")["harms"]).isdisjoint(blamed[2].split())
    ):
        return False
    said = sentences(b.advice)[0] if b.advice else ""
    lead, found, _ = said.partition(f"`{blamed[1]}`")
    return bool(found) and len(lead.split()) <= 3 and not any(phrase.rejected for phrase in read_phrases(f"{lead} x"))


def _advises_the_rejected(a: _Advice, b: _Advice) -> bool:
    """ "Never cache the session token" against "Always cache the session token"."""
    rejected_by_both = frozenset[str]().union(*b.rejected)
    for phrase in a.rejected:
        # "Use a bounded queue, not a plain queue" rejects only what is plain.
        point = phrase.difference(*a.chosen)
        if sum(map(weight, point)) < LEAST_WEIGHT or _share(point, rejected_by_both) >= 0.5:
            continue
        advised = any(_share(point, said) >= COVERED and _share(said, phrase) >= CENTRAL for said in b.chosen)
        if advised and not _follows(b, a, point):
            return True
    return False


def _follows(b: _Advice, a: _Advice, point: _Phrase) -> bool:
    """`b` advises what `a` does, and only mentions the rejected thing: "Use a set to spare the linear scan"."""
    alternative = frozenset[str]().union(*a.chosen[:1]) - point
    own = frozenset[str]().union(*b.chosen)
    turned_down = any(_share(phrase - own, alternative) >= COVERED for phrase in b.rejected)
    return not turned_down and _share(alternative, own) >= SAME_OBJECT


def _opposite_orders(a: _Advice, b: _Advice) -> bool:
    """ "Enable retries for uploads" against "Disable retries for uploads"."""
    return any(
        (verb, other_verb) in _opposites()
        and min(_share(thing, other), _share(other, thing)) >= SAME_OBJECT
        and not any(own == other_verb for own, _ in a.orders)
        for verb, thing in a.orders
        for other_verb, other in b.orders
    )


def _share(part: _Phrase, whole: _Phrase) -> float:
    return sum(map(weight, sorted(part & whole))) / sum(map(weight, sorted(part))) if part else 0.0


@lru_cache(maxsize=4096)
def _advice(text: str) -> _Advice:
    phrases = [phrase for sentence in sentences(text)[:4] for phrase in read_phrases(sentence)]
    verbs = {verb for verb, _ in _opposites()}
    filler = frozenset(map(stem, word_lists("lore/curation/taxonomy")["advice words"]))
    chosen, rejected, orders = [], [], []
    for phrase in phrases:
        topic = frozenset(term for term in topic_terms(phrase.text) if not term.isdigit()) - filler
        if not phrase.rejected:
            chosen.append(topic)
            orders += [(verb, topic - {verb}) for verb in stems(phrase.text)[:2] if verb in verbs]
        elif phrase.cue in word_lists("lore/curation/taxonomy")["prohibitions"]:
            rejected.append(topic)
    return _Advice(tuple(chosen), tuple(rejected), tuple(orders))


@cache
def _opposites() -> frozenset[tuple[str, str]]:
    pairs = [stems(line) for line in word_lists("lore/curation/taxonomy")["opposites"]]
    return frozenset(pair for one, other in pairs for pair in ((one, other), (other, one)))
