"""Turns the gathered votes into ranked patterns."""

from collections.abc import Sequence
from datetime import date
from math import sqrt
from typing import NamedTuple

from interlore_ci.model.finding import JUDGE, MODERATE, Evidence, Pattern, classify
from interlore_ci.model.principle import CompiledPrinciples, Principle
from interlore_ci.patterns.answers import GENERAL, NO_RULE, Answers, Review
from interlore_ci.patterns.candidates import AxisVotes, Ballot, gather_candidates, work_items
from interlore_ci.patterns.catalogue import TradeoffCatalogue
from interlore_ci.patterns.choices import ScannedDocument
from interlore_ci.patterns.confidence import MARGIN, ceiling, confidence, firm_items, leading_side, support
from interlore_ci.patterns.sections import Sections
from interlore_ci.patterns.written import PrincipleCoverage, WrittenPoles, read_written_poles

TENSION = 0.25  # the lesser pole's share of the support, from which a proposal names both
LEADING = 10  # proposals that are particular to the project, and go before everything else
CUE_SCALE = 2  # cues find fewer of the decisions on a side than a model does
TRUISM_SCALE = 0.1  # what a truism keeps of its confidence above MODERATE


class _Ranked(NamedTuple):
    pattern: Pattern
    rank: float
    truism: bool
    recurrence: float


def find_patterns(
    documents: Sequence[ScannedDocument],
    baseline: CompiledPrinciples,
    catalogue: TradeoffCatalogue,
    answers: Answers | None = None,
    instructions: Sequence[Principle] = (),
    poles: WrittenPoles | None = None,
) -> list[Pattern]:
    """One for each pole that has votes. The best particular proposals lead, then the best supported; nascent last."""
    answers = answers or Answers()
    poles = poles or read_written_poles(baseline, catalogue, instructions)
    written, sections = PrincipleCoverage(baseline, poles, instructions), Sections(baseline, poles.sections)
    decisions = sum(one.decision_count for one in documents)
    found = []
    for candidate in gather_candidates(documents, catalogue, answers):
        for side, ballots in enumerate(candidate.sides):
            if ballots:
                review = _review_of(candidate, side, answers)
                found.append(_ranked_pattern(candidate, side, review, decisions, written, sections))
    found.sort(key=_order)
    leading = [one for one in found if _is_particular_proposal(one)][:LEADING]
    others = [one for one in found if one not in leading]
    if answers.read:  # a model finds so much evidence that nearly every confidence is close to 1
        others.sort(key=lambda one: (one.pattern.unique_decisions < 2, -one.recurrence))
    return [one.pattern for one in leading + others]


def _order(ranked: _Ranked) -> tuple[bool, float, str, str]:
    pattern = ranked.pattern
    return pattern.unique_decisions < 2, -ranked.rank, pattern.tradeoff_axis, pattern.chosen_pole


def _is_particular_proposal(ranked: _Ranked) -> bool:
    return ranked.pattern.type == "emerging" and ranked.pattern.confidence >= MODERATE and not ranked.truism


def _review_of(candidate: AxisVotes, side: int, answers: Answers) -> Review | None:
    review = answers.reviews.get(candidate.axis.name)
    return review if review and review.side == side and review.worth else None


def _ranked_pattern(
    candidate: AxisVotes,
    side: int,
    review: Review | None,
    decisions: int,
    written: PrincipleCoverage,
    sections: Sections,
) -> _Ranked:
    ballots, against, pole = candidate.sides[side], candidate.sides[1 - side], candidate.axis.poles[side]
    evidence, items = _varied(ballots), work_items(ballots)
    text = review.principle if review and review.principle else _proposed_text(candidate, side)
    classification = classify(items, _days(evidence))
    strength = confidence(candidate, side, decisions)
    sure = min(strength, ceiling(ballots, classification))
    leads = side == leading_side(candidate)
    places = [one.place for one in evidence]
    relation = (review and written.reviewed(review, places)) or written.relation(candidate, side, places)
    if relation.principle is None and leads and sure >= MODERATE:
        relation = written.objection(text, places)
    # A principle on the axis shows that the team sees a real choice there.
    rank = sqrt(strength) if relation.principle else sure
    truism = review.worth == GENERAL if review else pole.truism
    # Only a review shows that a tradeoff which a model named is a rule, is new, and was not rejected before.
    is_rule = review.worth != NO_RULE if review else candidate.source != JUDGE
    if relation.type == "emerging":
        if not leads or relation.principle or not is_rule:
            sure *= MODERATE - MARGIN
        elif truism and sure > MODERATE:
            sure = MODERATE + TRUISM_SCALE * (sure - MODERATE)
    pattern = Pattern(
        tradeoff_axis=candidate.axis.name,
        chosen_pole=pole.name,
        type=relation.type,
        classification=classification,
        unique_decisions=items,
        evidence=evidence,
        opposed=_varied(against),
        proposed_text=text,
        proposed_section=sections.best_for(candidate.axis, pole.principle),
        philosophy_match=relation.principle,
        source=candidate.source,
        confidence=round(sure, 3),
    )
    return _Ranked(pattern, rank, truism, _recurrence(candidate, side, truism))


def _recurrence(candidate: AxisVotes, side: int, truism: bool) -> float:
    """The support that a model and the cues give together."""
    cued = candidate.cued or candidate.sides
    both = support(candidate.sides[side]) + CUE_SCALE * support(cued[side])
    return both / 2 if truism else both


def _proposed_text(candidate: AxisVotes, side: int) -> str:
    ballots, against = candidate.sides[side], candidate.sides[1 - side]
    pole, other = candidate.axis.poles[side], candidate.axis.poles[1 - side]
    if firm_items(against) > 1 and support(against) >= TENSION * (support(ballots) + support(against)):
        return f'{pole.principle} Where "{other.name}" serves better, the decision says why.'
    return pole.principle


def _varied(ballots: Sequence[Ballot]) -> tuple[Evidence, ...]:
    """Each work item's best vote comes before any second one or any copy, so that the first few differ."""
    firsts: dict[str, Evidence] = {}
    seen = set()
    for _, evidence, _ in ballots:
        if evidence.place.excerpt not in seen:
            firsts.setdefault(evidence.work_item, evidence)
        seen.add(evidence.place.excerpt)
    return tuple(dict.fromkeys([*firsts.values(), *(ballot.evidence for ballot in ballots)]))


def _days(evidence: Sequence[Evidence]) -> int:
    dates = [one.date for one in evidence if one.date]
    return (date.fromisoformat(max(dates)) - date.fromisoformat(min(dates))).days if dates else 0
