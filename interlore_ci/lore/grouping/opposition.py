"""Whether two pieces of advice contradict each other. Opposite advice shares its vocabulary, so stance decides."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from interlore_ci.lore.grouping.terms import topic_terms, weight
from interlore_ci.lore.values import Entry, Lesson
from interlore_ci.text.phrases import has_phrase
from interlore_ci.text.stance import read_phrases
from interlore_ci.text.word_lists import word_lists, word_set
from interlore_ci.text.words import sentences, stem_set, stems, words

COVERED = 0.8  # the share of a rejected phrase's weight that the other side must advise
CENTRAL = 0.3  # and the share of that advice which it must make up
SAME_OBJECT = 0.6
LEAST_WEIGHT = 0.6  # one generic word rejects nothing in particular
NAMES_PRACTICE = 0.4  # the share of a turned-down practice's weight that the other side must advise

_CUES = "lore/curation/taxonomy"
_BLAME = re.compile(r"(?:\w{2,20}ing )?(?P<code>`[^`]{3,80}`)(?P<effect>(?: [\w-]{1,30}){1,8})")

_Phrase = frozenset[str]


class Position(NamedTuple):
    """Where an entry or a lesson stands."""

    advice: str
    reason: str = ""
    title: str = ""


NO_POSITION = Position("")


class _Advice(NamedTuple):
    chosen: tuple[_Phrase, ...]
    rejected: tuple[_Phrase, ...]
    orders: tuple[tuple[str, _Phrase], ...]  # (verb, what it applies to), for verbs that have an opposite


def entry_position(entry: Entry) -> Position:
    if entry.incident:  # its action items are a to-do list
        return NO_POSITION
    return Position(entry.action, entry.learning, entry.title)


def lesson_position(lesson: Lesson) -> Position:
    if lesson.cases:  # a conditional lesson holds both sides
        return NO_POSITION
    return Position(lesson.implication, lesson.pattern, lesson.title)


def contradicts(first: Position, second: Position) -> bool:
    if _opposite_orders(_advice(first.advice), _advice(second.advice)):
        return True
    return _goes_against(first, second) or _goes_against(second, first)


def may_agree(first: Position, second: Position) -> bool:
    """False where only one of the two tells of a setback: a failed attempt is no evidence for the practice."""
    return _tells_of_setback(first) == _tells_of_setback(second)


@lru_cache(maxsize=4096)
def _tells_of_setback(position: Position) -> bool:
    return bool(_turned_down(position)) or has_phrase(words(" ".join(position)), _CUES, "setbacks")


def _turned_down(position: Position) -> _Phrase:
    """The practice in a title such as "Rejected: emoji in tables" or "Emoji in tables (reverted)", or nothing."""
    ends = [*re.findall(r"^\W*(\w+) ?[:\])–—-]", position.title), *re.findall(r"[(\[–—-] ?(\w+)\W*$", position.title)]
    if word_set(_CUES, "rejections").isdisjoint(map(str.lower, ends)):
        return frozenset()
    return frozenset(topic_terms(position.title)) - stem_set(_CUES, "rejections")


def _goes_against(a: Position, b: Position) -> bool:
    """Whether `b` advises what `a` forbids, blames or says was turned down."""
    if _advises_the_rejected(_advice(a.advice), _advice(b.advice)) or _advises_the_blamed(a, b):
        return True
    practice = _turned_down(a)
    if not practice or _tells_of_setback(b):
        return False
    title, advice = _advice(b.title), _advice(b.advice)
    if practice & _all_terms(title.rejected + advice.rejected) or not practice & _all_terms(advice.chosen):
        return False
    return _share(practice, _all_terms(title.chosen + advice.chosen)) >= NAMES_PRACTICE


def _advises_the_blamed(a: Position, b: Position) -> bool:
    """As in "Setting `lazy=true` on the logo delays it" against "Always add `lazy=true` to images"."""
    blame = _BLAME.match(a.reason)
    if not blame or blame["code"] in a.advice or word_set(_CUES, "harms").isdisjoint(blame["effect"].split()):
        return False
    lead, code, _ = "".join(sentences(b.advice)[:1]).partition(blame["code"])
    if not code or len(lead.split()) > 3:
        return False
    return not any(phrase.rejected for phrase in read_phrases(f"{lead} x"))


def _advises_the_rejected(a: _Advice, b: _Advice) -> bool:
    """As in "Never cache the session token" against "Always cache the session token"."""
    for phrase in a.rejected:
        # "Use a bounded queue, not a plain queue" rejects only what is plain.
        point = phrase.difference(*a.chosen)
        if sum(map(weight, point)) < LEAST_WEIGHT or _share(point, _all_terms(b.rejected)) >= 0.5:
            continue
        for said in b.chosen:
            is_advised = _share(point, said) >= COVERED and _share(said, phrase) >= CENTRAL
            if is_advised and not _follows(b, a, point):
                return True
    return False


def _follows(b: _Advice, a: _Advice, point: _Phrase) -> bool:
    """Whether `b` advises what `a` does, and only mentions the rejected thing: "Use a set to spare the scan"."""
    alternative = _all_terms(a.chosen[:1]) - point
    own = _all_terms(b.chosen)
    turned_down = any(_share(phrase - own, alternative) >= COVERED for phrase in b.rejected)
    return not turned_down and _share(alternative, own) >= SAME_OBJECT


def _opposite_orders(a: _Advice, b: _Advice) -> bool:
    """As in "Enable retries for uploads" against "Disable retries for uploads"."""
    own_verbs = dict(a.orders)
    for verb, thing in a.orders:
        for other_verb, other_thing in b.orders:
            same_thing = min(_share(thing, other_thing), _share(other_thing, thing)) >= SAME_OBJECT
            if same_thing and (verb, other_verb) in _opposites() and other_verb not in own_verbs:
                return True
    return False


def _all_terms(phrases: tuple[_Phrase, ...]) -> _Phrase:
    return frozenset[str]().union(*phrases)


def _share(part: _Phrase, whole: _Phrase) -> float:
    if not part:
        return 0.0
    return sum(map(weight, sorted(part & whole))) / sum(map(weight, sorted(part)))


@lru_cache(maxsize=4096)
def _advice(text: str) -> _Advice:
    verbs = dict(_opposites())
    chosen, rejected, orders = [], [], []
    for sentence in sentences(text)[:4]:
        for phrase in read_phrases(sentence):
            terms = frozenset(term for term in topic_terms(phrase.text) if not term.isdigit())
            topic = terms - stem_set(_CUES, "advice words")
            if not phrase.rejected:
                chosen.append(topic)
                for verb in stems(phrase.text)[:2]:
                    if verb in verbs:
                        orders.append((verb, topic - {verb}))
            elif phrase.cue in word_set(_CUES, "prohibitions"):
                rejected.append(topic)
    return _Advice(tuple(chosen), tuple(rejected), tuple(orders))


@cache
def _opposites() -> set[tuple[str, str]]:
    pairs = set()
    for one, other in map(stems, word_lists(_CUES)["opposites"]):
        pairs |= {(one, other), (other, one)}
    return pairs
