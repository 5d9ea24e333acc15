"""The one comment that we keep on a pull request."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Self

from interlore_ci.bot.commands import Commands, our_comments
from interlore_ci.bot.markers import Citation, Marker, compose, no_longer_listed
from interlore_ci.bot.pull_history import moved_answers
from interlore_ci.bot.run import Run
from interlore_ci.bot.texts import Digest, digest_text
from interlore_ci.formats.markdown import Links
from interlore_ci.github.items import Comment
from interlore_ci.ladder.events import event_about
from interlore_ci.ladder.state import ledger_state
from interlore_ci.ladder.triage import RunLimits, triage, worth_showing
from interlore_ci.model.finding import Candidate, Event, Finding
from interlore_ci.repo.history import renames_since

MOST_LOOKUPS = 3  # with one listing and one write, a run makes at most five calls


class DigestComment:
    """A pull request's comments, and our digest among them."""

    def __init__(self, run: Run, number: int, comments: Sequence[Comment]) -> None:
        self._run, self._number = run, number
        self.comments = comments
        self._ours = our_comments(run, self.comments, "digest")
        self.marker = self._ours[0][1] if self._ours else None
        self.renamed = self.marker.renamed if self.marker else ()
        self.corrected = self.marker.corrected if self.marker else ()

    @classmethod
    def fetch(cls, run: Run, number: int) -> Self:
        return cls(run, number, run.github.comments(number))

    @property
    def listed(self) -> list[Finding]:
        """Every finding that the comment has named."""
        return no_longer_listed(self.marker, ())

    def add_thread_events(self, events: Sequence[Event], findings: Sequence[Finding]) -> list[Event]:
        """`events`, with what only this thread knows: the ids that we gave out, and commands not yet recorded."""
        run, commands = self._run, Commands(self._run, events)
        given = [event_about(finding, "listed", self._ours[0][0].created) for finding in self.listed]
        pending = run.read("check who gave commands", lambda: commands.pending(self.comments, MOST_LOOKUPS))
        events = [*events, *given, *commands.outcomes(pending or (), [*findings, *self.listed])]
        return events + moved_answers(events, self.renamed)

    def redraw(self, digest: Digest, links: Links, cited: Mapping[str, Sequence[Citation]]) -> bool:
        """Post, edit or leave the comment. False if that failed."""
        run, findings = self._run, list(filter(worth_showing, digest.findings))
        if not self._ours and all(finding.rung == "silent" for finding in findings):
            return True
        gone = no_longer_listed(self.marker, findings)
        marker = Marker("digest", findings, gone, digest.unlisted, cited, from_fork=digest.from_fork)
        marker = marker._replace(renamed=self.renamed, corrected=self.corrected)
        marker, body = compose(marker, partial(digest_text, digest._replace(findings=findings)), links)
        if not self._ours:
            create = partial(run.github.create_comment, self._number, body, on_pull=True)
            return run.write(f"comment on #{self._number}", create)
        (oldest, old), *others = self._ours
        for comment, _ in others:
            if comment.author == oldest.author:
                run.write("delete a second digest comment", partial(run.github.delete_comment, comment.id))
        if old.fingerprint == marker.fingerprint:
            return True
        return run.write(f"edit the comment on #{self._number}", partial(run.github.edit_comment, oldest.id, body))


def triage_unmerged(
    run: Run, candidates: Sequence[Candidate], events: Sequence[Event], base: str = "", head: str = ""
) -> list[Finding]:
    """Triage the candidates of a change that is not merged. `base` and `head` are that change, where we have it."""
    limits = RunLimits(max_rung=run.options.max_rung)
    if head:
        tree, renamed = run.session.commit_tree(head), renames_since(run.session, base)
        limits = limits._replace(exists=lambda path: tree.blob(path) is not None, renamed=renamed)
    return triage(candidates, ledger_state(events), limits)
