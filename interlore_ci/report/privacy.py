"""A report may be published, so it repeats no passage that a finding marks as a security weakness."""

from collections.abc import Iterable

from interlore_ci.engine.survey import Survey
from interlore_ci.model.document import Place
from interlore_ci.model.finding import MODERATE, WITHHELD, Evidence, Finding, for_public
from interlore_ci.patterns import ScannedDocument


def without_weaknesses(found: Survey) -> Survey:
    """The scan without the text of any passage that a security finding cites."""
    secret: dict[str, list[Place]] = {}  # by path
    for finding in found.findings:
        if finding.candidate.security and finding.against and finding.candidate.confidence >= MODERATE:
            for place in (finding.place, *finding.candidate.evidence):
                secret.setdefault(place.path, []).append(place)

    def is_secret(place: Place) -> bool:
        for other in secret.get(place.path, ()):
            if place.line <= other.end_line and other.line <= place.end_line:
                return True
        return False

    def kept(evidence: Iterable[Evidence]) -> tuple[Evidence, ...]:
        return tuple(one for one in evidence if not is_secret(one.place))

    def blanked(one: ScannedDocument) -> ScannedDocument:
        facts, decisions = one.outline(), []
        if one.document.path not in secret:
            return one._replace(outline=lambda: facts)
        for decision in facts.decisions:
            if is_secret(decision.place):
                decision = decision._replace(text=WITHHELD, place=decision.place._replace(excerpt=""))
            decisions.append(decision)
        remarks = tuple(remark for remark in facts.remarks if not is_secret(remark.place))
        public = facts._replace(decisions=tuple(decisions), remarks=remarks)
        return one._replace(outline=lambda: public)

    def published(finding: Finding) -> Finding:
        evidence = tuple(place for place in finding.candidate.evidence if not is_secret(place))
        candidate = finding.candidate._replace(security=is_secret(finding.place), evidence=evidence)
        return for_public(finding._replace(candidate=candidate))

    patterns = []
    for pattern in found.patterns:
        patterns.append(pattern._replace(evidence=kept(pattern.evidence), opposed=kept(pattern.opposed)))
    found.snapshot.workspace.cache.preload("outline")
    return found._replace(
        documents=[blanked(one) for one in found.documents],
        patterns=patterns,
        findings=[published(finding) for finding in found.findings],
    )
