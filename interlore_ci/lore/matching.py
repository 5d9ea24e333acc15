"""Finds the catalogued lessons that a new entry or a question bears on."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from interlore_ci.detectors import conflict_signature
from interlore_ci.lore.curation.taxonomy import is_security
from interlore_ci.lore.grouping.opposition import Position, catalogued_position, contradicts
from interlore_ci.lore.grouping.similarity import (
    SAME,
    Comparison,
    LessonText,
    entry_text,
    lesson_text,
    similarity,
    verdict,
)
from interlore_ci.lore.grouping.terms import topic_terms, weight
from interlore_ci.lore.values import Entry, Lesson
from interlore_ci.model.document import Place, shorten
from interlore_ci.model.finding import Candidate
from interlore_ci.text.similarity import SimilarityIndex
from interlore_ci.text.stance import read_stance

CANDIDATES = 8
# Both stay under the confidence of an issue: a repeat harms nobody, and a contradiction may be a matter of context.
CONTRADICTION_CONFIDENCE = 0.8
REPEAT_CONFIDENCE = (0.6, 0.8)  # at a similarity of 80, and of 100
ANSWERS_QUESTION = 0.5  # the share of a question's weight that a lesson must hold


class Known(NamedTuple):
    """What the hook needs of a lesson. The index keeps these, so the catalogue is parsed only when it changes."""

    id: str
    title: str
    position: Position
    security: bool
    place: Place
    wording: LessonText


def read_known(path: str, data: bytes | None) -> tuple[list[Known], frozenset[str]]:
    """The active lessons, and the keys of the entries that are filed."""
    from interlore_ci.lore.catalogue.reader import parse_catalogue

    file = parse_catalogue(path, data)
    known = []
    for part in file.parts:
        if (lesson := part.lesson) and not lesson.archived:
            place = part.place(path, shorten(f"{lesson.title}: {lesson.implication or lesson.pattern}"))
            position, wording = catalogued_position(lesson), lesson_text(lesson)
            known.append(Known(lesson.id, lesson.title, position, lesson.security, place, wording))
    return known, file.catalogue.seen


def entry_findings(entries: Sequence[Entry], lessons: Sequence[Known]) -> list[Candidate]:
    """At most one for each entry; a contradiction comes before a repeat."""
    index = SimilarityIndex([lesson.wording.terms for lesson in lessons])
    findings = []
    for entry in entries:
        nearest = [position for position, _ in index.nearest(entry.terms, CANDIDATES)]
        # The lessons that crowd a near one are near too, so the rest of the catalogue need not be read.
        comparison = Comparison([entry_text(entry), *(lessons[position].wording for position in nearest)])
        scored = sorted((-similarity([comparison.odds(0, at)]), position) for at, position in enumerate(nearest, 1))
        related = [(lessons[position], -score) for score, position in scored if verdict(-score) != "new"]
        opposed = [match for match in related if contradicts(Position(entry.action, entry.learning), match[0].position)]
        if opposed or (related and verdict(related[0][1]) == "same"):
            findings.append(_finding(entry, *(opposed or related)[0], bool(opposed)))
    return findings


def _finding(entry: Entry, lesson: Known, score: float, opposed: bool) -> Candidate:
    low, high = REPEAT_CONFIDENCE
    return Candidate(
        type="lesson",
        detector="lesson-contradiction" if opposed else "lesson-repeat",
        place=entry.place,
        against=lesson.place,
        confidence=CONTRADICTION_CONFIDENCE
        if opposed
        else round(low + (high - low) * (score - SAME) / (100 - SAME), 2),
        signature=conflict_signature("lesson", read_stance(entry.action or entry.learning), lesson.place.excerpt),
        summary=f"This entry {'contradicts' if opposed else 'repeats'} {lesson.id} ({lesson.title}).",
        missing_proof="that both are about the same situation" if opposed else "that the cause is the same as well",
        signals=(f"similarity {score:.0f}", *["opposite advice"] * opposed),
        work_keys=(entry.place.path,),
        security=lesson.security or is_security(entry),
    )


def answers(lessons: Sequence[Lesson], question: str, limit: int) -> list[tuple[Lesson, float]]:
    """The best first, each with its cosine."""
    asked = dict.fromkeys(topic_terms(question), 1)
    texts = [
        dict.fromkeys(topic_terms(" ".join([*lesson.domains, *(item.text for item in lesson.evidence)])), 1)
        | dict(lesson_text(lesson).terms)
        for lesson in lessons
    ]
    index = SimilarityIndex(texts)
    # A word that no lesson holds counts as one that a single lesson does: it may only be the asker's phrasing.
    rarest = max((index.weights.idf(term) for term in asked if term in index.weights.frequency), default=0.0)
    importance = {term: weight(term) * sqrt(min(index.weights.idf(term), rarest)) for term in asked}
    needed = ANSWERS_QUESTION * sum(importance.values())
    hits = index.nearest(
        asked, limit, lambda at: sum(importance[term] for term in asked if term in texts[at]) >= needed
    )
    return [(lessons[position], score) for position, score in hits]
