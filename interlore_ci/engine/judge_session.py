"""One run's use of the judge: the cache, the cap on calls, and what to say when it fails."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from interlore_ci.engine.workspace import Workspace
from interlore_ci.judge.backend import Backend, JudgeError, JudgeUnavailableError, Limits, read_limits
from interlore_ci.judge.naming import read_naming
from interlore_ci.model.finding import HIGH, MODERATE
from interlore_ci.model.place import Notice
from interlore_ci.repo.reply_cache import ReplyCache

T = TypeVar("T")
FAILURES_IN_A_ROW = 3


class JudgeSession:
    def __init__(self, workspace: Workspace, backend: Backend, limits: Limits, fail_on: str = "never") -> None:
        self._workspace, self._backend, self.limits = workspace, backend, limits
        self._cache = ReplyCache(workspace.cache_dir or workspace.state_dir)
        # A document could talk the judge round, so a doubt must not turn a failing check green.
        self.protected_from = {"digest": MODERATE, "issue": HIGH}.get(fail_on, float("inf"))
        self.complete = True
        self._calls = self._failures = 0

    def ask(self, path: str, prompt: str, schema: Mapping[str, Any], read: Callable[[str], T]) -> T | None:
        """The reply as `read` makes of it. None, with a warning, where there is none."""
        if (cached := self._cache.get(self._backend.name, prompt)) is not None:
            with suppress(JudgeError):
                return read(cached)
        if self._failures >= FAILURES_IN_A_ROW or not self.limits.calls:
            return None
        if self._calls >= self.limits.calls:
            self._failed("", f"the judge stopped after {self._calls} calls (INTERLORE_JUDGE_MAX_CALLS); run again")
            return None
        self._calls += 1
        try:
            reply = self._backend.ask(prompt, schema, self.limits.seconds)
            value = read(reply)
        except JudgeError as error:
            lasting = isinstance(error, JudgeUnavailableError)
            self._failures = FAILURES_IN_A_ROW if lasting else self._failures + 1
            self._failed("" if lasting else path, f"the judge failed, so the offline result stands: {error}")
            return None
        self._failures = 0
        self._cache.put(self._backend.name, prompt, reply)
        return value

    def _failed(self, path: str, message: str) -> None:
        self.complete = False
        self._workspace.warn(Notice(path, message))


def use_judge(workspace: Workspace, fail_on: str = "never", cached_only: bool = False) -> None:
    """Let the judge that the environment names, if any, take part in this run."""
    if naming := read_naming(os.environ, workspace.git.settings() if workspace.git else {}):
        backend = naming.backend()
        limits = read_limits(os.environ)
        workspace.judge = JudgeSession(workspace, backend, limits._replace(calls=0) if cached_only else limits, fail_on)
