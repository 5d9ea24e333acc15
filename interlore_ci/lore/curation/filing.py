"""Files new evidence in the catalogue."""

from collections.abc import Sequence
from typing import NamedTuple

from interlore_ci.lore.curation import taxonomy
from interlore_ci.lore.curation.confidence import contradictions, promoted, scope, supported_level
from interlore_ci.lore.curation.freshness import first_stage, refreshed
from interlore_ci.lore.grouping.clusters import ClusterItem, Relation, synthesize
from interlore_ci.lore.grouping.opposition import NO_POSITION, Position, catalogued_position
from interlore_ci.lore.grouping.similarity import LessonText, entry_text, lesson_text
from interlore_ci.lore.grouping.terms import subject
from interlore_ci.lore.routing import routed, with_new_consumers
from interlore_ci.lore.sources.postmortem import incident_ids
from interlore_ci.lore.sources.sentences import harm_sentence, is_advice, opening
from interlore_ci.lore.values import (
    WARNING_TYPES,
    Catalogue,
    Citation,
    Curation,
    DatedEntry,
    Interval,
    Lesson,
    Link,
    LoreSettings,
)

MOST_VARIANTS = 2


class RunDates(NamedTuple):
    today: str
    stamp: str  # the day that new entries are dated
    shallow: bool = False  # history is missing, so no state may change


def curate(
    catalogue: Catalogue, sightings: Sequence[DatedEntry], settings: LoreSettings, occasion: RunDates
) -> Curation:
    """`sightings` is the whole harvest. Those that were filed before change nothing."""
    by_key = {key: sighting for sighting in sightings for key in sighting.keys}
    new = [sighting for sighting in sightings if not sighting.keys & catalogue.seen]
    known, new = _followed(catalogue.lessons, by_key, new)
    synthesis = synthesize([_texts(lesson, by_key) for lesson in known], list(map(_text, new)))
    lessons = dict(enumerate(known))
    issued = set(catalogue.issued)
    grown: dict[int, int] = {}
    # On the first run this puts the best supported lessons at the top.
    for position, group in sorted(enumerate(synthesis.groups), key=lambda item: -len(item[1].members)):
        members = [new[member] for member in group.members]
        if group.lesson is None:
            lessons[position] = _registered(members, issued, settings, occasion)
        elif members:
            grown[position] = len(known[position].evidence)
            lessons[position] = _reinforced(known[position], members, settings, occasion)
    _tell_apart(lessons, len(known))
    variants = _link(lessons, synthesis.relations)
    _link_mentions(lessons, new)
    contested = contradictions(Catalogue(tuple(lessons.values())))
    held_back = {}
    for position, count in grown.items():
        if not (lesson := lessons[position]).archived:
            lessons[position], held_back[lesson.id] = promoted(lesson, count, lesson.id in contested, occasion.today)
    result = Catalogue(tuple(lessons.values()), frozenset(issued), catalogue.seen | by_key.keys())
    frozen = {lesson.id: lesson.freshness for lesson in known if occasion.shallow}
    return Curation(
        refreshed(result, settings.multipliers, occasion.today, frozen),
        registered=tuple(lesson.id for position, lesson in lessons.items() if position >= len(known)),
        reinforced=tuple(lessons[position].id for position in grown),
        held_back={lesson_id: why for lesson_id, why in held_back.items() if why},
        variants=variants,
    )


def _followed(
    lessons: Sequence[Lesson], by_key: dict[str, DatedEntry], new: list[DatedEntry]
) -> tuple[list[Lesson], list[DatedEntry]]:
    """Citations follow their entries: to another file, to a reworded heading, and to the date that git gives."""
    by_context = {_context(sighting): sighting for sighting in new if _context(sighting)}
    claimed: set[str] = set()

    def follow(citation: Citation) -> Citation:
        sighting = by_key.get(citation.key)
        if citation.key and not sighting and (sighting := by_context.pop(citation.text.partition(" — ")[2], None)):
            claimed.add(sighting.entry.key)
            citation = citation._replace(key=sighting.entry.key)
        if not sighting:
            return citation
        if citation.unverified and not sighting.unverified:
            citation = citation._replace(date=sighting.date, unverified=False)
        paths = [entry.place.path for entry in (sighting.entry, *sighting.copies)]
        return citation._replace(path=paths[0]) if citation.path and citation.path not in paths else citation

    followed = [lesson._replace(evidence=tuple(map(follow, lesson.evidence))) for lesson in lessons]
    return followed, [sighting for sighting in new if sighting.entry.key not in claimed]


def _text(sighting: DatedEntry) -> ClusterItem:
    entry = sighting.entry
    if entry.incident:  # its action items are a to-do list, not a stance
        return ClusterItem(entry_text(entry), NO_POSITION, entry.incident.cause_category)
    return ClusterItem(entry_text(entry), Position(entry.action, entry.learning))


def _texts(lesson: Lesson, by_key: dict[str, DatedEntry]) -> list[ClusterItem]:
    """The entries behind a lesson, else the lesson's own words."""
    if lesson.archived and lesson.stage == "SPLIT":  # its evidence, old and new, belongs to the conditional lesson
        return [ClusterItem(LessonText({}), NO_POSITION)]
    present = [_text(by_key[citation.key]) for citation in lesson.evidence if citation.key in by_key]
    if lesson.cases:
        present = [text._replace(position=NO_POSITION) for text in present]
    return present or [ClusterItem(lesson_text(lesson), catalogued_position(lesson))]


def _context(sighting: DatedEntry) -> str:
    entry = sighting.entry
    return "" if entry.incident else opening(entry.problem or entry.learning or entry.action, 1, 200)


def _citations(members: list[DatedEntry], stamp: str) -> tuple[Citation, ...]:
    citations = []
    for sighting in sorted(members, key=lambda member: (member.date, member.entry.place)):
        entry = sighting.entry
        text = " — ".join(filter(None, (entry.title, _context(sighting))))
        citation = Citation(entry.agent, sighting.date, text, entry.place.path, entry.key, sighting.unverified)
        if entry.incident:
            citation = citation._replace(incident=entry.incident, ingested=stamp, validity=(Interval(sighting.date),))
        citations.append(citation)
    return tuple(citations)


def _last_verified(evidence: Sequence[Citation]) -> str:
    return max((citation.date for citation in evidence if not citation.unverified), default="")


def _registered(members: list[DatedEntry], issued: set[str], settings: LoreSettings, occasion: RunDates) -> Lesson:
    """Every sentence is an entry's own. A first level is the count's: only a rise has conditions."""
    entry = members[0].entry
    domains, type_ = taxonomy.domains([member.entry for member in members]), taxonomy.lesson_type(entry)
    evidence = _citations(members, occasion.stamp)
    actions = (member.entry.action for member in members)
    pattern = opening(entry.learning or entry.problem or entry.action, 3, 600)
    went_wrong = opening(entry.problem, 3, 400) or (
        opening(harm_sentence(pattern), 1, 400) if type_ in WARNING_TYPES else ""
    )
    lesson = Lesson(
        id=_next_id(f"{domains[0]}-{type_}-", issued),
        title=_title([member.entry.title for member in members]),
        domains=domains,
        type=type_,
        pattern=pattern,
        evidence=evidence,
        implication=opening(next(filter(is_advice, actions), entry.action), 3, 500),
        went_wrong=went_wrong,
        level=supported_level(len(evidence)),
        created=occasion.stamp,
        validated=_last_verified(evidence),
        tags=taxonomy.tags(entry),
    )
    lesson = lesson._replace(scope=scope(lesson), stage=first_stage(lesson))
    return lesson._replace(consumers=tuple(routed(lesson, settings.routing)))


def _title(titles: list[str]) -> str:
    """ "Path traversal", where entries found it in several places."""
    shared = subject(titles[0])
    places = {title for title in titles if subject(title).lower() == shared.lower()}
    return shared if len(places) > 1 and " " in shared else titles[0]


def _tell_apart(lessons: dict[int, Lesson], known: int) -> None:
    """Outages with different causes often share a title. A new one then gets the day of its first evidence."""
    taken = {lesson.title for position, lesson in lessons.items() if position < known}
    for position, lesson in lessons.items():
        if position >= known and lesson.title in taken and lesson.evidence[0].incident:
            lessons[position] = lesson._replace(title=f"{lesson.title} ({lesson.evidence[0].date})")
        taken.add(lesson.title)


def _next_id(prefix: str, issued: set[str]) -> str:
    number = max((int(known[len(prefix) :]) for known in issued if known.startswith(prefix)), default=0) + 1
    issued.add(lesson_id := f"{prefix}{number:03}")
    return lesson_id


def with_evidence(lesson: Lesson, citations: Sequence[Citation], settings: LoreSettings) -> Lesson:
    grown = lesson._replace(evidence=(*lesson.evidence, *citations))
    if _last_verified(citations) >= lesson.validated:
        grown = grown._replace(validated=_last_verified(citations), held=False)
    if scope(grown) != scope(lesson):
        grown = grown._replace(scope=scope(grown))
    return with_new_consumers(lesson, grown, settings.routing)


def _reinforced(lesson: Lesson, members: list[DatedEntry], settings: LoreSettings, occasion: RunDates) -> Lesson:
    grown = with_evidence(lesson, _citations(members, occasion.stamp), settings)
    return grown if lesson.archived else grown._replace(stage="REINFORCED")


def _link(lessons: dict[int, Lesson], relations: Sequence[Relation]) -> dict[str, list[tuple[str, float]]]:
    variants: dict[str, list[tuple[str, float]]] = {}

    def add(position: int, link: Link) -> None:
        lessons[position] = lessons[position]._replace(related=(*lessons[position].related, link))

    for later, earlier, score, opposed in relations:
        new_id, other = lessons[later].id, lessons[earlier]
        if opposed and not other.archived:
            add(later, Link("contradicts", other.id))
            add(earlier, Link("contradicts", new_id))
        elif not opposed and len(variants.get(new_id, ())) < MOST_VARIANTS:
            variants.setdefault(new_id, []).append((other.id, score))
            add(later, Link("", other.id))
    return variants


def _link_mentions(lessons: dict[int, Lesson], new: Sequence[DatedEntry]) -> None:
    """A postmortem that refers to another by its id has said that they are related."""
    mentions = {sighting.entry.key: sighting.entry.mentions for sighting in new}
    reports = [(lesson.id, item.path) for lesson in lessons.values() for item in lesson.evidence if item.incident]
    owners = {found: lesson_id for lesson_id, path in reports for found in incident_ids(path)[-1:]}
    for position, lesson in lessons.items():
        named = {owners[found] for item in lesson.evidence for found in mentions.get(item.key, ()) if found in owners}
        if others := sorted(named - {lesson.id, *(link.target for link in lesson.related)}):
            lessons[position] = lesson._replace(related=(*lesson.related, *(Link("", other) for other in others)))
