"""Finds what a finding id, `p-NNN` or `path:line` refers to."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from interlore_ci.engine.check import check_paths, check_staged
from interlore_ci.engine.session import Session
from interlore_ci.engine.survey import citable_places, survey
from interlore_ci.ladder.identity import ID_LENGTH
from interlore_ci.ladder.proposals_file import load_proposals
from interlore_ci.model.config import PROPOSALS_PATH
from interlore_ci.model.document import Place
from interlore_ci.model.errors import UsageError
from interlore_ci.model.finding import Finding
from interlore_ci.model.result import Proposal, is_undecided
from interlore_ci.repo.snapshot import Snapshot


class Reference(NamedTuple):
    text: str
    finding_id: str = ""
    proposal: Proposal | None = None
    path: str = ""
    line: int = 0

    def is_in(self, place: Place) -> bool:
        return place.path == self.path and place.line <= self.line <= place.end_line


def parse_reference(session: Session, text: str) -> Reference:
    stored = load_proposals(session.root, session.cache)
    proposals = stored["proposals"] if stored else []
    if named := next((proposal for proposal in proposals if proposal["id"].lower() == text.lower()), None):
        return Reference(text, named.get("finding") or "", named)
    if re.fullmatch(r"(?i)p-\d+", text):
        raise UsageError(f"{PROPOSALS_PATH} has no proposal {text}")
    if re.fullmatch(f"[0-9a-f]{{{ID_LENGTH}}}", text.lower()):
        return Reference(text, text.lower(), proposal_of(proposals, text.lower()))
    path, _, line = text.removesuffix(":").rpartition(":")
    if not path or not line.isdecimal():
        raise UsageError(f"'{text}' is not a finding id, a proposal (p-001) or a place (docs/plans/search.md:12)")
    # Our output gives paths from the root, and people paste those in subfolders too.
    for candidate in (session.relative(path), path):
        if not candidate.startswith("../") and session.work_tree.blob(candidate) is not None:
            return Reference(text, path=candidate, line=int(line))
    raise UsageError(f"{path}: no such file in this repository")


def proposal_of(proposals: list[Proposal], finding_id: str) -> Proposal | None:
    same = [proposal for proposal in proposals if proposal.get("finding") == finding_id]
    return min(same, key=lambda proposal: not is_undecided(proposal), default=None)


def current_finding(session: Session, reference: Reference) -> Finding | None:
    """The finding as it stands now, silent or not."""
    if not reference.finding_id and not reference.path:
        return None

    def is_meant(finding: Finding) -> bool:
        places = (finding.place, *finding.candidate.evidence)
        return any(map(reference.is_in, places)) or finding.id == reference.finding_id

    for search in _searches(session, reference):
        for finding in search():
            if is_meant(finding):
                return finding
    return None


def _searches(session: Session, reference: Reference) -> Iterator[Callable[[], list[Finding]]]:
    """The cheapest first. The hook's findings come before all, since they are what a person has just seen."""
    if session.git:
        yield lambda: check_staged(session, count=False).findings
    if reference.path:
        yield lambda: check_paths(session, [reference.path]).findings
        places = citable_places(session, Snapshot(session, session.work_tree), reference.path)
        if not any(map(reference.is_in, places)):
            return
    yield lambda: survey(session).findings
    if not reference.path:  # one of several that a scan shows as a single finding
        yield lambda: check_paths(session, list(Snapshot(session, session.work_tree).sources)).findings
