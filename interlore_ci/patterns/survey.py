"""Turns the gathered votes into ranked patterns."""

from collections.abc import Sequence
from datetime import date
from math import sqrt

from interlore_ci.model.finding import MODERATE, Evidence, Pattern, classify
from interlore_ci.model.principle import CompiledPrinciples
from interlore_ci.patterns.candidates import AxisVotes, Ballot, gather_candidates, work_items
from interlore_ci.patterns.catalogue import TradeoffCatalogue
from interlore_ci.patterns.choices import ScannedDocument
from interlore_ci.patterns.confidence import MARGIN, ceiling, confidence, firm_items, support
from interlore_ci.patterns.sections import Sections
from interlore_ci.patterns.written import PrincipleCoverage

TENSION = 0.25  # the lesser pole's share of the support, from which a proposal names both


def find_patterns(
    documents: Sequence[ScannedDocument], baseline: CompiledPrinciples, catalogue: TradeoffCatalogue
) -> list[Pattern]:
    """One for each pole that has votes. Best first; nascent ones last."""
    documents = sorted(documents, key=lambda one: (one.date or "", one.facts.document.path))
    written, sections = PrincipleCoverage(baseline, catalogue), Sections(baseline)
    decisions = sum(len(one.facts.decisions) for one in documents)
    found = []
    for candidate in gather_candidates(documents, catalogue):
        for side, ballots in enumerate(candidate.sides):
            if ballots:
                found.append(_ranked_pattern(candidate, side, decisions, written, sections))
    found.sort(key=lambda one: (one[1].unique_decisions < 2, -one[0], one[1].tradeoff_axis, one[1].chosen_pole))
    return [pattern for _, pattern in found]


def _ranked_pattern(
    candidate: AxisVotes, side: int, decisions: int, written: PrincipleCoverage, sections: Sections
) -> tuple[float, Pattern]:
    ballots, against, pole = candidate.sides[side], candidate.sides[1 - side], candidate.axis.poles[side]
    evidence, items, text = _varied(ballots), work_items(ballots), _proposed_text(candidate, side)
    classification = classify(items, _days(evidence))
    strength = confidence(ballots, candidate.source, decisions)
    sure = min(strength, ceiling(ballots, classification))
    leading = 1 if support(candidate.sides[1]) > support(candidate.sides[0]) else 0
    places = [one.place for one in evidence]
    relation = written.relation(candidate, side, places)
    if relation.principle is None and side == leading and sure >= MODERATE:
        relation = written.objection(text, places)
    # A principle on the axis shows that the team sees a real choice there.
    rank = sqrt(strength) if relation.principle else sure
    if relation.type == "emerging" and (side != leading or relation.principle):
        sure *= MODERATE - MARGIN  # its sentence would contradict the other pole's, or a principle
    return rank, Pattern(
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
