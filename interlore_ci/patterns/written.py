"""What the principles already say about a pole."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from interlore_ci.detectors.drift import find_drift
from interlore_ci.judge.passages import letters
from interlore_ci.model.document import Decision, Document, Place
from interlore_ci.model.finding import HIGH, MODERATE
from interlore_ci.model.principle import CompiledPrinciples, Principle
from interlore_ci.patterns.answers import Review
from interlore_ci.patterns.candidates import AxisVotes
from interlore_ci.patterns.catalogue import TradeoffCatalogue
from interlore_ci.patterns.confidence import firm_items
from interlore_ci.patterns.repeated import alike, marked_terms
from interlore_ci.patterns.sentences import moods_of, without_faults
from interlore_ci.patterns.stated import option_key, read_contrasts
from interlore_ci.patterns.votes import ASIDE, CUE, HINT, TURNED, read_leans
from interlore_ci.text.stance import read_stance
from interlore_ci.text.words import sentences, terms

_Key = tuple[str, str | int]  # (axis, side), or a stated axis as (chosen, rejected)
RULED_OUT = "Ruled out: "  # how a model is shown an item of a list such as "Never:"
CHECKED_EVIDENCE = 3  # if most of these are drift, so is the pattern
OPENING_SENTENCES = 2  # a bold lead and the rule; what follows explains
MAXIM_WORDS = 12  # a later sentence is a rule only if it is this short, or is worded as one and twice this at most
HEDGED = 0.8  # a factor, for a pole that a principle takes later on, in a table or with a hedge


class PoleRelation(NamedTuple):
    type: Literal["emerging", "drift", "conforming"]
    principle: Place | None = None  # with "emerging": one that leans the other way, so nothing is proposed


class _Stand(NamedTuple):
    clarity: float
    principle: Principle


class _Conflict(NamedTuple):
    confidence: float
    against: Place | None


class WrittenPoles(NamedTuple):
    """The poles that principles take, and those that the agents' prose describes. Reading them is slow.

    So is holding a text against the principles, and the last three fields gather what that has shown so far.
    """

    stands: dict[_Key, list[_Stand]]
    described: dict[_Key, list[Principle]]
    restatements: dict[str, list[Principle]]  # by text
    conflicts: dict[tuple[str, str], _Conflict | None]  # by text and path
    sections: dict[tuple[str, str], str]  # for `Sections`

    @property
    def texts_held(self) -> int:
        return len(self.restatements) + len(self.conflicts) + len(self.sections)


def read_written_poles(
    baseline: CompiledPrinciples, catalogue: TradeoffCatalogue, instructions: Sequence[Principle]
) -> WrittenPoles:
    poles = WrittenPoles({}, {}, {}, {}, {})
    for principle in baseline.principles:
        for key, clarity in _stands(principle, catalogue):
            poles.stands.setdefault(key, []).append(_Stand(clarity, principle))
    for passage in instructions:
        for key in _described_poles(passage, catalogue):
            poles.described.setdefault(key, []).append(passage)
    return poles


class PrincipleCoverage:
    def __init__(self, baseline: CompiledPrinciples, poles: WrittenPoles, instructions: Sequence[Principle]) -> None:
        """`instructions` is the prose of the agents' files. What it says is not novel, even where it is no rule."""
        self._baseline = baseline
        self._written = [*baseline.principles, *instructions]
        self._instructions = instructions
        self._stands, self._described, self._restatements, self._conflicts, _ = poles

    def relation(self, candidate: AxisVotes, side: int, places: Sequence[Place]) -> PoleRelation:
        """How the principles stand to a pole. A file that takes both, each in its place, conforms with either."""
        if same := self._restatement(candidate.axis.poles[side].principle, places):
            return PoleRelation("conforming", same.place)
        ours = self._clearest(candidate, side, places)
        theirs = self._clearest(candidate, 1 - side, places)
        if ours and (not theirs or ours.clarity >= min(theirs.clarity, HEDGED)):
            return PoleRelation("conforming", ours.principle.place)
        if theirs and theirs.clarity >= HEDGED:
            clear = theirs.clarity >= CUE and not ours and firm_items(candidate.sides[side]) > 0
            return PoleRelation("drift" if clear else "emerging", theirs.principle.place)
        for passage in self._described.get(_key(candidate, side), ()):
            if _governs(passage, places):
                return PoleRelation("conforming", passage.place)
        return PoleRelation("emerging")

    def reviewed(self, review: Review, places: Sequence[Place]) -> PoleRelation | None:
        """The relation that a model saw, while the passage that it quoted stands. Its word alone makes no drift."""
        if same := self._restatement(review.principle, places) or self._holding(review.already_said, places):
            return PoleRelation("conforming", same.place)
        if opposite := self._holding(review.goes_against, places):
            return PoleRelation("emerging", opposite.place)
        return None

    def objection(self, text: str, places: Sequence[Place]) -> PoleRelation:
        """What the drift check says to a proposal and its evidence. It is slow, so only proposals are put to it."""
        checked = places[:CHECKED_EVIDENCE]
        cited = []
        for place in checked:
            if found := self._conflict(place.excerpt, place):
                cited.append(found)
        mostly_drift = 2 * len(cited) > len(checked)
        conflict = cited[0] if mostly_drift else self._conflict(text, places[0])
        if conflict:
            return PoleRelation("drift" if conflict.confidence >= HIGH else "emerging", conflict.against)
        return PoleRelation("emerging")

    def _clearest(self, candidate: AxisVotes, side: int, places: Sequence[Place]) -> _Stand | None:
        stands = (stand for stand in self._stands.get(_key(candidate, side), ()) if _governs(stand.principle, places))
        return max(stands, key=lambda stand: (stand.clarity, -len(stand.principle.text)), default=None)

    @cached_property
    def _sentences(self) -> list[tuple[set[str], str, Principle]]:
        """Each that is written, with its terms before it."""
        places = {principle.place for principle in self._baseline.principles}
        prose = [passage for passage in self._instructions if passage.place not in places]
        found = []
        for principle in (*self._baseline.principles, *prose):
            found += [(set(terms(sentence)), sentence, principle) for sentence in sentences(principle.text)]
        return found

    def _holding(self, quote: str, places: Sequence[Place]) -> Principle | None:
        wanted = letters(quote.removeprefix(RULED_OUT))
        if not wanted:
            return None
        return next((one for one in self._written if wanted in letters(one.text) and _governs(one, places)), None)

    def _restatement(self, text: str, places: Sequence[Place]) -> Principle | None:
        """A principle with a sentence in nearly the same words, such as an accepted proposal."""
        if text not in self._restatements:
            self._restatements[text] = list(self._find_restatements(text))
        return next((one for one in self._restatements[text] if _governs(one, places)), None)

    def _find_restatements(self, text: str) -> Iterator[Principle]:
        wanted = set(terms(text))
        for held, sentence, principle in self._sentences:
            if not wanted.isdisjoint(held) and alike(wanted, held):
                ours, theirs = read_stance(text), read_stance(sentence, principle.negative)
                if alike(marked_terms(text, ours), marked_terms(sentence, theirs)):
                    yield principle

    def _conflict(self, text: str, place: Place) -> _Conflict | None:
        """What the drift check would say about this text, were it a decision at that place."""
        if (text, place.path) not in self._conflicts:
            self._conflicts[text, place.path] = self._find_conflict(text, place)
        return self._conflicts[text, place.path]

    def _find_conflict(self, text: str, place: Place) -> _Conflict | None:
        decision = Decision(place._replace(excerpt=text), text, read_stance(text))
        for finding in find_drift(Document(place.path, "plan"), [decision], [], self._baseline):
            if finding.confidence >= MODERATE:
                return _Conflict(finding.confidence, finding.against)
        return None


def _key(candidate: AxisVotes, side: int) -> _Key:
    if candidate.source == "stated":
        poles = candidate.axis.poles
        return option_key(poles[side].name), option_key(poles[1 - side].name)
    return candidate.axis.name, side


def _described_poles(passage: Principle, catalogue: TradeoffCatalogue) -> Iterator[_Key]:
    """The poles that a passage plainly takes."""
    for sentence in sentences(passage.text):
        for lean in read_leans(sentence, catalogue):
            if lean.clarity >= CUE and without_faults(sentence) == sentence:
                yield lean.axis, lean.side
        for chosen, rejected in read_contrasts(sentence):
            yield option_key(chosen), option_key(rejected)


def _stands(principle: Principle, catalogue: TradeoffCatalogue) -> Iterator[tuple[_Key, float]]:
    is_maxim = principle.text.count(" ") <= MAXIM_WORDS  # so short that even a hint is its point
    for number, sentence in enumerate(sentences(principle.text)):
        negative = principle.negative and not number
        moods, explains = moods_of(sentence), number >= OPENING_SENTENCES or " | " in sentence
        is_rule, length = "binding" in moods, sentence.count(" ")
        if principle.describes and not (is_rule or principle.negative):
            continue
        if explains and is_rule and length > 2 * MAXIM_WORDS:
            continue
        if explains and not is_rule and (length > MAXIM_WORDS or " | " in sentence):
            continue
        aside = explains or "hedged" in moods
        for lean in read_leans(sentence, catalogue, negative):
            clarity = min(lean.clarity, CUE)
            if aside:
                clarity *= HEDGED
            buried = lean.clarity == ASIDE and length > 2 * MAXIM_WORDS  # quoted, or far into a long sentence
            if (clarity > HINT and not buried) or (is_maxim and clarity == HINT):
                # A principle that turns a pole down means it, however little a decision might.
                if lean.turned and not aside and clarity >= TURNED:
                    clarity = CUE
                yield (lean.axis, lean.side), clarity
        if negative:
            continue
        for chosen, rejected in read_contrasts(sentence):
            yield (option_key(chosen), option_key(rejected)), HEDGED if aside else CUE


def _governs(principle: Principle, places: Sequence[Place]) -> bool:
    """Whether the principle's scope covers most of the places."""
    if not principle.scope.folder:
        return True
    covered = [place for place in places if principle.scope.covers(place.path)]
    return 2 * len(covered) > len(places)
