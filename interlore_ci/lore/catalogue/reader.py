"""Reads METAPATTERNS.md into its parts. What it cannot make sense of is an error, so that nothing is overwritten."""

import re
from collections.abc import Iterator

from interlore_ci.documents.reader import decode
from interlore_ci.lore.catalogue.lesson_reader import FIELD_ROW, LESSON_ID, read_lesson
from interlore_ci.lore.values import CATALOGUE_VERSION, MEMORY_START, Catalogue, CatalogueFile, Part
from interlore_ci.model.errors import BadFileError, UnreadableDocumentError

MAX_CATALOGUE_BYTES = 20_000_000

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_UPDATED = re.compile(r"Last updated\W{1,6}(\d{4}-\d\d-\d\d)")


def parse_catalogue(path: str, data: bytes | None) -> CatalogueFile:
    """No file and an empty file are both an empty catalogue."""
    text = _text(path, data or b"")
    if not text.strip():
        return CatalogueFile(path)
    parts = [_read(path, part) for part in _split(path, text.split("\n"))]
    if not any(line.lstrip().upper().startswith("# METAPATTERNS") for line in parts[0].lines):
        raise BadFileError(path, 1, "it must start with the heading '# METAPATTERNS'")
    first_lines: dict[str, int] = {}
    for part in parts:
        name = part.lesson.id if part.lesson else part.role.capitalize()
        if part.role != "other" and first_lines.setdefault(name, part.line) != part.line:
            raise BadFileError(path, part.line, f"{name} is there twice; the other is on line {first_lines[name]}")
    lessons = tuple(part.lesson for part in parts if part.lesson)
    issued, seen = _state(path, parts)
    issued |= {lesson.id for lesson in lessons}
    seen |= {citation.key for lesson in lessons for citation in lesson.evidence if citation.key}
    updated = _UPDATED.search("\n".join(parts[0].lines))
    catalogue = Catalogue(lessons, frozenset(issued), frozenset(seen))
    return CatalogueFile(path, catalogue, tuple(parts), updated[1] if updated else "")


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
    role, start, fence, fence_line = "header", 0, "", 0
    for index, line in enumerate(lines):
        if line.startswith(("<<<<<<< ", ">>>>>>> ")):
            raise BadFileError(path, index + 1, "it holds merge conflict markers; resolve the conflict first")
        mark = line.lstrip(" ")[:3]
        if mark in ("```", "~~~") and fence in ("", mark) and "`" not in line.strip().lstrip("`"):
            fence, fence_line = "" if fence else mark, index + 1
        elif not fence and (next_role := _role(line)):
            yield Part(role, start + 1, _trimmed(lines[start:index]))
            role, start = next_role, index
    if fence:
        raise BadFileError(path, fence_line, "this code block is never closed")
    yield Part(role, start + 1, _trimmed(lines[start:]))


def _role(line: str) -> str:
    heading = _HEADING.match(line) if "#" in line[:4] else None
    if not heading:
        return ""
    if len(heading[1]) in (2, 3) and re.match(rf"{LESSON_ID}\s?:", heading[2]):
        return "lesson"
    title = heading[2].strip().lower()
    return "" if len(heading[1]) != 2 else title if title in ("index", "archive") else "other"


def _trimmed(lines: list[str]) -> tuple[str, ...]:
    while lines and lines[-1].strip() in ("", "---"):
        lines.pop()
    return tuple(lines)


def _read(path: str, part: Part) -> Part:
    if part.role == "lesson":
        return read_lesson(path, part)
    for offset, line in enumerate(part.lines):
        if (row := FIELD_ROW.match(line)) and row[1].lower() in ("confidence", "last validated"):
            line_number = part.line if part.role == "other" else part.line + offset
            raise BadFileError(path, line_number, "a lesson must start with the heading '## DOMAIN-TYPE-NNN: Title'")
    return part


def _state(path: str, parts: list[Part]) -> tuple[set[str], set[str]]:
    found: dict[str, set[str]] = {"issued": set(), "seen": set()}
    for part in parts:
        for offset in part.memory_lines:
            line = part.lines[offset].strip()
            if line.startswith(MEMORY_START) and line.removeprefix(MEMORY_START).split(":")[0] != str(
                CATALOGUE_VERSION
            ):
                raise BadFileError(path, part.line + offset, "a newer release wrote this file; upgrade interlore-ci")
            name, _, values = line.partition(":")
            found.get(name, set()).update(values.split())
    return {known for known in found["issued"] if re.fullmatch(LESSON_ID, known)}, found["seen"]
