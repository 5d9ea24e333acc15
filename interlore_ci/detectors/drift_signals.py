"""How the signals of a possible conflict add up to a confidence. The weights are in data/drift_weights.txt."""

import math
from collections.abc import Collection, Container
from functools import cache, cached_property
from typing import NamedTuple

from interlore_ci.model.cues import cue_lists
from interlore_ci.model.finding import HIGH
from interlore_ci.model.principle import Bag, Principle, ReadyRule
from interlore_ci.text.reading import BY_PARENT, CHOSEN, REASON, REJECTED, STATEMENT, Reading, Span, share_in
from interlore_ci.text.senses import akin_lines, word_set
from interlore_ci.text.words import words

Signals = dict[str, float]  # each from 0 to 1
BASE = "base"  # the weight that every hit starts from
NEAR_MISS = 0.25  # a weaker hit is not worth listing, even as a silent finding
BELOW_HIGH = HIGH - 0.05  # the most that adding signals up can give
PLAINLY = 0.9  # a plain commitment to the very thing that is forbidden
_ORDER_REACH, _OPENING, _TITLE_WORDS, _LEAD = 2, 4, 5, 8  # words
_AKIN_WORDS, _PLACE_WORDS, _MUCH_CODE = 3, 3, 20  # words
_LONGEST = 480  # characters: a decision's point comes early, and the rest would only match by accident


class Hit(NamedTuple):
    detector: str
    confidence: float
    principle: Principle
    sentence: str  # the principle's sentence that it goes against
    signals: Signals
    rule: ReadyRule | None = None


class Statement(Reading):
    """A decision's text, with what every detector asks of it. `strength`: how sure we are that it is a decision."""

    shares_purpose = True

    def __init__(self, text: str, negative: bool = False, strength: float = 1.0) -> None:
        super().__init__(text[:_LONGEST], negative)
        self.strength = strength

    @cached_property
    def topic(self) -> Bag:
        return self.bag()

    @cached_property
    def stance(self) -> Bag:
        return self.bag(sided=True)

    @cached_property
    def chosen_places(self) -> list[int]:
        """Outside the reasons."""
        return [at for at, span in enumerate(self.span_at) if span.side == CHOSEN and span.role != REASON]

    @cached_property
    def chosen(self) -> set[str]:
        return set(filter(None, map(self.senses.__getitem__, self.chosen_places)))

    @cached_property
    def akin(self) -> dict[int, frozenset[int]]:
        """By position: the lines of loosely related phrases that hold what it chooses there."""
        found = {
            at: frozenset().union(*(akin_lines(tuple(self.stems[at : at + n])) for n in range(1, _AKIN_WORDS + 1)))
            for at in self.chosen_places
        }
        return {at: lines for at, lines in found.items() if lines}

    @cached_property
    def said(self) -> list[str]:
        return self.words_of(CHOSEN)

    @cached_property
    def on_request(self) -> bool:
        is_title = self.words[:1] != ["we"] and self.sentences[0].count(" ") < _TITLE_WORDS
        first = self.words_of(CHOSEN, 0) + (self.words_of(CHOSEN, 1) if is_title else [])
        return _holds(self.said, "on request") or _holds(first, "asks first")

    @cached_property
    def side_work(self) -> set[str]:
        places = (at for at, word in enumerate(self.words) if word in word_set("side work"))
        return {self.senses[at] for at in places if self.span_at[at][2:4] == (CHOSEN, STATEMENT)}

    @cached_property
    def own_signals(self) -> Signals:
        first = self.words[: next((span.start for span in self.spans if span.role != STATEMENT), None)]
        lead = self.words_of(CHOSEN, 0)[:_LEAD]
        in_code = sum(len(words(code)) for sentence in self.sentences for code in sentence.split("`")[1::2])
        return {
            "on request": self.on_request,
            "hedged": not word_set("hedge").isdisjoint(lead) or self.sentences[0].endswith("?"),
            "long": min(1.0, max(0, len(self.words) - 30) / 40),
            "a non-goal": self.spans[0].cue == BY_PARENT,
            "committed": self._commits(),
            "permissive": "may" in self.words,
            "a doubtful decision": 0.0 if _holds(first, "commitment") else 1 - self.strength,
            "changes nothing": not word_set("changes nothing").isdisjoint(first),
            "full of code": min(1.0, in_code / _MUCH_CODE),
            "turns much down": min(1.0, max(0, sum(span.side == REJECTED for span in self.spans) - 1) / 3),
        }

    def leaves_alone(self, span: Span) -> bool:
        """ "No changes to the parser" does not give the parser up."""
        found = self.words[span.start : span.end]
        return not word_set("leaves alone").isdisjoint(found[:2])

    def share_in(self, senses: Container[str]) -> float:
        return share_in(self.topic, senses)

    def commits_before(self, at: int) -> bool:
        """Whether "we will" or its like leads up to this position, or a sure decision starts with "add" or its like."""
        if _holds(self.words[max(self.span_at[at].start - 4, at - 6, 0) : at], "commitment"):
            return True
        is_order = self.words[0] in word_set("orders") and self.words[1:2] != ["of"]
        return self.strength == 1.0 and is_order and at <= _ORDER_REACH

    def _commits(self) -> bool:
        """Whether the first sentence as a whole is a commitment or an order."""
        verb = self.words[self.words[0].endswith("ly") and len(self.words) > 1]
        is_order = (verb in word_set("orders") or verb in word_set("more orders")) and self.words[1:2] != ["of"]
        return _holds(self.words[:_OPENING], "commitment") or (self.strength == 1.0 and is_order)

    def surroundings(self, positions: Collection[int], known: Container[str]) -> Signals:
        """What the words around a match say of it. `known`: the senses that belong to the principle."""
        first, after = min(positions), max(positions) + 1
        span = self.span_at[first]
        before = [self.words[at] for at in range(span.start, first) if self.senses[at] not in known]
        runs_on = after < span.end and self.senses[after] and self.senses[after] not in known
        return {
            "watches for it": not word_set("watches for").isdisjoint(before),
            "leads away": any(
                self._is_left(at) for at in positions if at - 1 not in positions and at - 2 not in positions
            ),
            "in a later sentence": min(self.span_at[at].sentence for at in positions) > 0,
            "another thing": bool(runs_on) and after == first + 1 and self.words[after] not in word_set("same thing"),
        }

    def _is_left(self, at: int) -> bool:
        """ "Off Redis", "move the workers from Redis"."""
        start = self.span_at[at].start
        leading = " ".join(("", *self.words[max(start, at - 2) : at]))
        moves_from = leading.endswith(" from") and not word_set("moves").isdisjoint(self.words[start:at])
        return moves_from or any(leading.endswith(f" {phrase}") for phrase in word_set("leads away"))

    def is_result(self, at: int) -> bool:
        """Whether the word follows "so" or "which" in its sentence, and so tells what comes of the choice."""
        own = self.span_at[at]
        earlier = (span for span in self.spans if span.sentence == own.sentence and span.start <= at)
        return any(self.words[span.start] in word_set("consequence") for span in earlier)

    def starts_a_clause(self, after: int, last: int) -> bool:
        """Whether ", and" or its like stands between the two positions."""
        starts = (span.start for span in self.spans if after < span.start <= last)
        return any(self.words[at] in word_set("joins clauses") for at in starts)

    def puts_in(self, after: int, places: Container[str]) -> bool:
        """Whether the statement goes on to say "in" or "behind" one of these senses."""
        later = (at for at in range(after + 1, len(self.words)) if self.span_at[at].role == STATEMENT)
        starts = (at + 1 for at in later if self.words[at] in word_set("says where"))
        return any(sense in places for at in starts for sense in self.senses[at : at + _PLACE_WORDS])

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
    text = f" {' '.join(found)} "
    return any(f" {phrase} " in text for phrase in cue_lists("reading")[section])


def _allows_on_request(principle: Principle) -> bool:
    text = f"{principle.section} {principle.text} {' '.join(principle.exceptions)}".lower()
    return any(word in text for word in cue_lists("principles")["allows on request"])


def section_of(detector: str) -> str:
    """Where its weights are."""
    return detector.removeprefix("built-in-").replace("-", " ")


def weigh(section: str, signals: Signals) -> float:
    weights = _weights(section)
    total = weights[BASE] + sum([weights.get(name, 0.0) * value for name, value in signals.items() if value])
    chance = 1 / (1 + math.exp(-total))
    return chance if chance <= 0.5 else 0.5 + (chance - 0.5) * 2 * (BELOW_HIGH - 0.5)


@cache
def _weights(section: str) -> dict[str, float]:
    lines = (line.partition("#")[0].rpartition(":") for line in cue_lists("drift_weights")[section])
    return {name: float(value) for name, _, value in lines}
