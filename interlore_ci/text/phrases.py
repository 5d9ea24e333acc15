"""Finds listed phrases in a list of words. It uses no regular expression: compiling them would slow the hook."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise

from interlore_ci.text.word_lists import word_lists


class PhraseList:
    """Named groups of phrases. A phrase is words with one space between them, spelled as the tokenizer gives them."""

    def __init__(self, groups: Mapping[str, Iterable[str]]) -> None:
        self._rank = {name: rank for rank, name in enumerate(groups)}
        self._names: dict[str, list[str]] = {}  # by phrase
        self._by_last_pair: dict[tuple[str, str], list[str]] = {}
        self._most_words = 1
        for name, phrases in groups.items():
            for phrase in phrases:
                self._names.setdefault(phrase, []).append(name)
                words = phrase.split()
                if len(words) > 1:
                    self._by_last_pair.setdefault((words[-2], words[-1]), []).append(phrase)
                    self._most_words = max(self._most_words, len(words))

    def phrases_in(self, words: Sequence[str]) -> set[str]:
        """The listed phrases that occur among the words."""
        found = self._names.keys() & words
        pairs = self._by_last_pair.keys() & pairwise(words)
        if pairs:
            text = f" {' '.join(words)} "
            for pair in pairs:
                found.update(phrase for phrase in self._by_last_pair[pair] if f" {phrase} " in text)
        return found

    def names_in(self, words: Sequence[str]) -> list[str]:
        """The names of the groups that have a phrase among the words, in the groups' order."""
        names: set[str] = set()
        for phrase in self.phrases_in(words):
            names.update(self._names[phrase])
        return sorted(names, key=self._rank.__getitem__)

    def match_at(self, words: Sequence[str], start: int) -> tuple[str, int]:
        """The group's name and the number of words of the longest phrase that begins at `start`, or ("", 0)."""
        for length in range(min(self._most_words, len(words) - start), 0, -1):
            names = self._names.get(" ".join(words[start : start + length]))
            if names:
                return names[0], length
        return "", 0


@cache
def phrase_list(file: str, *sections: str) -> PhraseList:
    """These sections of a word list, or all of them. A line may hold several phrases with " | " between them.

    A phrase for `words_and_marks` may start with `^^`, the start of the text, which also starts a sentence.
    """
    lists = word_lists(file)
    groups = {}
    for section in sections or lists:
        groups[section] = " | ".join(lists[section]).replace("^^", "^^ ^").split(" | ")
    return PhraseList(groups)


def has_phrase(words: Sequence[str], file: str, section: str) -> bool:
    """Whether a phrase from this section of a word list occurs among the words."""
    return bool(phrase_list(file, section).phrases_in(words))
