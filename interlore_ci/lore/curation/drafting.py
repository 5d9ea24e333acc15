"""Writes a lesson from its entries. Each sentence is an entry's own, or the judge's."""

from collections.abc import Sequence

from interlore_ci.lore.curation import taxonomy
from interlore_ci.lore.curation.confidence import scope
from interlore_ci.lore.grouping.terms import subject
from interlore_ci.lore.settings import routed
from interlore_ci.lore.sources.sentences import harm_sentence, is_advice, opening
from interlore_ci.lore.values import (
    WARNING_TYPES,
    Citation,
    DatedEntry,
    Entry,
    Interval,
    JudgedLesson,
    Lesson,
    LoreSettings,
)


def drafted(entries: Sequence[Entry], judged: JudgedLesson | None = None) -> Lesson:
    """A lesson's texts and classes, without id or evidence. The first entry is the most typical one."""
    first = entries[0]
    type_ = taxonomy.lesson_type(first)
    pattern = opening(first.learning or first.problem or first.action, 3, 600)
    went_wrong = first.problem
    if not went_wrong and type_ in WARNING_TYPES and not first.incident:
        went_wrong = harm_sentence(pattern)
    advice = next(filter(is_advice, (entry.action for entry in entries)), first.action)
    lesson = Lesson("", _title(entries), taxonomy.domains(entries), type_, pattern, (), tags=taxonomy.tags(first))
    if len(entries) == 1:  # these two have to fit a line
        lesson = lesson._replace(implication=opening(advice, 2, 300), went_wrong=opening(went_wrong, 1, 240))
    else:
        lesson = lesson._replace(implication=opening(advice, 3, 500), went_wrong=opening(went_wrong, 3, 400))
    if judged and judged.title:
        return lesson._replace(title=judged.title, implication=judged.sentence)
    return lesson


def _title(entries: Sequence[Entry]) -> str:
    """The first entry's title, or only its subject, such as "Path traversal", if that was found in several places."""
    shared = subject(entries[0].title)
    titles = {entry.title for entry in entries if subject(entry.title).lower() == shared.lower()}
    if len(titles) > 1 and " " in shared:
        return shared
    return entries[0].title


def observation(entry: Entry) -> str:
    """What a citation says of its entry: the title, and for a journal's entry the first sentence."""
    context = opening(entry.problem or entry.learning or entry.action, 1, 200)
    if entry.incident or not context:
        return entry.title
    return f"{entry.title} — {context}"


def citations(members: Sequence[DatedEntry], stamp: str) -> tuple[Citation, ...]:
    """The evidence for these instances, oldest first. `stamp` is the day on which they are filed."""
    found = []
    for dated in sorted(members, key=lambda member: (member.date, member.entry.place)):
        entry = dated.entry
        citation = Citation(entry.agent, dated.date, "", entry.place.path, entry.key, dated.unverified)
        found.append(_described(citation, entry, stamp))
    return tuple(found)


def _described(citation: Citation, entry: Entry, stamp: str) -> Citation:
    citation = citation._replace(text=observation(entry))
    if entry.incident:
        return citation._replace(incident=entry.incident, ingested=stamp, validity=(Interval(citation.date),))
    return citation


def filled_in(lesson: Lesson, entry: Entry | None, settings: LoreSettings) -> Lesson:
    """A lesson that was read from one line, with what the line leaves to its entry and to the routing."""
    if entry:
        draft = drafted([entry])
        if not draft.implication and lesson.implication == draft.pattern:
            lesson = lesson._replace(implication="")
        evidence = (_described(lesson.evidence[0], entry, lesson.created),)
        went_wrong = lesson.went_wrong or draft.went_wrong
        lesson = lesson._replace(pattern=draft.pattern, went_wrong=went_wrong, evidence=evidence)
    lesson = lesson._replace(scope=scope(lesson))
    return lesson._replace(consumers=tuple(routed(lesson, settings)))
