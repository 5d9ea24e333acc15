"""The wording of each request, and how quoted text is set off in it."""

import os
import re
from collections.abc import Collection, Iterable

from interlore_ci.judge.passages import Passage

_PADDING = re.compile(r"(?<=\S) {2,}")


def fill(name: str, **parts: str) -> str:
    """The prompt in `<name>.txt`, with each `{part}` replaced. A part's own text is never searched for others."""
    with open(os.path.join(os.path.dirname(__file__), f"{name}.txt"), encoding="utf-8") as file:
        return re.sub(r"\{(\w+)\}", lambda match: parts.get(match[1], match[0]), file.read())


def quoted(text: str, mark: str = "|") -> list[str]:
    """Each line behind a mark, so that no text of a document can pass for the request's own."""
    return [f"{mark} {_PADDING.sub(' ', line.rstrip())}" for line in text.splitlines() if line.strip()]


def title(kind: str, path: str, note: str = "") -> str:
    """The line that introduces a quoted file."""
    return " ".join(f"=== {kind}: {path} {note}".split())


def quoted_passages(passages: Iterable[Passage], marked: Collection[Passage] = ()) -> list[str]:
    """The passages' lines, and the header of each table that they come from."""
    lines: list[str] = []
    columns: tuple[str, ...] = ()
    for passage in passages:
        if passage.block.columns and passage.block.columns != columns:
            lines += quoted(" | ".join(passage.block.columns))
        columns = passage.block.columns
        lines += quoted(passage.source, "+" if passage in marked else "|")
    return lines
