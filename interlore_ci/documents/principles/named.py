"""Finds the code that a principle bans ("Never use `eval()`") and the technologies that it fixes ("Use SQLite")."""

import re
from collections.abc import Iterator

from interlore_ci.documents.principles.cues import has_phrase
from interlore_ci.model.principle import TECHNOLOGY_NAME, Named, Principle
from interlore_ci.text.reading import CHOSEN, Reading
from interlore_ci.text.words import sentences

# Compiled on first use, which most runs of the hook never reach.
_NEGATION = r"(?:(?:you|we|code) )?(?:never|no|do not|don['’]t|must not|must never|shall not)"
_VERB = r"(?:(?:use|call|add|write|import|leave|introduce|commit) )?(?:(?:bare|raw|direct) )?"
_LITERALS = r"(?P<literals>(?:`[^`]{2,60}`(?:,? or |,? and |, | ?/ ?)?){1,12})"
_CLAUSE = r"(?:^|[:;(—] ?|, (?=never))\W{0,3}"
_BANS = (
    rf"(?i){_CLAUSE}{_NEGATION} {_VERB}{_LITERALS}",
    rf"(?i){_CLAUSE}{_NEGATION} (?P<kind>[a-z ,-]{{3,60}}) \((?:e\.g\.,? |such as |like )?{_LITERALS}",
    rf"(?i){_CLAUSE}{_LITERALS} (?:is|are) (?:forbidden|banned|prohibited|not allowed)",
)
_LISTED = rf"(?i)^\W{{0,3}}(?:using )?{_VERB}{_LITERALS}"  # an item under "Never:"
_EVERYWHERE = r"(?i)\bin (?:production|(?:[\w-]{1,15} )?code\b|the codebase)|(?:except in|outside(?: of)?) test"
_CIRCUMSTANCE = r"(?i)\b(?:in|inside|within|outside|on|at|from|for|as|with|when|where|if|unless|except|before|after)\b"
# A call, an annotation, a directive in a comment, a keyword argument, a dotted name, or TypeScript's `any`.
_CODE_SHAPE = (
    r"\.?[\w.:]+!?\((?:\.\.\.)?\)|\w+!|@[\w-]+|(?:#|//) ?[\w: -]+|#\[\w+.*|\w+=[A-Z]\w+|\w+\.\w{5,}|console\.\w+"
    r"|(?:as )?any|eslint-disable[\w-]*|!important|unwrap|eval"
)


def read_code_bans(index: int, principle: Principle) -> Iterator[Named]:
    """A ban with a subject, a circumstance or an exception other than tests is left out: code does not show those."""
    if "`" not in principle.text or any("test" not in exception for exception in principle.exceptions):
        return
    for number, sentence in enumerate(sentences(principle.text)):
        patterns = (_LISTED,) if principle.negative and number == 0 else _BANS
        for pattern in patterns:
            for ban in re.finditer(pattern, sentence):
                if _is_narrowed(ban):
                    continue
                for literal in ban["literals"].split("`")[1::2]:
                    if re.fullmatch(_CODE_SHAPE, literal):
                        yield Named(index, sentence, literal)


def _is_narrowed(ban: re.Match[str]) -> bool:
    """Whether the rest of its clause says where or when it holds."""
    rest = re.sub(r"^[^()]{0,80}\)", "", ban.string[ban.end() :])
    clause = re.split(r"[:;—–]| - ", rest)[0]
    said = f"{ban.groupdict().get('kind', '')} {clause}"
    return bool(re.search(_CIRCUMSTANCE, re.sub(_EVERYWHERE, "", said)))


# Compiled on first use, which most runs of the hook never reach.
_STACK = r"(?i)\bstack\b|technolog"
_REQUIRED = (
    rf"(?:(?i:must|shall|always|we) (?i:use|be written in|be built (?:with|on))|^Use) (?:the )?({TECHNOLOGY_NAME})"
)
_LONGEST_ENTRY = 200  # characters; a longer block explains something


def read_stack(index: int, principle: Principle, reading: Reading) -> Iterator[Named]:
    if principle.negative or principle.exceptions or principle.describes:
        return
    is_entry = len(principle.text) <= _LONGEST_ENTRY and re.search(_STACK, f"{principle.section} {principle.context}")
    for number, sentence in enumerate(reading.sentences):
        if has_phrase(sentence, "permission"):
            continue
        names = re.findall(_REQUIRED, sentence)
        if is_entry and all(span.side == CHOSEN for span in reading.spans if span.sentence == number):
            names += re.findall(TECHNOLOGY_NAME, _without_label(sentence))
        for name in dict.fromkeys(names):
            yield Named(index, sentence, name)


def _without_label(entry: str) -> str:
    """The "Database" of "Database: SQLite" or "Database | SQLite" is no technology."""
    return re.split(r": | \| ", entry, maxsplit=1)[-1]
