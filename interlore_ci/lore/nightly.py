"""What the nightly run has to say about the catalogue."""

from collections.abc import Iterator, Sequence

from interlore_ci.ladder.identity import fresh_id
from interlore_ci.ladder.local import events_of
from interlore_ci.lore.curation import freshness
from interlore_ci.lore.curation.confidence import contradicting_pairs
from interlore_ci.lore.curation.freshness import under_since
from interlore_ci.lore.curation.taxonomy import is_security
from interlore_ci.lore.store import Lore
from interlore_ci.lore.values import DatedEntry, Lesson, short_hash, skipped
from interlore_ci.model.document import Place
from interlore_ci.model.errors import BadFileError
from interlore_ci.model.finding import Addition, Candidate, Signature
from interlore_ci.repo.snapshot import Snapshot

CONFIDENCE = 0.9  # these follow from counts and dates, not from a guess
MOST_EVIDENCE = 20


def catalogue_findings(snapshot: Snapshot) -> list[Candidate]:
    """`snapshot` is the work tree's. A damaged catalogue is a warning, so that the rest of the run goes on."""
    try:
        lore = Lore(snapshot)
    except BadFileError as error:
        snapshot.workspace.warn(skipped(error, "lore was skipped"))
        return []
    if lore.data is None:
        return []
    new = [sighting for sighting in lore.sightings if not sighting.keys & lore.file.catalogue.seen]
    private = _security_keys(lore, new)
    return [*_additions(lore, private), *_security(lore, new, private), *_score(lore), *_decisions(lore)]


def _finding(detector: str, subject: Sequence[str], place: Place, summary: str, missing_proof: str) -> Candidate:
    # One hashed stem matches only itself, and says nothing about the lesson.
    signature = Signature("lesson", (detector,), (), (short_hash(detector, *subject),))
    return Candidate("lesson", detector, place, None, CONFIDENCE, signature, summary, missing_proof)


def _security_keys(lore: Lore, new: list[DatedEntry]) -> set[str]:
    lessons = (lesson for lesson in lore.curation.catalogue.lessons if lesson.security)
    cited = {citation.key for lesson in lessons for citation in lesson.evidence}
    return {sighting.entry.key for sighting in new if sighting.entry.key in cited or is_security(sighting.entry)}


def _additions(lore: Lore, private: set[str]) -> Iterator[Candidate]:
    public = [sighting for sighting in lore.sightings if sighting.entry.key not in private]
    new = [sighting for sighting in public if not sighting.keys & lore.file.catalogue.seen]
    if not new:
        return
    newest = max(sighting.date for sighting in new)
    # Dated by its evidence, the draft stays the same from night to night.
    stamp = min(max(lore.file.updated, newest), lore.today)
    curation = lore.curate(public, stamp)
    if not (curation.registered or curation.reinforced):
        return
    counts = f"{len(curation.registered)} new and {len(curation.reinforced)} reinforced"
    yield _finding(
        "lore-catalogue",
        _round(lore, newest),
        new[0].entry.place,
        f"{lore.file.path} lacks lessons from journals and postmortems: {counts}.",
        "that the lessons are worth keeping; `interlore lore curate` files them",
    )._replace(
        evidence=tuple(sighting.entry.place for sighting in new[1:MOST_EVIDENCE]),
        addition=Addition(lore.file.path, None, lore.as_saved(lore.new_text(curation.catalogue, stamp))),
    )


def _round(lore: Lore, newest: str) -> list[str]:
    """One finding while its draft is open; a new one once the file moves on, or evidence follows a person's answer."""
    answered = {event.finding: event.time for event in events_of(lore.snapshot) if event.kind != "intervention"}
    subject = sorted(lore.file.catalogue.seen)
    while True:
        signature = _finding("lore-catalogue", subject, Place("", 1, 1, ""), "", "").signature
        if answered.get(fresh_id(signature), newest)[:10] >= newest:
            return subject
        subject.append("again")


def _security(lore: Lore, new: list[DatedEntry], private: set[str]) -> Iterator[Candidate]:
    """One finding for each lesson, which holds none of its words."""
    places = {sighting.entry.key: sighting.entry.place._replace(excerpt="") for sighting in new}
    for lesson in lore.curation.catalogue.lessons:
        if keys := [citation.key for citation in lesson.evidence if citation.key in private]:
            yield _finding(
                "lore-security",
                keys[:1],
                places[keys[0]],
                "A security lesson is not in the catalogue yet.",
                "that the weakness is fixed; `interlore lore curate` then files it",
            )._replace(
                evidence=tuple(places[key] for key in keys[1:MOST_EVIDENCE]),
                needs_person="filing it would make a security weakness easier to find",
                security=True,
            )


def _score(lore: Lore) -> Iterator[Candidate]:
    score = freshness.score(lore.audited.active)
    health = freshness.health(score)
    if health == "healthy":
        return
    threshold = freshness.HEALTHY if health == "warning" else freshness.WARNING
    since = under_since(lore.audited, threshold, lore.settings.multipliers, lore.today)
    yield _finding(
        "lore-freshness",
        [health, since],
        Place(lore.file.path, 1, 1, "METAPATTERNS"),
        f"The freshness score of {lore.file.path} is under {threshold} ({health}).",
        "which lessons still hold; `interlore lore decay` lists those that are due",
    )._replace(undated=lore.shallow)


def _decisions(lore: Lore) -> Iterator[Candidate]:
    def about(lesson: Lesson, detector: str, subject: str, summary: str, command: str, why: str) -> Candidate:
        proof = f"a person's answer, recorded with `interlore lore {command}`"
        finding = _finding(detector, [lesson.id, subject], lore.file.place(lesson.id), summary, proof)
        return finding._replace(needs_person=why, security=lesson.security)

    lessons = {lesson.id: lesson for lesson in lore.audited.active}
    for lesson in [] if lore.shallow else freshness.archive_proposals(list(lessons.values())):
        since = freshness.last_confirmed(lesson, lore.today)
        summary = f"{lesson.id} is stale: nothing has confirmed it since {since}."
        yield about(lesson, "lore-archive", since, summary, f"archive {lesson.id}", "it would archive a lesson")
    for lesson in lessons.values():
        command = f"revalidate {lesson.id}"
        if lesson.question:
            summary = f"It is unsure whether {lesson.id} still holds."
            yield about(lesson, "lore-revalidation", lesson.question, summary, command, lesson.question)
        elif lesson.security and lesson.review_by <= lore.today and not lore.shallow:
            summary = f"{lesson.id} is due for its security review."
            yield about(lesson, "lore-revalidation", lesson.review_by, summary, command, "it is a security lesson")
    for first, second in contradicting_pairs(lore.audited):
        summary, why = f"{first} and {second} contradict each other.", "only a person resolves a contradiction"
        finding = about(lessons[first], "lore-contradiction", second, summary, f"resolve {first} {second}", why)
        yield finding._replace(against=lore.file.place(second), security=finding.security or lessons[second].security)
