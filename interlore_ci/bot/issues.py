"""A finding's own issue or draft: opened once, kept up to date, and closed when it is settled."""

from collections.abc import Sequence
from functools import partial

from interlore_ci.bot.citations import cite
from interlore_ci.bot.drafts import DraftBranch
from interlore_ci.bot.markers import ClosedFor, Draw, Marker
from interlore_ci.bot.posts import DIGEST, Post, Posts
from interlore_ci.bot.run import Run
from interlore_ci.bot.texts import finding_text, title
from interlore_ci.ladder.amendments import dismissal
from interlore_ci.ladder.identity import as_one
from interlore_ci.ladder.state import LedgerState
from interlore_ci.ladder.triage import worth_showing
from interlore_ci.model.finding import Finding
from interlore_ci.repo.snapshot import Snapshot

_ANSWERS = {"accept": "it was accepted", "reject": "it was rejected", "waive": "it was waived"}
_ONE_AT_A_TIME = ("lore-freshness",)  # detectors whose new finding says all that their last one did


class Issues:
    def __init__(self, run: Run, snapshot: Snapshot, posts: Posts) -> None:
        self._run, self._snapshot, self._posts = run, snapshot, posts

    def close_settled(self, findings: Sequence[Finding], state: LedgerState, corrected: frozenset[str]) -> None:
        """Close the posts whose finding was answered, excused or corrected."""
        shown, excused = set(), set()
        for finding in findings:
            if finding.rung != "silent":
                shown.add(finding.id)
            if finding.candidate.exception or worth_showing(finding):
                excused.add(finding.id)
        for subject, post in self._posts.current().items():
            if subject == DIGEST or subject in shown or post.thread.closed:
                continue
            outcome = state.outcomes.get(subject) or dismissal(post.marker.findings[0], state)
            if outcome and not outcome.is_correction:
                reason = "completed" if outcome.action == "accept" else "not_planned"
                self._close(post, outcome.time, _ANSWERS[outcome.action], reason)
            elif subject in excused:
                self._close(post, ClosedFor.EXCUSED, "an exception or an earlier answer now covers it", "not_planned")
            elif subject in corrected and not self._has_a_persons_work(post):
                self._close(post, ClosedFor.CORRECTED, "the cited text changed, and the finding is gone", "completed")

    def close_overtaken(self, findings: Sequence[Finding]) -> None:
        """Close the posts that a newer finding of a one-at-a-time detector replaces."""
        latest = {}
        for finding in findings:
            if finding.candidate.detector in _ONE_AT_A_TIME and finding.rung != "silent":
                latest[finding.candidate.detector] = finding.id
        for subject, post in self._posts.current().items():
            if subject == DIGEST or post.thread.closed:
                continue
            newer = latest.get(post.marker.findings[0].candidate.detector, subject)
            if newer != subject:
                self._close(post, ClosedFor.OVERTAKEN, f"the finding `{newer}` takes its place", "not_planned")

    def update(self, group: Sequence[Finding], post: Post, reopen: bool, may_push: bool) -> bool:
        """Rewrite the post of `group`, which is one finding in each of its places. False if that failed."""
        if post.thread.is_pull:  # its text must go on describing its branch
            if not may_push:
                return True
            refreshed = self._refresh_branch(group[0], post)
            if not refreshed:
                return True
        return self._posts.edit(post, *self._content(post.marker.kind, group), state="open" if reopen else "")

    def open_issue(self, group: Sequence[Finding]) -> bool:
        create = partial(self._posts.create_issue, title(group[0]), *self._content("issue", group))
        return self._run.write(f"open an issue for {group[0].id}", create)

    def open_draft(self, group: Sequence[Finding]) -> bool:
        finding = group[0]
        if not finding.candidate.addition:
            return False
        draft = DraftBranch(self._run, self._snapshot, finding.id)
        create = partial(draft.open, self._posts, finding, finding.candidate.addition, *self._content("draft", group))
        return self._run.write(f"open a draft pull request for {finding.id}", create)

    def _content(self, kind: str, group: Sequence[Finding]) -> tuple[Marker, Draw]:
        finding = as_one(group)
        marker = Marker(kind, group, cited={finding.id: cite(self._snapshot, finding)})
        return marker, partial(finding_text, finding, draft=kind == "draft")

    def _refresh_branch(self, finding: Finding, post: Post) -> bool:
        draft, addition = DraftBranch(self._run, self._snapshot, finding.id), finding.candidate.addition
        if not addition:
            return False
        return bool(self._run.read("read the draft", partial(draft.refresh, post, finding, addition)))

    def _has_a_persons_work(self, post: Post) -> bool:
        draft = DraftBranch(self._run, self._snapshot, post.subject)
        return post.thread.is_pull and not self._run.read("read the draft", draft.is_untouched)

    def _close(self, post: Post, cause: ClosedFor | str, because: ClosedFor | str, state_reason: str) -> None:
        if post.marker.closed == cause:  # we closed it for this before, and a person opened it again
            return
        closed = self._posts.close(post, cause, because, state_reason)
        if closed and post.thread.is_pull and not self._run.options.dry_run:
            DraftBranch(self._run, self._snapshot, post.subject).delete()
