"""A report may be published, so it repeats no passage that a finding marks as a security weakness."""

from collections.abc import Iterable

from interlore_ci.engine.survey import Survey
from interlore_ci.model.document import Place
from interlore_ci.model.finding import MODERATE, WITHHELD, Evidence, Finding, for_public
from interlore_ci.patterns import ScannedDocument


def without_weaknesses(found: Survey) -> Survey:
    weaknesses = [
        f for f in found.findings if f.candidate.security and f.against and f.candidate.confidence >= MODERATE
    ]
    secret = [place for finding in weaknesses for place in (finding.place, *finding.candidate.evidence)]

    def is_secret(place: Place) -> bool:
        return any(place.path == s.path and place.line <= s.end_line and s.line <= place.end_line for s in secret)

    def kept(evidence: Iterable[Evidence]) -> tuple[Evidence, ...]:
        return tuple(one for one in evidence if not is_secret(one.place))

    def blanked(one: ScannedDocument) -> ScannedDocument:
        decisions = tuple(
            d._replace(text=WITHHELD, place=d.place._replace(excerpt="")) if is_secret(d.place) else d
            for d in one.facts.decisions
        )
        remarks = tuple(remark for remark in one.facts.remarks if not is_secret(remark.place))
        return one._replace(facts=one.facts._replace(decisions=decisions, remarks=remarks))

    def published(finding: Finding) -> Finding:
        evidence = tuple(place for place in finding.candidate.evidence if not is_secret(place))
        candidate = finding.candidate._replace(security=is_secret(finding.place), evidence=evidence)
        return for_public(finding._replace(candidate=candidate))

    return found._replace(
        documents=[blanked(one) for one in found.documents],
        patterns=[p._replace(evidence=kept(p.evidence), opposed=kept(p.opposed)) for p in found.patterns],
        findings=[published(finding) for finding in found.findings],
    )
