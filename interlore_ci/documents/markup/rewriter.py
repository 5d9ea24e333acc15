"""What the two rewriters share: walking source lines, and writing Markdown that remembers where it came from."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

_FENCE = "~" * 40


class Line(NamedTuple):
    markdown: str
    first: int
    last: int


class Row(NamedTuple):
    cells: list[str]
    start: int
    end: int


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


class Rewriter(ABC):
    """Positions are indexes of source lines; `end` is one past the last."""

    def __init__(self, text: str) -> None:
        self.lines = [line.expandtabs().rstrip() for line in text.replace("\xa0", " ").split("\n")]
        self.written: list[Line] = []

    @abstractmethod
    def take(self, at: int) -> int:
        """Rewrites the construct that starts at this line, which is not blank, and returns the line after it."""

    @abstractmethod
    def inline(self, text: str) -> str:
        """Emphasis, code and links in Markdown's spelling."""

    def rewrite(self) -> list[Line]:
        at = 0
        while at < len(self.lines):
            at = self.take(at) if self.lines[at] else self.write("", at)
        return self.written

    def line(self, at: int) -> str:
        if at < len(self.lines):
            return self.lines[at]
        return ""

    def write(self, markdown: str, start: int, end: int = 0) -> int:
        end = min(max(end, start + 1), len(self.lines))
        self.written.append(Line(markdown, min(start + 1, end), end))
        return end

    def heading(self, level: int, title: str, start: int, end: int = 0) -> int:
        return self.write(f"{'#' * min(level, 6)} {self.inline(title.strip())}", start, end)

    def field(self, name: str, value: str, at: int) -> int:
        return self.write(f"- **{name}:** {self.inline(value)}", at)

    def code(self, content: Sequence[str], start: int, end: int) -> int:
        for markdown in (_FENCE, *(line.replace(_FENCE, "") for line in content), _FENCE):
            self.write(markdown, start, end)
        return end

    def comment(self, content: Sequence[str], start: int, end: int) -> int:
        text = " ".join(" ".join(content).split()).replace("-->", "")
        return self.write(f"<!-- {text} -->", start, end)

    def table(self, rows: Sequence[Row]) -> None:
        """The first row is the header."""
        for number, (cells, start, end) in enumerate(rows):
            escaped = (self.inline(cell).replace("|", "\\|") for cell in cells)
            if not number:
                self.write("", start)
            self.write(f"| {' | '.join(escaped)} |", start, end)
            if not number:
                self.write("|-" * len(cells) + "|", start, end)
        if rows:
            self.write("", rows[-1].end - 1)
