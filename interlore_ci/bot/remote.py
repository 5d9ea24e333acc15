"""The repository on GitHub, as git reaches it from a checkout that may hold a single commit."""

import base64
import os
from collections.abc import Mapping

from interlore_ci.model.errors import InterloreError
from interlore_ci.repo.commits import OUR_IDENTITY
from interlore_ci.repo.git import Git, GitError

REMOTE = "origin"


class FetchError(InterloreError):
    """Commits that the run needs are not in the checkout, and could not be fetched."""


class Remote:
    def __init__(self, git: Git, env: Mapping[str, str]) -> None:
        self.git = git
        git.env.update(env)

    def parents(self, commit: str) -> list[str]:
        """From the commit's own text: at the edge of a shallow clone, git says that there are none."""
        return self._header(commit, "parent")

    def need(self, *commits: str) -> None:
        """Fetch those of the commits that the checkout lacks."""
        missing = [commit for commit in commits if not self.git.commit(commit)]
        if not missing:
            return
        if self._is_shallow():
            self._fetch(*missing, flags=("--depth=1",))
        else:
            self._fetch(*missing, flags=())  # with a depth, a fetch would make a full clone shallow

    def deepen(self, *commits: str) -> None:
        """Fetch the whole history of these commits."""
        if self._is_shallow():
            self._fetch(*commits, flags=("--unshallow",))
        else:
            self.need(*commits)

    def tip(self, ref: str) -> str | None:
        for row in self.git.text("ls-remote", "--", REMOTE, ref).splitlines():
            commit, name = row.split("\t")
            if name == ref:
                return commit
        return None

    def is_ours(self, commit: str) -> bool:
        """Whether we made this commit. A person's amend or rebase leaves another committer."""
        self.need(commit)
        return f"<{OUR_IDENTITY[1]}>" in "".join(self._header(commit, "committer"))

    def move(self, ref: str, old: str | None, new: str | None) -> None:
        """Create, move or delete a branch, only if it still is at `old`."""
        flags = ("--quiet", "--no-verify", "--no-follow-tags", f"--force-with-lease={ref}:{old or ''}")
        try:
            self.git.run("push", *flags, "--", REMOTE, f"{new or ''}:{ref}")
        except GitError as error:
            advice = "the job needs `contents: write`, and no ruleset may forbid that branch"
            raise InterloreError(f"{error}; {advice}") from error

    def _header(self, commit: str, name: str) -> list[str]:
        header = self.git.text("cat-file", "commit", commit).partition("\n\n")[0]
        return [line.removeprefix(f"{name} ") for line in header.split("\n") if line.startswith(f"{name} ")]

    def _is_shallow(self) -> bool:
        return self.git.text("rev-parse", "--is-shallow-repository") == "true"

    def _fetch(self, *commits: str, flags: tuple[str, ...]) -> None:
        quiet = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc")
        try:
            self.git.run("fetch", *quiet, *flags, "--", REMOTE, *commits)
        except GitError as error:
            advice = "give the job `contents: read`, or check out with `fetch-depth: 0`"
            raise FetchError(f"{error}; {advice}") from error


def token_env(server_url: str, token: str) -> dict[str, str]:
    """Variables to add to git's environment, so that it sends `token` to that server and to no other."""
    env = {"GIT_TERMINAL_PROMPT": "0"}
    if not token:
        return env
    credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    # The empty value drops the header that actions/checkout stored: GitHub refuses a request with two.
    values = ("", f"Authorization: Basic {credentials}")
    inherited = os.environ.get("GIT_CONFIG_COUNT", "")
    first = int(inherited) if inherited.isdecimal() else 0
    for number, value in enumerate(values, first):
        env[f"GIT_CONFIG_KEY_{number}"] = f"http.{server_url.rstrip('/')}/.extraheader"
        env[f"GIT_CONFIG_VALUE_{number}"] = value
    env["GIT_CONFIG_COUNT"] = str(first + len(values))
    return env
