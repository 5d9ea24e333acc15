"""The default branch: read the whole repository, hear what people said, and only then go up the ladder."""

from functools import partial

from interlore_ci.bot import feedback
from interlore_ci.bot.citations import unchanged_judge_findings
from interlore_ci.bot.commands import Commands
from interlore_ci.bot.digest_issue import redraw_digest_issue
from interlore_ci.bot.escalation import escalate
from interlore_ci.bot.issues import Issues
from interlore_ci.bot.markers import Marker, no_longer_listed
from interlore_ci.bot.posts import DIGEST, Posts
from interlore_ci.bot.run import Run, RunReport
from interlore_ci.bot.texts import standing_notes
from interlore_ci.engine.survey import Survey, survey
from interlore_ci.formats.markdown import Links
from interlore_ci.ladder.events import baseline_events, event_about, unrecorded
from interlore_ci.ladder.local import events_of, local_limits
from interlore_ci.ladder.state import ledger_state
from interlore_ci.ladder.triage import triage, worth_showing
from interlore_ci.model.finding import Candidate, Event, Finding, candidates_of
from interlore_ci.repo.snapshot import Snapshot


def on_branch(run: Run) -> RunReport:
    """A nightly, push or manual run."""
    branch = DefaultBranch(run)
    if run.job.event != "schedule":  # which runs nowhere else
        default = run.read("find the default branch", lambda: run.default_branch)
        if run.job.ref != f"refs/heads/{default}":
            return branch.report("Only a run on the default branch posts or records anything.")
    if run.may_post:
        branch.tend()
    return branch.report()


class DefaultBranch:
    """Making one scans the checked-out commit."""

    def __init__(self, run: Run) -> None:
        self._run, self._links = run, Links(run.job.web_url, run.head)
        run.read("fetch the history, without which findings stop at digest", lambda: run.remote.deepen(run.head))
        self._has_ledger = run.fetch_ledger()
        self._survey = self._scan()
        self._snapshot = self._survey.snapshot
        self._events = list(events_of(self._snapshot))
        self._limits = local_limits(self._snapshot)._replace(
            max_rung="digest" if run.may_post else "silent",
            now=run.session.now(),
            issues_per_week=self._snapshot.config.issues_per_week,
        )
        self._markers: list[Marker] = []  # of our open posts, once they are listed
        self._findings = self._climb()
        self.commands = Commands(run, self._events)
        self.nameable: list[Finding] = list(self._findings)  # what a command may name
        self.shared = False  # the remote's ledger holds all that this run heard

    def report(self, *notes: str) -> RunReport:
        found = self._survey
        notes += tuple(standing_notes(found.counts, ledger_state(self._events).demoted))
        return RunReport(self._findings, found.counts, found.parsed, found.warnings, self._links, notes)

    def tend(self, only_answers: bool = False) -> None:
        """With `only_answers`, act on what people said, and leave new issues and drafts to the next run."""
        run, recorded = self._run, list(self._events)
        posts = run.read("list our issues", lambda: Posts(run, self._links, recorded, bool(self._present())))
        if posts is None:
            return
        self._recall(posts)
        closed = run.read(
            "read the answers to our findings", partial(self._hear, posts, feedback.feedback_since(recorded))
        )
        heard = closed is not None and self._has_ledger
        is_latest = heard and self._is_latest()
        corrected = self._corrected(posts) if is_latest else frozenset()
        self._note_what_is_new()
        if heard:
            self.shared = run.record(self._events[len(recorded) :])
        if self.shared and any(event.kind == "outcome" for event in self._events[len(recorded) :]):
            self._survey = self._scan()  # outcomes decide which findings gather into one, and that is cached by now

        self._limits = self._limits._replace(merged=True, closed=closed or frozenset())
        if only_answers:
            self._limits = self._limits._replace(limit="a comment run raises nothing new")
        elif self.shared:
            self._limits = self._limits._replace(max_rung=run.options.max_rung)
        else:
            self._limits = self._limits._replace(limit="the ledger or people's answers are out of reach")
        issues = Issues(run, self._snapshot, posts)
        posts.close_duplicates()
        if heard:
            issues.close_settled(self._climb(), ledger_state(self._events), corrected)
        if is_latest:
            issues.close_overtaken(self._climb())
        self._findings = escalate(issues, posts, self._candidates(), self._events, self._limits, is_latest)
        redraw_digest_issue(run, self._snapshot, posts, self._findings, ledger_state(self._events), self._survey.counts)
        if self.shared and (raised := unrecorded(posts.interventions(), self._events)):
            run.record(raised)

    def _scan(self) -> Survey:
        """Of the commit: earlier steps of the job may have changed the work tree, or checked out only part of it."""
        session = self._run.session
        return survey(session, Snapshot(session, session.commit_tree(self._run.head)))

    def _candidates(self) -> list[Candidate]:
        candidates = candidates_of(self._survey.findings)
        for marker in self._markers:
            candidates += unchanged_judge_findings(self._snapshot, marker, candidates)
        return candidates

    def _climb(self) -> list[Finding]:
        return triage(self._candidates(), ledger_state(self._events), self._limits)

    def _recall(self, posts: Posts) -> None:
        """What was posted but never recorded: after a kill, a refused push, or the loss of the ledger."""
        self._events += unrecorded(posts.interventions(), self._events)
        self._markers = [post.marker for post in posts.current().values() if not post.thread.closed]
        if posts.all and not ledger_state(self._events).has_baseline:
            digest, first = posts.current().get(DIGEST), posts.all[0].thread.created
            self._events += [Event("baseline", first, id_) for id_ in ("", *(digest.marker.baseline if digest else ()))]
        self._findings = self._climb()
        self.commands = Commands(self._run, self._events)
        self.nameable = [*(f for post in posts.all for f in no_longer_listed(post.marker, ())), *self._findings]

    def _hear(self, posts: Posts, since: str | None) -> frozenset[str]:
        self._events += feedback.from_commands(self._run, self.commands, self.nameable, since)
        outcomes, closed = feedback.from_closings(self._run, posts, self._events, self._present(), since)
        self._events += outcomes
        return closed

    def _is_latest(self) -> bool:
        """A repeated old run must not undo what later commits settled."""
        run = self._run
        ref = run.job.ref if run.job.ref.startswith("refs/heads/") else "HEAD"
        return run.read("find the branch's tip", lambda: run.remote.tip(ref)) == run.head

    def _corrected(self, posts: Posts) -> frozenset[str]:
        """Only a complete run can say that a finding is gone."""
        if not self._survey.complete or self._run.session.need_git("ci").shallow:
            return frozenset()
        outcomes = feedback.from_corrections(self._snapshot, posts, self._present(), self._limits.now)
        answered = ledger_state(self._events).outcomes
        self._events += [outcome for outcome in outcomes if outcome.finding not in answered]
        return frozenset(outcome.finding for outcome in outcomes)

    def _present(self) -> set[str]:
        return {finding.id for finding in self._findings if worth_showing(finding)}

    def _note_what_is_new(self) -> None:
        """Storing a signature fixes its id. It also shows, before anything is raised, whether we may push."""
        state, now = ledger_state(self._events), self._limits.now
        shown = [finding for finding in self._climb() if finding.level != "silent"]
        if not state.has_baseline:
            self._events += baseline_events(shown, now)
        known = {event.finding for event in self._events if event.signature}
        new = (event_about(f, "intervention", now, "digest", "summary") for f in shown if f.id not in known)
        self._events += unrecorded(new, ())
