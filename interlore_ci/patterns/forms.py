"""Words as cues see them: alike in every inflection, but not across a change of sense."""

import re
import sys

from interlore_ci.text.word_lists import word_set
from interlore_ci.text.words import stem, words

WORDS = "patterns/tradeoffs/words"
BARRIER = "ǀ"  # stands for punctuation, so that no phrase is read across it; Unicode counts it as a letter
MOST_REMEMBERED = 1 << 16

# The stemmer makes one word of "configure" and "configurable", "state" and "stateful", "contain" and "container".
_SENSE_ENDINGS = re.compile(r"e?[ai]b(?=i?l)|(?:at)?iv|ful|iz|al|er|en(?=[ct])|it(?=[yi])")
_DASHES = ("—", "–", " - ", " -- ")
_SYMBOL = re.compile(rb"\xe2[\x80-\xaf].")  # arrows, curly quotes and the like, in UTF-8


def _plain_byte(byte: int) -> int:
    """A comma for each mark that ends a phrase, and a space for any other mark."""
    if byte > 127 or chr(byte).isalnum():
        return byte
    if chr(byte) in ",;:()|":
        return ord(",")
    return ord(" ")


_PLAIN = bytes(map(_plain_byte, bytes(range(256)).lower()))
_UNMARKED = _PLAIN.replace(b",", b" ")


class _Forms(dict[bytes, str]):
    """Every word of every document is looked up here, and a plain dictionary is twice as fast as `lru_cache`.

    Forms are interned, so that sets of them compare addresses.
    """

    def __missing__(self, word: bytes) -> str:
        if len(self) >= MOST_REMEMBERED:
            self.clear()
        found = self[word] = BARRIER if word == b"," else sys.intern(form(word.decode()))
        return found


_form_of = _Forms().__getitem__


def forms(text: str) -> list[str]:
    for dash in _DASHES:
        if dash in text:
            text = text.replace(dash, " , ")
    return list(map(_form_of, _encoded(text).translate(_PLAIN).replace(b",", b" , ").split()))


def form_set(text: str) -> set[str]:
    """Faster than `forms`, since it takes punctuation for granted."""
    return {BARRIER, *map(_form_of, _encoded(text).translate(_UNMARKED).split())}


def form(word: str) -> str:
    if word in word_set(WORDS, "unstemmed"):
        return f"{word}+"
    root = stem(word)
    if root == word:
        return root
    ending = _SENSE_ENDINGS.match(word, len(root)) or _SENSE_ENDINGS.match(word, len(root) - 1)
    return f"{root}+{ending[0][-1]}" if ending and ending.end() > len(root) else root


def _encoded(text: str) -> bytes:
    """Bytes are split into words several times faster than a regular expression does it."""
    if text.isascii():
        return text.encode()
    data = _SYMBOL.sub(b" ", text.encode(errors="replace"))
    if data.isascii():
        return data
    return ",".join(" ".join(words(part)) for part in data.translate(_PLAIN).decode().split(",")).encode()
