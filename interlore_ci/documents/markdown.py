"""Markdown to blocks."""

import re
from collections.abc import Iterable
from typing import Any

import pyromark

from interlore_ci.model.document import Block, BlockKind
from interlore_ci.model.errors import UnreadableDocumentError

MAX_NESTING = 50
_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_TASKLISTS | pyromark.Options.ENABLE_STRIKETHROUGH
_CONTAINERS = frozenset(("Paragraph", "Item", "List", "Table", "BlockQuote"))
_TAG = r"<[^<>]{0,500}>"
_ANCHOR = r" ?\{(?::? ?[#.]|: |/\* ?#)[^{}]{1,200}\}$"  # "Status {#status}", but not "GET /users/{id}"
_SPACES = r"[ \t\xa0]+"


def markdown_blocks(text: str) -> list[Block]:
    """`text` has LF line ends and no BOM, and blank lines where its front matter was."""
    if "\xa0" in text:  # some keyboards and web editors put this space after a "#" or a bullet
        text = re.sub(r"(?m)(#|^ *(?:[-*+>]|\d{1,9}[.)]))\xa0", r"\1 ", text)
    reader = _BlockReader(text)
    reader.read(pyromark.events_with_range(text, options=_OPTIONS))
    return reader.blocks


def _inline_html_text(tag: str) -> str:
    """What stands for a tag in a block's text: our own comments stay, and a line break is a space."""
    if tag.startswith("<!--") and "interlore" in tag:
        return tag.replace("\n", " ")
    if tag.startswith("<br"):
        return " "
    return ""


def _name_and_detail(tag: Any) -> tuple[str, Any]:
    """pyromark gives a tag as its name, or as a mapping from its name to its details."""
    if tag.__class__ is str:
        return tag, None
    name, detail = tag.popitem()
    return name, detail


class _BlockReader:
    """Gathers pyromark's events into blocks."""

    def __init__(self, text: str) -> None:
        self.blocks: list[Block] = []
        # pyromark's offsets count UTF-8 bytes.
        self.source = text.encode()
        self.offset, self.line = 0, 1  # where the last block started
        self.outline: list[tuple[int, str]] = []
        self.headings: tuple[str, ...] = ()
        self.parents: list[int] = []  # for each open list, item or table: the block that introduces its content
        self.depth = self.quotes = self.cell_start = self.last = 0
        self.hidden = False
        self.hides: list[bool] = []  # for each open image or strikethrough
        self.opened: list[int] = []  # where each open emphasis starts
        self.fresh_item = self.verbatim = False
        self.columns: tuple[str, ...] = ()
        self.reset()

    def reset(self) -> None:
        self.parts: list[str] = []
        self.size = self.lead_end = 0
        self.first = -1
        self.task = self.ticked = False
        self.bold: list[tuple[int, int]] = []
        self.breaks: list[int] = []
        self.links: list[str] = []
        self.cells: list[str] = []

    def read(self, events: Iterable[tuple[Any, Any]]) -> None:
        """A scan spends more time here than anywhere else, so the commonest events come first and take no detour."""
        for event, span in events:
            if event.__class__ is str:
                if event != "Rule":
                    self.add(" ", span)
                    self.breaks.append(self.size)
            elif "Text" in event:
                self.add(event["Text"], span)
            elif "Start" in event:
                tag = event["Start"]
                if tag == "Item":
                    self.parents.append(self.parents[-1])
                    self.fresh_item = True
                elif tag == "Strong" or tag == "Emphasis":
                    self.opened.append(self.size)
                elif tag != "Paragraph" or self.first >= 0:
                    self.start(tag)
            elif "End" in event:
                self.end(event["End"], span)
            elif "Code" in event:
                self.add_spanning(f"`{event['Code']}`", span)
            elif "TaskListMarker" in event:
                self.task, self.ticked = True, event["TaskListMarker"]
            elif "Html" in event:
                self.add(event["Html"], span)
            elif "InlineHtml" in event:
                self.add_spanning(_inline_html_text(event["InlineHtml"]), span)

    def add(self, text: str, span: Any) -> None:
        if self.first < 0:
            self.first = span["start"]
        self.last = span["end"]
        if not self.verbatim:
            # One space between words, so that tabs and rewrapping change no text.
            if "  " in text or "\t" in text or "\xa0" in text:
                text = re.sub(_SPACES, " ", text)
            if not self.size or self.parts[-1][-1] == " ":
                text = text.removeprefix(" ")
        if text and not self.hidden:
            self.parts.append(text)
            self.size += len(text)

    def add_spanning(self, text: str, span: Any) -> None:
        """Code spans and tags can hold line ends, for which the parser gives no event."""
        self.add(text, span)
        if " " in text or text[:1] != "`":
            self.breaks += [self.size - 1] * self.source.count(b"\n", span["start"], span["end"])

    def start(self, tag: Any) -> None:
        tag, detail = _name_and_detail(tag)
        if tag == "TableCell":
            self.cell_start = len(self.parts)
        elif tag == "Link":
            self.links.append(detail["dest_url"])
        elif tag in ("Strikethrough", "Image"):
            # A badge's description is its text: it often gives a record's status.
            self.hides.append(tag != "Image" or "badge" not in detail["dest_url"])
            self.hidden = any(self.hides)
        else:
            if self.first >= 0:
                self.flush_prose()  # a tight list item has no Paragraph around its text
            if tag in ("CodeBlock", "HtmlBlock"):
                self.verbatim = True
            elif tag in ("List", "Table", "BlockQuote"):
                self.nest(tag)

    def nest(self, tag: str) -> None:
        if tag == "BlockQuote":
            self.quotes += 1
        else:
            last = self.blocks[-1] if self.blocks else None
            if last and last.kind == "paragraph" and not last.level:
                introduction = len(self.blocks) - 1
            else:
                introduction = -1
            self.parents.append(self.parents[-1] if self.parents else introduction)
            if tag == "List":
                self.depth += 1
        if self.depth + self.quotes > MAX_NESTING:
            raise UnreadableDocumentError(f"its lists and quotations are nested more than {MAX_NESTING} deep")

    def end(self, tag: Any, span: Any) -> None:
        tag, detail = _name_and_detail(tag)
        if tag in _CONTAINERS:
            if self.first >= 0:
                self.flush_prose()
            if tag == "BlockQuote":
                self.quotes -= 1
            elif tag != "Paragraph":
                self.parents.pop()
                if tag == "List":
                    self.depth -= 1
                self.fresh_item = False
        elif tag == "Strong" or tag == "Emphasis":
            start = self.opened.pop()
            if not start:
                self.lead_end = self.size
            if tag == "Strong":
                self.bold.append((start, self.size))
        elif tag == "TableCell":
            self.cells.append("".join(self.parts[self.cell_start :]).strip())
            self.add(" | ", span)
        elif tag in ("Strikethrough", "Image"):
            self.hides.pop()
            self.hidden = any(self.hides)
        elif tag != "Link":
            self.end_leaf(tag, detail, span)

    def end_leaf(self, tag: str, detail: Any, span: Any) -> None:
        self.verbatim = False
        text = "".join(self.parts)
        if tag == "Heading":
            self.first, self.last = span["start"], span["end"]
            self.flush_heading(int(detail[1]), text.strip())
        elif tag == "TableHead":
            self.columns = tuple(self.cells)
            self.reset()
        elif tag == "TableRow":
            self.first = self.last = span["start"]
            self.flush("row", " | ".join(self.cells))
        elif tag == "CodeBlock":
            self.first, self.last = span["start"], span["end"]
            self.flush("code", text)
        elif text.lstrip().startswith(("<!--", "<script", "<style", "<pre")):
            self.flush("comment", text)
        else:
            self.flush("paragraph", " ".join(re.sub(_TAG, "", text).split()))

    def flush_heading(self, level: int, title: str) -> None:
        if title.endswith("}"):
            title = re.sub(_ANCHOR, "", title)
        while self.outline and self.outline[-1][0] >= level:
            self.outline.pop()
        self.headings = self.headings[: len(self.outline)]
        self.flush("heading", title, level)
        self.outline.append((level, title))
        self.headings += (title,)

    def flush_prose(self) -> None:
        kind: BlockKind = "item" if self.fresh_item else "paragraph"
        is_added = self.flush(kind, "".join(self.parts))
        if is_added and self.fresh_item:
            self.parents[-1] = len(self.blocks) - 1
        self.fresh_item = False

    def flush(self, kind: BlockKind, text: str, level: int = 0) -> bool:
        text = text.rstrip()
        if text:
            line = self.line = self.line + self.source.count(b"\n", self.offset, self.first)
            self.offset = self.first
            fields = (
                kind,
                line,
                line + self.source.count(b"\n", self.first, self.last - 1),
                text,
                text[: self.lead_end],
                level or self.depth,
                self.headings,
                self.parents[-1] if self.parents else -1,
                tuple(self.cells),
                self.columns if kind == "row" else (),
                self.quotes > 0,
                self.task,
                tuple(self.links),
                tuple(self.breaks),
                tuple(self.bold),
                self.ticked,
            )
            self.blocks.append(tuple.__new__(Block, fields))  # half the cost of Block(...)
        self.reset()
        return bool(text)
