"""A stretch of HTML as Markdown: its headings, paragraphs, lists and tables."""

import re
from html.parser import HTMLParser

from interlore_ci.documents.markup.rewriter import Line

_MARKS = {"b": "**", "strong": "**", "code": "`", "s": "~~", "del": "~~", "strike": "~~"}
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_PARAGRAPHS = ("p", "div", "blockquote", "dt", "dd", "li", "ul", "ol", "caption", "summary", *_HEADINGS)
_HIDDEN = ("script", "style", "pre")
_DEEPEST_LIST = 10


def html_lines(html: str, first_line: int) -> list[Line]:
    converter = _Converter(first_line)
    # The parser raises on "<![x", and takes quadratic time over tags and comments that never close.
    html = re.sub(r"(?s)<!--.*?(?:-->|\Z)", _kept_comment, html)
    converter.feed(re.sub(r"<(?=!\[)|<(?![^<>]*+>)", "&lt;", html))
    converter.close()
    converter.end_table()
    converter.end_paragraph()
    return converter.written


def _kept_comment(comment: re.Match[str]) -> str:
    """Ours stay. Of any other, only the line ends do."""
    if "interlore" in comment[0] and comment[0].endswith("-->"):
        return comment[0]
    return "\n" * comment[0].count("\n")


class _Converter(HTMLParser):
    def __init__(self, first_line: int) -> None:
        super().__init__()
        self.written = [Line("", first_line, first_line)]
        self.lines_before = first_line - 1
        self.parts: list[str] = []
        self.first = self.last = 0  # the lines of the text in `parts`, or of the open row
        self.prefix = self.link = self.hidden_by = ""
        self.lists = self.tables = 0
        self.cells: list[str] = []
        self.cell_tags: list[str] = []
        self.has_header = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_boundary(tag)
        if tag in _HIDDEN and not self.tables:
            self.hidden_by = tag
        elif tag == "table":
            self.tables += 1
        elif tag in ("td", "th") and self.tables == 1:
            self.cell_tags.append(tag)
        elif tag == "a" and dict(attrs).get("href"):
            self.link = dict(attrs)["href"] or ""
            self.parts.append("[")
        elif tag in ("ul", "ol"):
            self.lists += 1
        elif tag == "li" and not self.tables:
            self.prefix = "  " * min(self.lists - 1, _DEEPEST_LIST) + "- "
        elif tag in _HEADINGS and not self.tables:
            self.prefix = "#" * int(tag[1]) + " "

    def handle_endtag(self, tag: str) -> None:
        if tag == "table" and self.tables == 1:
            self.end_table()
        elif tag == "table" and self.tables:
            self.tables -= 1
        elif tag == "a" and self.link:
            self.parts.append(f"](<{self.link}>)")
            self.link = ""
        elif tag in _MARKS and self.parts:
            last = self.parts.pop()  # Markdown allows no space before a closing mark
            self.parts.append(last.rstrip() + _MARKS[tag] + " " * (len(last) - len(last.rstrip())))
        else:
            self.handle_boundary(tag)
        if tag in ("ul", "ol") and self.lists:
            self.lists -= 1
        elif tag == self.hidden_by:
            self.hidden_by = ""
        elif tag == "li" or tag in _HEADINGS:
            self.prefix = ""

    def handle_boundary(self, tag: str) -> None:
        """Ends the text that a tag ends."""
        if tag in _MARKS:
            self.parts.append(_MARKS[tag])
        elif self.tables == 1 and tag == "tr":
            self.end_row()
        elif self.tables == 1 and tag in ("td", "th"):
            self.end_cell()
        elif tag == "br" or (self.tables and tag in (*_PARAGRAPHS, "td", "th")):
            self.parts.append(" ")
        elif not self.tables and tag in (*_PARAGRAPHS, "table"):
            self.end_paragraph()

    def handle_data(self, data: str) -> None:
        if not self.hidden_by:
            self.add(data.replace("<", "&lt;"))

    def handle_comment(self, data: str) -> None:
        if "interlore" in data:
            self.add(f"<!--{data}-->")

    def add(self, text: str) -> None:
        self.parts.append(text)
        if text.strip():
            line = self.lines_before + self.getpos()[0]
            self.first = self.first or line + text.removesuffix(text.lstrip()).count("\n")
            self.last = line + text.rstrip().count("\n")

    def take_text(self) -> str:
        text = " ".join("".join(self.parts).split())
        self.parts = []
        return re.sub(r"(^| )\*\* (?=\S)", r"\1**", text)

    def write(self, markdown: str) -> None:
        self.written.append(Line(markdown, self.first, self.last))

    def end_paragraph(self) -> None:
        text = self.take_text()
        if self.first:
            self.write(self.prefix + text)
            self.write("")
            self.prefix, self.first = "", 0

    def end_cell(self) -> None:
        text = self.take_text()
        if len(self.cells) < len(self.cell_tags):
            self.cells.append(text.replace("|", "\\|"))
        elif not self.cells:
            self.first = 0

    def end_row(self) -> None:
        self.end_cell()
        if self.first and self.cells:
            row = f"| {' | '.join(self.cells)} |"
            if self.has_header:
                self.write(row)
            else:
                self.write_first_row(row)
        self.cells, self.cell_tags, self.first = [], [], 0

    def write_first_row(self, row: str) -> None:
        """A table of labels and values, or of one column, has no header. Markdown needs one."""
        width = len(self.cells)
        is_header = "td" not in self.cell_tags or ("th" not in self.cell_tags and self.cells[-1].count(" ") < 3)
        if is_header and width > 1:
            self.write(row)
            self.write("|-" * width + "|")
        else:
            width = max(width, 2)
            self.write("| " * width + "|")
            self.write("|-" * width + "|")
            self.write(row)
        self.has_header = True

    def end_table(self) -> None:
        if self.tables:
            self.end_row()
            self.written.append(self.written[-1]._replace(markdown=""))
        self.tables, self.has_header = 0, False
