"""One part of the set-up, planned before anything is changed."""

from collections.abc import Callable
from typing import Literal, NamedTuple

NO_SOURCE = "name a repository that holds interlore with `--repo URL --rev COMMIT`"


class Step(NamedTuple):
    subject: str
    state: Literal["add", "present", "skipped"]
    detail: str = ""
    apply: Callable[[], object] | None = None
