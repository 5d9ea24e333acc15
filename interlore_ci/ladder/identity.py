"""Ids that survive moves, rewording and rebases."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

from interlore_ci.ladder.reach import goes_beyond
from interlore_ci.ladder.state import LedgerState
from interlore_ci.model.finding import Candidate, Finding, Signature
from interlore_ci.text.words import terms

ID_LENGTH = 8
SAME_TARGET = 0.6
SAME_CHOICE = 0.5
SAME_SUBJECT = 0.35  # of the whole statement, once its subject is the same
SAME_AXIS = 92
MOST_COMPARED = 200  # for one word; a word in more findings than this tells none of them apart


def fresh_id(signature: Signature) -> str:
    parts = [signature.type, *("\x1f".join(part) for part in signature[1:])]
    return hashlib.sha256("\x1e".join(parts).encode("utf-8", "replace")).hexdigest()[:ID_LENGTH]


def identify(signature: Signature, known: Iterable[tuple[str, Signature]]) -> str:
    """The id of the first known signature that this one matches; `known` is oldest first."""
    for finding_id, stored in known:
        if same_finding(signature, stored):
            return finding_id
    return fresh_id(signature)


class Identities:
    """Gives candidates their ids. Each is compared only with the known findings that share a word with it."""

    def __init__(self, state: LedgerState) -> None:
        self._state = state
        self._positions = positions_by_key(state.known)
        self._exact: dict[Signature, list[str]] = {}
        for finding_id, signature in state.known:
            self._exact.setdefault(signature, []).append(finding_id)

    def of(self, candidate: Candidate) -> str:
        # Two look-alikes that were first seen together keep their own ids.
        exact = self._exact.get(candidate.signature, ())
        for finding_id in chain(exact, self._alike(candidate.signature)):
            if not outgrows(candidate, finding_id, self._state):
                return finding_id
        return fresh_id(candidate.signature)

    def _alike(self, signature: Signature) -> Iterator[str]:
        near: set[int] = set()
        for key in search_keys(signature):
            near.update(self._positions.get(key, ()))
        for position in sorted(near):
            finding_id, stored = self._state.known[position]
            if same_finding(signature, stored):
                yield finding_id


def oldest_id(finding: Finding, known: Iterable[tuple[str, Signature]], state: LedgerState) -> str:
    """The id under which a posted finding was first known."""
    for finding_id, stored in known:
        if same_finding(finding.candidate.signature, stored) and not outgrows(finding.candidate, finding_id, state):
            return finding_id
    return finding.id


def outgrows(candidate: Candidate, finding_id: str, state: LedgerState) -> bool:
    """Whether that finding was answered for a narrower decision only. The candidate is then a new finding."""
    answered = state.answered.get(finding_id, ())
    # The proposals file repeats the ledger's answers, without their quotes.
    quoted = {answer.time for answer in answered if answer.said}
    answers = [answer for answer in answered if answer.said or answer.time not in quoted]
    return bool(answers) and all(goes_beyond(candidate, answer) for answer in answers)


def positions_by_key(known: Sequence[tuple[str, Signature]]) -> dict[str, list[int]]:
    """Where the oldest signatures with each key stand. `search_keys` names the keys to look under."""
    positions: dict[str, list[int]] = {}
    for position, (_, signature) in enumerate(known):
        subject = _subject(signature)
        for word in _point(signature):
            role = "subject" if word in subject else "other"
            same = positions.setdefault(f"{role if subject else 'bare'} {word}", [])
            if len(same) < MOST_COMPARED:
                same.append(position)
    return positions


def search_keys(signature: Signature) -> list[str]:
    """Two signatures match only if their subjects share a word, or one has no subject and their points do."""
    subject = _subject(signature)
    keys = [f"bare {word}" for word in _point(signature)]
    if subject:
        return keys + [f"subject {word}" for word in subject]
    for word in _point(signature):
        keys += (f"subject {word}", f"other {word}")
    return keys


def _point(signature: Signature) -> tuple[str, ...]:
    return signature.chosen or signature.rejected or ("",)


def _subject(signature: Signature) -> set[str]:
    """The decision's words that are not the principle's: every breach of "never rewrite" says "rewrite"."""
    return set(signature.chosen or signature.rejected).difference(signature.against)


def same_finding(new: Signature, old: Signature) -> bool:
    if new == old:
        return True
    if new.type != old.type or new.type == "emerging":
        return False
    if _share(set(new.against), set(old.against)) < SAME_TARGET:
        return False
    new_for, old_for = set(new.chosen), set(old.chosen)
    new_against, old_against = set(new.rejected) - new_for, set(old.rejected) - old_for
    if _opposed(new_for, new_against, old_for, old_against):
        return False
    new_point, old_point = new_for or new_against, old_for or old_against
    new_subject, old_subject = _subject(new), _subject(old)
    if not new_subject or not old_subject:
        return _share(new_point, old_point) >= SAME_CHOICE
    shared, fewer = len(new_subject & old_subject), min(len(new_subject), len(old_subject))
    shares_most = 2 * shared > fewer
    shares_half_of_many = 2 * shared == fewer and fewer >= 4
    return (shares_most or shares_half_of_many) and _share(new_point, old_point) >= SAME_SUBJECT


def same_axis(first: str, second: str) -> bool:
    """Whether two names mean one tradeoff: "Fail-closed vs. fail-open" is "fail open or closed"."""
    from rapidfuzz.fuzz import ratio

    keys = _axis_key(first), _axis_key(second)
    return first == second or (all(keys) and ratio(*keys) >= SAME_AXIS)


@cache
def _axis_key(name: str) -> str:
    return " ".join(sorted(set(terms(name.partition("(")[0] or name)) - {"versus"}))


def _opposed(new_for: set[str], new_against: set[str], old_for: set[str], old_against: set[str]) -> bool:
    """Each takes what the other turns down, or one turns down most of what the other takes."""
    taken_back, given_up = new_for & old_against, new_against & old_for
    if taken_back and given_up:
        return True
    return 2 * len(taken_back) > len(new_for) or 2 * len(given_up) > len(old_for)


def _share(a: set[str], b: set[str]) -> float:
    """Dice's coefficient, except that adding a reason to a statement of some length does not make it another one."""
    if a == b:
        return 1.0
    shared, shorter = len(a & b), min(len(a), len(b))
    if shorter >= 3 and shared >= 0.8 * shorter:
        return shared / shorter
    return 2 * shared / (len(a) + len(b))


def shown_groups(findings: Iterable[Finding]) -> list[list[Finding]]:
    """The findings that are not silent, by id, in their order."""
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        if finding.rung != "silent":
            groups.setdefault(finding.id, []).append(finding)
    return list(groups.values())


def as_one(group: Sequence[Finding]) -> Finding:
    first, *others = group
    evidence = (*first.candidate.evidence, *(other.place for other in others))
    return first._replace(candidate=first.candidate._replace(evidence=evidence))
