"""Takes people's names out of what lore quotes, so that lessons are blameless."""

import re
from collections.abc import Iterable
from itertools import filterfalse
from typing import NamedTuple

from interlore_ci.text.word_lists import word_set
from interlore_ci.text.words import stem, stop_words

SOMEONE = "a team member"
SHORTEST_IN_CAPITALS = 5  # a shorter name in capitals may be an acronym
SHORTEST_LOGIN = 4

_CUES = "lore/sources/people"
_TOKEN = re.compile(
    r"(?P<code>`[^`]{1,400}`|\bgit@\S{1,200}|[\w.+-]{1,64}@(?:\dx\.\w+|[\w.-]{1,100}:[\w/~]\S{0,200}))"
    r"|(?P<address>(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,64}(?:\.[a-zA-Z]{2,24}){1,4})"
    r"|(?<!\w)@(?P<handle>\w[\w-]{0,38})(?![\w/(-]|\.\w)"
    r"|(?<![\w./-])(?P<word>(?:[OD]['’])?[^\W\d_]\w{0,39}(?:-[^\W\d_]{1,20})?)(?![\w/]|\.\w)"
)
_NAME_SHAPE = re.compile(r"(?:Mc|Mac|De|Di|[OD]['’])?(.+)")
_PARTICLES = ("van", "von", "der", "den", "de", "da", "di", "del", "la", "bin", "al")
# These are compiled only where a text needs them, since the hook reads journals too.
_HONORIFIC = "(?:[\u4e00-\u9fff]{1,4}|[A-Za-z]{2,20})(?:さん|氏(?!名))"
_ONE_NAME = rf"{SOMEONE}(?:(?: (?:{'|'.join(_PARTICLES)}|[A-Z]\.)){{0,2}} {SOMEONE}){{1,8}}"
_SEVERAL = f"{SOMEONE}(?:, {SOMEONE}){{0,8}},? and {SOMEONE}"
_SENTENCE_START = f"(?:^|(?<=[.!?] ))(?:{SOMEONE}|team members)"


class _Token(NamedTuple):
    kind: str  # the name of a group of _TOKEN
    text: str
    start: int
    end: int
    before: str  # the token before it, if only a space or an opening bracket lies between
    after: tuple[str, ...]  # the next two at most, as far as only spaces lie between


def listed_names(lists_of_people: Iterable[str]) -> frozenset[str]:
    """The names, initials and handles in a document's lists of attendees, authors and owners."""
    names = set()
    for text in lists_of_people:
        people = re.sub(r"\([^()]{0,80}\)", "", text).rpartition(":")[2]
        for person in re.split(r"[,;/&、|]| and ", people):
            names.update(_name_parts(person.partition(" - ")[0]))
    for name in list(names):
        if name.istitle() and len(name) >= SHORTEST_IN_CAPITALS:
            names.add(name.upper())
    return frozenset(names)


def _name_parts(person: str) -> list[str]:
    """Empty for a group, such as "Platform team", and for a sentence."""
    parts = [part.strip("@.") for part in person.split()]
    if len(parts) > 3 or any(_is_listed(part, "not names") for part in parts):
        return []
    return [part for part in parts if len(part) > 1 and part[0].isalpha() and part not in stop_words()]


def author_names(authors: Iterable[str]) -> frozenset[str]:
    """The names of git's authors: each full name, and each part or login that is no ordinary word."""
    names = set()
    for author in authors:
        parts = author.split()
        if word_set(_CUES, "programs").intersection(re.split(r"\W+", author.lower())):
            continue
        if len(parts) > 1 and not any(_is_listed(part, "not names") for part in parts):
            names.add(" ".join(parts))
        for part in parts:
            if not _is_known(part) and (len(part) >= SHORTEST_LOGIN or (len(part) > 2 and part.istitle())):
                names |= {part, part.capitalize(), part.lower()}
    return frozenset(names)


def full_names(texts: Iterable[str]) -> frozenset[str]:
    """The full names in some prose, and those of their parts that are no ordinary words."""
    names = set()
    for text in texts:
        for token in _tokens(text):
            if _starts_full_name(token):
                parts = (token.text, token.after[0])
                names.add(" ".join(parts))
                names.update(filterfalse(_is_known, parts))
    return frozenset(names)


def mentions_any(text: str, names: frozenset[str]) -> bool:
    """A quick test of whether `names` can make a difference to the text."""
    return not names.isdisjoint(re.findall(r"[\w-]+", text)) or bool(_whole_names_in(text, names))


def redact_names(text: str, names: frozenset[str] = frozenset()) -> str:
    """Prose with addresses, handles, `names` and what reads as a name replaced."""
    return redact_title(text, names | full_names([text]))


def redact_title(text: str, names: frozenset[str] = frozenset()) -> str:
    """As `redact_names`, but two capitalised words are no sign of a name: a title may have every word so."""
    result = text
    for name in _whole_names_in(text, names):
        result = re.sub(rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])", SOMEONE, result)
    result = _without_named_tokens(result, names)
    if "さん" in result or "氏" in result:
        result = re.sub(_HONORIFIC, SOMEONE, result)
    if result == text:
        return text
    result = re.sub(_ONE_NAME, SOMEONE, result)
    result = re.sub(_SEVERAL, "team members", result)
    return re.sub(_SENTENCE_START, lambda found: found[0].capitalize(), result)


def _whole_names_in(text: str, names: frozenset[str]) -> list[str]:
    """The names in the text that are no single token: full names, and those in scripts that have no spaces."""
    found = [name for name in names if (" " in name or name[0] >= "\u3040") and name in text]
    return sorted(found, key=lambda name: (-len(name), name))


def _without_named_tokens(text: str, names: frozenset[str]) -> str:
    pieces = []
    done = 0
    after_first_name = False
    for token in _tokens(text):
        in_name = after_first_name or token.before == "member"
        is_surname = in_name and bool(token.before) and _is_capitalised(token.text)
        if token.before == "member":  # after a name that was replaced whole
            is_surname = is_surname and not _is_known(token.text)
        is_name = is_surname or _is_person(token, names)
        after_first_name = is_name and not is_surname
        if is_name:
            pieces += [text[done : token.start], SOMEONE]
            done = token.end
    return "".join([*pieces, text[done:]])


def _tokens(text: str) -> list[_Token]:
    found = list(_TOKEN.finditer(text))
    tokens = []
    for index, match in enumerate(found):
        before = ""
        if index and text[found[index - 1].end() : match.start()] in (" ", " ("):
            before = found[index - 1][0]
        after = []
        end = match.end()
        for following in found[index + 1 : index + 3]:
            if text[end : following.start()] != " ":
                break
            after.append(following[0])
            end = following.end()
        tokens.append(_Token(match.lastgroup or "", match[0], match.start(), match.end(), before, tuple(after)))
    return tokens


def _is_person(token: _Token, names: frozenset[str]) -> bool:
    word = token.text
    if token.kind == "address" or word.strip("`@") in names:
        return True
    if token.kind == "handle":
        return not _is_annotation(word[1:])
    if word.isupper():
        return len(word) >= SHORTEST_IN_CAPITALS and _is_listed(word, "given names")
    if not _may_be_name(word):
        return False
    if _is_listed(word, "given names") or _is_listed(token.before, "roles"):
        return True
    after = token.after
    if after and _is_capitalised(after[0]):
        after = after[1:]
    return bool(after) and after[0] in word_set(_CUES, "human verbs")


def _starts_full_name(token: _Token) -> bool:
    """Whether the token and the next are capitalised, and too rare to be anything but a name in this place."""
    if not token.after or not _may_be_name(token.text) or not _may_be_name(token.after[0]):
        return False
    first, last = token.text, token.after[0]
    if _is_listed(first, "given names"):
        return True
    if _is_listed(token.before, "determiners") or _is_listed(first, "vendors") or _is_listed(token.before, "vendors"):
        return False
    if _is_known(last) and (_is_known(first) or last.endswith("s")):
        return False
    if _is_listed(token.before, "leads"):
        return True
    following = "".join(token.after[1:])
    acts = following.endswith("ed") or following in word_set(_CUES, "after a name")
    if _is_known(first) or _is_known(last):  # "Grace Okoro", but also "Karpenter Controller"
        return acts and _is_known(first)
    # A name does something, or ends its clause. "Monte Carlo simulation" goes on.
    return acts or (not following and token.before.islower() and token.before != "vs")


def _is_annotation(handle: str) -> bool:
    """Whether what follows an @ is code, such as `login_required` or `Injectable`."""
    parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", handle)
    if _is_listed(handle, "annotations"):
        return True
    if any(_is_listed(part, "given names") for part in parts) or any(map(str.isdigit, handle)):
        return False
    return bool(parts) and all(map(_is_known, parts))


def _may_be_name(word: str) -> bool:
    return _is_capitalised(word) and not _is_listed(word, "not names")


def _is_capitalised(word: str) -> bool:
    """True of "Okoro", "McKay" and "Min-jun", but not of "The", "GitHub" or "Ec2"."""
    if not word[0].isupper() or word.lower() in stop_words() or not re.fullmatch(r"[\D]{2,}", word) or "_" in word:
        return False
    return word.istitle() or _NAME_SHAPE.sub(r"\1", word).partition("-")[0].istitle()


def _is_known(word: str) -> bool:
    """Whether it is an ordinary word or a well-known product."""
    known = word_set("lore/sources/vocabulary", "stems")
    return not _is_listed(word, "given names") and known.issuperset(map(stem, word.lower().split("-")))


def _is_listed(word: str, section: str) -> bool:
    return word.lower() in word_set(_CUES, section)
