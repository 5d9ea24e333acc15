"""Which poles one sentence takes."""

import re
from collections.abc import Sequence, Set
from functools import cache
from typing import NamedTuple

from interlore_ci.patterns.catalogue import Meaning, TradeoffCatalogue, word_forms
from interlore_ci.patterns.cue_index import CueSpan
from interlore_ci.patterns.forms import forms
from interlore_ci.text.stance import read_phrases
from interlore_ci.text.word_lists import word_lists

_CODE = re.compile(r"`[^`]{1,300}`|https?://\S{1,300}")
_PLAIN_CODE = re.compile(r"`(?:--[a-z-]{1,30}|[A-Za-z0-9]{1,30}|[A-Z ]{1,30})`")
_DATA_FILE = re.compile(r"\.(jsonl|sqlite)`$")
_QUOTED = re.compile(r'["“][^"”]{1,120}["”]')
MOST_SENTENCE = 1500

CUE, HINT = 1.0, 0.5
CHOSEN_HINT = 0.9  # "Use feature flags", where "feature flag" alone is a hint
TURNED = 0.6  # turning one pole down says less than naming the other
ASIDE = 0.75  # a cue in quotation marks, or far into a long sentence, is less often its point
MAIN_CLAUSE_WORDS = 35
CONTRAST = 0.25  # for taking one pole and turning down the other, or for naming a pole twice


class Lean(NamedTuple):
    axis: str
    side: int
    clarity: float  # 1 for a plain cue
    word: str  # the form of the word at which the cue starts
    turned: bool  # it turns down the other pole, and does not name this one


def read_leans(
    sentence: str, catalogue: TradeoffCatalogue, negative: bool = False, among: Set[int] | None = None
) -> list[Lean]:
    """At most one for each axis.

    `negative`: the sentence stands under "Non-goals" or the like. `among`: the only cues worth trying.
    """
    sentence = sentence[:MOST_SENTENCE]
    if "`" in sentence or "://" in sentence:
        sentence = _CODE.sub(_unless_a_name, sentence)
    tokens = forms(sentence)
    hits = catalogue.find(tokens, among)
    if not hits:
        return []
    # A cue that states its own stance is never turned round, so most sentences need no closer reading.
    turnable = {hit for hit, _ in hits if word_forms("own stance").isdisjoint(tokens[hit.start : hit.end])}
    may_turn = turnable and (negative or not _turning_words().isdisjoint(tokens))
    rejected = _rejected_positions(sentence, tokens, negative) if may_turn else set()
    quoted: set[str] = set()
    for quote in _QUOTED.findall(sentence):
        quoted.update(forms(quote))
    by_axis: dict[str, list[tuple[CueSpan, Lean]]] = {}
    for hit, meaning in hits:
        if any(other.axis == meaning.axis and _inside(hit, wider) for wider, other in hits):
            continue
        own = tokens[hit.start : hit.end]
        plain = hit in turnable
        before = tokens[max(0, hit.start - 2) : hit.start]
        discarded = not word_forms("discarding").isdisjoint(before) and word_forms("succeeding").isdisjoint(before)
        turned = plain and (discarded or hit.start in rejected or hit.end - 1 in rejected)
        clarity = _clarity(meaning, tokens[: hit.start], unsure=negative and plain and not turned)
        side = meaning.side
        if turned:
            side = 1 - side
            clarity *= TURNED
        if quoted.issuperset(own):
            clarity *= ASIDE
        lean = Lean(meaning.axis, side, clarity, tokens[hit.start], turned)
        by_axis.setdefault(meaning.axis, []).append((hit, lean))
    return list(filter(None, map(_agreed, by_axis.values())))


def _clarity(meaning: Meaning, before: Sequence[str], unsure: bool) -> float:
    """`unsure`: after the dash of a non-goal comes either what is done instead, or more of what is not."""
    clarity = HINT if meaning.hint or unsure else CUE
    if len(before) > MAIN_CLAUSE_WORDS:
        return ASIDE * clarity
    if meaning.hint and not unsure and not word_forms("choosing").isdisjoint(before[-1:]):
        return CHOSEN_HINT
    return clarity


def _unless_a_name(code: re.Match[str]) -> str:
    """Paths, calls and addresses choose nothing; `sqlite`, `--dry-run`, `ON CONFLICT` and a data file's type may."""
    if kind := _DATA_FILE.search(code[0]):
        return kind[1]
    return code[0] if _PLAIN_CODE.fullmatch(code[0]) else "code"


def _inside(hit: CueSpan, wider: CueSpan) -> bool:
    """The cue "no new dependency" outranks the "new dependency" within it."""
    return hit != wider and wider.start <= hit.start and hit.end <= wider.end


def _agreed(found: Sequence[tuple[CueSpan, Lean]]) -> Lean | None:
    """The one lean of a sentence on an axis. None if it takes both poles as clearly, since it then compares them."""
    if len(found) == 1:
        return found[0][1]
    best = max((lean for _, lean in found), key=lambda lean: lean.clarity)
    against = max((lean.clarity for _, lean in found if lean.side != best.side), default=0.0)
    if against >= best.clarity:
        return None
    if against:
        return best._replace(clarity=best.clarity - against / 2)
    if len({hit.start for hit, _ in found}) > 1:
        return best._replace(clarity=best.clarity + CONTRAST)
    return best


@cache
def _turning_words() -> frozenset[str]:
    """The stance reader rejects nothing in a sentence that has none of these."""
    lists = word_lists("text/stance")
    turning = set(forms("over prefer"))
    for kind in ("negation", "contrast", "replacement", "verdict", "succession"):
        for cue in lists[kind]:
            turning.add(max(forms(cue), key=len))
    return frozenset(turning)


def _rejected_positions(sentence: str, tokens: Sequence[str], negative: bool) -> set[int]:
    rejected, at = set(), 0
    for number, phrase in enumerate(read_phrases(sentence)):
        for token in forms(phrase.text):
            while at < len(tokens) and tokens[at] != token:
                at += 1
            if phrase.rejected or (negative and number == 0):
                rejected.add(at)
            at += 1
    return rejected
