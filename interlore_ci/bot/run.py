"""One CI run: its clients and options, and the wrappers that turn a failed call into a warning."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import NamedTuple, TypeVar

from interlore_ci.bot.remote import REMOTE, Remote, token_env
from interlore_ci.engine.judging import named_judge, start_judge
from interlore_ci.engine.session import Session
from interlore_ci.formats.markdown import Links
from interlore_ci.github.authors import Authors
from interlore_ci.github.client import Client
from interlore_ci.github.failures import GitHubError
from interlore_ci.github.job import Job
from interlore_ci.judge.session import Observer
from interlore_ci.ladder import ledger
from interlore_ci.ladder.local import events_of
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import InterloreError, UsageError
from interlore_ci.model.finding import Event, Finding, Step
from interlore_ci.model.result import Counts
from interlore_ci.repo.document_store import TreeSettings
from interlore_ci.repo.git import Git
from interlore_ci.repo.snapshot import Snapshot
from interlore_ci.text.secrets import mask_secrets

T = TypeVar("T")


class RunOptions(NamedTuple):
    max_rung: Step = "digest"
    fail_on: str = "never"
    dry_run: bool = False
    bot_login: str | None = None
    findings: str | None = None  # the file of a fork's run, for `workflow_run`
    cache_dir: str | None = None
    config: str | None = None


class RunReport(NamedTuple):
    findings: Sequence[Finding] = ()
    counts: Counts | None = None  # None: this kind of run reads no documents
    parsed: int = 0
    warnings: Sequence[Notice] = ()
    links: Links = Links()
    notes: Sequence[str] = ()  # Markdown in our own words
    steps: Sequence[str] = ()  # what was written, or in a dry run would be
    unchecked: bool = False  # the change could not be fetched


class Run(ExitStack):
    def __init__(self, job: Job, options: RunOptions, token: str, observer: Observer) -> None:
        super().__init__()
        git = Git.find(".")
        if not git or not (head := git.commit("HEAD")):
            raise UsageError("there is no git checkout here; run actions/checkout first")
        self.callback(git.close)
        self.job, self.options, self.head = job, options, head
        self.github = Client(job, token)
        self.authors = Authors(self.github, options.bot_login)
        self._git_env = token_env(job.server_url, token)
        self.remote = Remote(git, self._git_env)
        self.steps: list[str] = []
        self.notes: list[str] = []
        self.warnings: list[Notice] = []
        self._token, self._observer = token, observer

    @cached_property
    def session(self) -> Session:
        """Opened late, since it notes whether the clone is shallow, and a fetch may change that."""
        session = self.enter_context(Session.open(".", self.options.cache_dir, self.options.config))
        session.need_git("ci").env.update(self._git_env)  # a partial clone fetches as it reads
        session.fail_on = self.options.fail_on
        if self.job.event != "issue_comment":  # an answer must not wait for the judge
            start_judge(session, self._observer)
        return session

    @cached_property
    def default_branch(self) -> str:
        """Its name, from GitHub if the event lacks it, as a schedule's does."""
        return str(self.job.get("repository.default_branch") or self.github.default_branch())

    @property
    def has_judge(self) -> bool:
        return named_judge(self.session) is not None

    @property
    def may_post(self) -> bool:
        return self.options.max_rung != "silent"

    def warn(self, message: str) -> None:
        notice = Notice("", self.redact(message))
        if notice not in self.warnings:
            self.warnings.append(notice)

    def redact(self, text: str) -> str:
        """`text` without credentials, ours above all: a server or a hook may echo what it was sent."""
        if self._token:
            text = text.replace(self._token, "***")
        for value in self._git_env.values():
            if value.startswith("Authorization"):
                text = text.replace(value.split()[-1], "***")
        return mask_secrets(text)

    def read(self, purpose: str, action: Callable[[], T]) -> T | None:
        """The result, or None and a warning."""
        try:
            return action()
        except InterloreError as error:
            if self.job.is_from_fork and isinstance(error, GitHubError) and error.status == 403:
                self.notes.append("A fork's token is read-only, so commenting is left to the fork-comment workflow.")
            else:
                self.warn(f"could not {purpose}: {error}")
            return None

    def write(self, step: str, action: Callable[[], object]) -> bool:
        """Every change outside the checkout goes through here. False, with a warning, if it failed."""
        done = self.options.dry_run or self._succeeds(step, action)
        if done:
            self.steps.append(step)
        return done

    def fetch_ledger(self) -> bool:
        return self._succeeds("read the ledger", lambda: ledger.fetch(self.remote.git, REMOTE))

    def events(self, commit: str) -> list[Event]:
        """The ledger as fetched, and the outcomes in that commit's proposals file."""
        tree = self.session.commit_tree(commit)
        return events_of(Snapshot(self.session, tree, TreeSettings(self.session, tree, lenient=True)))

    def record(self, events: Sequence[Event]) -> bool:
        """Push these events, and any still unsent in this clone, to the remote's ledger. False if that failed."""
        git = self.remote.git

        def send() -> int:
            ledger.append_events(git, events)
            return ledger.sync(git, REMOTE).sent

        sent = len(events) if self.options.dry_run else self.read("update the ledger", send)
        if sent == 1:
            self.steps.append("record 1 event in the ledger")
        elif sent:
            self.steps.append(f"record {sent} events in the ledger")
        warning = ledger.size_warning(git)
        if warning:
            self.warn(warning)
        return sent is not None

    def _succeeds(self, purpose: str, action: Callable[[], object]) -> bool:
        return self.read(purpose, lambda: [action()]) is not None
