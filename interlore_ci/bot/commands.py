"""`/interlore` commands become outcomes."""

from collections.abc import Sequence

from interlore_ci.bot.markers import Marker, compose, read_marker
from interlore_ci.bot.run import Run
from interlore_ci.bot.texts import CommandProblem, CommandResult, reply_text
from interlore_ci.formats.markdown import Links
from interlore_ci.github.commands import SlashCommand, read_commands
from interlore_ci.github.items import Comment
from interlore_ci.ladder.events import event_about
from interlore_ci.ladder.identity import oldest_id
from interlore_ci.ladder.state import ledger_state
from interlore_ci.model.finding import Event, Finding


def our_comments(run: Run, comments: Sequence[Comment], kind: str) -> list[tuple[Comment, Marker]]:
    """Our own comments with a marker of that kind."""
    ours = []
    for comment in comments:
        marker = read_marker(comment.body)
        if marker and marker.kind == kind and run.authors.is_us(comment.author):
            ours.append((comment, marker))
    return ours


class Commands:
    def __init__(self, run: Run, events: Sequence[Event]) -> None:
        self._run, self._events = run, events
        self._state = ledger_state(events)
        self._recorded = {event.where for event in events if event.kind == "outcome"}

    def pending(self, comments: Sequence[Comment], most_lookups: int | None = None) -> list[Comment]:
        """The comments with a command that the ledger lacks, by people who may give one."""
        fresh = []
        for comment in comments:
            if _where(comment) not in self._recorded and _valid_commands(comment):
                fresh.append(comment)
        # Strangers' comments must not use up the look-ups.
        fresh.sort(key=lambda comment: not comment.insider)
        pending = []
        for comment in fresh:
            allowed = self._run.authors.may_answer(comment.author, most_lookups)
            if allowed is None:
                self._run.warn("more people gave commands than one run checks; the comment workflow records them all")
            elif allowed:
                pending.append(comment)
        return pending

    def outcomes(self, comments: Sequence[Comment], findings: Sequence[Finding]) -> list[Event]:
        """The events that the comments' commands ask for. They may name `findings`, or any that the ledger knows."""
        outcomes = []
        for comment in comments:
            for command in _valid_commands(comment):
                for subject in self._subjects(command.finding, findings):
                    outcome = subject._replace(
                        kind="outcome",
                        time=comment.created,
                        action=command.verb,
                        where=_where(comment),
                        actor=comment.author.login,
                        reason=self._run.redact(command.reason),
                    )
                    outcomes.append(outcome)
        return outcomes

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
            problem = None
            if not command.is_valid:
                problem = CommandProblem.USAGE
            elif not self._subjects(command.finding, findings):
                problem = CommandProblem.UNKNOWN_ID
            answers.append(CommandResult(command.verb, command.finding, problem))
        _, body = compose(Marker("reply", reply_to=comment.id), lambda _: reply_text(answers, shared), Links())
        run.write(f"reply on #{comment.thread}", lambda: run.github.create_comment(comment.thread, body, on_pull))

    def _subjects(self, finding_id: str, findings: Sequence[Finding]) -> list[Event]:
        """One event for each document in which the finding stands, since a waiver covers only its work item."""
        by_path = {}
        for finding in findings:
            if finding.id == finding_id:
                # The default branch may know a pull request's finding by an older id.
                oldest = oldest_id(finding, self._state.known, self._state)
                by_path[finding.place.path] = event_about(finding._replace(id=oldest), "outcome", "")
        if by_path:
            return list(by_path.values())
        for event in reversed(self._events):
            if event.finding == finding_id and event.signature:
                return [event]
        return []


def _valid_commands(comment: Comment) -> list[SlashCommand]:
    return [command for command in read_commands(comment) if command.is_valid]


def _where(comment: Comment) -> str:
    return f"comment/{comment.id}"
