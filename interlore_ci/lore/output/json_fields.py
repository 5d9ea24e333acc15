"""Lore's results as JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

from interlore_ci.lore.curation.audit import Audit
from interlore_ci.lore.output.messages import Message
from interlore_ci.lore.values import STATES, Citation, Curation, DatedEntry, Harvest, Lesson, SourceFile

Json = dict[str, Any]


def lesson_json(lesson: Lesson, instances: Mapping[str, DatedEntry] = {}) -> Json:
    """The lesson's fields. `instances`, by key, give each piece of evidence its lines."""
    evidence = []
    for citation in lesson.evidence:
        evidence += _evidence(citation, instances.get(citation.key))
    return {
        "id": lesson.id,
        "title": lesson.title,
        "type": lesson.type,
        "scope": lesson.scope,
        "consumers": lesson.consumers,
        "created": lesson.created,
        "freshness": lesson.freshness,
        "pattern": lesson.pattern,
        "implication": lesson.implication,
        "tags": lesson.tags,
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
        "evidence": evidence,
    }


def _evidence(citation: Citation, dated: DatedEntry | None) -> list[Json]:
    """One row for the entry, and one for each copy, which is marked and is not an instance."""
    row: Json = {"path": citation.path or None, "line": None, "end_line": None, "excerpt": citation.text}
    row |= {"agent": citation.agent, "date": citation.date, "date_verified": not citation.unverified, "copy": False}
    if citation.incident:
        intervals = [{"t_valid": start, "t_invalid": end} for start, end in citation.validity]
        times = {"observed": citation.date, "ingested": citation.ingested or None, "validity": intervals}
        incident: Json = {}
        for name, value in citation.incident._asdict().items():
            incident[name] = value or None
        row["incident"] = incident | times
    if not dated:
        return [row]
    rows = [row | dated.entry.place._asdict()]
    for copy in dated.copies:
        rows.append(row | copy.place._asdict() | {"copy": True})
    return rows


def synthesis_json(sources: Sequence[SourceFile], instances: Sequence[DatedEntry], curation: Curation) -> Json:
    by_key = Harvest(instances).by_key
    variants = []
    for lesson_id, others in curation.variants.items():
        for other, score in others:
            variants.append({"id": lesson_id, "of": other, "similarity": int(score)})
    return {
        "sources": [source._asdict() | {"entries": len(source.entries)} for source in sources],
        "patterns": [lesson_json(lesson, by_key) for lesson in curation.catalogue.lessons],
        "registered": curation.registered,
        "reinforced": curation.reinforced,
        "withdrawn": curation.withdrawn,
        "not_promoted": curation.held_back,
        "variants": variants,
    }


def audit_json(audit: Audit) -> Json:
    return {
        "as_of": audit.day,
        "score": audit.score,
        "health": audit.health,
        "states": {state: len(audit.in_state(state)) for state in STATES},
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
    return {
        "id": message.lesson.id,
        "kind": message.kind,
        "consumer": message.consumer,
        "occasion": message.occasion,
        "urgency": message.urgency,
        "relevance": message.relevance,
        "text": text,
    }
