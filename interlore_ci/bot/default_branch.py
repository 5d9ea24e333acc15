"""The default branch: scan the whole repository, read people's feedback, and only then open issues and drafts."""

from collections.abc import Sequence
from functools import partial

from interlore_ci.bot import feedback
from interlore_ci.bot.citations import unchanged_judge_findings
from interlore_ci.bot.commands import Commands
from interlore_ci.bot.digest_issue import redraw_digest_issue
from interlore_ci.bot.escalation import escalate
from interlore_ci.bot.issues import Issues
from interlore_ci.bot.markers import Marker
from interlore_ci.bot.posts import DIGEST, Posts
from interlore_ci.bot.run import Run, RunReport
from interlore_ci.bot.texts import standing_notes
from interlore_ci.engine.survey import Survey, survey
from interlore_ci.formats.markdown import Links
from interlore_ci.ladder.events import baseline_events, event_about, unrecorded
from interlore_ci.ladder.local import events_of, local_limits
from interlore_ci.ladder.state import ledger_state
from interlore_ci.ladder.triage import RunLimits, triage, worth_showing
from interlore_ci.model.finding import Candidate, Event, Finding, candidates_of
from interlore_ci.repo.snapshot import Snapshot


def on_branch(run: Run) -> RunReport:
    """A nightly, push or manual run."""
    branch = scan_default_branch(run)
    if run.job.event != "schedule":  # which runs nowhere else
        default = run.read("find the default branch", lambda: run.default_branch)
        if run.job.ref != f"refs/heads/{default}":
            return branch.report("Only a run on the default branch posts or records anything.")
    if run.may_post:
        branch.reconcile()
    return branch.report()


def scan_default_branch(run: Run) -> "DefaultBranch":
    """Fetch the history and the ledger, and scan the checked-out commit."""
    run.read("fetch the history, without which findings stop at digest", lambda: run.remote.deepen(run.head))
    has_ledger = run.fetch_ledger()
    scan = _scan(run)
    return DefaultBranch(run, scan, events_of(scan.snapshot), has_ledger)


def _scan(run: Run) -> Survey:
    """Scan the commit: earlier steps of the job may have changed the work tree, or checked out only part of it."""
    session = run.session
    return survey(session, Snapshot(session, session.commit_tree(run.head)))


class DefaultBranch:
    """A scan of the default branch, and the ledger's events with those that this run adds."""

    def __init__(self, run: Run, scan: Survey, events: Sequence[Event], has_ledger: bool) -> None:
        self._run = run
        self._scan = scan
        self._snapshot = scan.snapshot
        self._events = list(events)
        self._has_ledger = has_ledger
        self._links = Links(run.job.web_url, run.head)
        self._report_limits = local_limits(self._snapshot)._replace(
            max_rung="digest" if run.may_post else "silent",
            now=run.session.now(),
            issues_per_week=self._snapshot.config.issues_per_week,
        )
        self._markers: list[Marker] = []  # of our open posts, once they are listed
        self._findings = self._triage(self._report_limits)
        self.commands = Commands(run, self._events)
        self.nameable: list[Finding] = list(self._findings)  # what a command may name
        self.shared = False  # the remote's ledger holds all the feedback that this run read

    def report(self, *notes: str) -> RunReport:
        scan = self._scan
        notes += tuple(standing_notes(scan.counts, ledger_state(self._events).demoted))
        return RunReport(self._findings, scan.counts, scan.parsed, scan.warnings, self._links, notes)

    def reconcile(self, only_answers: bool = False) -> None:
        """Record people's feedback, then make our issues and drafts agree with the findings.

        With `only_answers`, new issues and drafts are left to the next run.
        """
        run = self._run
        recorded = list(self._events)
        posts = run.read("list our issues", lambda: Posts.fetch(run, self._links, recorded, bool(self._present())))
        if posts is None:
            return
        self._recover_events(posts)
        since = feedback.feedback_since(recorded)
        closed = run.read("read the answers to our findings", partial(self._read_feedback, posts, since))
        has_feedback = closed is not None and self._has_ledger
        is_latest = has_feedback and self._is_latest()
        corrected: frozenset[str] = frozenset()
        if is_latest:
            corrected = self._add_corrections(posts)
        self._add_new_findings()
        if has_feedback:
            self._record(self._events[len(recorded) :])

        limits = self._posting_limits(closed or frozenset(), only_answers)
        issues = Issues(run, self._snapshot, posts)
        posts.close_duplicates()
        if has_feedback:
            findings = self._triage(limits)
            issues.close_settled(findings, ledger_state(self._events), corrected)
            if is_latest:
                issues.close_overtaken(findings)
        self._findings = escalate(issues, posts, self._candidates(), self._events, limits, is_latest)
        redraw_digest_issue(run, self._snapshot, posts, self._findings, ledger_state(self._events), self._scan.counts)
        raised = unrecorded(posts.interventions(), self._events)
        if self.shared and raised:
            run.record(raised)

    def _posting_limits(self, closed: frozenset[str], only_answers: bool) -> RunLimits:
        limits = self._report_limits._replace(merged=True, closed=closed)
        if only_answers:
            return limits._replace(limit="a comment run raises nothing new")
        if not self.shared:
            return limits._replace(limit="the ledger or people's answers are out of reach")
        return limits._replace(max_rung=self._run.options.max_rung)

    def _record(self, events: Sequence[Event]) -> None:
        self.shared = self._run.record(events)
        if self.shared and any(event.kind == "outcome" for event in events):
            self._scan = _scan(self._run)  # outcomes decide which findings gather into one; the rest is cached by now

    def _candidates(self) -> list[Candidate]:
        candidates = candidates_of(self._scan.findings)
        for marker in self._markers:
            candidates += unchanged_judge_findings(self._snapshot, marker, candidates)
        return candidates

    def _triage(self, limits: RunLimits) -> list[Finding]:
        return triage(self._candidates(), ledger_state(self._events), limits)

    def _recover_events(self, posts: Posts) -> None:
        """Add what was posted but never recorded: after a kill, a refused push, or the loss of the ledger."""
        self._events += unrecorded(posts.interventions(), self._events)
        self._markers = [post.marker for post in posts.current().values() if not post.thread.closed]
        if posts.all and not ledger_state(self._events).has_baseline:
            first_run = posts.all[0].thread.created
            self._events.append(Event("baseline", first_run))
            digest = posts.current().get(DIGEST)
            if digest:
                self._events += [Event("baseline", first_run, finding_id) for finding_id in digest.marker.baseline]
        self._findings = self._triage(self._report_limits)
        self.commands = Commands(self._run, self._events)
        self.nameable = []
        for post in posts.all:
            self.nameable += post.marker.ever_listed
        self.nameable += self._findings

    def _read_feedback(self, posts: Posts, since: str | None) -> frozenset[str]:
        """Add the outcomes of commands and closings. Returns the findings whose post someone else closed."""
        recent = feedback.recent_comments(self._run, since)
        self._events += feedback.from_commands(self._run, self.commands, self.nameable, recent)
        self._events += feedback.from_pull_requests(self._run, recent, self._events, self._present())
        outcomes, closed = feedback.from_closings(self._run, posts, self._events, self._present(), since)
        self._events += outcomes
        return closed

    def _is_latest(self) -> bool:
        """Whether the run's commit is the branch's tip. A repeated old run must not undo what later ones settled."""
        run = self._run
        ref = run.job.ref if run.job.ref.startswith("refs/heads/") else "HEAD"
        return run.read("find the branch's tip", lambda: run.remote.tip(ref)) == run.head

    def _add_corrections(self, posts: Posts) -> frozenset[str]:
        """Add an outcome for each finding whose document was mended, and return their ids."""
        if not self._scan.complete or self._run.session.need_git("ci").shallow:
            return frozenset()  # only a complete run can say that a finding is gone
        outcomes = feedback.from_corrections(self._snapshot, posts, self._present(), self._report_limits.now)
        answered = ledger_state(self._events).outcomes
        self._events += [outcome for outcome in outcomes if outcome.finding not in answered]
        return frozenset(outcome.finding for outcome in outcomes)

    def _present(self) -> set[str]:
        """The ids of the findings that would be shown if nobody had answered them."""
        return {finding.id for finding in self._findings if worth_showing(finding)}

    def _add_new_findings(self) -> None:
        """Add an event for each finding that the ledger lacks, which fixes its id.

        Recording these also shows, before anything is raised, whether we may push.
        """
        now = self._report_limits.now
        shown = [finding for finding in self._triage(self._report_limits) if finding.level != "silent"]
        if not ledger_state(self._events).has_baseline:
            self._events += baseline_events(shown, now)
        known = {event.finding for event in self._events if event.signature}
        new = []
        for finding in shown:
            if finding.id not in known:
                new.append(event_about(finding, "intervention", now, "digest", "summary"))
        self._events += unrecorded(new, ())
