"""The votes of all documents, gathered by what they are for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from interlore_ci.model.document import Decision, Place, shorten
from interlore_ci.model.finding import JUDGE, Evidence
from interlore_ci.patterns.answers import Answers, decision_key
from interlore_ci.patterns.catalogue import Axis, Pole, TradeoffCatalogue
from interlore_ci.patterns.choices import ScannedDocument, standing_decisions, turned_down_as
from interlore_ci.patterns.repeated import alike_groups
from interlore_ci.patterns.sentences import FIRM
from interlore_ci.patterns.stated import option_key
from interlore_ci.text.words import words

TEMPLATE_COPIES = 4  # word for word in this many work items, a line comes from a template
PARAGRAPH_WORDS = 15  # nobody writes this many words twice alike, so a second one is a copy
# What a decision weighs when a model puts it on a side. Weight above 1 adds no support, but is cited first.
MAIN_POINT, SIDE_POINT, TURNED_DOWN = 1.5, 0.9, FIRM
WITH_CUE = 0.5  # where a cue says the same, the decision is a main point, and weighs this much more
UNCONFIRMED = 0.6  # a factor, for a cue on a tradeoff that a model has sorted decisions under
NAME_LIMIT = 80
PLENTY = 40
READABLE = 120  # of equal votes, the one whose excerpt is nearest this length comes first


class Ballot(NamedTuple):
    weight: float
    evidence: Evidence
    copy_key: str  # the same for copies of one line; empty for the only decision of a document, which is no template


Sides = tuple[list[Ballot], list[Ballot]]


class AxisVotes(NamedTuple):
    axis: Axis
    sides: Sides  # best first
    source: str
    cued: Sides | None = None  # the votes of the cues alone; None unless a model has sorted decisions under it


def gather_candidates(
    documents: Sequence[ScannedDocument], catalogue: TradeoffCatalogue, answers: Answers
) -> list[AxisVotes]:
    """The axes that the offline reading finds, with what a model has added to them and beside them."""
    documents = sorted(documents, key=lambda one: (one.date or "", one.document.path))
    offline = _offline(documents, catalogue)
    if not answers.read:
        return offline
    judged = _judged(documents, answers)
    axes = {name: _named_candidate(name, *poles) for name, poles in answers.named.items()}
    axes |= {name: AxisVotes(axis, ([], []), "catalogue") for name, axis in catalogue.axes.items()}
    axes |= {votes.axis.name: votes for votes in offline}
    cued: dict[str, Sides] = {}
    for votes in offline:
        for side, ballots in enumerate(votes.sides):
            name, counted = answers.resolve(votes.axis.name, side)
            cued.setdefault(name, ([], []))[counted].extend(ballots)
    found = []
    for name, votes in axes.items():
        if name in judged:
            cues = cued.get(name, ([], []))
            found.append(votes._replace(sides=_combined(judged[name], cues), cued=cues))
        elif name in cued:
            first, second = map(_counted, cued[name])
            found.append(votes._replace(sides=(first, second)))
    return found


def _judged(documents: Sequence[ScannedDocument], answers: Answers) -> dict[str, Sides]:
    by_axis: dict[str, Sides] = {}
    for document in documents:
        decisions = standing_decisions(document)
        if answers.has_further:
            decisions += document.further()
        for decision in decisions:
            assignments = answers.read.get(decision_key(decision), ())
            sides = dict(answers.resolve(one.axis, one.side) for one in assignments)
            for position, (name, side) in enumerate(sides.items()):
                ballot = _ballot(document, _judged_weight(decision, position), decision.place)
                by_axis.setdefault(name, ([], []))[side].append(ballot)
    return by_axis


def _judged_weight(decision: Decision, position: int) -> float:
    if turned_down_as(decision):
        return TURNED_DOWN
    return SIDE_POINT if position else MAIN_POINT + decision.strength


def _combined(judged: Sides, cued: Sides) -> Sides:
    """The model decides the side of each line that it placed. A cue on any other line is only a mention."""
    placed = _lines_of(judged[0] + judged[1])
    sides = []
    for own, cues in zip(judged, cued, strict=True):
        agreed, ballots = _lines_of(cues), []
        for ballot in own:
            if ballot.weight >= SIDE_POINT and not agreed.isdisjoint(_lines(ballot)):
                ballots.append(ballot._replace(weight=max(ballot.weight, MAIN_POINT) + WITH_CUE))
            else:
                ballots.append(ballot)
        for ballot in cues:
            if placed.isdisjoint(_lines(ballot)):
                ballots.append(ballot._replace(weight=ballot.weight * UNCONFIRMED))
        sides.append(_clearest(_counted(ballots)))
    return sides[0], sides[1]


def _clearest(ballots: Sequence[Ballot]) -> list[Ballot]:
    """`ballots` are best first. Those that are no main point count only while there is room for them."""
    main_points = [ballot for ballot in ballots if ballot.weight >= MAIN_POINT]
    return list(ballots[: max(PLENTY, len(main_points))])


def _named_candidate(name: str, a: str, b: str) -> AxisVotes:
    poles = (Pole(a, f"Prefer {a} over {b}."), Pole(b, f"Prefer {b} over {a}."))
    return AxisVotes(Axis(name, poles), ([], []), JUDGE)


def _offline(documents: Sequence[ScannedDocument], catalogue: TradeoffCatalogue) -> list[AxisVotes]:
    """A statement backs one candidate: an axis of the catalogue, else one that it states, else its wording."""
    found: list[AxisVotes] = []
    counted: set[tuple[str, int]] = set()  # the lines that an earlier source cites
    for source in (_catalogued(documents, catalogue), _stated(documents), _repeated(documents)):
        cited: list[Ballot] = []
        for candidate in source:
            first, second = map(_counted, candidate.sides)
            fresh = [ballot for ballot in first + second if not counted or counted.isdisjoint(_lines(ballot))]
            if 2 * len(fresh) > len(first + second):
                found.append(candidate._replace(sides=(first, second)))
                cited += first + second
        counted |= _lines_of(cited)
    return found


def _lines_of(ballots: Sequence[Ballot]) -> set[tuple[str, int]]:
    return {line for ballot in ballots for line in _lines(ballot)}


def _counted(ballots: Sequence[Ballot]) -> list[Ballot]:
    return _worth_citing(_without_copies(_without_templates(ballots)))


def work_items(ballots: Sequence[Ballot]) -> int:
    return len({ballot.evidence.work_item for ballot in ballots})


def _catalogued(documents: Sequence[ScannedDocument], catalogue: TradeoffCatalogue) -> Iterator[AxisVotes]:
    by_axis: dict[str, Sides] = {}
    for document in documents:
        for vote in document.choices.votes:
            by_axis.setdefault(vote.axis, ([], []))[vote.side].append(_ballot(document, vote.weight, vote.place))
    for name, sides in by_axis.items():
        yield AxisVotes(catalogue.axes[name], sides, "catalogue")


def _stated(documents: Sequence[ScannedDocument]) -> Iterator[AxisVotes]:
    """The options stand in alphabetical order, so that an axis keeps its name whichever side leads."""
    by_options: dict[tuple[str, ...], AxisVotes] = {}
    for document in documents:
        for contrast, weight, place in document.choices.stated:
            a, b = sorted(contrast, key=lambda option: (not option, option_key(option)))
            candidate = by_options.setdefault((option_key(a), option_key(b)), _stated_candidate(a, b))
            side = 1 if contrast.chosen == b else 0
            candidate.sides[side].append(_ballot(document, weight, place))
    for candidate in by_options.values():
        if max(map(work_items, candidate.sides)) > 1:
            yield candidate


def _stated_candidate(a: str, b: str) -> AxisVotes:
    if not b:
        poles = (Pole(a, f"Use {a} wherever it fits, before bringing in an alternative."), Pole("", ""))
        return AxisVotes(Axis(f"{a} vs an alternative", poles), ([], []), "repeated")
    return _named_candidate(f"{a} vs {b}", a, b)._replace(source="stated")


def _repeated(documents: Sequence[ScannedDocument]) -> Iterator[AxisVotes]:
    openings, all_ballots = [], []
    for document in documents:
        for opening in document.choices.wordings:
            openings.append(opening)
            all_ballots.append(_ballot(document, opening.weight, opening.place, opening.sentence))
    for group in alike_groups(openings):
        ballots = [all_ballots[position] for position in group]
        if work_items(ballots) > 1:
            sentence = openings[group[0]].sentence.rstrip(".")
            name = shorten(sentence, NAME_LIMIT)
            poles = (Pole(name, f"{sentence[0].upper()}{sentence[1:]}."), Pole("", ""))
            yield AxisVotes(Axis(name, poles), (ballots, []), "repeated")


def _ballot(scanned: ScannedDocument, weight: float, place: Place, wording: str = "") -> Ballot:
    evidence = Evidence(place, scanned.work_item, scanned.document.ticket, scanned.date)
    sole = weight >= FIRM and scanned.decision_count == 1
    return Ballot(weight, evidence, "" if sole else wording or place.excerpt)


def _lines(ballot: Ballot) -> list[tuple[str, int]]:
    place = ballot.evidence.place
    return [(place.path, line) for line in place.lines]


def _worth_citing(ballots: Sequence[Ballot]) -> list[Ballot]:
    """Best first. Every document is cited once, and again only while the list is short enough to read through."""
    ranked = sorted(ballots, key=lambda one: (-one.weight, abs(len(one.evidence.place.excerpt) - READABLE)))
    firsts: dict[str, int] = {}
    further = []
    for rank, ballot in enumerate(ranked):
        path = ballot.evidence.place.path
        if path in firsts:
            further.append(rank)
        else:
            firsts[path] = rank
    room = max(0, PLENTY - len(firsts))
    return [ranked[rank] for rank in sorted([*firsts.values(), *further[:room]])]


def _without_copies(ballots: Sequence[Ballot]) -> list[Ballot]:
    """A paragraph that stands in several places counts where it stood first."""
    seen, kept = set(), []
    for ballot in ballots:
        excerpt = ballot.evidence.place.excerpt
        if len(excerpt.split(maxsplit=PARAGRAPH_WORDS)) >= PARAGRAPH_WORDS:
            paragraph = "".join(words(excerpt))
            if paragraph in seen:
                continue
            seen.add(paragraph)
        kept.append(ballot)
    return kept


def _without_templates(ballots: Sequence[Ballot]) -> list[Ballot]:
    """A copied decision counts once, for whoever made it first. Any other copied line does not count."""
    copies: dict[str, dict[str, Ballot]] = {}
    for ballot in ballots:
        copies.setdefault(ballot.copy_key, {}).setdefault(ballot.evidence.work_item, ballot)
    kept = []
    for ballot in ballots:
        by_work_item = copies[ballot.copy_key]
        is_copied = bool(ballot.copy_key) and len(by_work_item) >= TEMPLATE_COPIES
        is_first = ballot is next(iter(by_work_item.values()))
        if not is_copied or (is_first and ballot.weight >= FIRM):
            kept.append(ballot)
    return kept
