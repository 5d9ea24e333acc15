"""Results go to stdout; warnings and progress go to stderr."""

import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from interlore_ci.formats.terminal import Style, warning_line
from interlore_ci.model.document import Notice

T = TypeVar("T")

PROGRESS_FROM = 200  # documents


def style() -> Style:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    # Under pre-commit or a git hook, `interlore` need not be on the reader's PATH.
    in_hook = "PRE_COMMIT" in os.environ or "GIT_INDEX_FILE" in os.environ
    return Style(colour, runnable_command() if in_hook else "interlore")


def runnable_command() -> str:
    """How to run this copy of interlore, whatever is on PATH."""
    script = os.path.join(os.path.dirname(sys.executable), "interlore.exe" if os.name == "nt" else "interlore")
    if os.path.exists(script):
        return _quoted(script)
    return f"{_quoted(sys.executable)} -m interlore_ci"


def _quoted(program: str) -> str:
    return f'"{program}"' if " " in program else program


def print_lines(lines: Iterable[str]) -> None:
    sys.stdout.write("".join(f"{line}\n" for line in lines))


def print_json(value: object) -> None:
    from interlore_ci.formats.json_output import json_text

    print(json_text(value, indent=2 if sys.stdout.isatty() else None))


def print_warnings(warnings: Iterable[Notice]) -> None:
    for notice in warnings:
        print(warning_line(notice), file=sys.stderr)


def progress_bar(
    items: Sequence[T], label: str = "Reading documents", *, wait: float = 0, least: int = PROGRESS_FROM
) -> Iterator[T]:
    """Yields the items. On a terminal, and if there are at least `least`, it shows a bar after `wait` seconds."""
    if len(items) < least or not sys.stderr.isatty():
        yield from items
        return
    done, due = 0, time.monotonic() + wait
    while done < len(items) and time.monotonic() < due:
        yield items[done]
        done += 1
    if done < len(items):
        from rich.console import Console
        from rich.progress import track

        yield from track(items[done:], label, console=Console(stderr=True), transient=True)
