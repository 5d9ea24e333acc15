"""Ids that survive moves, rewording and rebases."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cache

from interlore_ci.model.finding import Finding, Signature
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


def identify(signature: Signature, known: Iterable[tuple[str, Signature]], otherwise: str = "") -> str:
    """The id of the first known signature that this one matches; `known` is oldest first."""
    for finding_id, stored in known:
        if same_finding(signature, stored):
            return finding_id or fresh_id(signature)
    return otherwise or fresh_id(signature)


class Identities:
    """`identify` for many findings: each is compared only with the known ones that share a word of its subject."""

    def __init__(self, known: Sequence[tuple[str, Signature]]) -> None:
        self._known = known
        self._positions: dict[object, list[int]] = {}
        for position, (_, signature) in enumerate(known):
            for key in (signature, *(_subject(signature) or [None])):
                self._positions.setdefault(key, []).append(position)

    def of(self, signature: Signature) -> str:
        exact = self._positions.get(signature)
        if exact:  # two look-alikes that were first seen together keep their own ids
            return self._known[exact[0]][0]
        subject = _subject(signature)
        if not subject:
            return identify(signature, self._known)
        near: set[int] = set()
        for key in (None, *subject):  # None holds those with no subject
            near.update(self._positions.get(key, ())[:MOST_COMPARED])
        return identify(signature, (self._known[at] for at in sorted(near)))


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
