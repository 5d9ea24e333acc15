"""What a person decides about a lesson. Nothing is deleted, and each decision is written into the lesson."""

from interlore_ci.lore.curation.confidence import LEAST_EVIDENCE, capped, contradictions, promoted
from interlore_ci.lore.curation.filing import with_evidence
from interlore_ci.lore.curation.freshness import first_stage
from interlore_ci.lore.values import (
    LEVELS,
    REVALIDATION,
    Archived,
    Citation,
    Interval,
    Lesson,
    Link,
    LoreSettings,
    TradeoffCatalogue,
)
from interlore_ci.model.errors import UsageError


def find(catalogue: TradeoffCatalogue, lesson_id: str, archived: bool = False) -> Lesson:
    lessons = {lesson.id: lesson for lesson in catalogue.lessons}
    lesson = lessons.get(lesson_id.upper())
    if not lesson:
        from difflib import get_close_matches

        hint = "".join(f"; did you mean {near}?" for near in get_close_matches(lesson_id.upper(), lessons, 1))
        raise UsageError(f"the catalogue has no lesson {lesson_id}{hint}")
    if bool(lesson.archived) != archived:
        state = f"is archived; `interlore lore restore {lesson.id}` brings it back"
        raise UsageError(f"{lesson.id} {state if lesson.archived else 'is not archived'}")
    return lesson


def revalidate(
    catalogue: TradeoffCatalogue, lesson_id: str, evidence: str, settings: LoreSettings, today: str
) -> TradeoffCatalogue:
    """It still holds. With new evidence it is fresh again; without, an old lesson is held at AGING."""
    lesson = find(catalogue, lesson_id)._replace(question="")
    if not evidence:
        if lesson.freshness in ("AGING", "STALE"):
            return catalogue.changed(lesson._replace(validated=today, held=True))
        return catalogue.changed(lesson._replace(validated=today))
    citation = Citation(REVALIDATION, today, evidence)
    if citation in lesson.evidence:
        return catalogue.changed(lesson)
    grown = with_evidence(lesson, [citation], settings)._replace(stage="REINFORCED")
    return catalogue.changed(promoted(grown, len(lesson.evidence), lesson.id in contradictions(catalogue), today)[0])


def doubt(catalogue: TradeoffCatalogue, lesson_id: str, question: str) -> TradeoffCatalogue:
    return catalogue.changed(find(catalogue, lesson_id)._replace(question=question))


def archive(
    catalogue: TradeoffCatalogue, lesson_id: str, reason: str, successor: str | None, today: str
) -> TradeoffCatalogue:
    lesson = find(catalogue, lesson_id)
    if not successor:
        return catalogue.changed(_archived(lesson, Archived(today, reason)))
    broader = find(catalogue, successor)
    if broader.id == lesson.id:
        raise UsageError("a lesson cannot supersede itself")
    if (link := Link("generalizes", lesson.id)) not in broader.related:
        broader = broader._replace(related=(*broader.related, link))
    return catalogue.changed(_archived(lesson, Archived(today, reason, broader.id)), broader)


def restore(catalogue: TradeoffCatalogue, lesson_id: str, today: str) -> TradeoffCatalogue:
    lesson = find(catalogue, lesson_id, archived=True)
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
        evidence=tuple(
            citation._replace(validity=(*citation.validity, Interval(today))) if citation.incident else citation
            for citation in lesson.evidence
        ),
        notes=(*lesson.notes, note),
    )
    return catalogue.changed(restored)


def resolve_as_compatible(
    catalogue: TradeoffCatalogue, ids: tuple[str, str], reason: str, today: str
) -> TradeoffCatalogue:
    first, second = _settled(catalogue, ids, f"Both stand. {reason}", today)
    return _promoting(catalogue, [first._replace(stage="RESOLVED"), second._replace(stage="RESOLVED")], today)


def resolve_by_superseding(
    catalogue: TradeoffCatalogue, ids: tuple[str, str], reason: str, today: str
) -> TradeoffCatalogue:
    """The first holds now; the second is archived."""
    winner, loser = _settled(catalogue, ids, f"{ids[0].upper()} supersedes {ids[1].upper()}. {reason}", today)
    loser = _archived(loser, Archived(today, reason, winner.id))._replace(stage="SUPERSEDED")
    return _promoting(catalogue.changed(loser), [winner._replace(stage="RESOLVED")], today)


def resolve_by_context(
    catalogue: TradeoffCatalogue,
    ids: tuple[str, str],
    contexts: tuple[str, str],
    factor: str,
    settings: LoreSettings,
    today: str,
) -> TradeoffCatalogue:
    """The first becomes one conditional lesson, with the evidence of both."""
    first, second = _settled(catalogue, ids, "Each holds in its own context.", today)
    sides = zip(contexts, (first, second), strict=True)
    cases = [(f"When {context}", lesson.implication or lesson.pattern) for context, lesson in sides]
    merged = with_evidence(
        first, [citation for citation in second.evidence if citation not in first.evidence], settings
    )
    merged = merged._replace(notes=(*merged.notes, *cases, ("Deciding factor", factor)), stage="SPLIT")
    second = _archived(second, Archived(today, f"Merged into a conditional lesson. {factor}", first.id))
    return _promoting(catalogue.changed(second._replace(stage="SPLIT")), [merged], today)


def _settled(catalogue: TradeoffCatalogue, ids: tuple[str, str], outcome: str, today: str) -> tuple[Lesson, Lesson]:
    first, second = (find(catalogue, lesson_id) for lesson_id in ids)
    if second.id not in contradictions(catalogue).get(first.id, ()):
        raise UsageError(f"no contradiction is open between {first.id} and {second.id}")

    def settle(lesson: Lesson, other: Lesson) -> Lesson:
        related = tuple(link for link in lesson.related if link != Link("contradicts", other.id))
        return lesson._replace(
            related=related, notes=(*lesson.notes, ("Resolution", f"{today}, {other.id}: {outcome}"))
        )

    return settle(first, second), settle(second, first)


def _promoting(catalogue: TradeoffCatalogue, lessons: list[Lesson], today: str) -> TradeoffCatalogue:
    """The evidence that came in while a lesson was contested counts now."""
    catalogue = catalogue.changed(*lessons)
    contested = contradictions(catalogue)
    for lesson in lessons:
        next_level = LEVELS[min(LEVELS.index(lesson.level) + 1, len(LEVELS) - 1)]
        raised, _ = promoted(lesson, LEAST_EVIDENCE[next_level] - 1, lesson.id in contested, today)
        catalogue = catalogue.changed(raised._replace(stage=lesson.stage))
    return catalogue


def _archived(lesson: Lesson, note: Archived) -> Lesson:
    def closed(citation: Citation) -> Citation:
        return citation._replace(validity=tuple(Interval(start, end or note.date) for start, end in citation.validity))

    return lesson._replace(archived=note, stage="ARCHIVED", question="", evidence=tuple(map(closed, lesson.evidence)))
