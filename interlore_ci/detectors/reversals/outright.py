"""The ways in which a statement contradicts a record in so many words."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from interlore_ci.detectors.reversals.choices import (
    PASSING_OVER,
    REMOVING,
    Choice,
    listed,
    name_key,
    other_version,
    read_choices,
    read_name,
    rivals,
    same_name,
    subject_terms,
    technology_kind,
)
from interlore_ci.detectors.reversals.profile import Ban, Profile, is_proper_name, record_title
from interlore_ci.documents.decisions.commitments import CODE, FIELD
from interlore_ci.model.document import Decision, Place
from interlore_ci.text.stance import read_stance
from interlore_ci.text.words import sentences, terms, words

CERTAIN = 0.9
LIKELY = 0.7
_SENTENCES = 3
_ENOUGH_TERMS = 3  # of a longer name, to recognise it in a title


class ChoiceClaim(NamedTuple):
    """One thing that a statement says about a name."""

    choice: Choice
    scope: frozenset[str]  # what else it speaks of
    text: str  # where it says so
    own: Profile | None = None  # set where it is what a record is about


class Clash(NamedTuple):
    against: Place
    confidence: float
    signal: str


class Key(NamedTuple):
    """A claim can clash with a record only if two of their keys have one name, and a term of their scopes in common."""

    name: str
    scope: frozenset[str] = frozenset()  # an empty one meets any


def claims(own: Profile, statement: Decision) -> Iterator[ChoiceClaim]:
    central = own if own.document.kind == "adr" and statement.place == own.place else None
    text = f"{own.document.title}. {statement.text}" if central else statement.text
    if central:
        yield ChoiceClaim(own.choice, _subject(own), text, own)
        for choice in read_choices(record_title(own.document)):
            yield ChoiceClaim(choice, _apart_from(choice.purpose, choice), text, own)
    for sentence in sentences(statement.text)[:_SENTENCES]:
        choices = read_choices(sentence)
        # Under "Non-goals" or among the rejected options, "Replace Redis" means that Redis stays.
        if not statement.stance.chosen and (not choices or read_stance(sentence).chosen):
            continue
        for choice in choices:
            yield ChoiceClaim(choice, _apart_from(choice.purpose, choice), text, central)
        if not choices and ", not " in sentence:  # "Valkey, not Redis, for sessions"
            choice = Choice(given_up=read_name(sentence.partition(", not ")[2]), manner=PASSING_OVER)
            yield ChoiceClaim(choice, _apart_from(subject_terms(terms(sentence)), choice), text)


def commitment_claims(own: Profile, statement: Decision) -> Iterator[ChoiceClaim]:
    """What a task or a field takes up. Its scope is only what it and its document's title name."""
    if CODE in statement.signals:
        return
    choices = []
    for sentence in sentences(statement.text):
        choices += read_choices(sentence)
    label, _, values = statement.text.partition(": ")
    if FIELD in statement.signals and not listed("stack labels").isdisjoint(words(label)):
        for value in values.split(", "):  # "Dependencies: React, Redux"
            if len(terms(value)) == len(words(value)):
                choices.append(Choice(read_name(value)))
    for choice in choices:
        if choice.taken:
            scope = subject_terms(terms(f"{own.document.title} {statement.text}"))
            yield ChoiceClaim(choice, _apart_from(scope, choice), statement.text)


def claim_keys(claim: ChoiceClaim) -> list[Key]:
    """There is a key for each way in which `clash` can find that a claim contradicts a record."""
    choice = claim.choice
    keys = []
    if choice.given_up:
        keys.append(Key(f"takes {name_key(choice.given_up)}", claim.scope))
    if choice.taken:
        keys.append(Key(f"bans {name_key(choice.taken)}", claim.scope))
    if claim.own and choice.manner == REMOVING:
        keys += [Key(f"names {term}", frozenset(choice.purpose)) for term in choice.given_up]
    if claim.own and choice == claim.own.choice:
        keys += _question_keys(claim.own)
    return keys


def record_keys(record: Profile) -> list[Key]:
    keys = _question_keys(record)
    if record.choice.taken:
        keys.append(Key(f"takes {name_key(record.choice.taken)}", _subject(record)))
    keys += [Key(f"bans {name_key(ban.choice.given_up)}", _reach(ban, record)) for ban in record.bans]
    keys += [Key(f"names {term}", record.subject) for term in record.subject | record.built_on]
    return keys


def _question_keys(record: Profile) -> list[Key]:
    """Those that two records share where one is `_other_answer` to the question of the other."""
    taken = record.choice.taken
    keys = []
    if any(term.isdigit() for term in taken):
        keys.append(Key(f"a version of {name_key(taken)}", _subject(record)))
    if kind := technology_kind(taken):
        keys.append(Key(f"a kind of {kind}", _subject(record)))
    if record.titled_purpose:
        keys.append(Key(f"for {' '.join(record.titled_purpose)}", record.subject))
    if len(record.subject) > 1:
        keys.append(Key(f"titled {' '.join(sorted(record.subject))}"))
    return keys


def may_be_certain(claim: ChoiceClaim) -> bool:
    return bool(claim.own and claim.choice.given_up)


def clash(claim: ChoiceClaim, record: Profile) -> Clash | None:
    """How a claim contradicts a record. The examples follow "Use Redis instead of Memcached for sessions"."""
    new, old = claim.choice, record.choice
    if same_name(new.taken, old.taken):
        return None
    is_same_subject = _covers(claim.scope, _subject(record))
    if same_name(new.given_up, old.taken) and is_same_subject:  # "Use Valkey instead of Redis."
        return Clash(record.place, CERTAIN if claim.own else LIKELY, "gives up what the record chose")
    for ban in record.bans:
        if _breaks(claim, ban, record):  # "Use Memcached."
            return Clash(ban.place, LIKELY, "takes what the record ruled out")
    if not claim.own:
        return None
    if _removes_its_subject(claim, record):  # "Remove the Redis sessions."
        return Clash(record.place, CERTAIN, "gives up what the record is named for")
    if signal := _other_answer(claim.own, record):
        return Clash(record.place, LIKELY, signal)
    return None


def _breaks(claim: ChoiceClaim, ban: Ban, record: Profile) -> bool:
    if not same_name(claim.choice.taken, ban.choice.given_up) or same_name(ban.choice.given_up, record.choice.taken):
        return False
    return _covers(claim.scope, _reach(ban, record))


def _reach(ban: Ban, record: Profile) -> frozenset[str]:
    """A ban holds wherever it does not limit itself. An option that lost, lost only for that record's purpose."""
    if ban.choice.manner == PASSING_OVER:
        return _subject(record).union(ban.choice.purpose)
    return frozenset(ban.choice.purpose)


def _removes_its_subject(claim: ChoiceClaim, record: Profile) -> bool:
    name = subject_terms(claim.choice.given_up)
    if claim.choice.manner != REMOVING or not name:
        return False
    if any(name.issubset(ban.choice.given_up) for ban in record.bans):
        return False
    if name <= record.built_on and not claim.choice.purpose:
        return is_proper_name(claim.choice.given_up, claim.text)
    is_named = name <= record.subject or len(name & record.subject) >= _ENOUGH_TERMS
    if not is_named or not _covers(frozenset(claim.choice.purpose), record.subject):
        return False
    return len(name) > 1 or is_proper_name(claim.choice.given_up, claim.text)


def _other_answer(own: Profile, record: Profile) -> str:
    """How a new record answers again the question that the old one answered."""
    new, old = own.choice.taken, record.choice.taken
    if same_name(new, old):
        return ""
    if new and old and _covers(_subject(own), _subject(record)):
        kind = technology_kind(new)
        if other_version(new, old):  # "Use Redis 8", after "Use Redis 7"
            return "takes another version"
        if kind and kind == technology_kind(old) and rivals(new, old):  # "Use Valkey."
            return f"takes another {kind}"
        if own.titled_purpose and own.titled_purpose == record.titled_purpose:  # "Use cookies for sessions."
            return "another choice for the same purpose"
    return "same title" if len(own.subject) > 1 and own.subject == record.subject else ""


def _covers(scope: frozenset[str], subject: frozenset[str]) -> bool:
    """Whether a claim that speaks of `scope` speaks of the subject. One that names no scope speaks of any."""
    if not scope or not subject:
        return True
    return 2 * len(scope & subject) >= min(len(scope), len(subject))


def _subject(record: Profile) -> frozenset[str]:
    """What a record is about, apart from the names that it chooses between."""
    return _subject_of(record.subject, record.choice)


@lru_cache(maxsize=1 << 14)
def _subject_of(title_terms: frozenset[str], choice: Choice) -> frozenset[str]:
    return _apart_from(title_terms.union(choice.purpose), choice)


def _apart_from(scope: Iterable[str], choice: Choice) -> frozenset[str]:
    named = [name_key([term]) for term in (*choice.taken, *choice.given_up)]
    return frozenset(term for term in scope if name_key([term]) not in named)
