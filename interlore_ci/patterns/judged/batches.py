"""The decisions that a model has not read, as they are sent to it."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from interlore_ci.judge.passages import digest
from interlore_ci.model.document import Decision, shorten
from interlore_ci.patterns.answers import Answers, decision_key
from interlore_ci.patterns.choices import ScannedDocument, standing_decisions, turned_down_as

DECISION_SENT, SAMPLED_SENT, TITLE_SENT = 320, 150, 50  # characters
LINE_MARKS = 8  # characters around a decision or a title


class Unread(NamedTuple):
    key: str
    text: str
    path: str
    title: str


def unread_decisions(documents: Sequence[ScannedDocument], answers: Answers) -> list[list[Unread]]:
    """Each document's, in their order. A decision that stands in several documents is listed once."""
    seen = set(answers.read)
    by_document = []
    for scanned in sorted(documents, key=lambda one: one.document.path):
        document, unread = scanned.document, []
        title = shorten(document.title or document.path, TITLE_SENT)
        for decision in standing_decisions(scanned):
            key = decision_key(decision)
            if key not in seen:
                seen.add(key)
                unread.append(Unread(key, _as_sent(decision), document.path, title))
        if unread:
            by_document.append(unread)
    return by_document


def batches_of(by_document: Sequence[Sequence[Unread]], characters: int) -> list[list[Unread]]:
    batches: list[list[Unread]] = []
    room = 0
    for unread in by_document:
        room -= len(unread[0].title) + LINE_MARKS
        for decision in unread:
            if room <= 0:
                batches.append([])
                room = characters
            batches[-1].append(decision)
            room -= len(decision.text) + LINE_MARKS
    return batches


def size_of(by_document: Sequence[Sequence[Unread]]) -> int:
    """In characters, as `batches_of` counts them."""
    size = 0
    for unread in by_document:
        size += len(unread[0].title) + LINE_MARKS
        size += sum(len(decision.text) + LINE_MARKS for decision in unread)
    return size


def sample_of(by_document: Sequence[Sequence[Unread]], characters: int) -> list[str]:
    """The openings of decisions from as many documents as fit. The same decisions always give the same sample."""
    shuffled = [sorted(unread, key=lambda one: one.key) for unread in by_document]
    shuffled.sort(key=lambda unread: digest(unread[0].path))
    sample = []
    for turn in zip_longest(*shuffled):
        for decision in filter(None, turn):
            sample.append(shorten(decision.text, SAMPLED_SENT))
            characters -= len(f"| {sample[-1]}\n")
            if characters <= 0:
                return sample
    return sample


def _as_sent(decision: Decision) -> str:
    text = shorten(decision.text, DECISION_SENT)
    mark = turned_down_as(decision)
    return f"({mark}) {text}" if mark else text
