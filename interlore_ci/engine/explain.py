"""`explain`: why we spoke, or why we did not."""

from collections.abc import Sequence

from interlore_ci.documents.changes import WITHDRAWN
from interlore_ci.engine.decisions import touched_principles
from interlore_ci.engine.lookup import Reference, current_finding
from interlore_ci.engine.session import Session
from interlore_ci.ladder.local import events_of
from interlore_ci.model.document import Decision
from interlore_ci.model.errors import UsageError
from interlore_ci.model.result import Explanation
from interlore_ci.repo.snapshot import Snapshot


def explain(session: Session, reference: Reference) -> Explanation:
    snapshot = Snapshot(session, session.work_tree)
    finding = current_finding(session, reference)
    finding_id = finding.id if finding else reference.finding_id
    events = {event for event in events_of(snapshot) if event.finding == finding_id and event.action}
    history = sorted(events, key=lambda event: (event.time, event.action)) if finding_id else []
    path, line = finding.place[:2] if finding and not reference.path else (reference.path, reference.line)
    facts = snapshot.facts(path) if path else None
    decision = _on_line(facts.decisions, line) if facts else None
    commitment = _on_line(facts.commitments, line) if facts else None
    touches = [principle.place for principle in touched_principles(snapshot, decision.text, path)] if decision else []
    if finding:
        reason = finding.reason
    elif (decision or commitment) and facts and facts.document.status in WITHDRAWN:
        reason = f"the document is {facts.document.status}, so it decides nothing"
    elif decision:
        reason = "the decision was read, and nothing shows that it goes against a principle or a standing record"
    elif commitment:
        reason = f"it was read as a commitment ({commitment.signals[0]}), and no plain conflict was found in it"
    elif path:
        reason = "no decision was read on this line" if facts else "the file could not be read"
    elif history or reference.proposal:
        reason = "the documents do not give this finding now"
    else:
        raise UsageError(f"no finding has the id {reference.text}")
    if path and not snapshot.is_source(path):
        reason += "; this file is not among the sources, so the hook and scans skip it"
    return Explanation(finding, reason, decision, touches, history, reference.proposal)


def _on_line(statements: Sequence[Decision], line: int) -> Decision | None:
    return next((one for one in statements if one.place.line <= line <= one.place.end_line), None)
