"""`report`: one scan, with what the ledger and the lore catalogue know, made ready for a page."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from interlore_ci.engine.decisions import below_successors, by_record, with_current_statuses
from interlore_ci.engine.scan import scan
from interlore_ci.engine.scan_json import rejected_axes, repository_json
from interlore_ci.engine.session import Session
from interlore_ci.engine.status import ladder_record
from interlore_ci.engine.survey import Survey
from interlore_ci.formats.origin import FileLinks, forge_links
from interlore_ci.ladder.local import events_of
from interlore_ci.ladder.state import ledger_state
from interlore_ci.model.document import Notice
from interlore_ci.model.finding import MODERATE, Cause, Pattern
from interlore_ci.model.result import Listed
from interlore_ci.report.lore import lore_freshness
from interlore_ci.report.privacy import without_weaknesses
from interlore_ci.report.proposals import pending_proposals
from interlore_ci.report.support import PrincipleSupport, standings
from interlore_ci.report.values import HtmlReport, Ladder, ReportLinks

# A pole that a principle already speaks of needs less proof than one that would be proposed.
STATED_CONFIDENCE = 0.3


def build_report(session: Session, output_folder: str) -> HtmlReport:
    result = scan(session, write=False)
    repository, rejected = repository_json(session), rejected_axes(result.survey.findings)
    found = without_weaknesses(result.survey)
    patterns = _recurring(pattern for pattern in found.patterns if pattern.tradeoff_axis not in rejected)
    lore = lore_freshness(found.snapshot)
    return HtmlReport(
        name=repository["name"],
        today=session.now()[:10],
        commit=repository["commit"],
        links=_links(session, forge_links(repository["remote"], repository["commit"]), output_folder),
        counts=found.counts,
        warnings=_warnings(session, result.stopped),
        proposals=pending_proposals(result.pending, found.findings),
        standings=_standings(found, patterns),
        patterns=patterns,
        log=_log(found),
        flags=_flags(found),
        lore=lore,
        ladder=_ladder(found),
    )


def _warnings(session: Session, stopped: str | None) -> list[Notice]:
    warnings = list(session.warnings)
    if stopped:
        warnings.append(Notice("", stopped))
    return warnings


def _flags(found: Survey) -> dict[str, str]:
    """By place, the type of the conflict that is raised there."""
    flags: dict[str, str] = {}
    for finding in found.findings:
        if finding.against and finding.rung != "silent" and not finding.candidate.security:
            for place in (finding.place, *finding.candidate.evidence):
                flags[str(place)] = finding.type
    return flags


def _log(found: Survey) -> list[Listed]:
    """The newest first, and a replaced record below its successor."""
    documents = []
    for scanned in found.documents:
        dated = scanned.document._replace(date=scanned.date)
        documents.append(Listed(dated, scanned.work_item, scanned.outline().decisions))
    records = by_record(with_current_statuses(documents, found.snapshot))
    newest_first = sorted(records, key=lambda listed: listed.document.date or "", reverse=True)
    return below_successors(newest_first, (), found.snapshot)


def _recurring(patterns: Iterable[Pattern]) -> list[Pattern]:
    """One for each axis, since its timeline shows both poles."""
    by_axis: dict[str, Pattern] = {}
    for pattern in patterns:
        least = MODERATE if pattern.type == "emerging" else STATED_CONFIDENCE
        if pattern.unique_decisions >= 2 and pattern.confidence >= least:
            by_axis.setdefault(pattern.tradeoff_axis, pattern)
    return list(by_axis.values())


def _standings(found: Survey, patterns: Sequence[Pattern]) -> list[PrincipleSupport]:
    holding, dismissed = [], []
    for finding in found.findings:
        if finding.type != "drift" or finding.candidate.confidence < MODERATE:
            continue
        if finding.candidate.security or finding.candidate.doubted or finding.cause is Cause.REJECTED:
            dismissed.append(finding)
        else:
            holding.append(finding)
    return standings(found.baseline.principles, found.documents, patterns, holding, dismissed)


def _ladder(found: Survey) -> Ladder:
    silent = Counter(finding.cause.label for finding in found.findings if finding.rung == "silent")
    outcomes = ledger_state(events_of(found.snapshot)).outcomes.values()
    return Ladder(ladder_record(found.snapshot), dict(silent.most_common()), list(outcomes)[::-1])


def _links(session: Session, forge: FileLinks | None, output_folder: str) -> ReportLinks:
    root = os.path.realpath(session.root)
    try:
        way = os.path.relpath(root, output_folder).replace(os.sep, "/")
    except ValueError:  # another drive
        way = "."
    relative = FileLinks("" if way == "." else quote(f"{way}/", errors="surrogateescape"))
    if not forge or not session.git:
        return ReportLinks(relative)
    changes = session.git.text("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    return ReportLinks(relative, forge, frozenset(entry[3:] for entry in changes.split("\0")))
