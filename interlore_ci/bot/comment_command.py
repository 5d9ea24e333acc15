"""A comment with `/interlore` commands: record them, reply, and redraw the digest."""

from interlore_ci.bot.commands import Commands
from interlore_ci.bot.default_branch import scan_default_branch
from interlore_ci.bot.digest_comment import DigestComment, triage_unmerged
from interlore_ci.bot.run import Run, RunReport
from interlore_ci.bot.texts import Digest
from interlore_ci.formats.markdown import Links
from interlore_ci.github.commands import PREFIX, read_commands
from interlore_ci.github.items import Comment
from interlore_ci.model.finding import candidates_of


def on_comment(run: Run) -> RunReport:
    job = run.job
    number, comment_id = job.number("issue.number"), job.number("comment.id")
    if job.get("action") != "created" or PREFIX not in str(job.get("comment.body")).lower() or not run.may_post:
        return RunReport(notes=["There is no command to act on."])
    digest = run.read("list the comments", lambda: DigestComment.fetch(run, number))
    if not digest:
        return RunReport()
    # As it stands now: it may have been edited or deleted since the event.
    comment = next((comment for comment in digest.comments if comment.id == comment_id), None)
    refusal = _refusal(run, comment)
    if comment and not refusal:
        return _answer(run, digest, comment)
    # GitHub keeps one waiting run for a thread, so this one may have taken the place of a command's.
    if any(map(read_commands, digest.comments)):
        run.fetch_ledger()
        commands = Commands(run, run.events(run.head))
        missed = run.read("check who gave commands", lambda: commands.pending(digest.comments))
        if missed:
            return _answer(run, digest, missed[-1])
    return RunReport(notes=[refusal])


def _refusal(run: Run, comment: Comment | None) -> str:
    """Why the comment is not obeyed; empty if it is."""
    if not comment or not read_commands(comment):
        return "A command must start a line of an unedited comment, outside quotes, lists and code."
    allowed = run.read("check who gave the command", lambda: run.authors.may_answer(comment.author))
    if allowed is None:
        return "The command was left to the next run."
    if not allowed:
        return "The command was ignored: it needs write permission."
    return ""


def _answer(run: Run, digest: DigestComment, comment: Comment) -> RunReport:
    """Act on the comment, and on the thread's other commands that the ledger lacks."""
    on_pull = bool(run.job.get("issue.pull_request"))
    if on_pull and digest.marker:
        return _answer_on_pull(run, digest, comment)
    branch = scan_default_branch(run)
    pending = run.read("check who gave commands", lambda: branch.commands.pending(digest.comments)) or []
    branch.reconcile(only_answers=True)
    for each in sorted({*pending, comment}):
        branch.commands.acknowledge(each, digest.comments, branch.nameable, branch.shared, on_pull)
    return branch.report()


def _answer_on_pull(run: Run, digest: DigestComment, comment: Comment) -> RunReport:
    """Answer from the findings in the digest's marker, without fetching or checking the pull request again."""
    run.fetch_ledger()
    events = run.events(run.head)
    commands = Commands(run, events)
    pending = run.read("check who gave commands", lambda: commands.pending(digest.comments)) or [comment]
    outcomes = [event for event in commands.outcomes(pending, digest.listed) if event not in events]
    shared = True
    if outcomes:
        shared = run.record(outcomes)
    marker = digest.marker
    if marker:
        findings = triage_unmerged(
            run, candidates_of(marker.findings), digest.add_thread_events([*events, *outcomes], ())
        )
        links = Links(run.job.web_url, marker.commits[0], marker.commits[1], run.job.number("issue.number"))
        digest.redraw(Digest(findings, unlisted=marker.unlisted, from_fork=marker.from_fork), links, marker.cited)
    for each in sorted({*pending, comment}):
        commands.acknowledge(each, digest.comments, digest.listed, shared, on_pull=True)
    return RunReport()
