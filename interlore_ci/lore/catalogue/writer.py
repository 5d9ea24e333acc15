"""METAPATTERNS.md: people's text stays, and only the header's figures and the index are redrawn."""

import re
from collections.abc import Callable, Sequence

from interlore_ci.lore.catalogue.lesson_writer import new_entry, revised_entry
from interlore_ci.lore.values import (
    CATALOGUE_VERSION,
    DOMAINS,
    LEVELS,
    MEMORY_START,
    STATES,
    Catalogue,
    CatalogueFile,
    Lesson,
    Part,
)

KEYS_A_LINE = 12

_NEW_HEADER = (
    "# METAPATTERNS",
    "",
    "Lessons from this repository's agent journals and postmortems. `interlore lore curate` adds to this file and",
    "keeps your edits.",
)
_INDEXES: dict[str, tuple[Sequence[str], Callable[[Lesson], Sequence[str]]]] = {
    "By Domain": (DOMAINS, lambda lesson: lesson.domains),
    "By Confidence": (LEVELS[::-1], lambda lesson: [lesson.level]),
    "By Freshness": (STATES[::-1], lambda lesson: [lesson.freshness]),
}
_INDEX_LINE = re.compile(
    rf"[#*\s]{{0,8}}(?:{'|'.join(_INDEXES)})[*:\s]{{0,8}}$"
    rf"|[-*\s]{{0,8}}(?:{'|'.join((*DOMAINS, *LEVELS, *STATES))})\**:"
)


def catalogue_text(file: CatalogueFile, catalogue: Catalogue, day: str) -> str:
    """`day` becomes the date of the last update."""
    lessons = {lesson.id: lesson for lesson in catalogue.lessons}
    body: list[Sequence[str]] = []
    archive: list[Sequence[str]] = []
    moved: list[Sequence[str]] = []
    for part in file.parts:
        if part.lesson:
            lesson = lessons.pop(part.lesson.id)
            same_side = bool(lesson.archived) == bool(part.lesson.archived)
            (archive if lesson.archived else body if same_side else moved).append(revised_entry(part, lesson))
        elif part.role == "other":
            body.append(part.lines)
    for lesson in lessons.values():
        (archive if lesson.archived else moved).append(new_entry(lesson))
    own = {part.role: part for part in file.parts}
    header = _header(own["header"].lines if own else _NEW_HEADER, catalogue.active, day)
    archive_head = own["archive"].lines if "archive" in own else ["## Archive"]
    end = "\n\n".join(map("\n".join, [archive_head, *archive]))
    return (
        "\n\n---\n\n".join([*map("\n".join, [header, *body, *moved, _index(own.get("index"), catalogue)]), end]) + "\n"
    )


def _header(lines: Sequence[str], active: list[Lesson], day: str) -> list[str]:
    counts = ", ".join(f"{level} {sum(lesson.level == level for lesson in active)}" for level in LEVELS[::-1])
    text = "\n".join(lines)
    for label, value in (("Last updated", day), ("Total patterns", len(active)), ("Confidence distribution", counts)):
        text, found = re.subn(rf"(?m)^(\W{{0,6}}{label}[*:]{{1,3}}).*$", rf"\1 {value}", text, count=1)
        text += "" if found else f"\n\n{label}: {value}"
    return text.split("\n")


def _index(part: Part | None, catalogue: Catalogue) -> list[str]:
    lines = ["## Index"]
    if part:
        ours = {0, *part.memory_lines}
        kept = [line for offset, line in enumerate(part.lines) if offset not in ours and not _INDEX_LINE.match(line)]
        lines += ["", *note.split("\n")] if (note := "\n".join(kept).strip("\n")) else []
    active = catalogue.active
    for title, (keys, keys_of) in _INDEXES.items():
        ids = {key: sorted(lesson.id for lesson in active if key in keys_of(lesson)) for key in keys}
        listed = [f"- {key}: {', '.join(found)}" for key, found in ids.items() if found]
        lines += ["", f"### {title}", "", *listed] if listed else []
    return [*lines, "", *_state(catalogue)]


def _state(catalogue: Catalogue) -> list[str]:
    in_order = sorted(catalogue.issued, key=lambda known: (len(known), known))
    highest = sorted({known.rpartition("-")[0]: known for known in in_order}.values())
    seen = sorted(catalogue.seen)
    return [
        f"{MEMORY_START}{CATALOGUE_VERSION}: what was filed, so that deleted evidence stays deleted and no id returns",
        f"issued: {' '.join(highest)}".rstrip(),
        *(f"seen: {' '.join(seen[start : start + KEYS_A_LINE])}" for start in range(0, len(seen), KEYS_A_LINE)),
        "-->",
    ]
