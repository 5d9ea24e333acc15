"""The offline detectors, and what they all give a candidate: its signature, and the config's exception for it."""

from collections.abc import Iterable, Sequence
from functools import cache

from interlore_ci.model.config import Exemption, matches
from interlore_ci.model.document import Stance
from interlore_ci.model.finding import Candidate, Signature
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import stem, terms

# A signature travels in ledger lines and in markers on GitHub. A statement's first words hold its point.
MOST_STEMS = 24


def conflict_signature(finding_type: str, stance: Stance, against: str) -> Signature:
    """`against` is the text of the principle, record or lesson."""
    return Signature(finding_type, _key(stance.chosen), _key(stance.rejected), _key([against]))


def _key(phrases: Iterable[str]) -> tuple[str, ...]:
    distinct = dict.fromkeys(term[:40] for phrase in phrases for term in terms(phrase))
    telling = [term for term in distinct if term not in _phrasing()] or list(distinct)
    return tuple(sorted(telling[:MOST_STEMS]))


@cache
def _phrasing() -> frozenset[str]:
    return frozenset(map(stem, word_lists("text/words")["phrasing"]))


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
