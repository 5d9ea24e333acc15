"""What happened to findings between pushes to a pull request. A squash hides it, so the digest's marker keeps it."""

from collections.abc import Sequence

from interlore_ci.bot.citations import has_changed
from interlore_ci.bot.markers import Marker, Rename
from interlore_ci.ladder.events import event_about
from interlore_ci.ladder.identity import same_finding
from interlore_ci.ladder.state import ledger_state
from interlore_ci.ladder.triage import worth_showing
from interlore_ci.model.finding import CORRECTION, Candidate, Event, Finding, sealed
from interlore_ci.repo.snapshot import Snapshot
from interlore_ci.repo.trees import Tree

MOST_RENAMES = 50


def renames(last: Marker, candidates: Sequence[Candidate], base: Tree, head: Tree) -> list[Rename]:
    """Those in the marker, and each document that the pull request added and whose finding now stands in another."""
    listed = {finding.place.path for finding in last.findings}
    arrived = [each for each in candidates if each.place.path not in listed and base.blob(each.place.path) is None]
    found = list(last.renamed)
    for finding in last.findings:
        old = finding.place.path
        if head.blob(old) is not None or base.blob(old) is not None:
            continue
        paths = {each.place.path for each in arrived if same_finding(sealed(each), finding.candidate.signature)}
        if len(paths) == 1:
            found.append((old, paths.pop()))
    return list(dict.fromkeys(found))[-MOST_RENAMES:]


def moved_answers(events: Sequence[Event], renamed: Sequence[Rename]) -> list[Event]:
    """The waivers and acceptances of renamed documents again, under their new paths."""
    if not renamed:
        return []
    moved = []
    for settled in ledger_state(events).settled.values():
        answers = list(settled)
        for old, new in renamed:
            answers += [answer._replace(path=new) for answer in answers if answer.path == old]
        moved += [answer for answer in dict.fromkeys(answers) if answer not in settled]
    return moved


def corrected(last: Marker, findings: Sequence[Finding], head: Snapshot) -> list[str]:
    """The ids of the findings that the digest listed, and that went when their text was changed."""
    ids = set(last.corrected)
    for finding in last.findings:
        if not finding.candidate.waived_by_change and has_changed(head, last.cited.get(finding.id, ())):
            ids.add(finding.id)
    return sorted(ids.difference(finding.id for finding in findings if worth_showing(finding)))


def corrections(marker: Marker, time: str) -> list[Event]:
    gone = [finding for finding in marker.gone if finding.id in marker.corrected]
    return [event_about(finding, "outcome", time, "accept", CORRECTION) for finding in gone]
