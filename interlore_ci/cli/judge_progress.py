"""What a person sees while the judge is being asked."""

import sys
from functools import cached_property
from typing import TYPE_CHECKING

from interlore_ci.formats.terminal import plural

if TYPE_CHECKING:
    from rich.status import Status

MANY_REQUESTS = 10


class JudgeProgress:
    """A commit never asks a question, and always says what it waits for."""

    def __init__(self, in_hook: bool = False) -> None:
        self._in_hook = in_hook

    def allows(self, requests: int, purpose: str = "") -> bool:
        if purpose:
            print(f"interlore: {purpose}", file=sys.stderr, flush=True)
        if requests <= MANY_REQUESTS and not self._in_hook:
            return True
        print(f"interlore: sending {plural(requests, 'request')} to the judge", file=sys.stderr, flush=True)
        if self._in_hook or not (sys.stdin.isatty() and sys.stderr.isatty()):
            return True
        print("Go on? [y/N] ", end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    def progress(self, answered: int, total: int) -> None:
        if sys.stderr.isatty():
            self._status.update(f"The judge has answered {answered} of {plural(total, 'request')}")
            self._status.start()

    def finished(self) -> None:
        if sys.stderr.isatty():
            self._status.stop()

    @cached_property
    def _status(self) -> "Status":
        from rich.console import Console

        return Console(stderr=True).status("")
