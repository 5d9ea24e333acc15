"""Gives each finding the post that its rung calls for. What cannot be posted steps down a rung."""

from collections.abc import Sequence

from interlore_ci.bot.issues import Issues
from interlore_ci.bot.posts import Post, Posts
from interlore_ci.ladder.identity import shown_groups
from interlore_ci.ladder.state import ledger_state
from interlore_ci.ladder.triage import RunLimits, triage
from interlore_ci.model.finding import Candidate, Event, Finding


def escalate(
    issues: Issues,
    posts: Posts,
    candidates: Sequence[Candidate],
    events: Sequence[Event],
    limits: RunLimits,
    is_latest: bool,
) -> list[Finding]:
    """The findings at the rungs that they reached."""
    state, current = ledger_state(events), posts.current()
    asked_back = {subject for subject, post in current.items() if _is_asked_back(post, events)}
    open_draft = next((s for s, post in current.items() if post.thread.is_pull and not post.thread.closed), None)
    # A person deleted the issue, moved it, or took its marker out. That too is not a call for another.
    vanished = {event.finding for event in state.interventions if event.action == "issue"} - current.keys()
    limits = limits._replace(open_draft=open_draft, closed=(limits.closed | vanished) - asked_back)
    placed = triage(candidates, state, limits)
    draft = next((group for group in shown_groups(placed) if group[0].rung == "draft"), None)
    if draft and not open_draft:
        if not is_latest:
            placed = _lowered(placed, draft[0].id, "the branch has moved on, so the next run opens its draft")
        elif not issues.open_draft(draft):
            one_down = limits._replace(max_rung="issue", limit="its draft could not be opened")
            placed = triage(candidates, state, one_down)

    may_open = True
    for group in shown_groups(placed):
        finding, post = group[0], current.get(group[0].id)
        if post and not post.thread.closed:
            if is_latest:
                issues.update(group, post, reopen=False, may_push=finding.rung == "draft")
        elif post and not post.thread.is_pull and (finding.rung == "issue" or finding.id in asked_back):
            if not (is_latest and issues.update(group, post, reopen=True, may_push=False)):
                placed = _lowered(placed, finding.id, "its issue could not be reopened")
        elif finding.rung == "issue" and not (may_open := may_open and issues.open_issue(group)):
            placed = _lowered(placed, finding.id, "its issue could not be opened")
    return placed


def _is_asked_back(post: Post, events: Sequence[Event]) -> bool:
    """Whether someone gave `reopen` after the post was closed."""
    return bool(post.thread.closed) and any(
        (event.kind, event.action, event.finding) == ("outcome", "reopen", post.subject)
        and event.time > post.thread.closed
        for event in events
    )


def _lowered(findings: Sequence[Finding], finding_id: str, why: str) -> list[Finding]:
    return [
        finding._replace(rung="digest", limit=why)
        if finding.id == finding_id and finding.rung in ("issue", "draft")
        else finding
        for finding in findings
    ]
