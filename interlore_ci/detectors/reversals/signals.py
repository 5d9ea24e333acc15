"""Signs that a new record takes the place of an old one, and the confidence that they add up to."""

from collections import Counter
from collections.abc import Container, Mapping
from functools import cache
from math import exp, log, sqrt

from interlore_ci.detectors.odds import log_odds
from interlore_ci.detectors.reversals.cues import has_cue
from interlore_ci.detectors.reversals.profile import TITLE_WEIGHT, Profile
from interlore_ci.detectors.reversals.relations import days_between
from interlore_ci.model.cues import cue_lists
from interlore_ci.text.similarity import Vector, Weights

# The likeness that the nearest unrelated record has by chance. A small log has no runner-up to show it.
_CHANCE = 0.08
_CLEAR_LEAD = 2.5  # times the runner-up's likeness; the second record of a series often leads by more
_ENOUGH_CODE = 4
# Any neighbour touches most of a choice that has only this many terms. So that counts half.
_BRIEF_CHOICE = 2
_YEAR = 365
_SHORT_LOG = 40  # records; among fewer, the nearest comes no closer by chance as the log grows
_WORTH_NAMING = 0.5


def pair_signals(new: Profile, old: Profile, weights: Weights, likeness: float, runner_up: float) -> dict[str, float]:
    """Each example follows the record "Poll the feed every minute"."""
    choice = _damped(terms_vector(f"{old.title} " * TITLE_WEIGHT + old.statement, weights))
    title, old_title = _subject(new), _subject(old)
    telling, given_up = new.telling, set(new.choice.given_up)
    code = set(old.decided_code.splitlines()).intersection(f"{new.decided_code}\n{new.other_code}".splitlines())
    return {
        # "Subscribe to the feed"
        "same topic": sqrt(likeness),
        # No other record is about the feed.
        "no other record comes close": log(min(max(likeness, 0.02) / max(runner_up, _CHANCE), _CLEAR_LEAD)),
        # "Poll the feed every hour"
        "same title": len(title & old_title) / max(1, len(title | old_title)),
        # Both name `FeedPoller`.
        "names the same code": min(len(code), _ENOUGH_CODE) / _ENOUGH_CODE,
        # "Context: polling the feed is slow."
        "finds fault with the old choice": _spoken_of(choice, telling.complaints),
        # "We originally polled the feed."
        "tells the old choice as history": _spoken_of(choice, telling.memories),
        # "Decision: remove the job that polls the feed every minute."
        "removes the old choice": _spoken_of(choice, telling.removals),
        # "Consequences: we do not poll the feed."
        "does without the old choice": _spoken_of(choice, telling.denials),
        # "We will subscribe instead of polling."
        "turns down the old choice": _spoken_of(choice, " ".join([new.turned_down, *given_up])),
        # "Drop polling"
        "gives up what the old title names": len(given_up & old_title) / max(1, len(given_up)),
        # A series is written in one go.
        "returns to the topic much later": min(max(days_between(old, new), 0), _YEAR) / _YEAR,
        # The more records there are, the closer the nearest comes by chance.
        "long log": log(max(weights.size, _SHORT_LOG)),
        **dict(telling.marks),
    }


def terms_vector(terms: str, weights: Weights) -> Vector:
    return weights.vector(Counter(terms.split()))


def topic_vector(profile: Profile, weights: Weights) -> Vector:
    return terms_vector(f"{profile.topic} {profile.repeats}", weights)


def _subject(record: Profile) -> set[str]:
    """The records of a series often open alike: "Add support for ..."."""
    return {term for term in record.title.split() if not has_cue("title filler", [term])}


def _damped(vector: Vector) -> Vector:
    scale = sqrt(len(vector) / (len(vector) + _BRIEF_CHOICE))
    return {term: weight * scale for term, weight in vector.items()}


def _spoken_of(choice: Vector, sentences: str) -> float:
    """The most of the choice that one sentence names."""
    return sqrt(max((_share(choice, set(sentence.split())) for sentence in sentences.splitlines()), default=0))


def _share(vector: Vector, found: Container[str]) -> float:
    """How much of the vector's weight lies on these terms."""
    return sum(weight * weight for term, weight in vector.items() if term in found)


def chance(signals: Mapping[str, float]) -> float:
    return 1 / (1 + exp(-log_odds(signals, signal_weights())))


@cache
def signal_weights() -> dict[str, float]:
    lines = (line.partition(" ") for line in cue_lists("reversal_weights")["weights"])
    return {name: float(weight) for weight, _, name in lines}


def strongest(signals: Mapping[str, float]) -> tuple[str, ...]:
    """The names of the signals that count for something, strongest first."""
    parts = {name: signal_weights().get(name, 0) * value for name, value in signals.items()}
    return tuple(sorted((name for name in parts if parts[name] >= _WORTH_NAMING), key=lambda name: -parts[name]))
