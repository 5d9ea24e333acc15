"""What a text is for, and what it is against.

Both sides of a tradeoff use the same words, so "SQLite, not Postgres" must differ from "Postgres, not SQLite".
"""

import re
from functools import cache, lru_cache
from itertools import compress
from typing import NamedTuple

from interlore_ci.model.document import Stance
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import sentences

# A code span is one token: the colon in `type: ignore` ends no clause.
_TOKEN = re.compile(r"(`[^`]{1,120}`|[^\W_]{1,200}(?:['’\-./_][^\W_]{1,200}){0,12}|[,;()—–]|:(?!\S)|(?<= )--?(?= ))")
_HARD_BREAKS = frozenset({";", ":", "—", "–", "-", "--"})
_MARKS = _HARD_BREAKS | {",", "(", ")"}
_SUBJECTS = frozenset({"we", "it", "they", "this", "that", "i", "you", "use", "keep", "just", "only", "all", "each"})
_JOINTS = (",", ")", "and")  # these can only end a rejection
_SLOGAN_WORDS = 4


class Phrase(NamedTuple):
    """A stretch of one sentence that lies on one side."""

    text: str
    rejected: bool
    cue: str = ""  # the words that turned it: "never", "instead of"


class _Cue(NamedTuple):
    kind: str
    words: tuple[str, ...]
    pivot: str = ""


def read_stance(text: str, negative: bool = False) -> Stance:
    """`negative`: the text stands under "Non-goals" or "Never:", or is a rejected alternative."""
    phrases: list[Phrase] = []
    for number, sentence in enumerate(sentences(text)):
        found = list(read_phrases(sentence))
        if negative and number == 0 and found and not found[0].rejected:
            found[0] = found[0]._replace(rejected=True)
            phrases = [phrase for phrase in found if phrase.rejected]
        else:
            # Under a negative parent, the later sentences give the reasons, which choose nothing.
            phrases += [phrase for phrase in found if phrase.rejected or not negative]
    return Stance(
        tuple(phrase.text for phrase in phrases if not phrase.rejected),
        tuple(phrase.text for phrase in phrases if phrase.rejected),
    )


@lru_cache(maxsize=4096)  # a decision is read for its stance, for its tradeoffs and for drift
def read_phrases(sentence: str) -> tuple[Phrase, ...]:
    """The phrases of one sentence, in order and without the cues between them."""
    return tuple(_PhraseReader(sentence).read())


@cache
def _cues() -> dict[str, list[_Cue]]:
    """By first word, longest first."""
    lists = word_lists("text/stance")
    kinds = ("idiom", "verdict", "succession", "contrast", "negation")
    cues = []
    for kind in kinds:
        for entry in lists[kind]:
            cues.append(_Cue(kind, tuple(entry.split())))
    for entry in lists["replacement"]:
        *opening, pivot = entry.split()
        cues.append(_Cue("replacement", tuple(opening), pivot))
    for word in (*lists["clause"], *_HARD_BREAKS):
        cues.append(_Cue("clause", (word,)))
    cues += [_Cue(mark, (mark,)) for mark in ("over", "to", ",", "(", ")", "and")]
    by_word: dict[str, list[_Cue]] = {cue.pivot: [] for cue in cues if cue.pivot}
    for cue in sorted(cues, key=lambda cue: -len(cue.words)):
        by_word.setdefault(cue.words[0], []).append(cue)
    return by_word


class _PhraseReader:
    def __init__(self, sentence: str) -> None:
        self.parts = _TOKEN.split(sentence)  # the tokens are at the odd places
        self.words = list(map(str.lower, self.parts[1::2]))
        if "’" in sentence:
            self.words = [word.replace("’", "'") for word in self.words]
        self.phrases: list[Phrase] = []
        self.idiom_end = 0
        self.start = 0  # the first token of the phrase being read
        self.cue: _Cue | None = None  # what made that phrase a rejected one

    def read(self) -> list[Phrase]:
        cues, words = _cues(), self.words
        for at in compress(range(len(words)), map(cues.__contains__, words)):
            if at < self.start:
                continue  # a later word of a cue
            if self.cue and words[at] == self.cue.pivot:
                self._turn(at, 1, None)
            elif at >= self.idiom_end:
                for cue in cues[words[at]]:
                    if len(cue.words) == 1 or tuple(words[at : at + len(cue.words)]) == cue.words:
                        self._apply(cue, at)
                        break
        self._turn(len(words), 0, None)
        return self.phrases

    def _apply(self, cue: _Cue, at: int) -> None:
        length = len(cue.words)
        if cue.kind == "idiom":
            self.idiom_end = at + length
        elif cue.kind in _JOINTS and not self.cue:
            return
        elif cue.kind in ("verdict", "succession"):
            self.cue = cue
            self._turn(at, length, None)
        elif cue.kind == "clause" or self._ends_rejection(cue.kind, at):
            self._turn(at, length, None)
        elif self._starts_rejection(cue, at):
            self._turn(at, length, cue)

    def _starts_rejection(self, cue: _Cue, at: int) -> bool:
        if cue.kind == "replacement":
            return not self.cue and cue.pivot in self.words[at + len(cue.words) + 1 : at + 12]
        if cue.kind == "to":
            return not self.cue and self._ends_preferred(at)
        if cue.kind == "over":
            return not self.cue and self._is_preference(at)
        # "Never merge without a review" rejects one thing, and does not reject reviews.
        if cue.words == ("without",) and self.cue:
            return False
        return cue.kind in ("negation", "contrast")

    def _ends_rejection(self, mark: str, at: int) -> bool:
        if not self.cue or mark not in _JOINTS:
            return False
        following = self.words[at + 1 : at + 12]
        if mark == ")":
            return "(" not in self.words[max(self.start, at - 40) : at]
        if following[:1] and following[0] in _SUBJECTS:
            return True
        # A negation reaches over the commas of a list: "no telemetry, analytics or tracking".
        in_list = following[:1] != ["and"] and ("or" in following or "nor" in following)
        return mark == "," and not in_list

    def _is_preference(self, at: int) -> bool:
        lists = word_lists("text/stance")
        if any(word in lists["preference"] for word in self.words[max(0, at - 20) : at]):
            return True
        following = self.words[at + 1 : at + 2]
        slogan = 0 < at - self.start <= _SLOGAN_WORDS and self.words[at - 1] not in lists["not a choice before over"]
        return slogan and bool(following) and following[0] not in lists["not a choice after over"]

    def _ends_preferred(self, at: int) -> bool:
        """ "We prefer YAML to JSON", but not "we prefer to wait" or "we prefer moving it to the core"."""
        for verb in range(max(0, at - 3), at - 1):
            if self.words[verb] in ("prefer", "prefers", "preferred"):
                return self.words[verb + 1] != "to" and not self.words[verb + 1].endswith("ing")
        return False

    def _turn(self, at: int, length: int, cue: _Cue | None) -> None:
        """Ends the phrase before token `at`, and starts the next one after the cue's `length` tokens."""
        first, last = self.start, at - 1
        while first <= last and self.words[first] in _MARKS:
            first += 1
        while first <= last and self.words[last] in _MARKS:
            last -= 1
        if first <= last:
            text = "".join(self.parts[2 * first + 1 : 2 * last + 2]).replace("`", "")
            self.phrases.append(Phrase(text, bool(self.cue), " ".join(self.cue.words) if self.cue else ""))
        self.start, self.cue = at + length, cue
