"""Finding listed phrases in text, without regular expressions: compiling them would cost the hook too much."""

from functools import cache
from itertools import pairwise

from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import sentences

_REWRITES = (
    ("’", "'"),
    ("–", "—"),
    (" -- ", "—"),
    *((mark, f" {mark} ") for mark in "—,;:()?!/&"),
    *((mark, " ") for mark in '"“”*[]'),
)


def tokens_of(text: str) -> list[str]:
    """Lower-case words and marks. A code span is one word, `^` starts each sentence, and `$` ends the text."""
    if "`" in text:
        text = " <code> ".join(text.split("`")[::2])
    text = " . ^ ".join([part.rstrip(".") for part in sentences(text)]) if ". " in text else text.rstrip(".")
    for mark, rewritten in _REWRITES:
        if mark in text:
            text = text.replace(mark, rewritten)
    return f"^^ ^ {text.lower()} $".split()


class PhraseList:
    """The sections of one data file, each a name and its phrases."""

    def __init__(self, sections: dict[str, tuple[str, ...]]) -> None:
        self.order = {name: rank for rank, name in enumerate(sections)}
        self.words: dict[str, list[str]] = {}
        self.by_last_pair: dict[tuple[str, str], list[tuple[str, str]]] = {}
        for name, lines in sections.items():
            for phrase in " | ".join(lines).replace("^^", "^^ ^").split(" | "):
                words = phrase.split()
                if len(words) == 1:
                    self.words.setdefault(phrase, []).append(name)
                else:
                    self.by_last_pair.setdefault((words[-2], words[-1]), []).append((f" {phrase} ", name))

    def names_in(self, tokens: list[str]) -> list[str]:
        """The sections that have a phrase among the tokens, in the file's order."""
        found: set[str] = set()
        for word in self.words.keys() & tokens:
            found.update(self.words[word])
        if pairs := self.by_last_pair.keys() & pairwise(tokens):
            text = f" {' '.join(tokens)} "
            found.update([name for pair in pairs for phrase, name in self.by_last_pair[pair] if phrase in text])
        return sorted(found, key=self.order.__getitem__) if len(found) > 1 else list(found)


@cache
def phrase_list(name: str) -> PhraseList:
    return PhraseList(word_lists(name))
