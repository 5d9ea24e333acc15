"""After a fork's run, which cannot comment: post what it reported. Nothing of the fork is run or checked out."""

from interlore_ci.bot.digest_comment import DigestComment, triage_unmerged
from interlore_ci.bot.fork_artifact import read_fork_artifact
from interlore_ci.bot.run import Run, RunReport
from interlore_ci.bot.texts import Digest
from interlore_ci.formats.markdown import Links
from interlore_ci.model.errors import UsageError


def on_workflow_run(run: Run) -> RunReport:
    job, path = run.job, run.options.findings
    fork, branch = job.get("workflow_run.head_repository.full_name"), job.get("workflow_run.head_branch")
    if job.get("workflow_run.event") != "pull_request" or not (fork and branch) or fork == job.repository:
        return RunReport(notes=["That run was not for a pull request from a fork, so there is nothing to post."])
    if not path:
        raise UsageError("a workflow_run event needs --findings, the JSON file of the pull request's run")
    head = job.commit("workflow_run.head_sha")
    if not run.may_post:
        return RunReport()
    claimed = run.read("use the fork's findings", lambda: read_fork_artifact(path))
    if claimed is None:
        return RunReport()
    # The event says which pull request it is. A number in the file could name any other.
    pulls = run.read("find the pull request", lambda: run.github.open_pulls(fork, branch, head))
    if pulls is None:
        return RunReport()
    if not pulls:
        return RunReport(notes=["No open pull request has that commit as its head any more, so nothing was posted."])
    run.fetch_ledger()
    number = pulls[-1].number
    events, links = run.events(run.head), Links(job.web_url, head, run.head, number)
    comment = run.read("list the comments", lambda: DigestComment.fetch(run, number))
    if not comment:
        return RunReport()
    findings = triage_unmerged(run, claimed, comment.add_thread_events(events, ()))
    comment.redraw(Digest(findings, from_fork=True), links, {})
    return RunReport(findings, links=links, notes=[f"The fork's run on #{number} reported these findings."])
