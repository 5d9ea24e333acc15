"""Files new evidence in the catalogue."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from interlore_ci.lore.curation.confidence import contradictions, promoted, scope, supported_level
from interlore_ci.lore.curation.drafting import citations, drafted
from interlore_ci.lore.curation.following import entries_of, follow
from interlore_ci.lore.curation.freshness import first_stage, refreshed
from interlore_ci.lore.curation.quotes import Quotes, sentence_hashes
from interlore_ci.lore.grouping.clusters import ClusterItem, Relation, synthesize
from interlore_ci.lore.grouping.opposition import NO_POSITION, entry_position, lesson_position
from interlore_ci.lore.grouping.similarity import LessonText, entry_text, lesson_text
from interlore_ci.lore.settings import routed, with_new_consumers
from interlore_ci.lore.sources.postmortem import incident_ids
from interlore_ci.lore.values import (
    Catalogue,
    Citation,
    Curation,
    DatedEntry,
    Entry,
    Harvest,
    JudgedLesson,
    Lesson,
    Link,
    LoreSettings,
)
from interlore_ci.model.progress import Progress, no_progress

MOST_VARIANTS = 2


class RunDates(NamedTuple):
    today: str
    stamp: str  # the day that new lessons are dated
    shallow: bool = False  # history is missing, so no state may change


def curate(
    catalogue: Catalogue, harvest: Harvest, settings: LoreSettings, dates: RunDates, progress: Progress = no_progress
) -> Curation:
    """The catalogue with the harvest's new entries filed, and with its old ones as they now read."""
    return _Filing(catalogue, harvest, settings, dates).run(progress)


def with_evidence(lesson: Lesson, added: Sequence[Citation], settings: LoreSettings) -> Lesson:
    """The lesson with more evidence, and with the validation date, scope and consumers that follow from it."""
    grown = lesson._replace(evidence=(*lesson.evidence, *added))
    newest = max((citation.verified_date for citation in added), default="")
    if newest >= lesson.validated:
        grown = grown._replace(validated=newest, held=False)
    if scope(grown) != scope(lesson):
        grown = grown._replace(scope=scope(grown))
    return with_new_consumers(lesson, grown, settings)


class _Filing:
    """One run. Lessons are known by the position of their cluster; the filed ones come first."""

    def __init__(self, catalogue: Catalogue, harvest: Harvest, settings: LoreSettings, dates: RunDates) -> None:
        self.catalogue = catalogue
        self.harvest = harvest
        self.settings = settings
        self.dates = dates
        self.by_key = harvest.by_key
        self.issued = set(catalogue.issued)
        self.quoted = set(catalogue.quoted)
        self.followed = follow(catalogue, harvest, settings, dates.stamp)
        self.filed, regrouped = self.without_regrouped(self.followed.lessons)
        self.unfiled = [*regrouped, *self.followed.unfiled]
        self.lessons = dict(enumerate(self.filed))
        self.reinforced: list[int] = []
        self.variants: dict[str, list[tuple[str, float]]] = {}

    def run(self, progress: Progress) -> Curation:
        new_items = [self.item(dated.entry) for dated in self.unfiled]
        synthesis = synthesize(list(map(self.items, self.filed)), new_items, progress)
        # The best supported lessons get the lowest numbers.
        for position, cluster in sorted(enumerate(synthesis.groups), key=lambda pair: -len(pair[1].members)):
            members = [self.unfiled[member] for member in cluster.members]
            if cluster.lesson is None:
                self.lessons[position] = self.registered(members)
            else:
                self.lessons[position] = self.with_members(self.filed[position], members)
                if members:
                    self.reinforced.append(position)
        self.tell_apart()
        for relation in synthesis.relations:
            self.relate(relation)
        self.link_mentions()
        held_back = self.promote()
        frozen = {lesson.id: lesson.freshness for lesson in self.filed if self.dates.shallow}
        return Curation(
            refreshed(self.result(), self.settings.multipliers, self.dates.today, frozen),
            registered=tuple(lesson.id for position, lesson in self.lessons.items() if self.is_new(position)),
            reinforced=tuple(self.lessons[position].id for position in self.reinforced),
            held_back=held_back,
            variants=self.variants,
            withdrawn=tuple(self.followed.withdrawn),
        )

    def is_new(self, position: int) -> bool:
        return position >= len(self.filed)

    def quotes(self, lesson: Lesson) -> Quotes:
        return Quotes(self.quoted, entries_of(lesson, self.by_key))

    def judged(self, entries: Sequence[Entry]) -> JudgedLesson | None:
        """The judge's lesson for these entries, if it has the same one for all that it has read."""
        lessons = {self.harvest.judged.get(entry.version) for entry in entries} - {None}
        return lessons.pop() if len(lessons) == 1 else None

    def without_regrouped(self, lessons: list[Lesson]) -> tuple[list[Lesson], list[DatedEntry]]:
        """Takes back each unedited anecdote that the judge puts with another filed lesson, so that it is filed anew."""
        homes: Counter[str] = Counter()
        given_up = {}
        for lesson in sorted(lessons, key=lambda lesson: lesson.brief):
            entries = entries_of(lesson, self.by_key)
            judged = self.judged(entries)
            if not judged:
                continue
            if homes[judged.id] and lesson.brief and self.quotes(lesson).is_own(lesson.title, lesson.implication):
                citation = lesson.evidence[0]
                given_up[lesson.id] = self.by_key[citation.key]._replace(date=citation.date)
            homes[judged.id] += 1
        return [lesson for lesson in lessons if lesson.id not in given_up], list(given_up.values())

    def item(self, entry: Entry) -> ClusterItem:
        cause = entry.incident.cause_category if entry.incident else ""
        return ClusterItem(entry_text(entry), entry_position(entry), cause, self.harvest.judged.get(entry.version))

    def items(self, lesson: Lesson) -> list[ClusterItem]:
        """What new entries are compared with: the entries behind a lesson, else the lesson's own words."""
        if lesson.archived and (lesson.stage == "SPLIT" or lesson.id in self.followed.withdrawn):
            return [ClusterItem(LessonText({}), NO_POSITION)]  # it takes no more evidence
        items = list(map(self.item, entries_of(lesson, self.by_key)))
        if lesson.cases:
            items = [item._replace(position=NO_POSITION) for item in items]
        return items or [ClusterItem(lesson_text(lesson), lesson_position(lesson))]

    def draft(self, entries: Sequence[Entry]) -> Lesson:
        draft = drafted(entries, self.judged(entries))
        self.quoted |= sentence_hashes([draft])
        return draft

    def registered(self, members: list[DatedEntry]) -> Lesson:
        """A new lesson. It starts at the level of its count; only a rise has conditions."""
        lesson = self.draft([dated.entry for dated in members])
        lesson = lesson._replace(evidence=citations(members, self.dates.stamp))
        lesson = lesson._replace(
            id=self.next_id(f"{lesson.domains[0]}-{lesson.type}-"),
            level=supported_level(len(members)),
            scope=scope(lesson),
            stage=first_stage(lesson),
            created=self.dates.stamp,
            validated=lesson.last_verified,
            brief=True,
        )
        return lesson._replace(consumers=tuple(routed(lesson, self.settings)))

    def next_id(self, prefix: str) -> str:
        highest = 0
        for issued in self.issued:
            if issued.startswith(prefix):
                highest = max(highest, int(issued.removeprefix(prefix)))
        lesson_id = f"{prefix}{highest + 1:03}"
        self.issued.add(lesson_id)
        return lesson_id

    def with_members(self, lesson: Lesson, members: list[DatedEntry]) -> Lesson:
        """A filed lesson with its new evidence. It is worded anew if the judge has words for it, or if a line grows."""
        if members:
            lesson = with_evidence(lesson, citations(members, self.dates.stamp), self.settings)
        if lesson.archived:
            return lesson
        entries = entries_of(lesson, self.by_key)
        judged = self.judged(entries)
        has_all_entries = len(entries) == len(lesson.evidence)
        if (judged and judged.title) or (lesson.brief and members and has_all_entries and not self.was_judged(lesson)):
            lesson = self.quotes(lesson).reworded(lesson, self.draft(entries))
        if members:
            return lesson._replace(stage="REINFORCED")
        return lesson

    def was_judged(self, lesson: Lesson) -> bool:
        """Whether its title is not a quote. A run without the judge's answers keeps such a title."""
        return not Quotes(set(), entries_of(lesson, self.by_key)).is_own(lesson.title)

    def tell_apart(self) -> None:
        """Outages with different causes often share a title. A new one then gets the day of its first evidence."""
        taken = set()
        for position, lesson in self.lessons.items():
            is_new_incident = self.is_new(position) and lesson.evidence[0].incident
            if is_new_incident and lesson.title in taken and not self.was_judged(lesson):
                self.lessons[position] = lesson._replace(title=f"{lesson.title} ({lesson.evidence[0].date})")
                self.quoted |= sentence_hashes([self.lessons[position]])
            taken.add(lesson.title)

    def link(self, position: int, link: Link) -> None:
        lesson = self.lessons[position]
        if link not in lesson.related:
            self.lessons[position] = lesson._replace(related=(*lesson.related, link))

    def relate(self, relation: Relation) -> None:
        later, earlier = self.lessons[relation.later], self.lessons[relation.earlier]
        if not relation.opposed:
            variants = self.variants.setdefault(later.id, [])
            if len(variants) < MOST_VARIANTS:
                variants.append((earlier.id, relation.similarity))
                self.link(relation.later, Link("", earlier.id))
            return
        # Between two full entries, people have seen the question and may have answered it.
        is_news = later.brief or earlier.brief
        if is_news and not (later.archived or earlier.archived or later.cases or earlier.cases):
            self.link(relation.later, Link("contradicts", earlier.id))
            self.link(relation.earlier, Link("contradicts", later.id))

    def link_mentions(self) -> None:
        """Links a new postmortem to each other one that it refers to by id."""
        mentions = {dated.entry.key: dated.entry.mentions for dated in self.unfiled}
        owners: dict[str, str] = {}
        for lesson in self.lessons.values():
            for citation in lesson.evidence:
                if citation.incident:
                    owners |= dict.fromkeys(incident_ids(citation.path)[-1:], lesson.id)
        for position, lesson in list(self.lessons.items()):
            named: set[str] = set()
            for citation in lesson.evidence:
                for incident in mentions.get(citation.key, ()):
                    if incident in owners:
                        named.add(owners[incident])
            for other in sorted(named - {lesson.id, *lesson.opponents}):
                self.link(position, Link("", other))

    def promote(self) -> dict[str, str]:
        """Raises the reinforced lessons. Returns, by id, why the others were held back."""
        contested = contradictions(Catalogue(tuple(self.lessons.values())))
        held_back = {}
        for position in self.reinforced:
            lesson = self.lessons[position]
            if lesson.archived:
                continue
            known = len(self.filed[position].evidence)
            self.lessons[position], obstacle = promoted(lesson, known, lesson.id in contested, self.dates.today)
            if obstacle:
                held_back[lesson.id] = obstacle
        return held_back

    def result(self) -> Catalogue:
        dropped = self.catalogue.by_id.keys() - {lesson.id for lesson in self.lessons.values()}
        lessons = []
        quoted: set[str] = set()
        read = set()
        for lesson in self.lessons.values():
            related = tuple(link for link in lesson.related if link.target not in dropped)
            lessons.append(lesson._replace(related=related, brief=lesson.brief and lesson.fits_a_line))
            quoted |= self.quotes(lesson).own_hashes(lesson)
            read |= {entry.version for entry in entries_of(lesson, self.by_key)}
        if self.harvest.left_out:
            read |= self.catalogue.read
        seen = (self.catalogue.seen - self.followed.removed_keys) | self.by_key.keys()
        return Catalogue(tuple(lessons), frozenset(self.issued), seen, frozenset(quoted), frozenset(read))
