"""Tells whether a text is in English, the only language that the offline readers know."""

from interlore_ci.text.word_lists import common_word_weights
from interlore_ci.text.words import stem, stop_words, words

FEWEST_WORDS = 8
SAMPLE = 6000  # characters
# About half the words of English prose are common ones. Other languages borrow a few, and so does code.
LEAST_COMMON_SHARE = 0.2


def is_english(text: str) -> bool:
    """A text that is too short to tell counts as English."""
    sample = [word for word in words(text[:SAMPLE]) if word.isalpha() and len(word) > 1]
    if len(sample) < FEWEST_WORDS:
        return True
    common = [word for word in sample if word in stop_words() or stem(word) in common_word_weights()]
    return len(common) >= LEAST_COMMON_SHARE * len(sample)
