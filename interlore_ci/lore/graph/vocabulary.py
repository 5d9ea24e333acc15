"""The graph's node types and relations, with their other spellings. They are listed in words.txt."""

from functools import cache

from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import words

WORDS = "lore/graph/words"


def plain(text: str) -> str:
    """The text as the lists spell it."""
    return " ".join(text.lower().replace("_", " ").strip(" \"'`").split())


@cache
def spellings_of(section: str) -> dict[str, str]:
    """The type or relation for each spelling. It starts with < where the spelling names the target first."""
    names = {}
    for line in word_lists(WORDS)[section]:
        spellings = line.split(", ")
        for spelling in spellings:
            direction = "<" if spelling.startswith("<") else ""
            names[plain(spelling.lstrip("<"))] = direction + spellings[0]
    return names


def main_names(section: str) -> list[str]:
    """All the types ("nodes") or all the relations ("edges")."""
    return [line.partition(", ")[0] for line in word_lists(WORDS)[section]]


def node_type(text: str) -> str:
    return spellings_of("nodes").get(plain(text), "")


@cache
def table(section: str) -> dict[str, list[str]]:
    """A list whose lines are a name and then its values."""
    return {name: values for name, *values in map(str.split, word_lists(WORDS)[section])}


def suggested(section: str, text: str) -> str:
    """The name whose values hold a word of `text`; the earliest such word decides."""
    for word in words(text):
        for name, cues in table(section).items():
            if word in cues:
                return name
    return ""
