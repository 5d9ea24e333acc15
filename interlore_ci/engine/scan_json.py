"""A scan as JSON, which `interlore patterns` also reads."""

import os
from collections.abc import Iterable

from interlore_ci.engine.scan import ScanResult
from interlore_ci.formats.json_output import Json, envelope, finding_json, pattern_json
from interlore_ci.formats.origin import web_url
from interlore_ci.model.document import Notice
from interlore_ci.model.finding import Cause, Finding
from interlore_ci.repo.workspace import Workspace


def scan_json(result: ScanResult) -> Json:
    found = result.survey
    notices = [Notice("", text) for text in (result.stopped, result.notice) if text]
    rejected = rejected_axes(found.findings)
    return envelope(
        [*found.warnings, *notices],
        parsed=found.parsed,
        repository=repository_json(found.snapshot.workspace),
        counts=found.counts._asdict(),
        stats=result.stats._asdict(),
        findings=[finding_json(finding) for finding in found.findings],
        patterns=[
            pattern_json(pattern) | {"rejected": pattern.tradeoff_axis in rejected}
            for pattern in found.patterns
            if pattern.unique_decisions > 1
        ],
        principles=[
            p.place._asdict() | {"text": p.text, "section": p.section, "negative": p.negative}
            for p in found.baseline.principles
        ],
        proposals=[{"id": proposal["id"], "finding": proposal.get("finding")} for proposal in result.pending],
    )


def repository_json(workspace: Workspace) -> Json:
    git = workspace.git
    remote = web_url(git.maybe("remote", "get-url", "origin") or "") if git else None
    name = "/".join(remote.split("/")[3:]) if remote else os.path.basename(workspace.root)
    return {"name": name, "remote": remote, "commit": git.commit("HEAD") if git else None}


def rejected_axes(findings: Iterable[Finding]) -> set[str]:
    rejected = [finding for finding in findings if finding.cause is Cause.REJECTED]
    return {axis for finding in rejected for axis in finding.candidate.signature.against}
