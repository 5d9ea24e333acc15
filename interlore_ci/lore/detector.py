"""Checks new journal entries against the catalogue: does one repeat or contradict a lesson?"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from interlore_ci.detectors import conflict_signature
from interlore_ci.documents.reader import read_document
from interlore_ci.lore import catalog_path, lore_kind
from interlore_ci.lore.curation.taxonomy import is_security
from interlore_ci.lore.grouping.opposition import Position, contradicts, entry_position, lesson_position, may_agree
from interlore_ci.lore.grouping.similarity import (
    SAME,
    VARIANT,
    Comparison,
    LessonText,
    entry_text,
    lesson_text,
    similarity,
)
from interlore_ci.lore.sources.harvest import cited_entries, load_source, new_entries, read_source
from interlore_ci.lore.values import Citation, Entry, skipped
from interlore_ci.model.detector import SnapshotView, Subject
from interlore_ci.model.document import Place, shorten
from interlore_ci.model.errors import BadFileError, UnreadableDocumentError
from interlore_ci.model.finding import Candidate
from interlore_ci.repo.trees import blob_id
from interlore_ci.text.similarity import SimilarityIndex
from interlore_ci.text.stance import read_stance

CANDIDATES = 8
# All stay under the confidence of an issue: a repeat harms nobody, and a contradiction may be a matter of context.
CONTRADICTION_CONFIDENCE = 0.8
LOWEST_REPEAT_CONFIDENCE, HIGHEST_REPEAT_CONFIDENCE = 0.6, 0.8  # at a similarity of 80, and of 100


class KnownLesson(NamedTuple):
    """What the hook needs of a lesson. The cache keeps these, so the catalogue is parsed only when it changes."""

    id: str
    title: str
    position: Position
    security: bool
    place: Place
    text: LessonText
    citation: Citation | None  # of an anecdote, whose line holds only a part of its text


class Lessons:
    name = "lessons"

    def find(self, subject: Subject, authority: SnapshotView) -> list[Candidate]:
        """At most one candidate for each new entry. A damaged catalogue is a warning: the change may mend it."""
        entries = _added_entries(subject, authority)
        path = catalog_path(authority.config)
        data = authority.read(path)
        if not entries or not data:
            return []
        try:
            lessons, seen = authority.memo(self.name, path, blob_id(data), lambda: _read_known(path, data))
        except BadFileError as error:
            authority.warn(skipped(error, "journal entries were not checked"))
            return []
        lessons = _with_entries(lessons, authority)
        index = SimilarityIndex([lesson.text.terms for lesson in lessons])
        found = []
        for entry in entries:
            if entry.key not in seen:
                nearest = [lessons[position] for position, _ in index.nearest(entry.terms, CANDIDATES)]
                found.append(_compare(entry, nearest))
        return list(filter(None, found))


def _added_entries(subject: Subject, authority: SnapshotView) -> list[Entry]:
    kind = lore_kind(subject.path, authority.config)
    if not kind or kind == "postmortem":
        return []
    source = load_source(subject.snapshot, subject.path, kind)
    if not source or source.kind == "postmortem":
        return []
    old = source._replace(entries=())
    if subject.before:
        with suppress(UnreadableDocumentError):
            old = read_source(read_document(subject.path, subject.before.read(subject.path) or b""), source.kind)
    return new_entries(old, source)


def _read_known(path: str, data: bytes) -> tuple[list[KnownLesson], frozenset[str]]:
    """The active lessons, and the keys of the entries that are filed."""
    from interlore_ci.lore.catalogue.reader import parse_catalogue

    file = parse_catalogue(path, data)
    known = []
    for part in file.parts:
        lesson = part.lesson
        if lesson and not lesson.archived:
            place = part.place(path, shorten(f"{lesson.title}: {lesson.advice}"))
            position = lesson_position(lesson)
            citation = lesson.evidence[0] if lesson.brief else None
            text = lesson_text(lesson)
            known.append(KnownLesson(lesson.id, lesson.title, position, lesson.security, place, text, citation))
    return known, file.catalogue.seen


def _with_entries(lessons: Sequence[KnownLesson], authority: SnapshotView) -> list[KnownLesson]:
    """The lessons, where each anecdote has the whole text of its entry."""
    entries = cited_entries(authority, (lesson.citation.path for lesson in lessons if lesson.citation))
    completed = []
    for lesson in lessons:
        if lesson.citation and lesson.citation.key in entries:
            entry = entries[lesson.citation.key]
            lesson = lesson._replace(text=entry_text(entry), position=lesson.position._replace(reason=entry.learning))
        completed.append(lesson)
    return completed


def _compare(entry: Entry, nearest: Sequence[KnownLesson]) -> Candidate | None:
    """The most similar lesson that the entry contradicts, else the one that it repeats."""
    # The lessons that crowd a near one are near too, so the rest of the catalogue need not be compared.
    comparison = Comparison([entry_text(entry), *(lesson.text for lesson in nearest)])
    scored = []
    for position, lesson in enumerate(nearest, 1):
        scored.append((similarity([comparison.odds(0, position)]), lesson))
    scored.sort(key=lambda pair: (-pair[0], pair[1].place.line))
    for score, lesson in scored:
        if score >= VARIANT and contradicts(entry_position(entry), lesson.position):
            return _contradiction(entry, lesson, score)
    for score, lesson in scored:
        if score >= SAME and may_agree(entry_position(entry), lesson.position):
            return _repeat(entry, lesson, score)
    return None


def _repeat(entry: Entry, lesson: KnownLesson, score: float) -> Candidate:
    share = (score - SAME) / (100 - SAME)
    confidence = LOWEST_REPEAT_CONFIDENCE + share * (HIGHEST_REPEAT_CONFIDENCE - LOWEST_REPEAT_CONFIDENCE)
    return Candidate(
        type="lesson",
        detector="lesson-repeat",
        place=entry.place,
        against=lesson.place,
        confidence=round(confidence, 2),
        signature=conflict_signature("lesson", read_stance(entry.action or entry.learning), lesson.place.excerpt),
        summary=f"This entry repeats {lesson.id} ({lesson.title}).",
        missing_proof="that the cause is the same as well",
        signals=(f"similarity {score:.0f}",),
        work_keys=(entry.place.path,),
        security=lesson.security or is_security(entry),
    )


def _contradiction(entry: Entry, lesson: KnownLesson, score: float) -> Candidate:
    repeat = _repeat(entry, lesson, score)
    return repeat._replace(
        detector="lesson-contradiction",
        confidence=CONTRADICTION_CONFIDENCE,
        summary=f"This entry contradicts {lesson.id} ({lesson.title}).",
        missing_proof="that both are about the same situation",
        signals=(*repeat.signals, "opposite advice"),
    )
