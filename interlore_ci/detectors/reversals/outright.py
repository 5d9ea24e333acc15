"""Decisions that contradict a record by name. These need no likeness, so they hold for plans and for tiny logs."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from interlore_ci.detectors.reversals.choices import (
    Choice,
    name_key,
    other_version,
    read_choice,
    read_name,
    rivals,
    same_name,
)
from interlore_ci.detectors.reversals.cues import listed, topic_terms
from interlore_ci.detectors.reversals.profile import Profile
from interlore_ci.detectors.reversals.relations import titled_purpose
from interlore_ci.model.document import Decision
from interlore_ci.text.stance import read_stance
from interlore_ci.text.words import sentences, stems

CERTAIN = 0.9
LIKELY = 0.7
DOUBTFUL = 0.4
_SENTENCES = 3


class Claim(NamedTuple):
    """One thing that a decision says about a name."""

    choice: Choice
    scope: frozenset[str]  # what else it speaks of
    central: bool = False  # it is what a record is about
    titled_purpose: frozenset[str] = frozenset()
    kind_chosen: str = ""


class Clash(NamedTuple):
    confidence: float
    signals: tuple[str, ...]


def claims(profile: Profile, decision: Decision) -> Iterator[Claim]:
    if profile.document.kind == "adr" and decision.place == profile.place:
        yield Claim(profile.choice, _subject(profile), True, titled_purpose(profile), profile.kind_chosen)
    for sentence in sentences(decision.text)[:_SENTENCES]:
        choice = read_choice(sentence)
        if choice != Choice():
            # Under "Non-goals" or among the rejected options, "Replace Redis" means that Redis stays.
            if decision.stance.chosen or not read_stance(sentence).chosen:
                yield Claim(choice, frozenset(choice.purpose))
        elif decision.stance.chosen:
            for phrase in (phrase for phrase in decision.stance.rejected if phrase in sentence):
                name = read_name(phrase)
                yield Claim(Choice(given_up=name), _scope(topic_terms(sentence), set(name)))


def choice_keys(choice: Choice, kind_chosen: str) -> list[str]:
    """Two choices that clash share one of these."""
    keys = [name_key(name) for name in choice if name]
    return list(dict.fromkeys([*keys, kind_chosen] if kind_chosen else keys))


def clash(claim: Claim, record: Profile) -> Clash | None:
    """Each example follows the record "Use Redis instead of Memcached for sessions"."""
    new, old = claim.choice, record.choice
    if same_name(new.taken, old.taken):
        return None
    if gives_up := same_name(new.given_up, old.taken):  # "Use Valkey instead of Redis."
        signal = "gives up what the record chose"
    elif same_name(new.taken, old.given_up):  # "Use Memcached."
        signal = "takes what the record gave up"
    elif claim.central and other_version(new.taken, old.taken):  # "Use Redis 8", after "Use Redis 7"
        signal = "takes another version"
    elif new.taken and old.taken and claim.titled_purpose and claim.titled_purpose == titled_purpose(record):
        return Clash(LIKELY, ("another choice for the same purpose",))  # "Use cookies for sessions."
    elif claim.kind_chosen and claim.kind_chosen == record.kind_chosen and rivals(new.taken, old.taken):
        signal = f"takes another {claim.kind_chosen}"  # "Use Valkey."
    else:
        return None
    subject = _subject(record)
    if not claim.scope or 2 * len(claim.scope & subject) >= min(len(claim.scope), len(subject)) > 0:
        # The other kinds are too rare in real logs to know how often they are right.
        return Clash(CERTAIN if claim.central and gives_up else LIKELY, (signal, "same purpose"))
    if not subject or not claim.scope.isdisjoint(subject):
        return Clash(LIKELY, (signal,))
    return Clash(DOUBTFUL, (signal, "another purpose"))


def title_clash(profile: Profile, record: Profile) -> Clash | None:
    """Between records that are alike: "Remove the nightly export" after "Nightly export through a queue"."""
    name, purpose = profile.choice.given_up, profile.choice.purpose
    if not name or same_name(name, record.choice.taken) or not set(name).isdisjoint(record.choice.given_up):
        return None
    elsewhere = purpose and record.choice.purpose and set(purpose).isdisjoint(record.topic.split())
    is_named = set(name) <= set(record.title.split()) and not elsewhere
    return Clash(CERTAIN, ("gives up what the record is named for",)) if is_named else None


def _subject(record: Profile) -> frozenset[str]:
    """What a record is about, apart from the names that it chooses between."""
    choice = record.choice
    return _scope([*record.title.split(), *choice.purpose], {*choice.taken, *choice.given_up})


def _scope(terms: Sequence[str], named: set[str]) -> frozenset[str]:
    keys = {name_key([name]) for name in named}
    return frozenset(term for term in terms if name_key([term]) not in keys) - _filler()


@cache
def _filler() -> frozenset[str]:
    sections = ("choosing", "giving up", "opening", "kinds of thing")
    return frozenset(term for section in sections for term in stems(" ".join(listed(section))))
