"""The ways in which a statement contradicts a record in so many words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from interlore_ci.detectors.reversals.choices import (
    Choice,
    name_key,
    other_version,
    read_choices,
    read_name,
    rivals,
    same_name,
    subject_terms,
    technology_kind,
)
from interlore_ci.detectors.reversals.profile import Ban, Profile, proper_terms, record_title
from interlore_ci.model.document import Decision
from interlore_ci.model.place import Place
from interlore_ci.text.stance import read_stance
from interlore_ci.text.words import sentences

CERTAIN = 0.9
LIKELY = 0.7
_SENTENCES = 3
_SERIES = 3  # so many shared terms make two titles one, with a word changed


class Claim(NamedTuple):
    """One thing that a statement says about a name."""

    choice: Choice
    scope: frozenset[str]  # what else it speaks of
    is_proper: bool  # it gives up something that is written as a name
    own: Profile | None = None  # set where it is what a record is about


class Clash(NamedTuple):
    against: Place
    confidence: float
    signal: str


def claims(own: Profile, statement: Decision) -> Iterator[Claim]:
    proper = proper_terms(f"{own.document.title}. {statement.text}")

    def claim(choice: Choice, scope: frozenset[str], central: Profile | None = None) -> Claim:
        is_proper = proper.issuperset(choice.given_up) or bool(technology_kind(choice.given_up))
        return Claim(choice, _apart_from(scope, choice), is_proper, central)

    central = own if own.document.kind == "adr" and statement.place == own.place else None
    if central:
        yield claim(own.choice, _subject(own), own)
        for choice in read_choices(record_title(own.document)):
            yield claim(choice, frozenset(choice.purpose), own)
    for sentence in sentences(statement.text)[:_SENTENCES]:
        choices = read_choices(sentence)
        # Under "Non-goals" or among the rejected options, "Replace Redis" means that Redis stays.
        if choices and (statement.stance.chosen or not read_stance(sentence).chosen):
            yield from (claim(choice, frozenset(choice.purpose), central) for choice in choices)
        elif not choices and statement.stance.chosen and ", not " in sentence:  # "Valkey, not Redis, for sessions"
            name = read_name(sentence.partition(", not ")[2])
            yield claim(Choice(given_up=name, manner="passing over"), subject_terms(sentence))


def claim_keys(claim: Claim) -> set[str]:
    """A claim shares one of these with any record that it clashes with."""
    choice = claim.choice
    keys = {name_key(choice.taken), name_key(choice.given_up)}
    if claim.own:
        keys.add(technology_kind(choice.taken))
        keys.update(name_key([term]) for term in (*claim.own.subject, *choice.given_up))
    return keys - {""}


def record_keys(record: Profile) -> set[str]:
    keys = {name_key(record.choice.taken), technology_kind(record.choice.taken)}
    keys.update(name_key([term]) for term in record.subject)
    keys.update(name_key(ban.choice.given_up) for ban in record.bans)
    return keys - {""}


def clash(claim: Claim, record: Profile) -> Clash | None:
    """Each example follows the record "Use Redis instead of Memcached for sessions"."""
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


def _breaks(claim: Claim, ban: Ban, record: Profile) -> bool:
    """A ban holds wherever it does not limit itself. An option that lost, lost only for that record's purpose."""
    if not same_name(claim.choice.taken, ban.choice.given_up) or same_name(ban.choice.given_up, record.choice.taken):
        return False
    if ban.choice.manner == "passing over":
        return _covers(claim.scope, _subject(record).union(ban.choice.purpose))
    return not ban.choice.purpose or _covers(claim.scope, frozenset(ban.choice.purpose))


def _removes_its_subject(claim: Claim, record: Profile) -> bool:
    name = subject_terms(" ".join(claim.choice.given_up))
    if claim.choice.manner != "removing" or not name or (len(name) == 1 and not claim.is_proper):
        return False
    if any(name.intersection(ban.choice.given_up) for ban in record.bans):
        return False
    is_named = name <= record.subject or len(name & record.subject) >= _SERIES
    return is_named and _covers(frozenset(claim.choice.purpose), record.subject)


def _other_answer(own: Profile, record: Profile) -> str:
    """How a new record answers again the question that the old one answered."""
    new, old = own.choice.taken, record.choice.taken
    if same_name(new, old):
        return ""
    if new and old and _covers(_subject(own), _subject(record)):
        if other_version(new, old):  # "Use Redis 8", after "Use Redis 7"
            return "takes another version"
        if (kind := technology_kind(new)) and kind == technology_kind(old) and rivals(new, old):
            return f"takes another {kind}"
    purpose = _titled_purpose(own)
    if new and old and purpose and purpose == _titled_purpose(record) and _subject(own) == _subject(record):
        return "another choice for the same purpose"  # "Use cookies for sessions."
    if len(own.subject) > 1 and own.subject == record.subject:
        return "same title"
    if len(own.subject & record.subject) >= _SERIES and len(own.subject - record.subject) == 1 and len(record.subject - own.subject) == 1:
        return "same title but one word"
    return ""


def _titled_purpose(record: Profile) -> frozenset[str]:
    """A purpose that only the decision states is often the whole project, which says nothing."""
    return record.subject.intersection(record.choice.purpose)


def _covers(scope: frozenset[str], subject: frozenset[str]) -> bool:
    """Whether a claim that speaks of `scope` speaks of the subject. One that names no scope speaks of any."""
    if not scope or not subject:
        return True
    return 2 * len(scope & subject) >= min(len(scope), len(subject))


def _subject(record: Profile) -> frozenset[str]:
    """What a record is about, apart from the names that it chooses between."""
    return _apart_from(record.subject.union(record.choice.purpose), record.choice)


def _apart_from(scope: frozenset[str], choice: Choice) -> frozenset[str]:
    named: Sequence[str] = [name_key([term]) for term in (*choice.taken, *choice.given_up)]
    return frozenset(term for term in scope if name_key([term]) not in named)
