"""Which statements a model is sent, and in which batches."""

from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from interlore_ci.judge.passages import digest
from interlore_ci.model.document import Decision, shorten
from interlore_ci.patterns.answers import decision_key
from interlore_ci.patterns.choices import ScannedDocument, standing_decisions, turned_down_as

DECISION_SENT, SAMPLED_SENT, TITLE_SENT = 320, 150, 50  # characters
LINE_MARKS = 8  # characters around a decision or a title


class Statement(NamedTuple):
    """A decision or a further statement, as it is sent."""

    path: str
    line: int
    key: str
    text: str
    title: str
    strength: float
    is_further: bool


def statements_to_read(documents: Sequence[ScannedDocument], characters: float) -> list[Statement]:
    """Every decision, and the likeliest further statements until `characters` are filled. Each text is listed once."""
    documents = sorted(documents, key=lambda one: one.document.path)
    chosen: dict[str, Statement] = {}
    for scanned in documents:
        for statement in _statements(scanned, standing_decisions(scanned), is_further=False):
            chosen.setdefault(statement.key, statement)
    room = characters - size_of(chosen.values())
    further: list[Statement] = []
    if room > 0:
        for scanned in documents:
            further += _statements(scanned, scanned.further(), is_further=True)
    paths = {statement.path for statement in chosen.values()}
    for statement in sorted(further, key=lambda one: (-one.strength, one.key)):
        if statement.key in chosen:
            continue
        room -= _size(statement, with_title=statement.path not in paths)
        if room < 0:
            break
        chosen[statement.key] = statement
        paths.add(statement.path)
    return sorted(chosen.values())


def batches_of(statements: Sequence[Statement], characters: int) -> list[list[Statement]]:
    batches: list[list[Statement]] = []
    room, path = 0, ""
    for statement in statements:
        if room <= 0:
            batches.append([])
            room = characters
        batches[-1].append(statement)
        room -= _size(statement, with_title=statement.path != path)
        path = statement.path
    return batches


def size_of(statements: Iterable[Statement]) -> int:
    """In characters, of statements that are in the order of their documents."""
    size, path = 0, ""
    for statement in statements:
        size += _size(statement, with_title=statement.path != path)
        path = statement.path
    return size


def sample_of(statements: Sequence[Statement], characters: int) -> list[str]:
    """Their openings, from as many documents as fit, decisions first. The same statements give the same sample."""
    shuffled = sorted(statements, key=lambda one: (digest(one.path), one.is_further, one.key))
    by_document = [list(own) for _, own in groupby(shuffled, key=lambda one: one.path)]
    sample = []
    for turn in zip_longest(*by_document):
        for statement in filter(None, turn):
            sample.append(shorten(statement.text, SAMPLED_SENT))
            characters -= len(f"| {sample[-1]}\n")
            if characters <= 0:
                return sample
    return sample


def _statements(scanned: ScannedDocument, decisions: Sequence[Decision], is_further: bool) -> list[Statement]:
    document, found = scanned.document, []
    title = shorten(document.title or document.path, TITLE_SENT)
    for decision in decisions:
        text = shorten(decision.text, DECISION_SENT)
        if mark := turned_down_as(decision):
            text = f"({mark}) {text}"
        key = decision_key(decision)
        found.append(Statement(document.path, decision.place.line, key, text, title, decision.strength, is_further))
    return found


def _size(statement: Statement, with_title: bool) -> int:
    size = len(statement.text) + LINE_MARKS
    return size + len(statement.title) + LINE_MARKS if with_title else size
