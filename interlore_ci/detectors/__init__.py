"""The offline detectors, and what they all give a candidate: its signature, and the config's exception for it."""

from collections.abc import Iterable, Sequence

from interlore_ci.model.config import Exemption, matches
from interlore_ci.model.document import Stance
from interlore_ci.model.finding import Candidate, Signature
from interlore_ci.text.words import stem_set, terms

# A signature travels in ledger lines and in markers on GitHub. A statement's first words hold its point.
MOST_STEMS = 24
_LONGEST_STEM = 40


def conflict_signature(finding_type: str, stance: Stance, against: str) -> Signature:
    """`against` is the text of the principle, record or lesson."""
    return Signature(finding_type, _key(stance.chosen), _key(stance.rejected), _key([against]))


def _key(phrases: Iterable[str]) -> tuple[str, ...]:
    """The sorted first stems of the phrases, without words of mere phrasing unless there are no others."""
    found = []
    for phrase in phrases:
        found += [term[:_LONGEST_STEM] for term in terms(phrase)]
    distinct = list(dict.fromkeys(found))
    phrasing = stem_set("text/words", "phrasing")
    specific = [term for term in distinct if term not in phrasing] or distinct
    return tuple(sorted(specific[:MOST_STEMS]))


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
