"""AsciiDoc."""

import re

from interlore_ci.documents.markup.rewriter import Rewriter, Row

_HEADING = re.compile(r"(={1,6}|#{1,6}) {1,9}")
_ATTRIBUTE = re.compile(r":(\w[\w -]{0,60}):(?: |$)")
_BULLET = re.compile(r"(\*{1,5}|\.{1,5}|-|\d{1,3}\.) {1,9}")
_TERM = re.compile(r"([^:]{1,80})::(?: |$)")
_BOLD = re.compile(r"(?<![\w*])\*(?=[^\s*])|(?<=[^\s*])\*(?![\w*])")
_LINK = re.compile(
    r"(?:link:|xref:|(?=https?://))([^\s\[\]]{1,500})\[([^\[\]]{0,300})\]|<<([^,<>]{1,200}),? ?([^<>]{0,300})>>"
)
_MACRO = re.compile(r"[a-z]{1,20}::[^\s\[]{0,500}\[")


class AsciiDoc(Rewriter):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.markers: list[str] = []  # of the open lists, outermost first

    def inline(self, text: str) -> str:
        text = _LINK.sub(lambda link: f"[{link[2] or link[4] or link[1] or link[3]}](<{link[1] or link[3]}>)", text)
        parts = text.split("`")
        for outside_code in range(0, len(parts), 2):
            parts[outside_code] = _BOLD.sub("**", parts[outside_code])
        return "`".join(parts)

    def take(self, at: int) -> int:
        line = self.lines[at]
        if line.startswith("```") or (len(line) > 3 and line[0] in "-.+/" and not line.strip(line[0])):
            end = self._closed_at(at, "```" if line[0] == "`" else line)
            if line[0] == "/":
                return self.comment(self.lines[at + 1 : end], at, end + 1)
            return self.code(self.lines[at + 1 : end], at, end + 1)
        if line.startswith("|==="):
            return self._table(at, self._closed_at(at, line))
        if line.startswith("//"):
            if "interlore" in line:
                return self.comment([line[2:]], at, at + 1)
            return at + 1
        if (line[0] == "[" and line[-1] == "]") or not line.strip("=*_+-'<") or _MACRO.match(line):
            return self.write("", at)
        heading = _HEADING.match(line)
        if heading:
            self.markers = []
            return self.heading(len(heading[1]), line[heading.end() :], at)
        attribute = _ATTRIBUTE.match(line)
        if attribute:
            return self.field(attribute[1].removeprefix("page-"), line[attribute.end() :], at)
        return self._prose(at)

    def _prose(self, at: int) -> int:
        text = self.lines[at].lstrip().removesuffix(" +")
        bullet = _BULLET.match(text)
        if bullet:
            marker = "1." if bullet[1][0].isdigit() else bullet[1]
            if marker in self.markers:
                depth = self.markers.index(marker)
            else:
                depth = len(self.markers)
            self.markers[depth:] = [marker]
            return self.write(f"{'  ' * depth}- {self.inline(text[bullet.end() :])}", at)
        if at and not self.lines[at - 1]:
            self.markers = []
        term = _TERM.match(text)
        if term:
            return self.field(term[1].strip("*"), text[term.end() :], at)
        if text[0] == "." and text[1:2].isalpha():
            self.write(f"**{text[1:]}**", at)
            return self.write("", at)
        return self.write(self.inline(text), at)

    def _closed_at(self, at: int, delimiter: str) -> int:
        for end in range(at + 1, len(self.lines)):
            if self.lines[end] == delimiter:
                return end
        return len(self.lines)

    def _table(self, at: int, end: int) -> int:
        """Cells flow over lines. The first row sets the width: a blank line or a line of several cells ends it."""
        cells: list[tuple[list[str], int]] = []
        width = 0
        for number in range(at + 1, end):
            continued, *parts = self.lines[number].split("|")
            if cells and (len(continued) > 4 or not parts):  # shorter, it is the next cell's style: "a|", "2+|"
                cells[-1][0].append(continued)
            cells += [([part], number) for part in parts]
            if not width and (len(parts) > 1 or not self.lines[number]):
                width = len(cells)
        width = width or 2
        rows = []
        for first in range(0, len(cells), width):
            row = cells[first : first + width]
            texts = [" ".join(parts).strip() for parts, _ in row]
            rows.append(Row(texts, start=row[0][1], end=row[-1][1] + 1))
        self.table(rows)
        return end + 1
