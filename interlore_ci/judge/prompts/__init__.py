"""The wording of each request, and how quoted text is set off in it."""

import re
from collections.abc import Collection, Iterable

from interlore_ci.judge.passages import Passage
from interlore_ci.text.word_lists import package_text

_PADDING = re.compile(r"(?<=\S) {2,}")


def fill(name: str, **parts: str) -> str:
    """The package's `<name>.txt`, with each `{part}` replaced. A part's own text is never searched for others."""
    return re.sub(r"\{(\w+)\}", lambda match: parts.get(match[1], match[0]), package_text(f"{name}.txt"))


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
