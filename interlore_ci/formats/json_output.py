"""Results as the JSON of docs/formats.md. Fields may be added; none is removed or changes its meaning."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from interlore_ci.model.document import Decision, Notice, Place
from interlore_ci.model.finding import Evidence, Finding, Pattern
from interlore_ci.model.result import CheckResult, Explanation, Listed

Json = dict[str, Any]


def json_text(value: object, indent: int | None = None) -> str:
    text = json.dumps(value, indent=indent, default=str)
    return text.replace("##[", "#\\u0023[")  # the same JSON, but the Actions runner sees no command in it


def envelope(warnings: Iterable[Notice], **fields: Any) -> Json:
    return {"version": 1, "warnings": [notice._asdict() for notice in warnings], **fields}


def place_json(place: Place | None) -> Json | None:
    return place._asdict() if place else None


def finding_json(finding: Finding) -> Json:
    return finding.place._asdict() | {
        "id": finding.id,
        "type": finding.type,
        "level": finding.level,
        "rung": finding.rung,
        "confidence": round(finding.candidate.confidence, 3),
        "reason": finding.reason,
        "missing_proof": finding.candidate.missing_proof,
        "against": place_json(finding.against),
        "summary": finding.candidate.summary,
        "detector": finding.candidate.detector,
        "signals": list(finding.candidate.signals),
        "evidence": [place._asdict() for place in finding.candidate.evidence],
        "waived_by_change": finding.candidate.waived_by_change or None,
        "judge": finding.candidate.judge_note or None,
    }


def check_json(result: CheckResult) -> Json:
    findings = [finding_json(finding) for finding in result.findings]
    return envelope(result.warnings, parsed=result.parsed, counts=result.counts._asdict(), findings=findings)


def pattern_json(pattern: Pattern) -> Json:
    return pattern._asdict() | {
        "evidence": _evidence_json(pattern.evidence),
        "opposed": _evidence_json(pattern.opposed),
        "philosophy_match": place_json(pattern.philosophy_match),
        "confidence": round(pattern.confidence, 3),
    }


def _evidence_json(evidence: Sequence[Evidence]) -> list[Json]:
    return [each.place._asdict() | {"work_item": each.work_item, "date": each.date} for each in evidence]


def decision_json(decision: Decision) -> Json:
    return decision.place._asdict() | {
        "chosen": "; ".join(decision.stance.chosen),
        "rejected": "; ".join(decision.stance.rejected),
        "signals": list(decision.signals),
    }


def document_json(listed: Listed) -> Json:
    document = listed.document
    about = {name: getattr(document, name) for name in ("path", "kind", "title", "status", "date")}
    if document.entries:
        about["entries"] = [
            {"line": one.span[0], "end_line": one.span[1], "title": one.title, "status": one.status, "date": one.date}
            for one in document.entries
        ]
    return about | {"work_item": listed.work_item, "decisions": [decision_json(each) for each in listed.decisions]}


def explanation_json(explanation: Explanation) -> Json:
    fields = ("time", "kind", "action", "where", "actor", "reason")
    return {
        "finding": finding_json(explanation.finding) if explanation.finding else None,
        "reason": explanation.reason,
        "decision": decision_json(explanation.decision) if explanation.decision else None,
        "touches": [place._asdict() for place in explanation.touches],
        "history": [{name: getattr(event, name) for name in fields} for event in explanation.history],
        "proposal": explanation.proposal["id"] if explanation.proposal else None,
    }
