"""Cuts text into words, stems and sentences."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import filterfalse, groupby

import Stemmer

from interlore_ci.text.word_lists import word_lists, word_set

_WORD = re.compile(r"[^\W_]+")
_ASCII_WORDS = bytes(ord(chr(code).lower() if code < 128 and chr(code).isalnum() else " ") for code in range(256))
# Neither ASCII nor a dash, a curly quote, dots or an arrow. Compiled on first use.
_BEYOND_MARKS = "[^\x00-\x7f\u2010-\u2027\u2190-\u2195]"
_SENTENCE_END = re.compile(r"[.!?。](?:(?<=。)|[)\"'”’]{0,2} (?=[^a-z]))")  # one opening class scans faster
_LETTERS = re.compile(r"[^\W\d_]+")
_SPACED_MARKS = (
    ("’", "'"),
    ("–", "—"),
    (" -- ", "—"),
    *((mark, f" {mark} ") for mark in "—,;:()?!/&"),
    *((mark, " ") for mark in '"“”*[]'),
)
_STEMMER = Stemmer.Stemmer("english", 0)


def words(text: str) -> list[str]:
    """Lower-case words. Chinese and Japanese, which have no spaces, give overlapping pairs of characters."""
    if text.isascii() or not re.search(_BEYOND_MARKS, text):  # several times faster than `_WORD`
        return text.encode("ascii", "replace").translate(_ASCII_WORDS).decode().split()
    found: list[str] = _WORD.findall(unicodedata.normalize("NFC", text).lower())
    if max(text) < "\u3040" or not any(map(_is_unspaced, set(text))):
        return found
    parts = []
    for word in found:
        for unspaced, characters in groupby(word, _is_unspaced):
            run = "".join(characters)
            if unspaced:
                parts += _pairs(run)
            else:
                parts.append(run)
    return parts


def letter_runs(text: str) -> list[str]:
    """Lower-case runs of letters, without digits. Chinese and Japanese stay whole, as a label needs them."""
    return _LETTERS.findall(text.lower())


def words_and_marks(text: str) -> list[str]:
    """Lower-case words and punctuation marks.

    A code span is the word `<code>`. `^^` starts the text, `^` starts each sentence, and `$` ends the text.
    """
    if "`" in text:
        text = " <code> ".join(text.split("`")[::2])
    if ". " in text:
        text = " . ^ ".join([sentence.rstrip(".") for sentence in sentences(text)])
    else:
        text = text.rstrip(".")
    for mark, spaced in _SPACED_MARKS:
        if mark in text:
            text = text.replace(mark, spaced)
    return f"^^ ^ {text.lower()} $".split()


def _is_unspaced(character: str) -> bool:
    """A regular expression for these ranges would take the hook 4 ms to compile."""
    return "\u3040" <= character <= "\u30ff" or "\u3400" <= character <= "\u9fff"


def _pairs(run: str) -> list[str]:
    return [run[i : i + 2] for i in range(max(1, len(run) - 1))]


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    return str(_STEMMER.stemWord(word))


def stems(text: str) -> list[str]:
    """The stem of every word, in order: what phrases are matched against."""
    return list(map(stem, words(text)))


@cache
def stem_set(file: str, section: str) -> frozenset[str]:
    """The stems of the words in one section of a word list."""
    return frozenset(map(stem, word_set(file, section)))


def stop_words() -> frozenset[str]:
    return word_set("text/words", "stop")


def terms(text: str) -> list[str]:
    """The stems that carry a topic, in order."""
    return list(map(stem, filterfalse(stop_words().__contains__, words(text))))


def sentences(text: str) -> list[str]:
    abbreviations = word_lists("text/words")["abbreviations"]
    found, start = [], 0
    for end in _SENTENCE_END.finditer(text):
        last_word = text[max(start, end.start() - 8) : end.start()].rpartition(" ")[2].lstrip("(")
        if last_word not in abbreviations:
            found.append(text[start : end.end()].strip())
            start = end.end()
    rest = text[start:].strip()
    if rest:
        found.append(rest)
    return found


def opening_sentence(text: str) -> str:
    """The first sentence, without a number before it. A principle's later ones name the other side too."""
    number = re.match(r"(?:\d{1,3}|[IVX]{1,5})[.)] ", text)
    if number:
        text = text[number.end() :]
    return "".join(sentences(text)[:1])
