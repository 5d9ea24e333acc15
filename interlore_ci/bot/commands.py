"""`/interlore` commands become outcomes."""

from collections.abc import Sequence

from interlore_ci.bot.markers import Marker, compose, read_marker
from interlore_ci.bot.run import Run
from interlore_ci.bot.texts import CommandResult, reply_text
from interlore_ci.formats.markdown import Links
from interlore_ci.github.commands import read_commands
from interlore_ci.github.items import Comment
from interlore_ci.ladder.events import event_about
from interlore_ci.ladder.identity import identify
from interlore_ci.ladder.state import ledger_state
from interlore_ci.model.finding import Event, Finding


def our_comments(run: Run, comments: Sequence[Comment], kind: str) -> list[tuple[Comment, Marker]]:
    marked = ((comment, read_marker(comment.body)) for comment in comments)
    return [(c, marker) for c, marker in marked if marker and marker.kind == kind and run.authors.is_us(c.author)]


class Commands:
    def __init__(self, run: Run, events: Sequence[Event]) -> None:
        self._run, self._events = run, events
        self._known = ledger_state(events).known
        self._recorded = {event.where for event in events if event.kind == "outcome"}

    def pending(self, comments: Sequence[Comment], most_lookups: int | None = None) -> list[Comment]:
        """The comments with a command that the ledger lacks, by people who may give one."""
        fresh = [
            comment
            for comment in comments
            if _where(comment) not in self._recorded and any(command.is_valid for command in read_commands(comment))
        ]
        # Strangers' comments must not use up the look-ups.
        fresh.sort(key=lambda comment: not comment.insider)
        allowed = {comment: self._run.authors.may_answer(comment.author, most_lookups) for comment in fresh}
        if None in allowed.values():
            self._run.warn("more people gave commands than one run checks; the comment workflow records them all")
        return [comment for comment in fresh if allowed[comment]]

    def outcomes(self, comments: Sequence[Comment], findings: Sequence[Finding]) -> list[Event]:
        """`findings` are those that the comments may name, besides all that the ledger knows."""
        return [
            subject._replace(
                kind="outcome",
                time=comment.created,
                action=command.verb,
                where=_where(comment),
                actor=comment.author.login,
                reason=self._run.redact(command.reason),
            )
            for comment in comments
            for command in read_commands(comment)
            if command.is_valid
            for subject in self._subjects(command.finding, findings)
        ]

    def acknowledge(
        self, comment: Comment, thread: Sequence[Comment], findings: Sequence[Finding], shared: bool, on_pull: bool
    ) -> None:
        """One reply to a comment, however often its run is repeated."""
        run = self._run
        replies = run.read("look for an earlier reply", lambda: our_comments(run, thread, "reply"))
        if replies is None or any(marker.reply_to == comment.id for _, marker in replies):
            return
        answers = []
        for command in read_commands(comment):
            problem = (
                "usage" if not command.is_valid else "" if self._subjects(command.finding, findings) else "unknown"
            )
            answers.append(CommandResult(command.verb, command.finding, problem))
        _, body = compose(Marker("reply", reply_to=comment.id), lambda _: reply_text(answers, shared), Links())
        run.write(f"reply on #{comment.thread}", lambda: run.github.create_comment(comment.thread, body, on_pull))

    def _subjects(self, finding_id: str, findings: Sequence[Finding]) -> list[Event]:
        """One event for each document in which the finding stands, since a waiver covers only its work item."""
        # The default branch may know a pull request's finding by an older id.
        named = {
            finding.place.path: finding._replace(id=identify(finding.candidate.signature, self._known, finding.id))
            for finding in findings
            if finding.id == finding_id
        }
        remembered = (event for event in reversed(self._events) if event.finding == finding_id and event.signature)
        return [event_about(finding, "", "") for finding in named.values()] or list(remembered)[:1]


def _where(comment: Comment) -> str:
    return f"comment/{comment.id}"
