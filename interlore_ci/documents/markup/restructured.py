"""reStructuredText."""

import re

from interlore_ci.documents.markup.rewriter import Rewriter, Row, indent_of

_ADORNMENTS = "=-~^\"'`#*+:._"
_BULLET = re.compile(r"(?:[-*+•]|(#\.|\(?[a-z\d]{1,2}\))|\d{1,3}\.) {1,9}")
_DIRECTIVE = re.compile(r"\.\. ([\w:-]{1,40}):: ?")
_FIELD = re.compile(r":([^:`]{1,60}):(?: |$)")
_LINK = re.compile(r"(?::(?:doc|ref):)?`([^`<>]{0,300}?) ?<([^`<>]{1,500})>`_{0,2}")
_NAMED_LINK = re.compile(r":(?:doc|ref):`([^`]{1,300})`|`([^`]{1,300})`__?(?!\w)")
_ROLE = re.compile(r":[\w:]{1,30}:(?=`)")
_ADMONITIONS = ("note", "warning", "important", "attention", "tip", "hint", "caution", "danger", "admonition", "topic")


class Restructured(Rewriter):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.styles: list[str] = []  # a heading's level is the order in which its adornment first appears
        self.margin: int | None = None  # the indentation of the outermost open list

    def inline(self, text: str) -> str:
        if "`" not in text:
            return text
        text = _NAMED_LINK.sub(
            lambda link: f"[{link[1] or link[2]}](<{link[1] or ''}>)", _LINK.sub(r"[\1](<\2>)", text)
        )
        return _ROLE.sub("", text)

    def take(self, at: int) -> int:
        line = self.lines[at]
        text = line.lstrip()
        if _is_rule(line):
            is_overline = self.line(at + 1) and self.line(at + 2)[:3] == line[:3]
            if is_overline:
                return self._title(line[0] * 2, at + 1, at)
            return self.write("", at)
        if text == line and _is_rule(self.line(at + 1)) and len(self.line(at + 1)) >= min(len(line), 4):
            return self._title(self.line(at + 1)[0], at, at)
        if text == ".." or text.startswith(".. "):
            return self._explicit_markup(at)
        if text.startswith(("+--", "+==")):
            return self._grid_table(at)
        if text.startswith("==") and not text.strip("= "):
            return self._simple_table(at)
        field = _FIELD.match(text)
        if field:
            return self.field(field[1], text[field.end() :], at)
        return self._prose(at)

    def _title(self, style: str, at: int, start: int) -> int:
        if style not in self.styles:
            self.styles.append(style)
        self.margin = None
        return self.heading(self.styles.index(style) + 1, self.lines[at], start, at + 2)

    def _prose(self, at: int) -> int:
        line = self.lines[at]
        text, indent = line.lstrip(), indent_of(line)
        bullet = _BULLET.match(text)
        if self.margin is None or indent <= self.margin:
            self.margin = indent if bullet else None
        if bullet:
            text = ("1. " if bullet[1] else bullet[0].replace("•", "-")) + text[bullet.end() :]
        is_literal = text.endswith("::")
        if is_literal:
            text = text[:-1].removesuffix(" :").lstrip(":")
        # Indentation outside a list is a quotation or a definition here, but would be code in Markdown.
        self.write(" " * (0 if self.margin is None else indent - self.margin) + self.inline(text), at)
        if is_literal:
            end = self._indented_end(at + 1, indent + (bullet.end() if bullet else 0))
        else:
            end = at + 1
        if end > at + 1:
            return self.code(self.lines[at + 1 : end], at + 1, end)
        return end

    def _indented_end(self, at: int, indent: int) -> int:
        end = at
        while at < len(self.lines) and (not self.lines[at] or indent_of(self.lines[at]) > indent):
            at += 1
            if self.lines[at - 1]:
                end = at
        return end

    def _explicit_markup(self, at: int) -> int:
        text = self.lines[at].lstrip()
        directive = _DIRECTIVE.match(text)
        if directive and directive[1] in _ADMONITIONS:
            return self.write(self.inline(text[directive.end() :]), at)
        end = self._indented_end(at + 1, indent_of(self.lines[at]))
        if not directive:
            if text.startswith(".. _"):
                return self.write("", at, end)
            return self.comment([text[2:], *self.lines[at + 1 : end]], at, end)
        if directive[1] != "list-table":
            return self.code(self.lines[at + 1 : end], at, end)
        rows: list[Row] = []
        for number in range(at + 1, end):
            text = self.lines[number].lstrip()
            if text.startswith("* -"):
                rows.append(Row([text[3:].strip()], number, number + 1))
            elif rows and text:
                cells = rows[-1].cells
                if text[:2].strip() == "-":
                    cells.append(text[1:].strip())
                else:
                    cells[-1] = f"{cells[-1][:2000]} {text}"
                rows[-1] = rows[-1]._replace(end=number + 1)
        self.table(rows)
        return end

    def _grid_table(self, at: int) -> int:
        rows, start = [], at
        while self.line(at).lstrip().startswith(("+-", "+=", "|")):
            if self.lines[at].lstrip()[0] == "+":
                if at > start:
                    lines = (line.strip().strip("|").split("|") for line in self.lines[start:at])
                    rows.append(
                        Row([" ".join(" ".join(parts).split()) for parts in zip(*lines, strict=False)], start, at)
                    )
                start = at + 1
            at += 1
        self.table(rows)
        return at

    def _simple_table(self, at: int) -> int:
        border = self.lines[at]
        starts = [column.start() for column in re.finditer("=+", border[:400])]
        rows = []
        at += 1
        while self.line(at):
            line = self.lines[at]
            if line.strip("=- "):
                cells = []
                for start, end in zip(starts, [*starts[1:], None], strict=False):
                    cells.append(line[start:end].strip())
                rows.append(Row(cells, at, at + 1))
            at += 1
        self.table(rows)
        return at


def _is_rule(line: str) -> bool:
    return len(line) > 2 and line[0] in _ADORNMENTS and not line.strip(line[0])
