"""What one document chooses, in the terms that patterns are counted in. The index caches this."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from interlore_ci.documents.changes import WITHDRAWN
from interlore_ci.model.document import Decision, Document, ExtractedDocument, ParsedDocument, Place
from interlore_ci.patterns.catalogue import TradeoffCatalogue
from interlore_ci.patterns.forms import forms
from interlore_ci.patterns.repeated import OpeningSentence, read_opening
from interlore_ci.patterns.sentences import BINDING, Sentence, cite, read_voters, split, without_faults
from interlore_ci.patterns.stated import Contrast, may_state, read_contrasts, read_product
from interlore_ci.patterns.votes import read_leans

LEAST_WEIGHT = 0.35
MOST_VOTES = 3  # of one document for one pole


class Vote(NamedTuple):
    axis: str
    side: int
    weight: float
    place: Place


class StatedVote(NamedTuple):
    contrast: Contrast
    weight: float
    place: Place


class Choices(NamedTuple):
    votes: tuple[Vote, ...] = ()
    stated: tuple[StatedVote, ...] = ()
    wordings: tuple[OpeningSentence, ...] = ()


class ScannedDocument(NamedTuple):
    document: Document
    decision_count: int
    choices: Choices
    work_item: str
    date: str | None
    outline: Callable[[], ExtractedDocument]  # loads the decisions and remarks, which an offline scan does not need
    further: Callable[[], Sequence[Decision]] = tuple  # loads the other statements that a judge may read


class _Leaning(NamedTuple):
    weight: float
    sentence: Sentence
    word: str  # the one that the excerpt must show


def read_choices(parsed: ParsedDocument, facts: ExtractedDocument, catalogue: TradeoffCatalogue) -> Choices:
    if parsed.document.status in WITHDRAWN:
        return Choices()
    path = parsed.document.path
    leaning: dict[tuple[str, int], list[_Leaning]] = {}
    stated: dict[Contrast, StatedVote] = {}
    voters = list(read_voters(parsed, facts))
    # In one pass, the catalogue's tables stay in the processor's cache.
    possible = [catalogue.possible(statement.text, hints=standing > BINDING) for statement, standing, _, _ in voters]
    for (statement, standing, negative, later), cues in zip(voters, possible, strict=True):
        states = standing >= BINDING and may_state(statement.text)
        if not cues and not states:
            continue
        for sentence in split(statement, standing, negative, later):
            leans = read_leans(sentence.text, catalogue, sentence.negative, cues) if cues else []
            if leans and (rest := without_faults(sentence.text)) != sentence.text:
                leans = read_leans(rest, catalogue, sentence.negative, cues)
            contrasts = _contrasts(sentence) if states else []
            if not leans and not contrasts:
                continue
            weight = sentence.weight
            for lean in leans:
                if (own := round(lean.clarity * weight, 3)) >= LEAST_WEIGHT:
                    leaning.setdefault((lean.axis, lean.side), []).append(_Leaning(own, sentence, lean.word))
            for contrast in contrasts:
                if contrast not in stated or weight > stated[contrast].weight:
                    stated[contrast] = StatedVote(contrast, weight, cite(path, sentence, forms(contrast.chosen)[0]))
    wordings = filter(None, map(read_opening, facts.decisions))
    votes = []
    for (axis, side), found in leaning.items():
        for weight, sentence, word in _clearest(found):
            votes.append(Vote(axis, side, weight, cite(path, sentence, word)))
    return Choices(tuple(votes), tuple(stated.values()), tuple(wordings))


def standing_decisions(scanned: ScannedDocument) -> list[Decision]:
    """Those of records that were not rejected or replaced."""
    document = scanned.document
    return [one for one in scanned.outline().decisions if document.record_at(one.place.line).status not in WITHDRAWN]


def turned_down_as(decision: Decision) -> str:
    """Its place in the document may say that this will not be done, though its own words do not. Else empty."""
    for signal in ("non-goal", "rejected alternative"):
        if signal in decision.signals:
            return signal
    return ""


def _contrasts(sentence: Sentence) -> list[Contrast]:
    if sentence.standing < BINDING or sentence.negative:
        return []
    return [*read_contrasts(sentence.text)] or [*read_product(sentence.text)]


def _clearest(found: Sequence[_Leaning]) -> list[_Leaning]:
    """Best first, and one for each block."""
    by_line: dict[int, _Leaning] = {}
    for one in sorted(found, key=lambda one: -one.weight):
        by_line.setdefault(one.sentence.block.line, one)
    return list(by_line.values())[:MOST_VOTES]
