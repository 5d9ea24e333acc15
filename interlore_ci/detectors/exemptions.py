"""The exceptions that a config grants."""

from collections.abc import Sequence

from interlore_ci.model.config import Exemption
from interlore_ci.model.finding import Candidate
from interlore_ci.model.globs import matches
from interlore_ci.text.words import terms


def exempt(finding: Candidate, exemptions: Sequence[Exemption]) -> Candidate:
    """The finding, with its exception set if an entry covers it."""
    against = finding.against
    if not against or finding.exception:
        return finding
    for exemption in exemptions:
        opposing = {*terms(against.excerpt), *finding.signature.against}
        named = exemption.principle == against.path or set(terms(exemption.principle)) <= opposing
        if named and matches(finding.place.path, exemption.paths):
            return finding._replace(exception=exemption.reason)
    return finding
