"""Writes METAPATTERNS.md. People's text stays, and only the header's figures and the index are redrawn."""

import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from interlore_ci.lore.catalogue.anecdotes import anecdote_line
from interlore_ci.lore.catalogue.lesson_writer import new_entry, revised_entry
from interlore_ci.lore.values import (
    ANECDOTES_HEADING,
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

_NEW_HEADER = (
    "# METAPATTERNS",
    "",
    "Lessons from this repository's agent journals and postmortems. `interlore lore curate` adds to this file and",
    "keeps your edits.",
)
_INDEX_LINE = re.compile(
    r"[#*\s]{0,8}By (?:Domain|Confidence|Freshness)[*:\s]{0,8}$"
    rf"|[-*\s]{{0,8}}(?:{'|'.join((*DOMAINS, *LEVELS, *STATES))})\**:"
)


class _Section(NamedTuple):
    lines: list[str]
    instances: int | None = None  # of its lesson; None for a section of people's own


def catalogue_text(file: CatalogueFile, catalogue: Catalogue, day: str) -> str:
    """The file's text for this catalogue. `day` becomes the date of the last update."""
    layout = _Layout(catalogue)
    for part in file.parts:
        layout.keep(part)
    layout.add_the_rest()
    sections = [_header(layout.header, catalogue.active, day)]
    sections += [section.lines for section in layout.body]
    sections += layout.anecdote_sections()
    sections += [_index(layout.index, catalogue), layout.archive]
    return "\n\n---\n\n".join(map("\n".join, sections)) + "\n"


class _Layout:
    """Full entries come first, then the anecdotes, the index and the archive. What is in the file keeps its order."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.unplaced = catalogue.by_id
        self.header: Sequence[str] = _NEW_HEADER
        self.body: list[_Section] = []
        self.newcomers: list[_Section] = []  # to the body
        self.anecdotes: list[tuple[list[str], list[str]]] = []  # for each section: its own lines, and its lessons'
        self.index: Part | None = None
        self.archive_head = ["## Archive"]
        self.archived: list[str] = []

    @property
    def archive(self) -> list[str]:
        return self.archive_head + self.archived

    def keep(self, part: Part) -> None:
        if part.role == "anecdote":
            self.keep_anecdote(part)
        elif part.lesson:
            lesson = self.unplaced.pop(part.lesson.id)
            sections = self.newcomers if part.lesson.archived else self.body
            self.place(lesson, revised_entry(part, lesson), sections)
        elif part.role == "header":
            self.header = part.lines
        elif part.role == "anecdotes":
            self.anecdotes.append((list(part.lines), []))
        elif part.role == "index":
            self.index = part
        elif part.role == "archive":
            self.archive_head = list(part.lines)
        else:
            self.body.append(_Section(list(part.lines)))

    def keep_anecdote(self, part: Part) -> None:
        assert part.lesson
        own_lines, listed = self.anecdotes[-1]
        notes = []
        if part.notes:
            notes = ["", *textwrap.dedent("\n".join(part.notes)).split("\n")]
        lesson = self.unplaced.pop(part.lesson.id, None)
        if not lesson:
            own_lines += notes
        elif not (lesson.brief and lesson.fits_a_line):
            if notes:
                notes = ["", "**Notes:**", *notes]
            self.place(lesson, new_entry(lesson) + notes, self.newcomers)
        elif anecdote_line(lesson) == anecdote_line(part.lesson):
            listed += [*part.lines, *part.notes]
        else:
            listed += [anecdote_line(lesson), *part.notes]

    def place(self, lesson: Lesson, lines: list[str], sections: list[_Section]) -> None:
        if lesson.archived:
            self.archived += ["", *lines]
        else:
            sections.append(_Section(lines, len(lesson.evidence)))

    def add_the_rest(self) -> None:
        """Adds the new lessons. A full entry goes before the first one that has less evidence."""
        if not self.anecdotes:
            self.anecdotes.append(([f"## {ANECDOTES_HEADING}"], []))
        for lesson in self.unplaced.values():
            if lesson.brief and lesson.fits_a_line:
                self.anecdotes[-1][1].append(anecdote_line(lesson))
            else:
                self.place(lesson, new_entry(lesson), self.newcomers)
        for section in self.newcomers:
            self.body.insert(self.position_for(section.instances or 0), section)

    def position_for(self, instances: int) -> int:
        for position, section in enumerate(self.body):
            if section.instances is not None and section.instances < instances:
                return position
        return len(self.body)

    def anecdote_sections(self) -> list[list[str]]:
        sections = []
        for own_lines, listed in self.anecdotes:
            if listed:
                sections.append([*own_lines, "", *listed])
            elif own_lines != [f"## {ANECDOTES_HEADING}"]:
                sections.append(own_lines)
        return sections


def _header(lines: Sequence[str], active: list[Lesson], day: str) -> list[str]:
    counts = Counter(lesson.level for lesson in active)
    figures = {
        "Last updated": day,
        "Total patterns": len(active),
        "Confidence distribution": ", ".join(f"{level} {counts[level]}" for level in reversed(LEVELS)),
    }
    text = "\n".join(lines)
    for label, value in figures.items():
        text, found = re.subn(rf"(?m)^(\W{{0,6}}{label}[*:]{{1,3}}).*$", rf"\1 {value}", text, count=1)
        if not found:
            text += f"\n\n{label}: {value}"
    return text.split("\n")


def _index(part: Part | None, catalogue: Catalogue) -> list[str]:
    """The index of the full entries, after whatever people wrote there. An anecdote's line is its own index."""
    lines = ["## Index"]
    if part:
        ours = {0, *part.memory_lines}
        kept = []
        for offset, line in enumerate(part.lines):
            if offset not in ours and not _INDEX_LINE.match(line):
                kept.append(line)
        if note := "\n".join(kept).strip("\n"):
            lines += ["", note]
    ids: dict[str, list[str]] = {}
    for lesson in catalogue.active:
        if not (lesson.brief and lesson.fits_a_line):
            for key in (*lesson.domains, lesson.level, lesson.freshness):
                ids.setdefault(key, []).append(lesson.id)
    for title, keys in (("Domain", DOMAINS), ("Confidence", LEVELS[::-1]), ("Freshness", STATES[::-1])):
        listed = []
        for key in keys:
            if key in ids:
                listed.append(f"- {key}: {', '.join(sorted(ids[key]))}")
        if listed:
            lines += ["", f"### By {title}", "", *listed]
    return [*lines, "", *_memory(catalogue)]


def _memory(catalogue: Catalogue) -> list[str]:
    highest = {}  # the last id of each DOMAIN-TYPE
    for lesson_id in sorted(catalogue.issued, key=lambda lesson_id: (len(lesson_id), lesson_id)):
        highest[lesson_id.rpartition("-")[0]] = lesson_id
    purpose = "what was filed and quoted, so that deleted evidence stays deleted and your edits stay"
    lines = [f"{MEMORY_START}{CATALOGUE_VERSION}: {purpose}", " ".join(["issued:", *sorted(highest.values())])]
    for name, hashes in (("seen", catalogue.seen), ("quoted", catalogue.quoted), ("read", catalogue.read)):
        # One line for each first digit, so that a new hash changes one line.
        by_digit: dict[str, list[str]] = {}
        for value in sorted(hashes):
            by_digit.setdefault(value[0], []).append(value)
        for values in by_digit.values():
            lines.append(" ".join([f"{name}:", *values]))
    return [*lines, "-->"]
