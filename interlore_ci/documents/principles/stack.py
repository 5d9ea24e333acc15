"""The technologies that principles fix: the entries of a stack, and "MUST use PostgreSQL"."""

import re
from collections.abc import Iterator

from interlore_ci.documents.principles.cues import has_phrase
from interlore_ci.model.principle import Named, Principle
from interlore_ci.text.reading import CHOSEN, Reading

# Compiled on first use, which most runs of the hook never reach.
NAME = r"`[\w@/.-]{2,40}`|[A-Z][\w.+#-]{0,30}(?<!\.)(?: [A-Z][\w.+#-]{0,30}(?<!\.)){0,3}"
_STACK = r"(?i)\bstack\b|technolog"
_REQUIRED = rf"(?:(?i:must|shall|always|we) (?i:use|be written in|be built (?:with|on))|^Use) (?:the )?({NAME})"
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
            names += re.findall(NAME, _without_label(sentence))
        for name in dict.fromkeys(names):
            yield Named(index, sentence, name)


def _without_label(entry: str) -> str:
    """The "Database" of "Database: SQLite" or "Database | SQLite" is no technology."""
    return re.split(r": | \| ", entry, maxsplit=1)[-1]
