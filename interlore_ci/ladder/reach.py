"""How far an answer reaches: to the decision that it was given for, however worded, and to no wider one."""

import re
import unicodedata
from itertools import pairwise

from interlore_ci.model.finding import JUDGE, Candidate, Event, sealed_stem
from interlore_ci.text.words import terms

_CONFLICTS = ("drift", "reversal")
_REASON = r"(?i)\b(?:because|since|so that|given that)\b[^.;]*"
_JOINERS = (
    r"\b(?:and|or|plus|also|then|including|besides|as well as|along with|together with|in addition to"
    r"|all|every|any)\b|[&+/;]|,(?= the )|,(?=[^.,]*,)"
)
_ADDS = r"(?i)\b(?:also|too(?=\W*$)|as well|likewise|additionally|in addition|the same (?:for|in|to))\b"
_WORDS_JOINED = 3  # after a joiner


def said_by(candidate: Candidate) -> tuple[str, ...]:
    """The stems of the whole quote, of which a signature holds only the main statement.

    Empty where the quote is not what identifies the finding: for a pattern, a group of drifts, or the judge's choice.
    """
    if candidate.type not in _CONFLICTS or candidate.detector in (JUDGE, "amendment"):
        return ()
    return tuple(sorted(set(_stems(candidate, candidate.place.excerpt))))


def goes_beyond(candidate: Candidate, answer: Event) -> bool:
    """Whether the decision drops a word that bounded the answered one, or joins something new to it."""
    signature, answered = candidate.signature, answer.signature
    if not answered or candidate.type not in _CONFLICTS:
        return False
    if answer.said and not _further_stems(candidate).issubset(answer.said):
        return True
    said = {*signature.chosen, *signature.rejected, *_stems(candidate, candidate.place.excerpt)}
    bounds = set(answered.chosen or answered.rejected).difference(answered.against)
    if not bounds <= said and not _is_same_accented_quote(candidate, answer):
        return True
    added = set(signature.chosen or signature.rejected).difference(answered.chosen, answered.rejected, answered.against)
    return not added.isdisjoint(_joined_stems(candidate))


def _is_same_accented_quote(candidate: Candidate, answer: Event) -> bool:
    """A stored signature may hold pieces of words, which were cut at a decomposed accent."""
    has_accents = not unicodedata.is_normalized("NFD", candidate.place.excerpt)
    return has_accents and bool(answer.said) and answer.said == said_by(candidate)


def _further_stems(candidate: Candidate) -> set[str]:
    """The words of each later sentence that adds to the decision, as "The app gets it too" does."""
    stems: set[str] = set()
    for sentence in re.split(r"[.;] ", candidate.place.excerpt)[1:]:
        if re.search(_ADDS, sentence):
            stems.update(_stems(candidate, sentence))
    return stems


def _joined_stems(candidate: Candidate) -> set[str]:
    """The words beside an "and" or the like, and beside the commas of a list."""
    text = re.sub(_REASON, "", candidate.place.excerpt).lower()
    if not re.search(_JOINERS, text):
        return set()
    parts = [_stems(candidate, part) for part in re.split(f"{_JOINERS}|,", text)]
    joined: set[str] = set()
    for before, after in pairwise(parts):
        joined.update(before[-1:], after[:_WORDS_JOINED])
    return joined


def _stems(candidate: Candidate, text: str) -> list[str]:
    """In the form in which the candidate's signature is stored."""
    if candidate.security:
        return [sealed_stem(stem) for stem in terms(text)]
    return list(terms(text))
