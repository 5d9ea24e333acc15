"""Questions about a principle's wording, which documents/principles/cues.txt answers."""

import re

from interlore_ci.text import phrases
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import words

# Compiled on first use, which most runs of the hook never reach.
_NUMBERING = r"(?i)\W{0,6}(?:(?:principle |article |rule )?(?:\d[\d.]{0,8}|[ivx]{1,5})[.):] {1,4})?"


def listed(section: str) -> tuple[str, ...]:
    return word_lists("documents/principles/cues")[section]


def has_word(text: str, section: str) -> bool:
    return not set(words(text)).isdisjoint(listed(section))


def has_phrase(text: str, section: str) -> bool:
    """Whether the text holds a phrase from this section. "May not" counts as "must not"."""
    spaced = f" {' '.join(words(text))} ".replace(" may not ", " must not ")
    return phrases.has_phrase(spaced.split(), "documents/principles/cues", section)


def is_normative(sentence: str) -> bool:
    """It holds a word like "must", or starts like an order."""
    first = "".join(words(without_numbering(sentence[:60]))[:1])
    return first in listed("imperative") or has_phrase(sentence, "normative")


def without_numbering(heading: str) -> str:
    """ "IV. Reversibility" is "Reversibility"."""
    found = re.match(_NUMBERING, heading)
    if found and not heading.startswith("`"):
        return heading[found.end() :]
    return heading
