"""One run of the engine: its workspace, and the judge's part in it."""

import os
from typing import TYPE_CHECKING

from interlore_ci.repo.workspace import Workspace

if TYPE_CHECKING:
    from interlore_ci.judge.session import JudgeSession
    from interlore_ci.judge.store import VerdictStore


class Session(Workspace):
    judge: "JudgeSession | None" = None  # set where this run may ask one
    verdicts: "VerdictStore | None" = None  # opened on first need
    shows_verdicts = True
    also_judge_exclude: tuple[str, ...] = ()  # what a pull request itself keeps from the judge
    fail_on = "never"

    @property
    def verdicts_dir(self) -> str:
        return os.path.join(self.cache_dir or self.state_dir, "verdicts")

    @property
    def has_verdicts(self) -> bool:
        """Whether the run has a judge to ask, or stored verdicts to show."""
        return bool(self.judge) or (self.shows_verdicts and os.path.isdir(self.verdicts_dir))

    def is_outside(self, argument: str) -> bool:
        """Whether a path, as typed, leads out of the repository."""
        return self.relative(argument).partition("/")[0] == ".."

    def may_have_judge(self) -> bool:
        """False if nothing names a judge. It spares most runs from loading the judge's code."""
        if any(name.startswith("INTERLORE_JUDGE") for name in os.environ):
            return True
        return self.git is not None and self.git.may_have_setting("judge") and "interlore.judge" in self.git.settings()

    @property
    def complete(self) -> bool:
        """False if the judge was asked, and did not answer for every document."""
        return not self.judge or self.judge.complete
