"""What each sentence of a principle asks for, and all the claims gathered into indexes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from interlore_ci.documents.principles.cues import has_phrase, is_normative, listed, without_numbering
from interlore_ci.documents.principles.limits import read_limits
from interlore_ci.documents.principles.prohibitions import Part, prohibitions
from interlore_ci.model.principle import Bag, Claim, Claims, Principle
from interlore_ci.text.reading import CHOSEN, DETAIL, REJECTED, REMOVED, Reading, Span
from interlore_ci.text.senses import weight

_SLOGAN, _LONG_SENTENCE, _LONG_PASSAGE = 8, 40, 110  # words
_LACKS = ("no", "non")
_SHORT_FILE = 300  # words
_WIDESPREAD = 0.08  # a sense in this share of the principles is the project's subject, not one rule's


def read_claims(principles: Sequence[Principle], readings: Sequence[Reading]) -> Claims:
    topics = tuple(_topic(principle, reading) for principle, reading in zip(principles, readings, strict=True))
    ruled_out = tuple(frozenset(_substance(r, [s for s in r.spans if s.side == REJECTED])) for r in readings)
    written = tuple(sentence for reading in readings for sentence in reading.sentences)
    is_short = sum(len(reading.words) for reading in readings) <= _SHORT_FILE
    weights = _local_weights(readings, topics)
    claims = Claims({}, {}, {}, {}, topics, ruled_out, weights, is_short, written, _stances(readings))
    favoured = _favoured(readings)
    bans = []
    for index, (principle, reading) in enumerate(zip(principles, readings, strict=True)):
        for part in prohibitions(reading):
            elsewhere = set.intersection(*(favoured.get(sense, set()) for sense in part.core))
            traits = ("favoured elsewhere",) * bool(elsewhere) + ("favoured all over",) * (len(elsewhere) > 2)
            bans.append(_claim(index, principle, reading, part._replace(traits=part.traits + traits)))
        for part in _requirements(reading, principle.describes):
            claim = _claim(index, principle, reading, part)
            for sense in claim.core:
                claims.required.setdefault(sense, []).append(claim)
            for axis, pole, at in reading.poles:
                if part.span.start <= at < part.span.end:
                    claims.poles.setdefault(axis, []).append((pole, _without(claim, reading.senses[at])))
        for limit in read_limits(index, reading):
            claims.limits.setdefault(limit.unit, []).append(limit)
    for claim in _sharing_exceptions(bans, principles):
        for sense in claim.core:
            claims.forbidden.setdefault(sense, []).append(claim)
    return claims


def _sharing_exceptions(bans: Sequence[Claim], principles: Sequence[Principle]) -> Iterator[Claim]:
    """A summary's "no panics" has the exceptions of "never panic, except at start-up"."""
    keys = [(principles[ban.principle].scope, ban.core) for ban in bans]
    excuses = {key: ban.unless for key, ban in zip(keys, bans, strict=True) if "has exceptions" in ban.traits}
    for key, ban in zip(keys, bans, strict=True):
        inherits = key in excuses and "has exceptions" not in ban.traits
        yield (
            ban._replace(unless=ban.unless + excuses[key], traits=(*ban.traits, "has exceptions")) if inherits else ban
        )


def _without(claim: Claim, pole: str) -> Claim:
    """What is left says where the pole applies: "config" in "TOML for config"."""
    core, qualifiers = (tuple(sense for sense in senses if sense != pole) for senses in (claim.core, claim.qualifiers))
    return claim._replace(core=core, qualifiers=qualifiers)


def _stances(readings: Sequence[Reading]) -> dict[str, dict[int, float]]:
    bags = (reading.bag(sided=True, sentence=n) for reading in readings for n in range(len(reading.sentences)))
    found: dict[str, dict[int, float]] = {}
    for number, bag in enumerate(bags):
        for key, value in bag.items():
            found.setdefault(key, {})[number] = value
    return found


def _topic(principle: Principle, reading: Reading) -> frozenset[str]:
    around = Reading(f"{without_numbering(principle.section)} {principle.context}")
    return frozenset((*reading.terms(), *around.terms()))


def _local_weights(readings: Sequence[Reading], topics: Sequence[frozenset[str]]) -> Bag:
    counts = Counter(sense for reading in readings for sense in reading.terms())
    counts.update({sense for topic in topics for sense in topic if sense not in counts})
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


def _requirements(reading: Reading, describes: bool) -> Iterator[Part]:
    for number, sentence in enumerate(reading.sentences):
        if has_phrase(sentence, "permission") or sentence.endswith(("n't", "?")):
            continue
        if describes and not is_normative(sentence):
            continue
        binding = not set(reading.words_of(CHOSEN, number)).isdisjoint(listed("binding"))
        spans = [s for s in reading.spans if s.sentence == number and s.side == CHOSEN and s.role <= DETAIL]
        rest = _substance(reading, spans)
        for span in spans:
            # "No-shell clients" and "non-blocking calls" do not ask for a shell or for blocking.
            lacking = {reading.senses[at + 1] for at in range(span.start, span.end - 1) if reading.words[at] in _LACKS}
            if core := tuple(sense for sense in reading.substance(span.start, span.end) if sense not in lacking):
                yield Part(span, core, rest, (), ("binding",) * binding)


def _claim(index: int, principle: Principle, reading: Reading, part: Part) -> Claim:
    own = {*part.core, *part.subject}
    other_side = REJECTED if part.span.side == CHOSEN else CHOSEN
    opposite = [span for span in reading.spans if span.side == other_side and span.role <= DETAIL]
    beside = [span for span in opposite if span.sentence == part.span.sentence] if "contrast" in part.traits else []
    excuses = (part.unless, *(case for sentence in principle.exceptions for case in excepted(sentence)))
    qualifiers, instead, *unless = (
        tuple(sense for sense in dict.fromkeys(senses) if sense not in own)
        for senses in (part.qualifiers, _substance(reading, beside or opposite), *excuses)
    )
    traits = part.traits + ("has exceptions",) * bool(principle.exceptions) + ("leads",) * (part.span.role < DETAIL)
    sentence = reading.sentences[part.span.sentence]
    traits += ("long sentence",) * (sentence.count(" ") > _LONG_SENTENCE)
    traits += ("long passage",) * (len(reading.words) > _LONG_PASSAGE)
    traits += ("tour of the repository",) * (principle.describes and not is_normative(sentence))
    traits += ("no word of command",) * (not is_normative(sentence) and not principle.negative)
    traits += ("drops something",) * any(s.side == REMOVED and s.sentence == part.span.sentence for s in reading.spans)
    traits += ("slogan",) * (sentence.count(" ") < _SLOGAN)
    traits += ("about code",) * (sentence.count("`") > 2)
    core = tuple(dict.fromkeys(part.core))
    return Claim(index, sentence, core, qualifiers, part.subject, instead, tuple(filter(None, unless)), traits)


def _substance(reading: Reading, spans: Sequence[Span]) -> tuple[str, ...]:
    return tuple(sense for span in spans for sense in reading.substance(span.start, span.end))


def excepted(sentence: str) -> list[tuple[str, ...]]:
    """Each case after "except" or "unless"; the whole of a sentence that allows something."""
    reading = Reading(sentence)
    starts = {phrase.split()[0] for phrase in listed("exception")}
    start = next((at + 1 for at, word in enumerate(reading.words) if word in starts), 0)
    ors = [at for at, word in enumerate(reading.words) if 0 < start < at and word == "or"]
    return [reading.terms(*case) for case in pairwise((start, *ors, len(reading.words)))]
