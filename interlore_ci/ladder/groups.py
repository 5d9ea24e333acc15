"""The same decision in two documents, such as a PRD and its plan, is one finding."""

from collections.abc import Iterable, Sequence

from interlore_ci.model.finding import Finding


def shown_groups(findings: Iterable[Finding]) -> list[list[Finding]]:
    """The findings that are not silent, by id, in their order."""
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        if finding.rung != "silent":
            groups.setdefault(finding.id, []).append(finding)
    return list(groups.values())


def as_one(group: Sequence[Finding]) -> Finding:
    first, *others = group
    evidence = (*first.candidate.evidence, *(other.place for other in others))
    return first._replace(candidate=first.candidate._replace(evidence=evidence))
