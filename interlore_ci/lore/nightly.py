"""What the nightly run has to say about the catalogue."""

from collections.abc import Iterator, Sequence

from interlore_ci.ladder.identity import fresh_id
from interlore_ci.ladder.local import events_of
from interlore_ci.lore.curation import freshness
from interlore_ci.lore.curation.confidence import contradicting_pairs
from interlore_ci.lore.curation.taxonomy import is_security
from interlore_ci.lore.judging import JudgedRun
from interlore_ci.lore.store import Lore
from interlore_ci.lore.values import DatedEntry, Lesson, short_hash, skipped
from interlore_ci.model.document import Place
from interlore_ci.model.errors import BadFileError
from interlore_ci.model.finding import Addition, Candidate, Signature
from interlore_ci.repo.snapshot import Snapshot

CONFIDENCE = 0.9  # these follow from counts and dates, not from a guess
MOST_EVIDENCE = 20


def catalogue_findings(snapshot: Snapshot, run: JudgedRun | None = None) -> list[Candidate]:
    """The findings for the work tree's catalogue. A damaged one is a warning, so that the rest of the run goes on."""
    try:
        lore = Lore(snapshot, run=run)
    except BadFileError as error:
        snapshot.workspace.warn(skipped(error, "lore was skipped"))
        return []
    if lore.data is None:
        return []
    new = [dated for dated in lore.instances if not dated.keys & lore.file.catalogue.seen]
    if new and run and run.judge:
        lore.judge.ask(run.judge)
    private = _security_keys(lore)
    return [*_additions(lore, new, private), *_security(lore, new, private), *_score(lore), *_decisions(lore)]


def _finding(detector: str, subject: Sequence[str], place: Place, summary: str, missing_proof: str) -> Candidate:
    return Candidate("lesson", detector, place, None, CONFIDENCE, _signature(detector, subject), summary, missing_proof)


def _signature(detector: str, subject: Sequence[str]) -> Signature:
    """One hashed stem, which matches only itself and says nothing about the lesson."""
    return Signature("lesson", (detector,), (), (short_hash(detector, *subject),))


def _security_keys(lore: Lore) -> set[str]:
    """The keys of the entries whose text may not go into a draft."""
    keys = {dated.entry.key for dated in lore.instances if is_security(dated.entry)}
    for lesson in lore.curation.catalogue.lessons:
        if lesson.security:
            keys.update(citation.key for citation in lesson.evidence)
    return keys


def _additions(lore: Lore, new: list[DatedEntry], private: set[str]) -> Iterator[Candidate]:
    """One draft with the whole new file."""
    new = [dated for dated in new if dated.entry.key not in private]
    if not new:
        return
    newest = max(dated.date for dated in new)
    # Dated by its evidence, the draft stays the same from night to night.
    stamp = min(max(lore.file.updated, newest), lore.today)
    curation = lore.curate([dated for dated in lore.instances if dated.entry.key not in private], stamp)
    if not (curation.registered or curation.reinforced):
        return
    counts = f"{len(curation.registered)} new and {len(curation.reinforced)} reinforced"
    summary = f"{lore.file.path} lacks lessons from journals and postmortems: {counts}."
    proof = "that the lessons are worth keeping; `interlore lore curate` files them"
    first, *others = (dated.entry.place for dated in new[:MOST_EVIDENCE])
    text = lore.as_saved(lore.new_text(curation.catalogue, stamp))
    finding = _finding("lore-catalogue", _draft_subject(lore, newest), first, summary, proof)
    yield finding._replace(evidence=tuple(others), addition=Addition(lore.file.path, None, text))


def _draft_subject(lore: Lore, newest: str) -> list[str]:
    """What names the draft. It changes once the file moves on, or when evidence follows a person's answer."""
    answered = {}
    for event in events_of(lore.snapshot):
        if event.kind != "intervention":
            answered[event.finding] = event.time
    subject = sorted(lore.file.catalogue.seen)
    while answered.get(fresh_id(_signature("lore-catalogue", subject)), newest)[:10] < newest:
        subject.append("again")
    return subject


def _security(lore: Lore, new: list[DatedEntry], private: set[str]) -> Iterator[Candidate]:
    """One finding for each lesson with new security evidence. It holds none of the lesson's words."""
    places = {}
    for dated in new:
        if dated.entry.key in private:
            places[dated.entry.key] = dated.entry.place._replace(excerpt="")
    summary = "A security lesson is not in the catalogue yet."
    proof = "that the weakness is fixed; `interlore lore curate` then files it"
    for lesson in lore.curation.catalogue.lessons:
        keys = [citation.key for citation in lesson.evidence if citation.key in places]
        if keys:
            yield _finding("lore-security", keys[:1], places[keys[0]], summary, proof)._replace(
                evidence=tuple(places[key] for key in keys[1:MOST_EVIDENCE]),
                needs_person="filing it would make a security weakness easier to find",
                security=True,
            )


def _score(lore: Lore) -> Iterator[Candidate]:
    """One finding for each time that the freshness score falls under a threshold."""
    if not lore.audited.active:
        return
    health = freshness.health(freshness.score(lore.audited.active))
    if health == "healthy":
        return
    threshold = freshness.HEALTHY if health == "warning" else freshness.WARNING
    since = freshness.under_since(lore.audited, threshold, lore.settings.multipliers, lore.today)
    summary = f"The freshness score of {lore.file.path} is under {threshold} ({health})."
    proof = "which lessons still hold; `interlore lore decay` lists those that are due"
    place = Place(lore.file.path, 1, 1, "METAPATTERNS")
    yield _finding("lore-freshness", [health, since], place, summary, proof)._replace(undated=lore.shallow)


def _decisions(lore: Lore) -> Iterator[Candidate]:
    """The archive proposals, doubts, security reviews and contradictions, all of which a person decides."""

    def about(lesson: Lesson, detector: str, subject: str, summary: str, command: str, why: str) -> Candidate:
        proof = f"a person's answer, recorded with `interlore lore {command}`"
        finding = _finding(detector, [lesson.id, subject], lore.file.place(lesson.id), summary, proof)
        return finding._replace(needs_person=why, security=lesson.security)

    if not lore.shallow:
        for lesson in freshness.archive_proposals(lore.audited.active):
            since = freshness.last_confirmed(lesson, lore.today)
            summary = f"{lesson.id} is stale: nothing has confirmed it since {since}."
            yield about(lesson, "lore-archive", since, summary, f"archive {lesson.id}", "it would archive a lesson")
    for lesson in lore.audited.active:
        command = f"revalidate {lesson.id}"
        if lesson.question:
            summary = f"It is unsure whether {lesson.id} still holds."
            yield about(lesson, "lore-revalidation", lesson.question, summary, command, lesson.question)
        elif lesson.security and lesson.review_by <= lore.today and not lore.shallow:
            summary = f"{lesson.id} is due for its security review."
            yield about(lesson, "lore-revalidation", lesson.review_by, summary, command, "it is a security lesson")
    lessons = lore.audited.by_id
    for first, second in contradicting_pairs(lore.audited):
        summary = f"{first} and {second} contradict each other."
        why = "only a person resolves a contradiction"
        finding = about(lessons[first], "lore-contradiction", second, summary, f"resolve {first} {second}", why)
        yield finding._replace(against=lore.file.place(second), security=finding.security or lessons[second].security)
