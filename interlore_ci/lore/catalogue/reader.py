"""Reads METAPATTERNS.md into its parts. What it cannot make sense of is an error, so that nothing is overwritten."""

import re
from collections.abc import Iterator

from interlore_ci.documents.encoding import decode
from interlore_ci.lore.catalogue.anecdotes import ANECDOTE_START, split_anecdotes
from interlore_ci.lore.catalogue.lesson_reader import FIELD_ROW, LESSON_ID, read_lesson
from interlore_ci.lore.values import (
    ANECDOTES_HEADING,
    CATALOGUE_VERSION,
    MEMORY_LISTS,
    MEMORY_START,
    Catalogue,
    CatalogueFile,
    Part,
)
from interlore_ci.model.errors import BadFileError, UnreadableDocumentError
from interlore_ci.text.secrets import mask_secrets

MAX_CATALOGUE_BYTES = 20_000_000

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_UPDATED = re.compile(r"Last updated\W{1,6}(\d{4}-\d\d-\d\d)")
_SECTION_ROLES = {"index": "index", "archive": "archive", ANECDOTES_HEADING.lower(): "anecdotes"}


def parse_catalogue(path: str, data: bytes | None) -> CatalogueFile:
    """The file with its credentials masked. No file and an empty file are both an empty catalogue."""
    text = mask_secrets(_text(path, data or b""))
    if not text.strip():
        return CatalogueFile(path)
    parts = []
    for part in _split(path, text.split("\n")):
        parts += _read(path, part)
    header = parts[0].lines
    if not any(line.lstrip().upper().startswith("# METAPATTERNS") for line in header):
        raise BadFileError(path, 1, "it must start with the heading '# METAPATTERNS'")
    _require_unique(path, parts)
    lessons = tuple(part.lesson for part in parts if part.lesson)
    memory = _memory(path, parts)
    issued = set(filter(re.compile(LESSON_ID).fullmatch, memory["issued"]))
    seen = set(memory["seen"])
    for lesson in lessons:
        issued.add(lesson.id)
        seen.update(citation.key for citation in lesson.evidence if citation.key)
    catalogue = Catalogue(
        lessons, frozenset(issued), frozenset(seen), frozenset(memory["quoted"]), frozenset(memory["read"])
    )
    updated = "".join(_UPDATED.findall("\n".join(header))[:1])
    return CatalogueFile(path, catalogue, tuple(parts), updated)


def _text(path: str, data: bytes) -> str:
    if len(data) > MAX_CATALOGUE_BYTES:
        raise BadFileError(path, None, "it is larger than the limit of 20 MB")
    try:
        text = decode(data)
    except UnreadableDocumentError as error:
        raise BadFileError(path, None, str(error)) from None
    if "\ufffd" in text and "\ufffd".encode() not in data:
        raise BadFileError(path, text.count("\n", 0, text.index("\ufffd")) + 1, "it holds bytes that are not text")
    return text


def _split(path: str, lines: list[str]) -> Iterator[Part]:
    role, start = "header", 0
    fence, fence_line = "", 0  # of the code block that is open
    for index, line in enumerate(lines):
        if line.startswith(("<<<<<<< ", ">>>>>>> ")):
            raise BadFileError(path, index + 1, "it holds merge conflict markers; resolve the conflict first")
        if fence:
            if _fence_mark(line) == fence:
                fence = ""
        elif _fence_mark(line):
            fence, fence_line = _fence_mark(line), index + 1
        elif _role(line):
            yield Part(role, start + 1, _trimmed(lines[start:index]))
            role, start = _role(line), index
    if fence:
        raise BadFileError(path, fence_line, "this code block is never closed")
    yield Part(role, start + 1, _trimmed(lines[start:]))


def _fence_mark(line: str) -> str:
    """The three marks with which the line opens or closes a code block, or ""."""
    mark = line.lstrip(" ")[:3]
    if mark in ("```", "~~~") and "`" not in line.strip().lstrip("`"):
        return mark
    return ""


def _role(line: str) -> str:
    """The role of the part that starts at this line, or "" if none does."""
    heading = _HEADING.match(line)
    if not heading:
        return ""
    level, title = len(heading[1]), heading[2].strip()
    if level in (2, 3) and re.match(rf"{LESSON_ID}\s?:", title):
        return "lesson"
    if level == 2:
        return _SECTION_ROLES.get(title.lower(), "other")
    return ""


def _trimmed(lines: list[str]) -> tuple[str, ...]:
    while lines and lines[-1].strip() in ("", "---"):
        lines.pop()
    return tuple(lines)


def _read(path: str, part: Part) -> list[Part]:
    if part.role == "lesson":
        return [read_lesson(path, part)]
    if part.role == "other" and any(ANECDOTE_START.match(line) and "<!--" in line for line in part.lines):
        part = part._replace(role="anecdotes")  # under a heading of people's own
    for offset, line in enumerate(part.lines):
        row = FIELD_ROW.match(line)
        if row and row[1].lower() in ("confidence", "last validated"):
            number = part.line if part.role == "other" else part.line + offset
            raise BadFileError(path, number, "a lesson must start with the heading '## DOMAIN-TYPE-NNN: Title'")
    if part.role == "anecdotes":
        return split_anecdotes(path, part)
    return [part]


def _require_unique(path: str, parts: list[Part]) -> None:
    first_lines: dict[str, int] = {}
    for part in parts:
        name = part.lesson.id if part.lesson else part.role.capitalize()
        if name in first_lines and part.role not in ("other", "anecdotes"):
            raise BadFileError(path, part.line, f"{name} is there twice; the other is on line {first_lines[name]}")
        first_lines[name] = part.line


def _memory(path: str, parts: list[Part]) -> dict[str, list[str]]:
    """The lists of the comment that remembers what was filed."""
    lists: dict[str, list[str]] = {name: [] for name in MEMORY_LISTS}
    for part in parts:
        for offset in part.memory_lines:
            name, _, values = part.lines[offset].strip().partition(":")
            version = name.removeprefix(MEMORY_START)
            if name in lists:
                lists[name] += values.split()
            elif version.isdecimal() and int(version[:9]) > CATALOGUE_VERSION:
                raise BadFileError(path, part.line + offset, "a newer release wrote this file; upgrade interlore-ci")
    return lists
