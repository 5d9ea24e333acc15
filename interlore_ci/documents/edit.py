"""Small edits to people's documents. Every other byte stays: encoding, line ends, a missing last newline."""

import codecs
import posixpath
import re
from urllib.parse import quote

from interlore_ci.documents.discovery import syntax_of
from interlore_ci.documents.encoding import detect_encoding
from interlore_ci.documents.reader import read_document
from interlore_ci.model.document import Block
from interlore_ci.model.errors import BadFileError, UnreadableDocumentError

NEW_SECTION = "New Section"
NEW_SECTION_TITLE = "Recurring choices"
SAME_HEADING = 88

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_BULLET = re.compile(r"[-*+] ")
_CODE_OR_TAG = re.compile(r"`[^`]*`|<(?=[A-Za-z!/])")
_STATUS_WORD = re.compile(r"\b(?:accepted|approved|adopted|active|implemented|decided|proposed|final)\b", re.IGNORECASE)

_CODECS_BY_MARK = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def _mark_and_codec(data: bytes) -> tuple[bytes, str]:
    """The byte order mark to write back, and the codec for the bytes after it."""
    for mark, codec in _CODECS_BY_MARK.items():
        if data.startswith(mark):
            return mark, codec
    if detect_encoding(data) == "cp1252":
        return b"", "cp1252"
    return b"", "utf-8"


class _Text:
    """A file's lines and blocks, and what is needed to write it back as it was saved."""

    def __init__(self, path: str, data: bytes) -> None:
        try:
            self.document, self.blocks, _ = read_document(path, data)
            self.mark, self.codec = _mark_and_codec(data)
            if self.codec.startswith(("utf-16", "utf-32")):
                self.errors = "surrogatepass"
            else:
                self.errors = "surrogateescape"
            text = data[len(self.mark) :].decode(self.codec, self.errors)
        except (UnreadableDocumentError, UnicodeError) as error:
            raise BadFileError(path, None, f"cannot be edited: {error}") from None
        self.lines: list[str] = _LINE.findall(text)
        self.newline = "\r\n" if "\r\n" in text else "\n"

    def encoded(self, lines: list[str]) -> bytes:
        return self.mark + "".join(lines).encode(self.codec, self.errors)

    def fitted(self, text: str) -> str:
        return text.replace("\n", self.newline).encode(self.codec, "xmlcharrefreplace").decode(self.codec)

    def with_lines_after(self, line: int, text: str) -> bytes:
        before, after = self.lines[:line], self.lines[line:]
        opening = "\n" if before and not before[-1].endswith(("\n", "\r")) else ""
        closing = "\n\n" if after and after[0].strip() else "\n"
        return self.encoded([*before, self.fitted(opening + text + closing), *after])


def add_to_section(data: bytes, section: str, text: str, path: str = "PHILOSOPHY.md") -> bytes:
    """`text` as the last paragraph or bullet of the section's own text, unless the file already holds it.

    A section that is not there is added at the end, and empty `data` gives a new file.
    """
    document = _Text(path, data)
    text = _as_prose(text)
    if text in " ".join("".join(document.lines).split()):
        return data
    title = section.strip("#§ ")
    if title.casefold() in ("", NEW_SECTION.casefold()):
        title = NEW_SECTION_TITLE
    else:
        title = _as_prose(title)
    start = _heading_index(document.blocks, title)
    if start is None:
        has_text = any(line.strip() for line in document.lines)
        opening = ""
        if not has_text:
            opening = _heading(path, "Philosophy", 1) + "\n\n"
        elif document.lines[-1].strip():
            opening = "\n"
        return document.with_lines_after(len(document.lines), f"{opening}{_heading(path, title, 2)}\n\n{text}")
    body = [document.blocks[start]]
    for block in document.blocks[start + 1 :]:
        if block.kind == "heading":
            break
        body.append(block)
    last = body[-1]
    if last.kind == "item":
        bullet = _BULLET.match(document.lines[last.line - 1])
    else:
        bullet = None
    end = last.end_line
    while end < len(document.lines) and re.fullmatch(r"([=~^-])\1{2,}|\|[ :|-]+", document.lines[end].strip()):
        end += 1  # a heading's underline, or the rule of a table with no rows
    return document.with_lines_after(end, bullet[0] + text if bullet else f"\n{text}")


def mark_superseded(data: bytes, path: str, by: str, line: int = 1, by_entry: str = "") -> bytes:
    """The record at `path`, with a status that names the document `by` as its successor.

    In a one-file log, the record is the entry that holds `line`. `by_entry` names the successor's entry, if it is one.
    """

    def is_marked(content: bytes) -> bool:
        return read_document(path, content).document.record_at(line).status == "superseded"

    text = _Text(path, data)
    if is_marked(data):
        return data
    entry = text.document.entry_at(line)
    if text.document.entries and not entry:
        raise BadFileError(path, line, "this line is in none of its entries; mark the right one superseded by hand")
    first, last = entry.span if entry else (1, len(text.lines))
    relative = posixpath.relpath(by, posixpath.dirname(path) or ".")
    if path.lower().endswith(".md"):
        link = f"[{_as_prose(posixpath.basename(by))}]({quote(relative)})"
    else:
        link = relative
    if by_entry:
        if by == path:
            link = _as_prose(by_entry)
        else:
            link = f"{_as_prose(by_entry)} in {link}"
    title = next((block for block in text.blocks if block.line >= first), None)
    attempts = []
    found = _status_word(text.lines, first, last, title)
    if found:
        number, word = found
        in_front_matter = title and number + 1 < title.line
        if in_front_matter:
            status = f"superseded by {quote(relative)}"
        else:
            status = f"Superseded by {link}"
        edited = word.string[: word.start()] + text.fitted(status) + word.string[word.end() :]
        attempts.append(text.encoded([*text.lines[:number], edited, *text.lines[number + 1 :]]))
    if not title or title.kind != "row":
        attempts.append(text.with_lines_after(title.end_line if title else last, f"\nStatus: Superseded by {link}"))
    for attempt in attempts:
        if is_marked(attempt):
            return attempt
    raise BadFileError(path, None, "its status is in a form that we cannot edit; mark it superseded by hand")


def _status_word(lines: list[str], first: int, last: int, title: Block | None) -> tuple[int, re.Match[str]] | None:
    """The word that gives the status of the record between two lines, and the index of its line."""
    for number in range(first - 1, last):
        line = lines[number]
        if title and title.kind == "row" and title.line == last:
            for cell in _STATUS_WORD.finditer(line):
                before, after = line[: cell.start()].rstrip(" *"), line[cell.end() :].lstrip(" *")
                if before.endswith("|") and after.startswith("|"):
                    return number, cell
            return None
        is_labelled = any("status" in above.lower() for above in lines[max(first - 1, number - 4) : number + 1])
        is_title = title and title.kind == "heading" and title.line == number + 1
        word = _STATUS_WORD.search(line)
        if word and is_labelled and not is_title and "[ ]" not in line:
            return number, word
    return None


def _as_prose(text: str) -> str:
    """One line that can open no heading, fence or HTML."""
    text = _CODE_OR_TAG.sub(lambda found: "\\<" if found[0] == "<" else found[0], " ".join(text.split()))
    if text.startswith(("#", "```", "~~~", ">")):
        return f"\\{text}"
    return text


def _heading_index(blocks: tuple[Block, ...], title: str) -> int | None:
    from rapidfuzz import fuzz, process, utils

    headings = {}
    for index, block in enumerate(blocks):
        if block.kind == "heading":
            headings[index] = block.text
    found = process.extractOne(
        title, headings, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=SAME_HEADING
    )
    if found:
        return int(found[2])
    return None


def _heading(path: str, title: str, level: int) -> str:
    syntax = syntax_of(path)
    if syntax == "restructured":
        underline = "=-"[level - 1] * len(title)
        return f"{title}\n{underline}"
    if syntax == "asciidoc":
        return f"{'=' * level} {title}"
    return f"{'#' * level} {title}"
