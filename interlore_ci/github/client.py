"""Every call that we make to GitHub. Each raises only `GitHubError`."""

import logging
import os
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

import requests
from github import Auth, BadAttributeException, Github, GithubException, GithubRetry
from github.GithubObject import NotSet
from github.IssueComment import IssueComment

from interlore_ci import __version__
from interlore_ci.github.failures import GitHubError, explain_failure
from interlore_ci.github.items import Closing, Comment, Thread, account, comment_from, thread_from
from interlore_ci.github.job import Job

LABEL = "interlore"
LONGEST_WAIT = 60  # seconds; PyGithub's default is to sleep until the limit resets, for up to an hour
# PyGithub asserts that a link in a reply stays on the API's host, which a proxy in front of a server can break.
_FAILURES = (GithubException, BadAttributeException, requests.RequestException, ValueError, AssertionError)


class Client:
    def __init__(self, job: Job, token: str) -> None:
        logging.getLogger("github").setLevel(logging.ERROR)  # it would print each refusal that we explain ourselves
        # The pauses are for GitHub's secondary rate limit, which a server on this machine does not have.
        pause = 0 if urlsplit(job.api_url).hostname in ("127.0.0.1", "localhost", "::1") else 1
        # PyGithub's default repeats a POST too, which posts the same thing again.
        retry = GithubRetry(
            total=3,
            backoff_factor=pause,
            allowed_methods=frozenset({"GET", "HEAD"}),
            max_rate_limit_wait=LONGEST_WAIT,
            retry_after_max=LONGEST_WAIT,
        )
        self._github = Github(
            base_url=job.api_url,
            auth=Auth.Token(token) if token else None,
            user_agent=f"interlore-ci/{__version__}",
            per_page=100,
            retry=retry,
            seconds_between_requests=0,
            seconds_between_writes=pause,
            lazy=True,
            # An Enterprise Server's authority is in the system's store, which requests does not read by itself.
            verify=os.environ.get("REQUESTS_CA_BUNDLE") or ssl.get_default_verify_paths().cafile or True,
        )
        self._name = job.repository
        self._repo = self._github.get_repo(job.repository)
        self._stopped: GitHubError | None = None  # the failure that every further call would meet
        if not token:
            self._stopped = GitHubError("GITHUB_TOKEN is not set; pass the token input", lasting=True)

    def own_login(self) -> str | None:
        """The account of a personal token. None for the job's token and for an App's, which may not ask."""
        try:
            with self._call("contents: read"):
                return self._github.get_user().login
        except GitHubError as error:
            if error.status in (403, 404):
                return None
            raise

    def default_branch(self) -> str:
        with self._call("contents: read"):
            return self._github.get_repo(self._name).default_branch

    def may_write(self, login: str) -> bool:
        """Whether the account has write permission. Maintain counts as write, and triage as read."""
        try:
            with self._call("contents: read"):
                return self._repo.get_collaborator_permission(login) in ("admin", "write")
        except GitHubError as error:
            if error.status == 404:
                return False
            raise

    def comments(self, number: int) -> list[Comment]:
        with self._call("pull-requests: write"):
            return [comment_from(comment) for comment in self._repo.get_issue(number).get_comments()]

    def recent_comments(self, since: str | None, limit: int) -> list[Comment]:
        """The newest comments on all issues and pull requests, oldest first."""
        with self._call("issues: write"):
            listing = self._repo.get_issues_comments(
                sort="created", direction="desc", since=datetime.fromisoformat(since) if since else NotSet
            )
            return sorted(map(comment_from, islice(listing, limit)))

    def create_comment(self, number: int, body: str, on_pull: bool) -> Comment:
        with self._call(_write_permission(on_pull)):
            return comment_from(self._repo.get_issue(number).create_comment(body))

    def edit_comment(self, comment_id: int, body: str) -> None:
        with self._call("pull-requests: write"):
            self._comment(comment_id).edit(body)

    def delete_comment(self, comment_id: int) -> None:
        with self._call("pull-requests: write"):
            self._comment(comment_id).delete()

    def threads(self, limit: int | None = None, **filters: Any) -> list[Thread]:
        """Issues and pull requests, open and closed, newest first. Search would be shorter, but its index lags."""
        with self._call("issues: write"):
            return [thread_from(item) for item in islice(self._repo.get_issues(state="all", **filters), limit)]

    def closing(self, thread: Thread) -> Closing:
        with self._call(_write_permission(thread.is_pull)):
            if thread.is_pull:
                pull = self._repo.get_pull(thread.number)
                if pull.merged:
                    return Closing(account(pull.merged_by), merged=True)
            return Closing(account(self._repo.get_issue(thread.number).closed_by), merged=False)

    def create_issue(self, title: str, body: str) -> Thread:
        with self._call("issues: write"):
            return thread_from(self._repo.create_issue(title, body, labels=[LABEL]))

    def create_label(self) -> None:
        """Create our label. A failure is ignored: it may be there already, and nothing depends on it."""
        with suppress(GitHubError), self._call("issues: write"):
            self._repo.create_label(LABEL, "5b6c8f", "Raised by interlore from the project's documents")

    def edit_thread(self, thread: Thread, body: str, state: str = "", state_reason: str = "") -> None:
        with self._call(_write_permission(thread.is_pull)):
            if thread.is_pull:
                self._repo.get_pull(thread.number).edit(body=body, state=state or NotSet)
            else:
                issue = self._repo.get_issue(thread.number)
                issue.edit(body=body, state=state or NotSet, state_reason=state_reason or NotSet)

    def create_draft(self, title: str, body: str, branch: str, base: str) -> Thread:
        with self._call("pull-requests: write"):
            return thread_from(self._repo.create_pull(base, branch, title=title, body=body, draft=True))

    def open_pulls(self, repository: str, branch: str, sha: str = "") -> list[Thread]:
        """The open pull requests from that branch of that repository; with `sha`, only while it is their head."""
        with self._call("pull-requests: write"):
            pulls = self._repo.get_pulls(state="open", head=f"{repository.partition('/')[0]}:{branch}")
            threads = []
            for pull in pulls:
                head = pull.head
                is_from_repository = head.repo and head.repo.full_name.lower() == repository.lower()
                if is_from_repository and head.ref == branch and sha in ("", head.sha):
                    threads.append(thread_from(pull))
            return threads

    def _comment(self, comment_id: int) -> IssueComment:
        return IssueComment(self._repo.requester, url=f"/repos/{self._name}/issues/comments/{comment_id}")

    @contextmanager
    def _call(self, permission: str) -> Iterator[None]:
        if self._stopped:
            raise self._stopped
        try:
            yield
        except _FAILURES as error:
            failure = explain_failure(error, permission)
            if failure.lasting:
                self._stopped = failure
            raise failure from None


def _write_permission(on_pull: bool) -> str:
    if on_pull:
        return "pull-requests: write"
    return "issues: write"
