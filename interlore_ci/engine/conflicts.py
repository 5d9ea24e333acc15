"""Drift and reversals in one document."""

from collections.abc import Callable

from interlore_ci.detectors.drift import find_drift
from interlore_ci.engine.library import Library
from interlore_ci.model.document import Facts
from interlore_ci.model.finding import Finding

Earlier = Callable[[str], bool]


def drift(facts: Facts, authority: Library) -> list[Finding]:
    if not facts.decisions and not facts.remarks:
        return []
    return find_drift(facts.document, facts.decisions, facts.remarks, authority.baseline)


def reversals(facts: Facts, library: Library, authority: Library, earlier: Earlier) -> list[Finding]:
    """`library` holds the document, and `authority` the standing records. `earlier` says which it can overturn."""
    if not facts.decisions or not authority.records or not (profile := library.profile(facts.document.path)):
        return []
    return authority.records.reversals(profile, facts.decisions, earlier)


def judged(
    facts: Facts, findings: list[Finding], library: Library, authority: Library, earlier: Earlier
) -> list[Finding]:
    """The document's findings after the judge's second opinion, if this run has a judge."""
    judge = library.workspace.judge
    if not judge:
        return findings
    from interlore_ci.engine.judging import second_opinion

    return second_opinion(judge, facts, findings, library, authority, earlier)
