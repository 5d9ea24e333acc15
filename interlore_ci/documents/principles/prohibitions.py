"""The things that a principle rules out, one by one."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from interlore_ci.documents.principles.cues import listed
from interlore_ci.model.principle import FLAT_BAN
from interlore_ci.text.reading import BY_PARENT, CHOSEN, DETAIL, REJECTED, Reading, Span, pattern_of, weight, word_class
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import terms

_CODE = re.compile(r"`([^`]{2,60})`")
_GLOSS = re.compile(r"\((?!e\.g|such as|like |including )([^(),`]{2,80})\)")
_LIFTS_A_BAN = ("without", "outside")
_RELATIVES = frozenset(("that", "which", "whose"))
_MOST_CORE = 5
_MOST_ITEMS = 40

Terms = tuple[str, ...]


class Prohibition(NamedTuple):
    """What one stretch of a principle rules out. With the rest of its principle it becomes a `ForbiddenThing`."""

    span: Span
    core: Terms
    qualifiers: Terms
    subject: Terms
    traits: Terms
    unless: Terms = ()  # "review" in "never merge without review"


def prohibitions(reading: Reading) -> Iterator[Prohibition]:
    for (side, role, *_), group in groupby(reading.spans, lambda span: span[2:]):
        if side != REJECTED or role > DETAIL:
            continue
        spans = _listed(reading, list(group))
        subject = _subject(reading, spans[0])
        kind = _kind(reading, spans[0], bool(subject))
        if kind == "passive":
            carried = subject[-3:]
        else:
            carried = _carried_subject(reading, spans)
        for part in _items(reading, spans):
            if carried:
                # "Secrets must not be committed" forbids committing secrets.
                traits = tuple(trait for trait in part.traits if trait not in ("bare verb", "starts with a verb"))
                if kind == "passive":
                    traits += ("firm",)
                yield part._replace(core=(*carried, *part.core), traits=(*traits, kind))
            elif subject and "bare verb" in part.traits and part.core:
                # "Frontends never persist" forbids that frontends persist.
                yield part._replace(core=(*subject[-2:], *part.core), traits=(kind, "with its subject"))
            elif part.core:
                traits = (kind,)
                if spans[0].cue in ("over", "to"):
                    traits += ("preference",)
                if kind == "firm" and _is_flat(reading, spans[0], part):
                    traits += (FLAT_BAN,)
                yield part._replace(subject=subject, traits=traits + part.traits)
        for part in _literals(reading, spans):
            yield part._replace(subject=subject, traits=(kind, *part.traits))


def _listed(reading: Reading, spans: list[Span]) -> list[Span]:
    """The spans that name what is ruled out.

    That leaves out a gloss, as in "without a restart (hot reload)", and the list in "no helpers that touch A, B or C".
    """
    glosses = [terms(gloss) for gloss in _GLOSS.findall(reading.sentences[spans[0].sentence])]
    kept: list[Span] = []
    for span in spans:
        said = reading.words[span.start : span.end]
        if not kept or terms(" ".join(said)) not in glosses:
            kept.append(span)
        if not _RELATIVES.isdisjoint(said):
            break
    return kept


def _is_flat(reading: Reading, span: Span, part: Prohibition) -> bool:
    """Whether the ban opens its sentence, is of having the thing at all, and adds at most a purpose: "to track X"."""
    if not {"conditional", "forbids removing"}.isdisjoint(part.traits):
        return False
    if "starts with a verb" in part.traits and reading.words[span.start] not in word_class("takes up"):
        return False
    sentence = []
    for at, other in enumerate(reading.span_at):
        if other.sentence == span.sentence:
            sentence.append(at)
    if reading.substance(sentence[0], span.start):
        return False
    joints = []
    for word in reading.words[span.start : sentence[-1] + 1]:
        if word in word_class("starts a qualifier"):
            joints.append(word)
    return not part.qualifiers or joints[:1] == ["to"]


def _negates_verb(reading: Reading, span: Span) -> bool:
    if span.cue == "not":
        return span.start < 2 or reading.words[span.start - 2] in listed("auxiliaries")
    return span.cue in listed("negates a verb")


def _subject(reading: Reading, span: Span) -> Terms:
    """The words just before a negated verb: "Plugins | must not | call the kernel"."""
    if span.start < 2 or not _negates_verb(reading, span) or not reading.span_at[span.start - 1].start:
        return ()
    before = reading.span_at[reading.span_at[span.start - 1].start - 1]
    written = reading.sentences[span.sentence].lower().replace("’", "'").replace("`", "")
    joined = before.sentence == span.sentence and f"{reading.words[before.end - 1]} {span.cue}" in written
    if joined:
        return reading.substance(before.start, before.end)
    return ()


def _carried_subject(reading: Reading, spans: Sequence[Span]) -> Terms:
    """ "Credentials live in the keychain, never in files" forbids credentials in files."""
    first = spans[0]
    if first.cue not in ("not", "never") or len(reading.substance(first.start, spans[-1].end)) > 2:
        return ()
    clause = next((s for s in reading.spans if s.sentence == first.sentence and s.side == CHOSEN), first)
    verbs = (at for at in range(clause.start, clause.end - 1) if reading.words[at] in word_class("follows a subject"))
    if clause.end < first.start:
        return reading.substance(clause.start, next(verbs, clause.start))[-2:]
    return ()


def _kind(reading: Reading, span: Span, has_subject: bool) -> str:
    """How firmly the thing is ruled out: "never X" is firm, "Y, not X" a contrast, "it is not X" only described."""
    stance = word_lists("text/stance")
    if span.cue == BY_PARENT or span.cue in stance["verdict"]:
        return "firm"
    before, first = reading.words[max(0, span.start - 2) : span.start], reading.words[span.start]
    if span.cue == "without" or before == ["with", "no"]:
        return "without"
    if span.cue not in stance["negation"]:
        return "contrast"
    if has_subject and (first in listed("starts a passive") or (first.endswith("ed") and not first.endswith("eed"))):
        return "passive"
    if span.cue not in ("no", "never") and not set(before).isdisjoint(listed("describes")):
        return "described"
    if span.cue == "not" and not _negates_verb(reading, span):
        return "contrast"
    return "firm"


def _items(reading: Reading, spans: Sequence[Span]) -> Iterator[Prohibition]:
    """Each thing in "telemetry, ads or remote fonts"; each verb with each object in "save or send chats or files"."""
    end = _position(reading, _LIFTS_A_BAN, spans[0].start, spans[-1].end)
    if end is not None:
        unless = reading.substance(end + 1, reading.span_at[end].end)
    else:
        unless = ()
    items: list[tuple[int, int]] = []
    for span in spans:
        items += _split(reading, span.start, min(span.end, end or span.end))
    verbs: list[Terms] = []
    if _negates_verb(reading, spans[0]):
        verbs, items = _verbs(reading, items[:_MOST_ITEMS])
    removes = bool(verbs) and not word_class("removes").isdisjoint(reading.words[spans[0].start : items[0][0]])
    things = [reading.thing(*item) for item in items[:_MOST_ITEMS]]
    if len(things) > 1 and not things[-1][1]:
        things[-1] = _last_thing(reading, *items[len(things) - 1])
    for number, (core, qualifiers) in enumerate(things):
        if items[number][0] < items[number][1]:
            first = reading.words[items[number][0]]
        else:
            first = ""
        traits = {
            "bare verb": bool(verbs) and not core,
            "conditional": end is not None,
            "vague": first in word_class("vague"),
            "forbids removing": removes
            or not word_class("removes").isdisjoint(reading.words[slice(*items[number])][:3]),
        }
        has_own_verb = bool(verbs) and number > 0 and _starts_with_verb(reading, *items[number], spans[0].start)
        shared_verbs: list[Terms] = [()]
        if verbs and not has_own_verb:
            shared_verbs = verbs
        for verb in shared_verbs:
            whole = (*verb, *core)
            rest = (*whole[_MOST_CORE:], *(qualifiers or things[-1][1]))
            held = tuple(name for name, holds in traits.items() if holds)
            if verb:
                held += ("starts with a verb",)
            yield Prohibition(spans[0], whole[:_MOST_CORE], rest, (), held, unless)


def _starts_with_verb(reading: Reading, start: int, end: int, first_verb: int) -> bool:
    """The later items in "never allocates memory, creates threads or opens sockets"."""
    if end - start <= 1:
        return False
    if reading.words[first_verb].endswith("s") and not reading.words[first_verb].endswith("ss"):
        return reading.words[start].endswith("s")
    return any(reading.words[start] in word_class(name) for name in ("orders", "more orders", "removes", "more verbs"))


def _position(reading: Reading, wanted: Container[str], start: int, end: int) -> int | None:
    """Where the first of the wanted words stands between `start` and `end`."""
    for at in range(start, end):
        if reading.words[at] in wanted:
            return at
    return None


def _last_thing(reading: Reading, start: int, end: int) -> tuple[Terms, Terms]:
    """In "names or ids in fixtures", what follows the last thing is said of them all."""
    at = _position(reading, ("in", "into", "on", "to", "for"), start + 1, end) or end
    return reading.substance(start, at), reading.substance(at, end)


def _verbs(reading: Reading, items: list[tuple[int, int]]) -> tuple[list[Terms], list[tuple[int, int]]]:
    """The verbs that a list starts with, and its items without them. A verb like "use" has no terms."""
    if not items:
        return [], items
    last = next((n for n, (start, stop) in enumerate(items) if stop - start > 1), len(items) - 1)
    verbs = list(dict.fromkeys(reading.substance(start, start + 1) for start, _ in items[: last + 1]))
    return verbs, [(items[last][0] + 1, items[last][1]), *items[last + 1 :]]


def _split(reading: Reading, start: int, end: int) -> Iterator[tuple[int, int]]:
    for at in range(start, end + 1):
        if at == end or reading.words[at] in ("or", "and", "like", "including"):
            if at > start:
                yield start, at
            start = at + 1


def _literals(reading: Reading, spans: Sequence[Span]) -> Iterator[Prohibition]:
    """Code that is itself ruled out: "do not use `eval`", but not "do not delete `app.db`" or "never in `core/`"."""
    at, end = spans[0].start, spans[-1].end
    patterns = list(filter(None, map(pattern_of, _CODE.findall(reading.sentences[spans[0].sentence]))))
    cores = []
    while at < end:
        pattern = next((p for p in patterns if tuple(reading.stems[at : at + len(p)]) == p), ())
        if pattern:
            cores.append(reading.terms(at, at + len(pattern)))
        elif reading.words[at] in word_class("starts a qualifier") or (
            reading.substance(at, at + 1) and reading.words[at] not in word_class("takes code")
        ):
            break
        at += len(pattern) if pattern else 1
    for core in cores:
        if sum(map(weight, core)) > 0.7:
            yield Prohibition(spans[0], core, reading.substance(at, end), (), ("literal",))
