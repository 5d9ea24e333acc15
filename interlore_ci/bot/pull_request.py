"""A pull request: check what it changes, and keep one comment."""

from interlore_ci.bot import pull_history
from interlore_ci.bot.citations import cite, unchanged_judge_findings
from interlore_ci.bot.digest_comment import DigestComment, triage_unmerged
from interlore_ci.bot.markers import read_marker
from interlore_ci.bot.run import Run, RunReport
from interlore_ci.bot.texts import Digest
from interlore_ci.engine.check import check_base
from interlore_ci.engine.description import Description
from interlore_ci.formats.markdown import Links
from interlore_ci.ladder.triage import worth_showing
from interlore_ci.model.finding import candidates_of


def on_pull_request(run: Run) -> RunReport:
    job = run.job
    number = job.number("pull_request.number")
    if job.get("pull_request.state") == "closed":
        return RunReport(notes=["The pull request is closed, so there is nothing to check."])
    base, head = _commits(run)
    run.fetch_ledger()
    session = run.session
    result = check_base(session, base, head)
    candidates = candidates_of(result.findings)
    description = Description(session, base, head, number, _description(run))
    candidates += description.conflicts(candidates)
    events, links = run.events(base), Links(job.web_url, head, base, number)
    comment = None
    if run.may_post:
        comment = run.read("list the comments", lambda: DigestComment.fetch(run, number))
    if comment and comment.marker:
        candidates += unchanged_judge_findings(description.snapshot, comment.marker, candidates)
        trees = session.commit_tree(base), session.commit_tree(head)
        comment.renamed = pull_history.renames(comment.marker, candidates, *trees)
    if comment:
        events = comment.add_thread_events(events, triage_unmerged(run, candidates, events, base, head))
    findings = triage_unmerged(run, candidates, events, base, head)
    report = RunReport(findings, result.counts, result.parsed, session.warnings, links)
    if not comment:
        return report
    if not _is_latest(run, number):
        return report._replace(notes=["The pull request has a later commit, so its comment was left as it is."])
    if comment.marker and session.complete:
        comment.corrected = pull_history.corrected(comment.marker, findings, description.snapshot)
    cited = {finding.id: cite(description.snapshot, finding) for finding in findings if worth_showing(finding)}
    comment.redraw(Digest(findings, complete=session.complete), links, cited)
    return report


def _is_latest(run: Run, number: int) -> bool:
    """Whether the event is about the pull request's last push. A repeated old run must not bring old findings back."""
    tip = run.read("find the pull request's last commit", lambda: run.remote.tip(f"refs/pull/{number}/head"))
    pushed = run.job.commit("pull_request.head.sha")
    if tip is None or tip == pushed:
        return True
    # GitHub moves the ref a moment after the push, so it may be behind the event.
    return tip == run.job.get("before") and run.job.attempt == 1


def _description(run: Run) -> str:
    """Empty for a bot's pull request, or our own draft: those quote other texts."""
    body = str(run.job.get("pull_request.body") or "")
    if run.job.get("pull_request.user.type") == "Bot" or read_marker(body):
        return ""
    return body


def _commits(run: Run) -> tuple[str, str]:
    """The base and the head to compare. Both are read as data, whatever is checked out."""
    job, remote = run.job, run.remote
    tip = job.commit("pull_request.head.sha")
    for merge in dict.fromkeys(filter(None, (run.head, job.sha))):
        # The event's `base.sha` can be stale. GitHub's test merge has the true base as its first parent.
        if not remote.git.commit(merge):
            continue
        parents = remote.parents(merge)
        if parents[1:] == [tip]:
            remote.need(parents[0])
            return parents[0], merge
    # No test merge here (`pull_request_target`, or a checkout of the head): find where the two parted.
    base = job.commit("pull_request.base.sha")
    remote.deepen(base, tip)
    return base, tip


def on_merge_group(run: Run) -> RunReport:
    """Check a merge queue's group, and post nothing."""
    base, head = run.job.commit("merge_group.base_sha"), run.job.commit("merge_group.head_sha")
    run.remote.need(base, head)
    run.fetch_ledger()
    result = check_base(run.session, base, head)
    findings = triage_unmerged(run, candidates_of(result.findings), run.events(base), base, head)
    return RunReport(findings, result.counts, result.parsed, result.warnings, Links(run.job.web_url, head, base))
