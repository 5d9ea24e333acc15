"""How a long loop lets the caller show its progress."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

T = TypeVar("T")


class Progress(Protocol):
    def __call__(self, items: Sequence[T], label: str = ..., *, wait: float = ...) -> Iterable[T]:
        """Gives the items. A loop that is mostly quick sets `wait`: nothing shows for that many seconds."""


def no_progress(items: Sequence[T], label: str = "", *, wait: float = 0) -> Iterable[T]:
    return items
