"""Lore's results as JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

from interlore_ci.lore.curation.audit import Audit
from interlore_ci.lore.values import STATES, Citation, Curation, DatedEntry, Lesson, Message, SourceFile

Json = dict[str, Any]


def lesson_json(lesson: Lesson, sightings: Mapping[str, DatedEntry] = {}) -> Json:
    """`sightings`, by key, give each piece of evidence its lines."""
    same = ("id", "title", "type", "scope", "consumers", "created", "freshness", "pattern", "implication", "tags")
    return {name: getattr(lesson, name) for name in same} | {
        "domain": lesson.domains[0],
        "domains": lesson.domains,
        "confidence": lesson.level,
        "instances": len(lesson.evidence),
        "lifecycle": lesson.stage,
        "last_validated": lesson.validated or None,
        "revalidate_by": lesson.review_by or None,
        "expected_validity_days": lesson.validity_days,
        "what_went_wrong": lesson.went_wrong or None,
        "only_source": lesson.only_source or None,
        "related": [{"relation": link.relation or "related", "id": link.target} for link in lesson.related],
        "archived": lesson.archived._asdict() if lesson.archived else None,
        "evidence": [row for citation in lesson.evidence for row in _evidence(citation, sightings.get(citation.key))],
    }


def _evidence(citation: Citation, sighting: DatedEntry | None) -> list[Json]:
    """A copy is listed where it stands, and marked; it is not an instance."""
    row: Json = {"path": citation.path or None, "line": None, "end_line": None, "excerpt": citation.text}
    row |= {"agent": citation.agent, "date": citation.date, "date_verified": not citation.unverified, "copy": False}
    if citation.incident:
        intervals = [{"t_valid": start, "t_invalid": end} for start, end in citation.validity]
        times = {"observed": citation.date, "ingested": citation.ingested or None, "validity": intervals}
        row["incident"] = {name: value or None for name, value in citation.incident._asdict().items()} | times
    if not sighting:
        return [row]
    return [
        row | entry.place._asdict() | {"copy": entry is not sighting.entry}
        for entry in (sighting.entry, *sighting.copies)
    ]


def synthesis_json(sources: Sequence[SourceFile], sightings: Sequence[DatedEntry], curation: Curation) -> Json:
    by_key = {key: sighting for sighting in sightings for key in sighting.keys}
    return {
        "sources": [source._asdict() | {"entries": len(source.entries)} for source in sources],
        "patterns": [lesson_json(lesson, by_key) for lesson in curation.catalogue.lessons],
        "registered": curation.registered,
        "reinforced": curation.reinforced,
        "not_promoted": curation.held_back,
        "variants": [
            {"id": lesson_id, "of": other, "similarity": int(score)}
            for lesson_id, others in curation.variants.items()
            for other, score in others
        ],
    }


def audit_json(audit: Audit) -> Json:
    return {
        "as_of": audit.day,
        "score": audit.score,
        "health": audit.health,
        "states": {state: sum(lesson.freshness == state for lesson in audit.lessons) for state in STATES},
        "archive_proposals": [lesson.id for lesson in audit.archive_proposals],
        "archive_exemptions": audit.exemptions,
        "revalidation_due": [lesson.id for lesson in audit.due],
        "orphaned": audit.orphaned,
        "single_source": [lesson.id for lesson in audit.single_source],
        "contradictions": audit.contradictions,
        "stale_retrieval_rate": audit.stale_retrieval._asdict(),
        "propagation_lag_hours": audit.propagation_lag._asdict(),
    }


def message_json(message: Message, text: str) -> Json:
    same = ("kind", "consumer", "occasion", "urgency", "relevance")
    return {"id": message.lesson.id, **{name: getattr(message, name) for name in same}, "text": text}
