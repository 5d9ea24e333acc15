"""What people said since the last run, by commands, by closing our posts and by correcting documents."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from itertools import groupby
from operator import attrgetter

from interlore_ci.bot.citations import has_changed
from interlore_ci.bot.commands import Commands, our_comments
from interlore_ci.bot.digest_comment import DigestComment
from interlore_ci.bot.posts import DIGEST, Post, Posts
from interlore_ci.bot.pull_history import corrections, moved_answers
from interlore_ci.bot.run import Run
from interlore_ci.github.items import Comment
from interlore_ci.ladder.events import event_about
from interlore_ci.ladder.state import ledger_state
from interlore_ci.model.finding import CORRECTION, DUPLICATE, Event, Finding, format_time
from interlore_ci.repo.snapshot import Snapshot

MOST_COMMENTS = 1000
MOST_COMMENTS_TO_REBUILD = 5000


def feedback_since(ledger: Sequence[Event]) -> str | None:
    """The time from which feedback may be unread; None if the ledger is new, or was lost.

    A run records what it raises only after it has read all feedback.
    """
    if not any(event.kind == "baseline" for event in ledger):
        return None
    latest = max(event.time for event in ledger if event.kind in ("baseline", "intervention"))
    return format_time(datetime.fromisoformat(latest) - timedelta(days=1))


def recent_comments(run: Run, since: str | None) -> list[Comment]:
    return run.github.recent_comments(since, MOST_COMMENTS if since else MOST_COMMENTS_TO_REBUILD)


def from_commands(run: Run, commands: Commands, findings: Sequence[Finding], recent: Sequence[Comment]) -> list[Event]:
    """The outcomes of commands that no comment run recorded: its workflow is optional, and GitHub may cancel it."""
    outcomes = []
    pending = sorted(commands.pending(recent), key=attrgetter("thread"))
    for number, comments in groupby(pending, attrgetter("thread")):
        # On a pull request an id means its own finding, though other work items on this branch may share the id.
        listed = DigestComment.fetch(run, number).listed
        ids = {finding.id for finding in listed}
        others = [finding for finding in findings if finding.id not in ids]
        outcomes += commands.outcomes(list(comments), others + listed)
    return outcomes


def from_pull_requests(
    run: Run, recent: Sequence[Comment], events: Sequence[Event], present: Collection[str]
) -> list[Event]:
    """What their own runs saw and could not record: an answered document was renamed, or a conflict was fixed."""
    settled = {*ledger_state(events).outcomes, *present}
    outcomes = []
    for comment, marker in our_comments(run, recent, "digest"):
        outcomes += moved_answers(events, marker.renamed)
        # Dated early, so that any answer of a person wins over it.
        outcomes += [event for event in corrections(marker, comment.created) if event.finding not in settled]
    return outcomes


def from_closings(
    run: Run, posts: Posts, events: Sequence[Event], present: Collection[str], since: str | None
) -> tuple[list[Event], frozenset[str]]:
    """The new outcomes, and the findings whose post someone else closed, which we must not open again."""
    outcomes, closed, in_force = [], set(), ledger_state(events).outcomes
    recorded = {(event.where, event.time) for event in events if event.kind == "outcome"}
    for subject, post in posts.current().items():
        thread, marker, last = post.thread, post.marker, in_force.get(subject)
        if subject == DIGEST:
            continue
        if not thread.closed:
            if last and not last.is_correction and (last.where == post.where or last.time == marker.closed):
                outcomes.append(_outcome(post, "reopen", thread.updated))
        elif (post.where, thread.closed) in recorded:
            closed.add(subject)
        elif subject in present or (not marker.closed and thread.closed > (since or "")):  # each look costs calls
            answer = _closing(run, post)
            if answer is not None:
                outcomes += answer
                closed.add(subject)
    return outcomes, frozenset(closed)


def from_corrections(snapshot: Snapshot, posts: Posts, present: Collection[str], now: str) -> list[Event]:
    """An outcome for each finding that we list, that is no longer found, and whose cited text changed."""
    outcomes = {}
    for post in posts.current().values():
        if post.thread.closed and post.subject != DIGEST:
            continue
        for finding in post.marker.findings:
            if finding.id not in present and has_changed(snapshot, post.marker.cited.get(finding.id, ())):
                outcomes[finding.id] = event_about(finding, "outcome", now, "accept", CORRECTION)
    return list(outcomes.values())


def _closing(run: Run, post: Post) -> list[Event] | None:
    """The outcomes of the post's closing. None if we closed it; empty if a bot did, or one who may only triage."""
    by, merged = run.github.closing(post.thread)
    if post.marker.closed and not merged and by.login in ("", post.thread.author.login):
        return None
    if not merged and not run.authors.may_answer(by):
        return []
    thread, reason = post.thread, post.thread.state_reason
    if reason == DUPLICATE:  # right, so it must not count against its detector; and tracked elsewhere, for good
        return [_outcome(post, "waive", thread.closed, by.login)._replace(reason=DUPLICATE, work_keys=())]
    if merged or (not thread.is_pull and reason != "not_planned"):
        verb, findings = "accept", post.marker.findings  # an acceptance covers one work item, and there may be several
    else:
        verb, findings = "reject", post.marker.findings[:1]
    by_path = {}
    for finding in findings:
        event = event_about(finding, "outcome", thread.closed, verb, post.where, by.login)
        by_path[finding.place.path] = event._replace(reason=f"#{thread.number} was {_how_closed(merged, reason)}")
    return list(by_path.values())


def _how_closed(merged: bool, state_reason: str) -> str:
    if merged:
        return "merged"
    if state_reason:
        return f"closed as {state_reason.replace('_', ' ')}"
    return "closed"


def _outcome(post: Post, verb: str, time: str, actor: str = "") -> Event:
    return event_about(post.marker.findings[0], "outcome", time, verb, post.where, actor)
