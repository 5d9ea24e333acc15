"""A `Conflict/Risk:` line in which the author names a principle that the work goes against."""

from collections.abc import Iterator

from interlore_ci.detectors.drift_signals import Hit
from interlore_ci.documents.principles.cues import without_numbering
from interlore_ci.model.principle import Baseline, Principle
from interlore_ci.text.reading import CHOSEN, Reading
from interlore_ci.text.senses import pattern_of, weight, word_set
from interlore_ci.text.words import sentences

ADMITTED = 0.7
MENTIONED = 0.3  # the line names a principle, but only as a risk
_LONGEST = 1000  # characters of the line that are read
_NAME_WORDS = 8


def admission_hit(text: str, baseline: Baseline, path: str) -> Hit | None:
    reading = Reading(text[:_LONGEST])
    if not reading.words or reading.words[0] in word_set("no conflict"):
        return None
    written = [f" {' '.join(pattern_of(sentence))} " for sentence in reading.sentences]
    hits = []
    for principle, topic in zip(baseline.principles, baseline.claims.topics, strict=True):
        if not principle.scope.covers(path) or topic.isdisjoint(reading.at):
            continue
        for name, quote in _names(principle, one_word="principl" in reading.at):
            for number in (number for number, sentence in enumerate(written) if f" {name} " in sentence):
                admits = _admits(reading.words_of(CHOSEN, number))
                signals = {"names the principle": 1.0, "admits a conflict": float(admits)}
                hits.append(Hit("admission", ADMITTED if admits else MENTIONED, principle, quote, signals))
    return max(hits, key=lambda hit: hit.confidence, default=None)


def _admits(said: list[str]) -> bool:
    is_unsure = not (word_set("hedge") | word_set("only a risk")).isdisjoint(said)
    return not word_set("admits").isdisjoint(said) and not is_unsure


def _names(principle: Principle, one_word: bool) -> Iterator[tuple[str, str]]:
    """The stems of its short sentences and of its heading, each with the sentence to quote for it."""
    own = sentences(principle.text[:_LONGEST])
    for name, quote in (*zip(own, own, strict=True), (without_numbering(principle.section), own[0])):
        pattern = pattern_of(name.partition(" (")[0]) if name.count(" ") < _NAME_WORDS else ()
        if pattern and (one_word or (len(pattern) > 1 and sum(map(weight, pattern)) > 1)):
            yield " ".join(pattern), quote
