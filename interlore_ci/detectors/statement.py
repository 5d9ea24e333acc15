"""What a drift check reads, a `Statement`, and what it gives back, a `Hit`."""

import re
from collections.abc import Collection, Container, Iterator
from functools import cached_property
from typing import NamedTuple

from interlore_ci.model.document import Decision
from interlore_ci.model.finding import HIGH
from interlore_ci.model.principle import Bag, Principle, ReadyRule
from interlore_ci.text.phrases import has_phrase
from interlore_ci.text.reading import BY_PARENT, CHOSEN, REASON, REJECTED, STATEMENT, Reading, share_in, word_class
from interlore_ci.text.word_lists import load_weights, probability, word_lists
from interlore_ci.text.words import sentences, words

Signals = dict[str, float]  # each from 0 to 1
NEAR_MISS = 0.25  # a weaker hit is not worth listing, even as a silent finding
CONCRETE = 0.75  # a plan takes up the very thing that a principle names
BELOW_HIGH = HIGH - 0.05  # the most that adding signals up can give
PLAINLY = 0.9  # a plain commitment to the very thing that is forbidden

_ORDER_REACH, _OPENING, _TITLE_WORDS, _LEAD = 2, 4, 5, 8  # words
_PLACE_WORDS, _MUCH_CODE = 3, 20  # words
_LONGEST_LABEL = 40  # characters
_MODALS = ("must", "shall", "will")
_DENIALS = ("no", "not", "never", "cannot")

WINDOW = 480  # characters read from each such place; words further apart would only match by accident
_PLEDGE = re.compile(r"\b(?:[Ww]e|I) (?:will|shall) ")
_OBLIGATION = re.compile(r"\b(?:SHALL|MUST|shall|must) ")
_FIRST_WORD = re.compile(r"[A-Za-z]{2,20}(?= )")
_LABEL = re.compile(r"[^:]{1,40}: (?=[A-Z])")
_LONGEST_SUBJECT = 60  # characters before "must"


class HitKind(NamedTuple):
    """How a drift check describes its hits."""

    detector: str  # its name in the output
    summary: str  # how a finding's summary starts
    missing_proof: str  # what a person would have to confirm
    sure_enough: float = CONCRETE  # what a hit needs to be shown anywhere but at the opening of a decision


class Hit(NamedTuple):
    """A possible conflict between a statement and a principle."""

    kind: HitKind
    confidence: float
    principle: Principle
    sentence: str  # the principle's sentence that it goes against
    signals: Signals
    rule: ReadyRule | None = None

    @property
    def detector(self) -> str:
        return self.kind.detector


def weigh(section: str, signals: Signals) -> float:
    """The chance that a hit is right, by a section of weights.txt. The upper half is squeezed to end at BELOW_HIGH."""
    chance = probability(signals, load_weights("detectors/weights", section))
    if chance <= 0.5:
        return chance
    return 0.5 + (chance - 0.5) * 2 * (BELOW_HIGH - 0.5)


def is_order(verb: str) -> bool:
    return verb in word_class("orders") or verb in word_class("more orders") or verb in word_class("removes")


def is_stack_field(text: str) -> bool:
    label, colon, _ = text[:_LONGEST_LABEL].partition(": ")
    return bool(colon) and label.lower() in word_class("stack fields")


class Statement(Reading):
    """The text of a decision or commitment, with what the drift checks ask of it.

    `strength` is how sure we are that it is a decision.
    """

    shares_purpose = True

    def __init__(self, text: str, negative: bool = False, strength: float = 1.0) -> None:
        super().__init__(text, negative)
        self.text = text
        self.strength = strength

    @cached_property
    def topic(self) -> Bag:
        return self.bag()

    @cached_property
    def stance(self) -> Bag:
        return self.bag(sided=True)

    @cached_property
    def chosen(self) -> set[str]:
        """The senses that it chooses, outside its reasons."""
        senses: set[str] = set()
        for span in self.spans:
            if span.side == CHOSEN and span.role != REASON:
                senses.update(self.terms(span.start, span.end))
        return senses

    @cached_property
    def said(self) -> list[str]:
        return self.words_of(CHOSEN)

    @cached_property
    def on_request(self) -> bool:
        """Whether it acts only when a user asks or agrees."""
        opening = self.words_of(CHOSEN, 0)
        starts_with_title = self.words[:1] != ["we"] and self.sentences[0].count(" ") < _TITLE_WORDS
        if starts_with_title:
            opening = opening + self.words_of(CHOSEN, 1)
        return _holds(self.said, "on request") or _holds(opening, "asks first")

    @cached_property
    def side_work(self) -> set[str]:
        """The senses of its words that speak of work beside the product."""
        senses = set()
        side_words = word_class("side work")
        for at, word in enumerate(self.words):
            if word in side_words and self.span_at[at].side == CHOSEN and self.span_at[at].role == STATEMENT:
                senses.add(self.senses[at])
        return senses

    @cached_property
    def own_signals(self) -> Signals:
        """The signals that depend on neither the principle nor the check."""
        first = self.words
        for span in self.spans:
            if span.role != STATEMENT:
                first = self.words[: span.start]
                break
        lead = self.words_of(CHOSEN, 0)[:_LEAD]
        in_code = 0
        for sentence in self.sentences:
            for code in sentence.split("`")[1::2]:
                in_code += len(words(code))
        rejections = [span.side for span in self.spans].count(REJECTED)
        return {
            "on request": self.on_request,
            "hedged": not word_class("hedge").isdisjoint(lead) or self.sentences[0].endswith("?"),
            "long": min(1.0, max(0, len(self.words) - 30) / 40),
            "a non-goal": self.is_non_goal,
            "committed": self.commits,
            "permissive": "may" in self.words,
            "a doubtful decision": 0.0 if _holds(first, "commitment") else 1 - self.strength,
            "changes nothing": not word_class("changes nothing").isdisjoint(first),
            "full of code": min(1.0, in_code / _MUCH_CODE),
            "turns much down": min(1.0, max(0, rejections - 1) / 3),
        }

    def share_in(self, senses: Container[str]) -> float:
        return share_in(self.topic, senses)

    def commits_before(self, at: int) -> bool:
        """Whether "we will" or its like leads up to this position, or a sure decision starts with "add" or its like."""
        if _holds(self.words[max(self.span_at[at].start - 4, at - 6, 0) : at], "commitment"):
            return True
        verb = self._verb_at
        if verb is None or self.words[verb] not in word_class("orders"):
            return False
        return self.strength == 1.0 and verb <= at <= verb + _ORDER_REACH

    @cached_property
    def commits(self) -> bool:
        """Whether the first sentence as a whole is a commitment, an order or a requirement."""
        return _holds(self.words[:_OPENING], "commitment") or (self.strength == 1.0 and self._verb_at is not None)

    @cached_property
    def denies(self) -> bool:
        """Whether it says "not", "no" or "never" outside its reasons."""
        return any(span.role != REASON and span.cue.endswith(_DENIALS) for span in self.spans)

    @property
    def is_non_goal(self) -> bool:
        return self.spans[0].cue == BY_PARENT

    @cached_property
    def is_stack_field(self) -> bool:
        """True of "Storage: Redis" and "Primary Dependencies: FastAPI, Redis"."""
        return is_stack_field(self.text)

    @cached_property
    def objects(self) -> list[int]:
        """Where each thing that it takes up starts: after "add" or "MUST use", in a stack, or in "Lock file: `a`"."""
        if self.is_stack_field:
            label_words = len(words(self.text.partition(": ")[0]))
            places = []
            for at in range(label_words, len(self.words)):
                if self.span_at[at].role == STATEMENT and self.span_at[at].sentence == 0:
                    places.append(at)
            return places
        verb = self._verb_at
        if verb is None:
            labels_code = ": `" in self.text[:_LONGEST_LABEL]
            return [0] if labels_code and not self.denies else []
        if self.words[verb] in word_class("takes up"):
            for at in range(verb + 1, self.span_at[verb].end):
                if self.substance(at, at + 1):
                    return [at]
        return []

    @cached_property
    def _verb_at(self) -> int | None:
        """Where the verb of its order or requirement stands: "Add ...", "Also add ...", "The app MUST add ..."."""
        start = 1 if self.words[0].endswith("ly") and len(self.words) > 1 else 0
        if is_order(self.words[start]) and self.words[1:2] != ["of"]:
            return start
        opening = self.spans[0]
        if opening.side != CHOSEN or opening.role != STATEMENT:
            return None
        for at in range(min(opening.end - 1, _LEAD)):
            if self.words[at] in _MODALS:
                return at + 1
        return None

    def surroundings(self, positions: Collection[int], known: Container[str]) -> Signals:
        """What the words around a match say of it. `known`: the senses that belong to the principle."""
        first, after = min(positions), max(positions) + 1
        span = self.span_at[first]
        before = [self.words[at] for at in range(span.start, first) if self.senses[at] not in known]
        runs_on = after < span.end and self.senses[after] and self.senses[after] not in known
        starts = [at for at in positions if at - 1 not in positions and at - 2 not in positions]
        return {
            "watches for it": not word_class("watches for").isdisjoint(before),
            "leads away": any(map(self._is_left, starts)),
            "in a later sentence": span.sentence > 0,
            "another thing": bool(runs_on) and after == first + 1 and self.words[after] not in word_class("same thing"),
        }

    def _is_left(self, at: int) -> bool:
        """Whether it moves away from the word at this position: "off Redis", "move the workers from Redis"."""
        start = self.span_at[at].start
        leading = " ".join(("", *self.words[max(start, at - 2) : at]))
        moves_from = leading.endswith(" from") and not word_class("moves").isdisjoint(self.words[start:at])
        return moves_from or any(leading.endswith(f" {phrase}") for phrase in word_class("leads away"))

    def is_result(self, at: int) -> bool:
        """Whether the word follows "so" or "which" in its sentence, and so tells what comes of the choice."""
        own = self.span_at[at]
        for span in self.spans:
            is_earlier = span.sentence == own.sentence and span.start <= at
            if is_earlier and self.words[span.start] in word_class("consequence"):
                return True
        return False

    def starts_a_clause(self, after: int, last: int) -> bool:
        """Whether ", and" or its like stands between the two positions."""
        for span in self.spans:
            if after < span.start <= last and self.words[span.start] in word_class("joins clauses"):
                return True
        return False

    def puts_in(self, after: int, places: Container[str]) -> bool:
        """Whether the statement goes on to say "in" or "behind" one of these senses."""
        for at in range(after + 1, len(self.words)):
            if self.span_at[at].role == STATEMENT and self.words[at] in word_class("says where"):
                following = self.senses[at + 1 : at + 1 + _PLACE_WORDS]
                if any(sense in places for sense in following):
                    return True
        return False

    def takes_up(self, at: int) -> bool:
        """Whether only words like "we will add a" stand before this position."""
        return not self.substance(0, at)

    def circumstances(self, topic: frozenset[str], principle: Principle) -> Signals:
        """The signals that do not depend on the detector."""
        return {
            "side work": bool(self.side_work) and self.side_work.isdisjoint(topic),
            "on request, as allowed": self.on_request and _allows_on_request(principle),
            **self.own_signals,
        }


def _holds(found: list[str], section: str) -> bool:
    return has_phrase(found, "text/reading", section)


def _allows_on_request(principle: Principle) -> bool:
    text = f"{principle.section} {principle.text} {' '.join(principle.exceptions)}".lower()
    return any(word in text for word in word_lists("documents/principles/cues")["allows on request"])


def opening_of(decision: Decision) -> Statement:
    """The start of a decision, which holds its point."""
    return Statement(decision.text[:WINDOW], not decision.stance.chosen, decision.strength)


def committing_starts(text: str) -> Iterator[int]:
    """Where each order, requirement and "we will" starts, however long the text is."""
    start = 0
    for sentence in sentences(text):
        start = text.index(sentence, start)
        label = _LABEL.match(sentence)
        if _commits(sentence):
            yield start
        elif label and _commits(sentence[label.end() :]):
            yield start + label.end()
        for pledge in _PLEDGE.finditer(sentence, WINDOW // 2):
            if sentence.endswith(("; ", ", and ", ", so "), 0, pledge.start()):
                yield start + pledge.start()
        start += len(sentence)


def _commits(sentence: str) -> bool:
    if _OBLIGATION.search(sentence, 0, _LONGEST_SUBJECT) or _PLEDGE.match(sentence):
        return True
    first = _FIRST_WORD.match(sentence)
    return first is not None and is_order(first[0].lower())
