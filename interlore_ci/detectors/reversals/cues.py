"""The cues of data/reversals.txt, and where they stand in a text."""

from collections.abc import Callable, Sequence
from functools import cache

from interlore_ci.model.cues import cue_lists
from interlore_ci.text.words import stem, terms

Cue = tuple[str, ...]


def topic_terms(text: str) -> list[str]:
    """Numbers are left out: they are mostly dates and the numbers of other records."""
    boilerplate = listed("boilerplate")
    return [term for term in terms(text) if not term.isdigit() and term not in boilerplate]


@cache
def listed(section: str) -> frozenset[str]:
    return frozenset(cue_lists("reversals")[section])


def has_cue(section: str, stems: Sequence[str]) -> bool:
    return bool(_found(section, stems, stem))


def spelled_cues(section: str, words: Sequence[str]) -> list[Cue]:
    """Each occurrence of a cue whose tense matters: "was removed" tells of a change, and "remove" need not."""
    return _found(section, words, str)


def _found(section: str, said: Sequence[str], form: Callable[[str], str]) -> list[Cue]:
    cues = _by_first_word(section, form)
    if cues.keys().isdisjoint(said):
        return []
    starts = ((at, cue) for at, word in enumerate(said) if word in cues for cue in cues[word])
    return [cue for at, cue in starts if tuple(said[at : at + len(cue)]) == cue]


@cache
def _by_first_word(section: str, form: Callable[[str], str]) -> dict[str, set[Cue]]:
    found: dict[str, set[Cue]] = {}
    for phrase in listed(section):
        cue = tuple(map(form, phrase.replace("_", " ").split()))
        found.setdefault(cue[0], set()).add(cue)
    return found
