"""A pattern as a finding for the ladder."""

from interlore_ci.model.finding import HIGH, Addition, Candidate, Pattern, Signature

DRAFT_SUPPORT = 0.8


def pattern_finding(pattern: Pattern, principles_path: str) -> Candidate:
    """Only a pattern that the principles do not cover yet is a proposal; any other gives a silent finding."""
    opposed = len({evidence.work_item for evidence in pattern.opposed})
    proposal = pattern.type == "emerging" and pattern.classification != "nascent"
    drafted = (
        proposal
        and pattern.classification == "established"
        and pattern.confidence >= HIGH
        and pattern.unique_decisions >= DRAFT_SUPPORT * (pattern.unique_decisions + opposed)
    )
    return Candidate(
        type="emerging",
        detector=f"pattern-{pattern.source}",
        place=pattern.evidence[0].place,
        against=None,
        confidence=pattern.confidence if proposal else 0.0,
        signature=Signature("emerging", (pattern.chosen_pole,), (), (pattern.tradeoff_axis,)),
        summary=f'{pattern.unique_decisions} work items chose "{pattern.chosen_pole}": {pattern.proposed_text}',
        missing_proof="That this is a rule the team means to keep, and not a run of similar cases.",
        signals=(pattern.source, pattern.classification),
        evidence=tuple(evidence.place for evidence in pattern.evidence[1:]),
        addition=Addition(principles_path, pattern.proposed_section, pattern.proposed_text) if drafted else None,
    )
