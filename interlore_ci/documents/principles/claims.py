"""What each sentence of a principle rules out or fixes, and all the claims gathered into indexes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from interlore_ci.documents.limits import read_limits
from interlore_ci.documents.principles.cues import is_normative, listed, without_numbering
from interlore_ci.documents.principles.named import read_code_bans, read_stack
from interlore_ci.documents.principles.prohibitions import Prohibition, prohibitions
from interlore_ci.model.principle import Bag, Claims, ForbiddenThing, Principle
from interlore_ci.text.reading import CHOSEN, DETAIL, REJECTED, Reading, Span, weight

_LONG_SENTENCE, _LONG_PASSAGE = 40, 110  # words
_UNCLEAR = frozenset(("described", "vague", "bare verb"))  # traits
_SHORT_FILE = 300  # words
_WIDESPREAD = 0.08  # a sense in this share of the principles is the project's subject, not one rule's


def read_claims(principles: Sequence[Principle], readings: Sequence[Reading]) -> Claims:
    topics = tuple(map(_topic, principles, readings))
    ruled_out = tuple(map(_ruled_out, readings))
    written: list[str] = []
    for reading in readings:
        written += reading.sentences
    is_short = sum(len(reading.words) for reading in readings) <= _SHORT_FILE
    weights = _local_weights(readings, topics)
    claims = Claims({}, [], [], {}, topics, ruled_out, weights, is_short, tuple(written), _stances(readings))
    favoured = _favoured(readings)
    bans = []
    for index, (principle, reading) in enumerate(zip(principles, readings, strict=True)):
        for part in prohibitions(reading):
            if _is_ban(principle, reading, part):
                is_favoured = bool(set.intersection(*(favoured.get(sense, set()) for sense in part.core)))
                bans.append(_claim(index, principle, reading, part, is_favoured))
        claims.banned_code.extend(read_code_bans(index, principle))
        claims.stack.extend(read_stack(index, principle, reading))
        for limit in read_limits(index, reading):
            claims.limits.setdefault(limit.unit, []).append(limit)
    for claim in _sharing_exceptions(bans, principles):
        for sense in claim.core:
            claims.forbidden.setdefault(sense, []).append(claim)
    return claims


def _sharing_exceptions(bans: Sequence[ForbiddenThing], principles: Sequence[Principle]) -> Iterator[ForbiddenThing]:
    """Gives a summary's "no panics" the exceptions of "never panic, except at start-up"."""
    excuses = {}
    for ban in bans:
        if "has exceptions" in ban.traits:
            excuses[principles[ban.principle].scope, ban.core] = ban.unless
    for ban in bans:
        key = principles[ban.principle].scope, ban.core
        if key in excuses and "has exceptions" not in ban.traits:
            yield ban._replace(unless=ban.unless + excuses[key], traits=(*ban.traits, "has exceptions"))
        else:
            yield ban


def _stances(readings: Sequence[Reading]) -> dict[str, dict[int, float]]:
    """By sense and side: its weight in each sentence of the principles."""
    found: dict[str, dict[int, float]] = {}
    number = 0
    for reading in readings:
        for sentence in range(len(reading.sentences)):
            for key, value in reading.bag(sided=True, sentence=sentence).items():
                found.setdefault(key, {})[number] = value
            number += 1
    return found


def _ruled_out(reading: Reading) -> frozenset[str]:
    rejected = [span for span in reading.spans if span.side == REJECTED]
    return frozenset(_substance(reading, rejected))


def _topic(principle: Principle, reading: Reading) -> frozenset[str]:
    around = Reading(f"{without_numbering(principle.section)} {principle.context}")
    return frozenset((*reading.terms(), *around.terms()))


def _local_weights(readings: Sequence[Reading], topics: Sequence[frozenset[str]]) -> Bag:
    """The weight of each sense, lowered by up to half for one that is all over the principles."""
    counts: Counter[str] = Counter()
    for reading in readings:
        counts.update(reading.terms())
    for topic in topics:
        for sense in topic:
            counts.setdefault(sense, 1)
    least = max(4.0, _WIDESPREAD * len(readings))
    return {sense: weight(sense) * min(1.0, max(0.5, (least / n) ** 0.5)) for sense, n in counts.items()}


def _favoured(readings: Sequence[Reading]) -> dict[str, set[tuple[int, int]]]:
    """For each sense, the spans that speak of it without ruling it out."""
    found: dict[str, set[tuple[int, int]]] = {}
    for index, reading in enumerate(readings):
        for sense, span in zip(reading.senses, reading.span_at, strict=True):
            if sense and span.side == CHOSEN and span.role <= DETAIL:
                found.setdefault(sense, set()).add((index, span.start))
    return found


def _is_ban(principle: Principle, reading: Reading, part: Prohibition) -> bool:
    """False where the negation only describes, or does not say what it rules out: "no unnecessary steps"."""
    sentence = reading.sentences[part.span.sentence]
    if not _UNCLEAR.isdisjoint(part.traits) or sentence.count(" ") > _LONG_SENTENCE:
        return False
    return not principle.describes or is_normative(sentence)


def _claim(index: int, principle: Principle, reading: Reading, part: Prohibition, is_favoured: bool) -> ForbiddenThing:
    """`is_favoured`: the principles also speak well of the thing."""
    own = {*part.core, *part.subject}

    def others(senses: Sequence[str]) -> tuple[str, ...]:
        return tuple(sense for sense in dict.fromkeys(senses) if sense not in own)

    chosen = []
    for span in reading.spans:
        if span.side == CHOSEN and span.role <= DETAIL:
            chosen.append(span)
    if "contrast" in part.traits:
        beside = [span for span in chosen if span.sentence == part.span.sentence]
    else:
        beside = []
    instead = others(_substance(reading, beside or chosen))
    excuses = [part.unless]
    for exception in principle.exceptions:
        excuses += excepted(exception)
    unless = tuple(filter(None, map(others, excuses)))
    traits = list(part.traits)
    if is_favoured:
        traits.append("favoured elsewhere")
    if principle.exceptions:
        traits.append("has exceptions")
    if len(reading.words) > _LONG_PASSAGE:
        traits.append("long passage")
    sentence, core = reading.sentences[part.span.sentence], tuple(dict.fromkeys(part.core))
    return ForbiddenThing(index, sentence, core, others(part.qualifiers), part.subject, instead, unless, tuple(traits))


def _substance(reading: Reading, spans: Sequence[Span]) -> tuple[str, ...]:
    senses: list[str] = []
    for span in spans:
        senses += reading.substance(span.start, span.end)
    return tuple(senses)


def excepted(sentence: str) -> list[tuple[str, ...]]:
    """Each case after "except" or "unless"; the whole of a sentence that allows something."""
    reading = Reading(sentence)
    starts = {phrase.split()[0] for phrase in listed("exception")}
    start = next((at + 1 for at, word in enumerate(reading.words) if word in starts), 0)
    ors = []
    for at, word in enumerate(reading.words):
        if 0 < start < at and word == "or":
            ors.append(at)
    return [reading.terms(*case) for case in pairwise((start, *ors, len(reading.words)))]
