"""The places in a text at which its author commits to something."""

import re
from collections.abc import Iterator

from interlore_ci.detectors.statement import Statement, is_order
from interlore_ci.model.document import Decision
from interlore_ci.text.words import sentences

WINDOW = 480  # characters read from each such place; words further apart would only match by accident
_PLEDGE = re.compile(r"\b(?:[Ww]e|I) (?:will|shall) ")
_OBLIGATION = re.compile(r"\b(?:SHALL|MUST|shall|must) ")
_FIRST_WORD = re.compile(r"[A-Za-z]{2,20}(?= )")
_LABEL = re.compile(r"[^:]{1,40}: (?=[A-Z])")
_LONGEST_SUBJECT = 60  # characters before "must"


def opening_of(decision: Decision) -> Statement:
    """A decision's point, which comes early."""
    return Statement(decision.text[:WINDOW], not decision.stance.chosen, decision.strength)


def committing_starts(text: str) -> Iterator[int]:
    """Where each order, requirement and "we will" starts, however long the text is."""
    start = 0
    for sentence in sentences(text):
        start = text.index(sentence, start)
        label = _LABEL.match(sentence)
        if _commits(sentence):
            yield start
        elif label and _commits(sentence[label.end() :]):
            yield start + label.end()
        for pledge in _PLEDGE.finditer(sentence, WINDOW // 2):
            if sentence.endswith(("; ", ", and ", ", so "), 0, pledge.start()):
                yield start + pledge.start()
        start += len(sentence)


def _commits(sentence: str) -> bool:
    if _OBLIGATION.search(sentence, 0, _LONGEST_SUBJECT) or _PLEDGE.match(sentence):
        return True
    first = _FIRST_WORD.match(sentence)
    return first is not None and is_order(first[0].lower())
