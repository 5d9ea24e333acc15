"""Takes people's names out of what we quote. Lessons are about systems."""

import re
from collections.abc import Iterable
from functools import cache

from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import stop_words

SOMEONE = "a team member"
SHORTEST_IN_CAPITALS = 5  # a shorter name in capitals may be an acronym

_TOKEN = re.compile(
    r"(?P<code>`[^`]{1,400}`)"
    r"|(?P<address>(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,64}(?:\.[a-zA-Z]{2,24}){1,4})"
    r"|(?<!\w)@(?P<handle>\w[\w-]{0,38})(?![\w/(-]|\.\w)"
    r"|(?<![\w./-])(?P<word>[^\W\d_]{1,40}(?:-[^\W\d_]{1,20})?)(?![\w/]|\.\w)"
)
# Compiled only where a text needs them: the hook reads journals too.
_HONORIFIC = "(?:[\u4e00-\u9fff]{1,4}|[A-Za-z]{2,20})(?:さん|氏(?!名))"
_REPEATED = f"{SOMEONE}(?: {SOMEONE}){{1,8}}"
_SEVERAL = f"{SOMEONE}(?:, {SOMEONE}){{0,8}},? and {SOMEONE}"
_SENTENCE_START = f"(?:^|(?<=[.!?] ))(?:{SOMEONE}|team members)"


def listed_names(lists_of_people: Iterable[str]) -> frozenset[str]:
    """The names, initials and handles in a document's lists of attendees, authors and owners."""
    found = set()
    for text in lists_of_people:
        for person in re.split(r"[,;/&、|]| and ", re.sub(r"\([^()]{0,80}\)", "", text).rpartition(":")[2]):
            parts = [part.strip("@.") for part in person.partition(" - ")[0].split()]
            # "Platform team" is a group, and a longer text is a sentence.
            if len(parts) <= 3 and not any(part.lower() in _cues("not names") for part in parts):
                found |= {part for part in parts if len(part) > 1 and part[0].isalpha() and part not in stop_words()}
    return frozenset(found | {name.upper() for name in found if name.istitle() and len(name) >= SHORTEST_IN_CAPITALS})


def redact_names(text: str, names: frozenset[str] = frozenset()) -> str:
    """`text` with addresses, handles, `names`, and what reads as a name replaced."""
    tokens = list(_TOKEN.finditer(text))
    pieces, end, after_name = [], 0, False
    for index, token in enumerate(tokens):
        if token["word"] and token[0].islower() and token[0] not in names:
            after_name = False
            continue
        before = _neighbour(text, tokens, index, -1)
        surname = after_name and bool(before) and _is_capitalised(token[0])
        named = surname or _is_person(token, before, _following(text, tokens, index), names)
        after_name = named and not surname
        if named:
            pieces += [text[end : token.start()], SOMEONE]
            end = token.end()
    result = "".join([*pieces, text[end:]])
    # Scripts without spaces have no word boundaries.
    for name in sorted(name for name in names if name[0] >= "\u3040"):
        result = result.replace(name, SOMEONE)
    if "さん" in result or "氏" in result:
        result = re.sub(_HONORIFIC, SOMEONE, result)
    if result == text:
        return text
    result = re.sub(_SEVERAL, "team members", re.sub(_REPEATED, SOMEONE, result))
    return re.sub(_SENTENCE_START, lambda found: found[0].capitalize(), result)


def _is_person(token: re.Match[str], before: str, following: list[str], names: frozenset[str]) -> bool:
    if token["address"] or token[0].strip("`@") in names:
        return True
    if token["handle"]:
        return token["handle"].lower() not in _cues("annotations")
    word = token["word"]
    if word and word.isupper() and len(word) >= SHORTEST_IN_CAPITALS:
        return word.lower() in _cues("given names")
    if not word or not _is_capitalised(word) or word.lower() in _cues("not names"):
        return False
    if word.lower() in _cues("given names") or before.lower() in _cues("roles"):
        return True
    verb = following[1:] if following and _is_capitalised(following[0]) else following
    return bool(verb) and verb[0] in _cues("human verbs")


def _is_capitalised(word: str) -> bool:
    return word.istitle() and word.lower() not in stop_words()


def _neighbour(text: str, tokens: list[re.Match[str]], index: int, step: int) -> str:
    """The next or the last token, if only a space lies between, or the bracket of "the intern (Xa)"."""
    if not 0 <= index + step < len(tokens):
        return ""
    left, right = tokens[min(index, index + step)], tokens[max(index, index + step)]
    gap = text[left.end() : right.start()]
    return tokens[index + step][0] if gap == " " or (gap == " (" and step < 0) else ""


def _following(text: str, tokens: list[re.Match[str]], index: int) -> list[str]:
    first = _neighbour(text, tokens, index, 1)
    return [first, _neighbour(text, tokens, index + 1, 1)] if first else []


@cache
def _cues(section: str) -> frozenset[str]:
    return frozenset(word_lists("lore/sources/people")[section])
