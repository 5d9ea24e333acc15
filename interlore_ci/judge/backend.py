"""What every kind of judge offers, and the limits of a run."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from interlore_ci.model.errors import InterloreError, UsageError

MAX_REPLY_BYTES = 2_000_000


class JudgeError(InterloreError):
    """One request failed; the next may work."""


class JudgeUnavailableError(JudgeError):
    """No further request of this run would work."""


class JudgeTimeoutError(JudgeUnavailableError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"no reply in {max(round(seconds), 1)} s (INTERLORE_JUDGE_TIMEOUT)")


class JudgeCancelledError(JudgeUnavailableError):
    def __init__(self) -> None:
        super().__init__("the request was cancelled")


class Backend(Protocol):
    """Several threads may use one backend at once."""

    name: str  # tells one model's replies from another's

    def ask(self, prompt: str, schema: Mapping[str, Any], seconds: float) -> str:
        """The model's reply. It takes at most `seconds`, retries included, or raises a JudgeError."""

    def cancel(self) -> None:
        """Make running and later requests end at once."""


class Limits(NamedTuple):
    calls: int = 25  # a run
    seconds: int = 120  # a call
    characters: int = 60_000  # of principles in one prompt
    deadline: int = 300  # seconds for the whole run
    parallel: int = 6  # calls at once


_VARIABLES = {
    "calls": "INTERLORE_JUDGE_MAX_CALLS",
    "seconds": "INTERLORE_JUDGE_TIMEOUT",
    "characters": "INTERLORE_JUDGE_CONTEXT",
    "deadline": "INTERLORE_JUDGE_DEADLINE",
    "parallel": "INTERLORE_JUDGE_PARALLEL",
}


def read_limits(environ: Mapping[str, str], **defaults: int) -> Limits:
    values = defaults
    for field, variable in _VARIABLES.items():
        text = environ.get(variable, "").strip()
        if not text:
            continue
        if not text.isdecimal() or len(text) > 9 or not int(text):
            raise UsageError(f"{variable} must be a whole number above 0 and below a billion, not '{text}'")
        values[field] = int(text)
    return Limits(**values)
