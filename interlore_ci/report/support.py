"""What the documents say for and against each principle, and on what grounds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from interlore_ci.model.document import Place
from interlore_ci.model.finding import Finding, Pattern
from interlore_ci.model.principle import Principle
from interlore_ci.patterns import ScannedDocument
from interlore_ci.text.similarity import SimilarityIndex, term_counts
from interlore_ci.text.words import opening_sentence, terms

# The surest ground first. A passage that has several is listed once, under the first.
Ground = Literal["drift", "excused", "conflict", "alignment", "same side", "other side", "similar"]

REMARK_ALIKE = 0.4
DECISION_ALIKE = 0.4
LEAST_TERMS = 2
SLOGAN_TERMS = 6
MOST_SIMILAR = 5


class Tie(NamedTuple):
    ground: Ground
    place: Place
    date: str | None
    note: str = ""


class PrincipleSupport(NamedTuple):
    principle: Principle
    ties: tuple[Tie, ...]

    def on(self, *grounds: Ground) -> list[Tie]:
        return [tie for tie in self.ties if tie.ground in grounds]

    @property
    def supporting(self) -> list[Tie]:
        return self.on("alignment", "same side")

    @property
    def opposing(self) -> list[Tie]:
        return self.on("drift", "excused")

    @property
    def related(self) -> list[Tie]:
        """On the principle's subject, but not shown to be for it or against it."""
        return self.on("conflict", "other side", "similar")


def standings(
    principles: Sequence[Principle],
    documents: Sequence[ScannedDocument],
    patterns: Sequence[Pattern],
    conflicts: Sequence[Finding],
    dismissed: Sequence[Finding] = (),
) -> list[PrincipleSupport]:
    """The contested first; a restated principle is there once.

    `conflicts` are the drift findings that hold, raised or not. What a `dismissed` one cites counts on no ground.
    """
    dates = {one.document.path: one.date for one in documents}
    originals = {principle.text: principle for principle in reversed(principles)}
    ties: dict[Principle, dict[str, Tie | None]] = {}
    tables = {}  # by place; a restatement shares the ties of its original
    for principle in principles:
        original = originals.get(principle.restates, principle)
        tables[principle.place] = ties.setdefault(original, {})
    for finding in dismissed:
        if place := finding.against and _holding(finding.against, principles):
            tables[place].update(dict.fromkeys(map(str, (finding.place, *finding.candidate.evidence))))
    for cited, tie in (
        *_from_conflicts(conflicts, dates),
        *_from_remarks(principles, documents),
        *_from_patterns(patterns),
        *_from_wording(principles, documents),
    ):
        place = cited if cited in tables else _holding(cited, principles)
        if place:
            tables[place].setdefault(str(tie.place), tie)
    found = []
    for principle, table in ties.items():
        found.append(PrincipleSupport(principle, tuple(filter(None, table.values()))))
    return sorted(found, key=lambda one: (-len(one.on("drift")), -len(one.opposing), -len(one.supporting)))


def _holding(cited: Place, principles: Sequence[Principle]) -> Place | None:
    """The place of the principle that holds the cited lines. A finding may quote only one sentence of it."""
    overlapping = []
    for principle in principles:
        place = principle.place
        if place.path == cited.path and place.line <= cited.end_line and cited.line <= place.end_line:
            overlapping.append(place)
    return min(overlapping, key=lambda place: (place != cited, place.end_line - place.line), default=None)


def _from_conflicts(conflicts: Sequence[Finding], dates: dict[str, str | None]) -> Iterator[tuple[Place, Tie]]:
    for finding in conflicts:
        for place in (finding.place, *finding.candidate.evidence):
            if not finding.against or place.path not in dates:
                continue
            if finding.rung == "silent":
                yield finding.against, Tie("excused", place, dates[place.path], finding.reason)
            else:
                yield finding.against, Tie("drift", place, dates[place.path])


def _from_patterns(patterns: Sequence[Pattern]) -> Iterator[tuple[Place, Tie]]:
    for pattern in patterns:
        if pattern.philosophy_match and pattern.type != "emerging":
            same, other = pattern.evidence, pattern.opposed
            if pattern.type != "conforming":
                same, other = other, same
            for one in same:
                yield pattern.philosophy_match, Tie("same side", one.place, one.date, pattern.tradeoff_axis)
            for one in other:
                yield pattern.philosophy_match, Tie("other side", one.place, one.date, pattern.tradeoff_axis)


def _from_remarks(principles: Sequence[Principle], documents: Sequence[ScannedDocument]) -> Iterator[tuple[Place, Tie]]:
    """A remark is about the principles whose slogans it repeats, else the one that it is worded like."""
    index = SimilarityIndex([term_counts(principle.text) for principle in principles])
    slogans = [_slogan(principle.text) for principle in principles]
    for one in documents:
        for remark in one.outline().remarks:
            said, counts = f" {' '.join(terms(remark.text))} ", term_counts(remark.text)
            governing = {n for n, principle in enumerate(principles) if principle.scope.covers(remark.place.path)}
            named = [number for number in governing if slogans[number] and slogans[number] in said]
            ground: Ground = "conflict" if remark.conflict else "alignment"
            for number in named or _alike(index, counts, governing, 1, REMARK_ALIKE):
                yield principles[number].place, Tie(ground, remark.place, one.date)


def _from_wording(principles: Sequence[Principle], documents: Sequence[ScannedDocument]) -> Iterator[tuple[Place, Tie]]:
    """The decisions that are worded like each principle. That shows a shared subject, but not a side."""
    if not principles:
        return
    decisions = []
    for document in documents:
        for decision in document.outline().decisions:
            decisions.append((decision, document.date))
    index = SimilarityIndex([Counter(terms(decision.text)) for decision, _ in decisions])
    index.expect(term_counts(" ".join(principle.text for principle in principles)))
    governed = {}
    for scope in {principle.scope for principle in principles}:
        governed[scope] = {number for number, (one, _) in enumerate(decisions) if scope.covers(one.place.path)}
    for principle in principles:
        counts = term_counts(principle.text)
        for number in _alike(index, counts, governed[principle.scope], MOST_SIMILAR, DECISION_ALIKE):
            decision, date = decisions[number]
            yield principle.place, Tie("similar", decision.place, date)


def _slogan(text: str) -> str:
    opening = terms(opening_sentence(text))
    return f" {' '.join(opening)} " if LEAST_TERMS <= len(opening) <= SLOGAN_TERMS else ""


def _alike(index: SimilarityIndex, counts: dict[str, int], among: set[int], most: int, least: float) -> list[int]:
    found = []
    for number, score in index.nearest(counts, most, among.__contains__):
        shared = counts.keys() & index.texts[number].keys()
        if score >= least and len(shared) >= LEAST_TERMS:
            found.append(number)
    return found
