"""The proposals that `review` would present after a scan, with people's edits to their wording."""

from collections.abc import Sequence

from interlore_ci.model.document import Place
from interlore_ci.model.finding import Finding
from interlore_ci.model.result import Proposal, live_evidence
from interlore_ci.report.values import Pending


def pending_proposals(proposals: Sequence[Proposal], findings: Sequence[Finding]) -> list[Pending]:
    """Conflicts first, then the surest."""
    raised: dict[str, list[Finding]] = {}
    for finding in findings:
        if finding.rung != "silent":
            raised.setdefault(finding.id, []).append(finding)
    found = []
    for proposal in proposals:
        own = raised.get(proposal.get("finding") or "", [])
        found.append(_pending(proposal, own))
    return sorted(found, key=lambda pending: pending.type == "emerging")


def _pending(proposal: Proposal, findings: Sequence[Finding]) -> Pending:
    kind = str(proposal.get("type") or "emerging")
    for finding in findings:
        if finding.candidate.security:
            return Pending(finding.id, kind, finding.candidate.summary, (finding.place,), finding=finding)
    places = []
    for finding in findings:
        places += [finding.place, *finding.candidate.evidence]
    title = str(proposal.get("tradeoff_axis") or "")
    if findings and findings[0].against:
        title = findings[0].candidate.summary
    return Pending(
        reference=proposal.get("finding") or proposal["id"],
        type=kind,
        title=title,
        evidence=tuple(dict.fromkeys(places or map(_stored_place, live_evidence(proposal)))),
        work_items=proposal.get("unique_decisions") or 0,
        proposed_text=str(proposal.get("proposed_text") or ""),
        proposed_section=str(proposal.get("proposed_section") or ""),
        finding=findings[0] if findings else None,
    )


def _stored_place(entry: Proposal) -> Place:
    line = entry.get("line") or 1
    return Place(entry["path"], line, line, str(entry.get("excerpt") or ""))
