"""The principles and records that bind a document, as passages."""

import re
from collections import Counter
from collections.abc import Sequence
from operator import add
from typing import TYPE_CHECKING, NamedTuple

from interlore_ci.detectors.principles import baseline_of
from interlore_ci.detectors.reversals import record_log
from interlore_ci.documents.principles.cues import has_phrase
from interlore_ci.judge.passages import Passage, passages_of, read_passages
from interlore_ci.judge.retrieval import TextIndex, index_texts, term_counts
from interlore_ci.model.detector import SnapshotView, Subject
from interlore_ci.model.principle import Principle
from interlore_ci.text.similarity import Counts
from interlore_ci.text.words import terms

if TYPE_CHECKING:
    from interlore_ci.detectors.reversals.profile import Profile

TITLE_WEIGHT = 4  # a word of a record's title counts as this many in its text
MOST_NAMED_PATHS = 300
_PATH = r"(?<![\w./-])(?:[\w.-]{1,80}/){1,12}[\w.-]{0,80}|(?<![\w./-])[\w-]{1,80}\.[a-z]{1,5}\b"


class RecordTexts(NamedTuple):
    """Some records, made ready for queries."""

    keys: list[tuple[str, int]]
    by_text: TextIndex
    by_decision: TextIndex

    def scores(self, queries: Sequence[Counts]) -> list[float]:
        """How near each record's text and its main decision are to the nearest query, from 0 to 2."""
        return list(map(add, self.by_text.best_scores(queries), self.by_decision.best_scores(queries)))


class Rulebook:
    def __init__(self, authority: SnapshotView) -> None:
        self.authority = authority
        self._principles: dict[str, list[Passage]] = {}
        self._record_terms: dict[tuple[str, int], tuple[Counts, Counts]] = {}
        self._last_texts: RecordTexts | None = None

    def principle_files(self, subject: Subject) -> list[str]:
        """Those that govern the document, or a file that it names: a plan is bound by the rules for its code."""
        scopes = self.authority.principle_scopes
        paths = [subject.path]
        if not all(scope.covers(subject.path) for scope in scopes.values()):
            paths += _named_paths(read_passages(subject.snapshot, subject.path))
        return [file for file, scope in scopes.items() if file != subject.path and any(map(scope.covers, paths))]

    def principles(self, path: str) -> list[Passage]:
        """All that may bind in the file, since a model may see a principle where our own reader sees none."""
        if path not in self._principles:
            blocks = [block for block in self.authority.principle_blocks(path) if block.kind != "comment"]
            self._principles[path] = passages_of(path, blocks, self.authority.text(path))
        return self._principles[path]

    def firm_passages(self, path: str) -> list[Passage]:
        """Those that state a rule. In an agent's instructions, the others mostly describe the repository."""
        if not self.authority.is_instructions(path):
            return self.principles(path)
        lines = {
            principle.place.line
            for principle in baseline_of(self.authority).principles
            if principle.place.path == path and _is_firm(principle)
        }
        return [passage for passage in self.principles(path) if passage.block.line in lines]

    def records(self, subject: Subject) -> "list[Profile]":
        log = record_log(self.authority)
        return log.binding_on(subject) if log else []

    def record_passages(self, record: "Profile") -> list[Passage]:
        first, last = record.span
        passages = read_passages(self.authority, record.document.path)
        return [each for each in passages if first <= each.block.line <= last and each.block.kind != "comment"]

    def nearest_records(self, records: "Sequence[Profile]", queries: Sequence[Counts]) -> "list[Profile]":
        """All of them, the nearest to any query first."""
        scores = self.record_texts(records).scores(queries)
        ranked = sorted(range(len(records)), key=lambda position: -round(scores[position], 9))
        return [records[position] for position in ranked]

    def record_texts(self, records: "Sequence[Profile]") -> RecordTexts:
        """The last result is kept, since the documents of one change are mostly bound by the same records."""
        keys = [record.key for record in records]
        if not self._last_texts or self._last_texts.keys != keys:
            counts = [self._terms(record) for record in records]
            by_text = index_texts([text for text, _ in counts])
            self._last_texts = RecordTexts(keys, by_text, index_texts([decision for _, decision in counts]))
        return self._last_texts

    def rule_passages(self, subject: Subject, path: str) -> "list[tuple[Passage, Profile | None]]":
        """The passages of that file that bind the document, each with its record if it is part of one."""
        if path in self.authority.principle_scopes:
            passages = self.principles(path) if path in self.principle_files(subject) else []
            return [(passage, None) for passage in passages]
        records = [record for record in self.records(subject) if record.document.path == path]
        return [(passage, record) for record in records for passage in self.record_passages(record)]

    def _terms(self, record: "Profile") -> tuple[Counts, Counts]:
        """Those of its whole text, and those of its title and main decision."""

        def count() -> tuple[Counts, Counts]:
            title = terms(record.document.title)
            text = term_counts(self.record_passages(record)) + Counter(title * TITLE_WEIGHT)
            return dict(text), dict(Counter(title + terms(record.place.excerpt)))

        path = record.document.path
        if record.key not in self._record_terms:
            version = self.authority.blob(path) or ""
            self._record_terms[record.key] = self.authority.memo(f"record terms {record.span[0]}", path, version, count)
        return self._record_terms[record.key]


def _is_firm(principle: Principle) -> bool:
    return principle.negative or has_phrase(f"{principle.context} {principle.text}", "normative")


def _named_paths(passages: Sequence[Passage]) -> list[str]:
    named = (path.removeprefix("./") for passage in passages for path in re.findall(_PATH, passage.source))
    return list(dict.fromkeys(named))[:MOST_NAMED_PATHS]
