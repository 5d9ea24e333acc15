"""What a person decides about a lesson. Nothing is deleted, and each decision is written into the lesson."""

from difflib import get_close_matches

from interlore_ci.lore.curation.confidence import LEAST_EVIDENCE, capped, contradictions, promoted
from interlore_ci.lore.curation.filing import with_evidence
from interlore_ci.lore.curation.freshness import first_stage
from interlore_ci.lore.values import (
    LEVELS,
    REVALIDATION,
    Archived,
    Catalogue,
    Citation,
    Interval,
    Lesson,
    Link,
    LoreSettings,
)
from interlore_ci.model.errors import UsageError


def _find(catalogue: Catalogue, lesson_id: str, archived: bool = False) -> Lesson:
    """The lesson with this id, which must be active, or with `archived` in the archive."""
    lessons = catalogue.by_id
    lesson = lessons.get(lesson_id.upper())
    if not lesson:
        message = f"the catalogue has no lesson {lesson_id}"
        for near in get_close_matches(lesson_id.upper(), lessons, 1):
            message += f"; did you mean {near}?"
        raise UsageError(message)
    if lesson.archived and not archived:
        raise UsageError(f"{lesson.id} is archived; `interlore lore restore {lesson.id}` brings it back")
    if archived and not lesson.archived:
        raise UsageError(f"{lesson.id} is not archived")
    return lesson


def revalidate(catalogue: Catalogue, lesson_id: str, evidence: str, settings: LoreSettings, today: str) -> Catalogue:
    """It still holds. With new evidence it is fresh again; without, an old lesson is held at AGING."""
    lesson = _find(catalogue, lesson_id)._replace(question="")
    if not evidence:
        if lesson.freshness in ("AGING", "STALE"):
            return catalogue.changed(lesson._replace(validated=today, held=True))
        return catalogue.changed(lesson._replace(validated=today))
    citation = Citation(REVALIDATION, today, evidence)
    if citation in lesson.evidence:
        return catalogue.changed(lesson)
    grown = with_evidence(lesson, [citation], settings)._replace(stage="REINFORCED")
    raised, _ = promoted(grown, len(lesson.evidence), lesson.id in contradictions(catalogue), today)
    return catalogue.changed(raised)


def doubt(catalogue: Catalogue, lesson_id: str, question: str) -> Catalogue:
    return catalogue.changed(_find(catalogue, lesson_id)._replace(question=question))


def archive(catalogue: Catalogue, lesson_id: str, reason: str, successor: str | None, today: str) -> Catalogue:
    lesson = _find(catalogue, lesson_id)
    if not successor:
        return catalogue.changed(_archived(lesson, Archived(today, reason)))
    broader = _find(catalogue, successor)
    if broader.id == lesson.id:
        raise UsageError("a lesson cannot supersede itself")
    link = Link("generalizes", lesson.id)
    if link not in broader.related:
        broader = broader._replace(related=(*broader.related, link))
    return catalogue.changed(_archived(lesson, Archived(today, reason, broader.id)), broader)


def restore(catalogue: Catalogue, lesson_id: str, today: str) -> Catalogue:
    lesson = _find(catalogue, lesson_id, archived=True)
    if not lesson.evidence:
        raise UsageError(f"the archive holds only a note of {lesson.id}; take its entry from the file's history")
    assert lesson.archived
    note = ("Restored", f"{today}; archived on {lesson.archived.date}: {lesson.archived.reason}")
    restored = lesson._replace(
        archived=None,
        level=capped("EMERGING", len(lesson.evidence)),
        stage=first_stage(lesson),
        validated=today,
        held=False,
        evidence=tuple(_reopened(citation, today) for citation in lesson.evidence),
        notes=(*lesson.notes, note),
    )
    return catalogue.changed(restored)


def _reopened(citation: Citation, today: str) -> Citation:
    if not citation.incident:
        return citation
    return citation._replace(validity=(*citation.validity, Interval(today)))


def resolve_as_compatible(catalogue: Catalogue, ids: tuple[str, str], reason: str, today: str) -> Catalogue:
    first, second = _settled(catalogue, ids, f"Both stand. {reason}", today)
    return _promoting(catalogue, [first._replace(stage="RESOLVED"), second._replace(stage="RESOLVED")], today)


def resolve_by_superseding(catalogue: Catalogue, ids: tuple[str, str], reason: str, today: str) -> Catalogue:
    """The first holds now; the second is archived."""
    winner, loser = _settled(catalogue, ids, f"{ids[0].upper()} supersedes {ids[1].upper()}. {reason}", today)
    loser = _archived(loser, Archived(today, reason, winner.id))._replace(stage="SUPERSEDED")
    return _promoting(catalogue.changed(loser), [winner._replace(stage="RESOLVED")], today)


def resolve_by_context(
    catalogue: Catalogue,
    ids: tuple[str, str],
    contexts: tuple[str, str],
    factor: str,
    settings: LoreSettings,
    today: str,
) -> Catalogue:
    """The first becomes one conditional lesson, with the evidence of both."""
    first, second = _settled(catalogue, ids, "Each holds in its own context.", today)
    cases = [(f"When {contexts[0]}", first.advice), (f"When {contexts[1]}", second.advice)]
    further = [citation for citation in second.evidence if citation not in first.evidence]
    merged = with_evidence(first, further, settings)
    merged = merged._replace(notes=(*merged.notes, *cases, ("Deciding factor", factor)), stage="SPLIT")
    second = _archived(second, Archived(today, f"Merged into a conditional lesson. {factor}", first.id))
    return _promoting(catalogue.changed(second._replace(stage="SPLIT")), [merged], today)


def _settled(catalogue: Catalogue, ids: tuple[str, str], outcome: str, today: str) -> tuple[Lesson, Lesson]:
    first, second = _find(catalogue, ids[0]), _find(catalogue, ids[1])
    if second.id not in contradictions(catalogue).get(first.id, ()):
        raise UsageError(f"no contradiction is open between {first.id} and {second.id}")

    def settle(lesson: Lesson, other: Lesson) -> Lesson:
        related = tuple(link for link in lesson.related if link != Link("contradicts", other.id))
        return lesson._replace(
            related=related, notes=(*lesson.notes, ("Resolution", f"{today}, {other.id}: {outcome}"))
        )

    return settle(first, second), settle(second, first)


def _promoting(catalogue: Catalogue, lessons: list[Lesson], today: str) -> Catalogue:
    """The catalogue with these lessons, promoted by the evidence that came in while they were contested."""
    catalogue = catalogue.changed(*lessons)
    contested = contradictions(catalogue)
    for lesson in lessons:
        next_level = LEVELS[min(LEVELS.index(lesson.level) + 1, len(LEVELS) - 1)]
        raised, _ = promoted(lesson, LEAST_EVIDENCE[next_level] - 1, lesson.id in contested, today)
        catalogue = catalogue.changed(raised._replace(stage=lesson.stage))
    return catalogue


def _archived(lesson: Lesson, note: Archived) -> Lesson:
    def closed(citation: Citation) -> Citation:
        validity = []
        for start, end in citation.validity:
            validity.append(Interval(start, end or note.date))
        return citation._replace(validity=tuple(validity))

    return lesson._replace(archived=note, stage="ARCHIVED", question="", evidence=tuple(map(closed, lesson.evidence)))
