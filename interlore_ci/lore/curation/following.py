"""Lets filed evidence follow its entries when they are moved, edited or removed."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from interlore_ci.lore.curation.drafting import drafted, filled_in, observation
from interlore_ci.lore.curation.quotes import REMOVED, Quotes
from interlore_ci.lore.values import Archived, Catalogue, Citation, DatedEntry, Entry, Harvest, Lesson, LoreSettings

EDITED = 75  # how alike, out of 100, the title or the text of an entry stays through an edit

_NO_DRAFT = Lesson("", REMOVED, (), "", REMOVED, ())


class Followed(NamedTuple):
    lessons: list[Lesson]
    unfiled: list[DatedEntry]
    removed_keys: set[str]  # of the entries that were taken out of their files
    withdrawn: list[str]  # the ids of the lessons that lost all their evidence


def follow(catalogue: Catalogue, harvest: Harvest, settings: LoreSettings, today: str) -> Followed:
    """The lessons as their sources now have them. One whose whole file is gone stays as it is."""
    by_key = harvest.by_key
    unfiled = {dated.entry.key: dated for dated in harvest.entries if not dated.keys & catalogue.seen}
    result = Followed([], [], set(), [])
    for lesson in catalogue.lessons:
        evidence = []
        for citation in lesson.evidence:
            dated = by_key.get(citation.key)
            if citation.key and not dated and citation.key not in harvest.left_out:
                dated = unfiled.pop(_successor_key(citation, lesson, list(unfiled.values())), None)
            evidence.append(_moved(citation, dated) if dated else citation)
        lesson = lesson._replace(evidence=tuple(evidence))
        entries = entries_of(lesson, by_key)
        if lesson.brief:
            lesson = filled_in(lesson, next(iter(entries), None), settings)
        quotes = Quotes(catalogue.quoted, entries)
        removed = []
        for citation in lesson.evidence:
            is_gone = citation.key and citation.key not in by_key and citation.path in harvest.paths
            if is_gone and (lesson.brief or quotes.is_own(citation.text)):
                removed.append(citation)
        if removed or any(entry.version not in catalogue.read for entry in entries):
            lesson = _requoted(lesson, removed, by_key, quotes)
        result.removed_keys.update(citation.key for citation in removed)
        if removed and not lesson.evidence:
            result.withdrawn.append(lesson.id)
            if lesson.brief and lesson.title == REMOVED and lesson.implication == "":
                continue
            lesson = _withdrawn(lesson, removed[0], today)
        result.lessons.append(lesson)
    return result._replace(unfiled=list(unfiled.values()))


def entries_of(lesson: Lesson, by_key: dict[str, DatedEntry]) -> list[Entry]:
    """The entries behind the lesson that are still there."""
    return [by_key[citation.key].entry for citation in lesson.evidence if citation.key in by_key]


def _successor_key(citation: Citation, lesson: Lesson, unfiled: Sequence[DatedEntry]) -> str:
    """The key of the unfiled entry that is the cited one under another heading or in another file, or ""."""
    title, _, context = citation.text.partition(" — ")
    best_key, best_score = "", 0.0
    for dated in unfiled:
        entry = dated.entry
        if entry.incident and dated.date != citation.date:
            continue
        new_title, _, new_context = observation(entry).partition(" — ")
        scores = [ratio(title, new_title)]
        if context:
            scores.append(ratio(context, new_context))
        if entry.place.path == citation.path:
            if lesson.brief and entry.action:
                scores.append(ratio(lesson.implication, entry.action))
        elif max(scores) < 100:
            continue  # in another file, a text that is only alike is a repeat
        if max(scores) >= EDITED and sum(scores) > best_score:
            best_key, best_score = entry.key, sum(scores)
    return best_key


def _moved(citation: Citation, dated: DatedEntry) -> Citation:
    """The citation with its entry's key and file, and with the date that git gives once there is one."""
    if citation.key not in dated.keys:
        citation = citation._replace(key=dated.entry.key)
    if citation.unverified and not dated.unverified:
        citation = citation._replace(date=dated.date, unverified=False)
    paths = [entry.place.path for entry in (dated.entry, *dated.copies)]
    if citation.path and citation.path not in paths:
        citation = citation._replace(path=paths[0])
    return citation


def _requoted(lesson: Lesson, removed: Sequence[Citation], by_key: dict[str, DatedEntry], quotes: Quotes) -> Lesson:
    evidence = []
    has_lost_file = False
    for citation in lesson.evidence:
        if citation.key in by_key:
            evidence.append(quotes.updated_citation(citation, by_key[citation.key].entry))
        elif citation not in removed:
            evidence.append(citation)
            has_lost_file = has_lost_file or bool(citation.key)
    lesson = lesson._replace(evidence=tuple(evidence))
    entries = entries_of(lesson, by_key)
    if entries:
        return quotes.updated_lesson(lesson, drafted(entries))
    if has_lost_file:
        return lesson  # its words may come from that file, and nothing could replace them
    return quotes.updated_lesson(lesson, _NO_DRAFT)


def _withdrawn(lesson: Lesson, last: Citation, today: str) -> Lesson:
    """A lesson without evidence, moved to the archive for the sake of what people wrote into it."""
    note = Citation(last.agent, last.date, REMOVED, last.path, unverified=last.unverified)
    archived = lesson.archived or Archived(today, "Its entries were removed from their sources.")
    return lesson._replace(evidence=(note,), archived=archived, stage="ARCHIVED", level="ANECDOTE")
