"""What wikis and site generators add to Markdown: callouts, admonitions, toggles, tabs and pages of HTML."""

import re
from dataclasses import dataclass
from typing import Literal

from interlore_ci.documents.decisions.statements import DECIDING, TURNED_DOWN, role_of
from interlore_ci.documents.labels import label_key, metadata_words
from interlore_ci.documents.markup.html import html_lines
from interlore_ci.documents.markup.rewriter import Line, Rewriter, indent_of

_DEEPEST = 20
_TELLING_ROLES = (*DECIDING, *TURNED_DOWN, "options", "undecided", "non-goals", "future", "rationale", "exception")
_BOX_TAGS = "aside|details|Admonition|Aside|Callout|Note|Info|Tip|Warning|Tabs|TabItem|Tab|Accordion"
_FENCE = re.compile(r" *(?:[-*+] +|\d{1,9}\. +)?(`{3,}(?!.*`)|~{3,})")
_MKDOCS = re.compile(r"""(?:!!!|\?\?\?\+?|===\+?(?= ")) ?(?P<kind>[\w-]*+)[\w -]*+(?:["'](?P<title>.*)["'])?$""")
_CALLOUT = re.compile(r"> ?\\?\[!(?P<kind>[\w-]+)[^\]]{0,40}\][+-]?(?P<title>.*)")
_COLONS = re.compile(r"(?::{3,}|/{3}) ?\{?\.?(?P<kind>[\w-]++)\}?(?P<title>.*)")
_OPENING_TAG = re.compile(rf"(?:<(?:{_BOX_TAGS})(?=[ >])|\{{% ?hint)(?P<attributes>[^>}}]{{0,300}})[>}}]")
_CLOSING_TAG = re.compile(rf"(?:</(?:{_BOX_TAGS})>|^:{{3,}}|^/{{3}}|\{{% ?endhint ?%\}})$")
_SUMMARY = re.compile(r"<summary[^<>]{0,200}>(.{0,500}?)</summary>")
_TOGGLE = re.compile(r"[-*] (?P<title>.{1,40})$")
_HTML = re.compile(r"<(?:table|h[1-6]|[uod]l|p|div|blockquote|ac:[\w-]+)[ >]", re.IGNORECASE)
_NO_PROSE = re.compile(r"[-*+] |\d{1,9}[.)] |[#|<>]|```|~~~|\*\*|[\w ]{1,30}: ")
_ICON = re.compile(r"^(?![✅❌⛔🚫])[\u2139\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f? +")


@dataclass
class _Box:
    """A callout, admonition or toggle that is open."""

    ends_with: Literal["indent", "quote", "tag"]
    start: int
    margin: int  # the indent of its opening line, which its content gets
    title: str = ""  # still to be written
    indent: int | None = None  # of its content
    at_paragraph_start: bool = True


class Dialects(Rewriter):
    """A box's content becomes ordinary text, with the box's title as its label."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.boxes: list[_Box] = []
        self.verbatim_until = ""  # what ends the open code block or comment

    def inline(self, text: str) -> str:
        return text

    def rewrite(self) -> list[Line]:
        at = 0
        while at < len(self.lines):
            at = self.take(at)
        self._close_from(0, at - 1)
        return self.written

    def take(self, at: int) -> int:
        line = self._unboxed(at)
        text = line.lstrip()
        margin = line.removesuffix(text)
        if self.verbatim_until:
            if text.startswith(self.verbatim_until) or (self.verbatim_until == "-->" and "-->" in text):
                self.verbatim_until = ""
            return self.write(line, at)
        if len(self.boxes) < _DEEPEST:
            text = self._after_opening(text, len(margin), at)
        closing = _CLOSING_TAG.search(text)
        if closing:
            text = text[: closing.start()]
        end = self._content(margin, text, at)
        if closing:
            tagged = [depth for depth, box in enumerate(self.boxes) if box.ends_with == "tag"]
            self._close_from(max(tagged, default=len(self.boxes)), at)
        return end

    def _unboxed(self, at: int) -> str:
        """The line without its boxes' indents and quotation marks. A box that it lies outside is closed."""
        line = self.lines[at]
        for depth, box in enumerate(self.boxes):
            if box.ends_with == "quote":
                if not line.lstrip().startswith(">"):
                    self._close_from(depth, at)
                    break
                line = line.lstrip()[1:]
            if not line:
                continue
            if box.ends_with == "indent" and indent_of(line) <= box.margin:
                self._close_from(depth, at)
                break
            if box.indent is None and not line.lstrip().startswith("<summary"):
                box.indent = indent_of(line)
            line = " " * box.margin + line[min(indent_of(line), box.indent or 0) :]
        return line

    def _close_from(self, depth: int, at: int) -> None:
        for box in self.boxes[depth:]:
            if box.title:
                self._write_title(box)
        del self.boxes[depth:]
        self.write("", at)

    def _after_opening(self, text: str, margin: int, at: int) -> str:
        """Opens the box that starts here, if one does, and gives the rest of the line."""
        box = self._marked_box(text, margin, at)
        tag = _OPENING_TAG.match(text)
        if box:
            text = ""
        elif tag and not tag[0].endswith("/>"):
            box = _Box("tag", at, margin, _title("", _title_attribute(tag["attributes"])))
            text = text[tag.end() :].lstrip()
        if box:
            if self.boxes and self.boxes[-1].title:
                self._write_title(self.boxes[-1])
            self.write("", at)
            self.boxes.append(box)
        summary = _SUMMARY.match(text)
        if summary and self.boxes:
            self.boxes[-1].title, self.boxes[-1].start = _title("", summary[1]), at
            return text[summary.end() :].lstrip()
        return text

    def _marked_box(self, text: str, margin: int, at: int) -> _Box | None:
        found = _MKDOCS.match(text)
        if found:
            return _Box("indent", at, margin, _title(found["kind"], found["title"] or ""))
        found = _CALLOUT.match(text)
        if found and found["kind"].lower() not in ("quote", "cite"):
            return _Box("quote", at, margin, _title(found["kind"], found["title"]))
        found = _COLONS.match(text)
        if found and (text[0] == ":" or found["title"][:2] in ("", " |")):
            title = _title_attribute(found["title"]) or found["title"].strip(" []{}|")
            return _Box("tag", at, margin, _title(found["kind"], title))
        found = _TOGGLE.match(text)
        is_toggle = not margin and not self.line(at + 1) and indent_of(self.line(at + 2)) == 4
        if found and is_toggle and role_of(found["title"]) in DECIDING:
            return _Box("indent", at, margin, _title("", found["title"]))
        return None

    def _content(self, margin: str, text: str, at: int) -> int:
        if self.boxes:
            text = self._titled(self.boxes[-1], _ICON.sub("", text))
        fence = _FENCE.match(text)
        if fence:
            self.verbatim_until = fence[1]
        elif text.startswith("<!--") and "-->" not in text:
            self.verbatim_until = "-->"
        elif len(margin) < 4 and _HTML.match(text):
            return self._html(text, at)
        return self.write(margin + text, at)

    def _titled(self, box: _Box, text: str) -> str:
        """A title leads the first paragraph. One such as "Decisions" or "Rejected" leads each of them."""
        starts_paragraph = box.at_paragraph_start
        box.at_paragraph_start = not text
        if not (text and box.title and starts_paragraph):
            return text
        if _NO_PROSE.match(text):
            self._write_title(box)
            return text
        titled = f"**{box.title}** {text}"
        if not box.title.endswith(":") or role_of(box.title) in ("", "decision"):
            box.title = ""
        else:
            box.start = -1
        return titled

    def _write_title(self, box: _Box) -> None:
        if box.start >= 0:
            self.write("", box.start)
            self.write(f"{' ' * box.margin}**{box.title}**", box.start)
            self.write("", box.start)
        box.title = ""

    def _html(self, first_line: str, start: int) -> int:
        """HTML ends at a blank line, or inside a table at the next heading."""
        end = start + 1
        open_tables = first_line.count("<table") - first_line.count("</table")
        while end < len(self.lines):
            line = self.lines[end].lstrip()
            is_other = line.startswith(("#", ">", "```")) or _OPENING_TAG.match(line) or _CLOSING_TAG.search(line)
            if line.startswith("## ") or (open_tables <= 0 and (is_other or not line)):
                break
            open_tables += line.count("<table") - line.count("</table")
            end += 1
        self.written += html_lines("\n".join([first_line, *self.lines[start + 1 : end]]), start + 1)
        return end


def _title_attribute(attributes: str) -> str:
    found = re.search(r"""\b(?:title|label)=["']([^"']*)""", attributes)
    if found:
        return found[1]
    return ""


def _title(kind: str, title: str) -> str:
    """The words that lead a box's content. A mere caption, such as "Note" or "Read more", gives none."""
    title = re.sub(r"<[^<>]{0,200}>|\*\*", "", title).strip(" :")
    if kind and _is_label(kind) and kind.lower() != "question":
        if title.count(" ") > 0 and not _is_label(title):
            return f"{kind.capitalize()}: {title.rstrip('.')}."
        title = title or kind.capitalize()
    if label_key(title) in metadata_words("plain statuses") and not role_of(title):
        return f"{title}."
    if title.count(" ") < 4 and _is_label(title):
        return f"{title}:"
    if title.count(" ") > 1 or ": " in title:
        return f"{title.rstrip('.')}."
    return ""


def _is_label(title: str) -> bool:
    key = label_key(title)
    is_status = key in metadata_words("status labels") or key in metadata_words("plain statuses")
    return ": " not in title and (is_status or role_of(title) in _TELLING_ROLES)
