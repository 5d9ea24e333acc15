"""Gives each finding the post that its rung calls for. What cannot be posted steps down a rung."""

from collections.abc import Mapping, Sequence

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
    asked_back, open_draft = set(), None
    for subject, post in current.items():
        if _is_asked_back(post, events):
            asked_back.add(subject)
        if post.thread.is_pull and not post.thread.closed and open_draft is None:
            open_draft = subject
    # A person deleted the issue, moved it, or took its marker out. That too is not a call for another.
    vanished = {event.finding for event in state.interventions if event.action == "issue"} - current.keys()
    limits = limits._replace(open_draft=open_draft, closed=(limits.closed | vanished) - asked_back)
    findings = triage(candidates, state, limits)
    draft = next((group for group in shown_groups(findings) if group[0].rung == "draft"), None)
    if draft and not open_draft:
        if is_latest:
            opened = issues.open_draft(draft)
            if not opened:
                one_down = limits._replace(max_rung="issue", limit="its draft could not be opened")
                findings = triage(candidates, state, one_down)
        else:
            findings = _lowered(findings, draft[0].id, "the branch has moved on, so the next run opens its draft")
    return _write_posts(issues, current, findings, asked_back, is_latest)


def _write_posts(
    issues: Issues, current: Mapping[str, Post], findings: list[Finding], asked_back: set[str], is_latest: bool
) -> list[Finding]:
    """Update the open posts, and reopen or open the issues that are due. After one failure to open, try no more."""
    may_open = True
    for group in shown_groups(findings):
        finding = group[0]
        post = current.get(finding.id)
        if post and not post.thread.closed:
            if is_latest:
                issues.update(group, post, reopen=False, may_push=finding.rung == "draft")
        elif post and not post.thread.is_pull and (finding.rung == "issue" or finding.id in asked_back):
            reopened = False
            if is_latest:
                reopened = issues.update(group, post, reopen=True, may_push=False)
            if not reopened:
                findings = _lowered(findings, finding.id, "its issue could not be reopened")
        elif finding.rung == "issue":
            if may_open:
                may_open = issues.open_issue(group)
            if not may_open:
                findings = _lowered(findings, finding.id, "its issue could not be opened")
    return findings


def _is_asked_back(post: Post, events: Sequence[Event]) -> bool:
    """Whether someone gave `reopen` after the post was closed."""
    if not post.thread.closed:
        return False
    for event in events:
        is_reopen = event.kind == "outcome" and event.action == "reopen"
        if is_reopen and event.finding == post.subject and event.time > post.thread.closed:
            return True
    return False


def _lowered(findings: Sequence[Finding], finding_id: str, why: str) -> list[Finding]:
    """`findings`, with that one stepped down to the digest."""
    lowered = []
    for finding in findings:
        if finding.id == finding_id and finding.rung in ("issue", "draft"):
            finding = finding._replace(rung="digest", limit=why)
        lowered.append(finding)
    return lowered
