"""Reads one lesson of METAPATTERNS.md, and notes where each of its fields stands."""

import re
from collections.abc import Sequence
from itertools import pairwise

from interlore_ci.documents.dates import parse_date
from interlore_ci.lore.values import (
    ARCHIVE_LABELS,
    DOMAINS,
    INCIDENT_LABELS,
    LEVELS,
    RELATIONS,
    SCOPES,
    STAGES,
    STATES,
    TYPES,
    UNVERIFIED,
    Archived,
    Citation,
    Incident,
    Interval,
    Lesson,
    Link,
    Part,
)
from interlore_ci.model.errors import BadFileError

LESSON_ID = rf"(?:{'|'.join(DOMAINS)})-(?:{'|'.join(TYPES)})-\d{{3,6}}"
FIELD_ROW = re.compile(r" {0,3}\| {0,80}\*\*([^*|]{1,40}?):?\*\* {0,80}\|(.*)")

OWN_SECTIONS = ("pattern", "implication", "anti-pattern", "what went wrong", "evidence", "related", *ARCHIVE_LABELS)
_LABEL = re.compile(r"([-*] )?\*\*([^*]{1,200}?)(?::\*\*|\*\*:|\*\*\s*$)(.*)")
_ITEM = re.compile(r"(?:\d{1,6}[.)]|[-*+])\s{1,4}")
_CITATION = re.compile(r"([^()]{1,200}?)\s?\(([^()]{6,40})\)\*{0,2}:(.*)")
_KEY = re.compile(r"<!-- ([0-9a-f]{8}) -->")
_PATH = re.compile(r"\(`{1,3} ?(.{1,500}?) ?`{1,3}\)$")
_ESCAPE = re.compile(r"(`[^`]{0,600}`)|\\([!-/:-@\[-`{-~])")


def read_lesson(path: str, part: Part) -> Part:
    """The part with its lesson and the positions of its fields. Raises BadFileError."""
    reader = _Reader(path, part)
    lesson = reader.lesson()
    return part._replace(lesson=lesson, rows=reader.rows, sections=reader.sections, citations=reader.items)


def plain(markdown: str) -> str:
    """The text on one line, without the escapes that the writer adds."""
    text = " ".join(markdown.replace("\u200b", "").split())
    return _ESCAPE.sub(lambda found: found[1] or found[2], text)


class _Reader:
    """Offsets count from the lesson's heading."""

    def __init__(self, path: str, part: Part) -> None:
        self.path = path
        self.line = part.line
        self.lines = part.lines
        lesson_id, _, self.title = self.lines[0].lstrip(" #\t").partition(":")
        self.id = lesson_id.strip()
        self.rows: dict[str, int] = {}
        self.cells: dict[str, str] = {}
        self.labels: dict[str, tuple[str, str]] = {}  # the label as written, and the rest of its line
        self.sections: dict[str, range] = {}
        self.items: tuple[range, ...] = ()
        self.scan()

    def fail(self, offset: int, cause: str) -> BadFileError:
        return BadFileError(self.path, self.line + offset, f"{self.id}: {cause}")

    def scan(self) -> None:
        """Finds the rows, and the sections, each of which ends at the next label, row or heading."""
        starts: list[tuple[int, str]] = []
        for offset, line in enumerate(self.lines):
            self.scan_row(offset, line)
            name = self.scan_label(offset, line)
            if name or line.startswith(("|", "#")):
                starts.append((offset, name))
        for (start, name), (end, _) in pairwise([*starts, (len(self.lines), "")]):
            if name in ARCHIVE_LABELS:
                self.sections[name] = range(start, start + 1)
            elif name:
                self.sections[name] = self.span(start, end)

    def scan_row(self, offset: int, line: str) -> None:
        row = FIELD_ROW.match(line)
        if not row:
            return
        field = row[1].strip().lower()
        if field not in self.rows:
            self.rows[field] = offset
            self.cells[field] = plain(row[2].strip().removesuffix("|"))
        elif field in ("domain", "confidence"):
            raise self.fail(offset, f"{row[1]} is there twice; is the heading of the next lesson damaged?")

    def scan_label(self, offset: int, line: str) -> str:
        """The name of the section that the line opens, or ""."""
        found = _LABEL.match(line)
        if not found:
            return ""
        bullet, label, rest = found.groups()
        name = label.strip().lower()
        if bullet and name not in ARCHIVE_LABELS:
            return ""
        if name in self.labels:
            if name in ("pattern", "evidence"):
                raise self.fail(offset, f"{label} is there twice")
            name = f"{name} {offset}"
        self.labels[name] = (label, rest)
        return name

    def span(self, start: int, end: int) -> range:
        """Without the blank lines at its end."""
        while end > start + 1 and not self.lines[end - 1].strip():
            end -= 1
        return range(start, end)

    def text(self, name: str) -> str:
        if name not in self.sections:
            return ""
        span = self.sections[name]
        return plain(" ".join([self.labels[name][1], *self.lines[span.start + 1 : span.stop]]))

    def lesson(self) -> Lesson:
        domain, type_, _ = self.id.split("-")
        lesson = Lesson(self.id, plain(self.title), (domain,), type_, "", ())
        if "(Archived:" in self.title:
            title, _, day = self.title.rpartition("(Archived:")
            successor = "".join(re.findall(LESSON_ID, self.text("superseded by"))[:1])
            archived = Archived(self.date(0, day), self.text("reason"), successor)
            lesson = lesson._replace(title=plain(title), archived=archived)
            if not self.rows:
                return lesson  # only a note of what was there
        return self.with_sections(self.with_fields(lesson))

    def with_fields(self, lesson: Lesson) -> Lesson:
        domains = re.findall(r"\w+", self.cell("domain").upper()) or [""]
        if self.cell("last validated").lower() != "never":
            lesson = lesson._replace(validated=self.date(self.rows["last validated"], self.cell("last validated")))
        window = self.cells.get("valid for", "").partition(" ")[0]
        if re.fullmatch(r"\d{1,6}(\.\d{1,9})?", window):
            lesson = lesson._replace(validity_days=float(window))
        return lesson._replace(
            domains=tuple(self.choice("domain", DOMAINS, domain) for domain in domains),
            type=self.choice("type", TYPES),
            level=self.choice("confidence", LEVELS),
            scope=self.choice("scope", SCOPES),
            consumers=_listed(self.cell("consumers")),
            created=self.date(self.rows.get("created", 0), self.cell("created")),
            freshness=self.choice("freshness", STATES),
            held="held" in self.cells["freshness"],
            stage=self.choice("lifecycle", STAGES) if "lifecycle" in self.cells else "REGISTERED",
            tags=_listed(self.cells.get("tags", "").lower()),
            review_by=self.cells.get("revalidate by", ""),
            question=self.cells.get("needs decision", ""),
        )

    def with_sections(self, lesson: Lesson) -> Lesson:
        for name in ("pattern", "evidence"):
            if not self.text(name):
                raise self.fail(self.sections.get(name, range(1)).start, f"it has no {name.capitalize()}")
        links = re.findall(rf"(?:({'|'.join(RELATIONS)})\W{{1,6}})?({LESSON_ID})", self.text("related"))
        notes = []
        for name in self.sections:
            if name not in OWN_SECTIONS:
                notes.append((plain(self.labels[name][0]), self.text(name)))
        return lesson._replace(
            pattern=self.text("pattern"),
            implication=self.text("implication"),
            anti_pattern=self.text("anti-pattern"),
            went_wrong=self.text("what went wrong"),
            evidence=self.evidence(),
            related=tuple(map(Link._make, links)),
            notes=tuple(notes),
        )

    def cell(self, field: str) -> str:
        if field not in self.cells:
            raise self.fail(0, f"its table has no row '| **{field.capitalize()}** | ... |'")
        return self.cells[field]

    def choice(self, field: str, allowed: Sequence[str], value: str | None = None) -> str:
        """`value`, or else the first word of the field's cell, which must be one of `allowed`."""
        if value is None:
            value = "".join(re.findall(r"\w+", self.cell(field))[:1])
        if value.upper() not in allowed:
            raise self.fail(self.rows[field], f"{field.capitalize()} is '{value}'; use one of {', '.join(allowed)}")
        return value.upper()

    def date(self, offset: int, text: str) -> str:
        if day := parse_date(text):
            return day
        raise self.fail(offset, f"'{text.strip(' )')}' is not a date; write it as YYYY-MM-DD")

    def evidence(self) -> tuple[Citation, ...]:
        span = self.sections["evidence"]
        items = []  # the offset and the indent of each list item
        for offset in span[1:]:
            line = self.lines[offset]
            if _ITEM.match(line.lstrip()):
                items.append((offset, len(line) - len(line.lstrip())))
        if not items:
            raise self.fail(span.start, "its Evidence must be a list of '1. Agent (YYYY-MM-DD): observation'")
        outermost = min(indent for _, indent in items)
        starts = [offset for offset, indent in items if indent == outermost]
        self.items = tuple(self.span(start, end) for start, end in pairwise([*starts, span.stop]))
        return tuple(map(self.citation, self.items))

    def citation(self, item: range) -> Citation:
        head, details = split_item(self.lines[item.start : item.stop])
        text = _ITEM.sub("", " ".join(head).strip(), count=1)
        found = _CITATION.match(plain(_KEY.sub("", text)))
        if not found:
            raise self.fail(item.start, "evidence must read 'Agent (YYYY-MM-DD): observation'")
        agent, day, observation = found.groups()
        observation, path = _split_path(observation.strip())
        citation = Citation(
            agent=agent.strip("* "),
            date=self.date(item.start, day),
            text=observation,
            path=path,
            key="".join(_KEY.findall(text)[:1]),
            unverified=day.endswith(UNVERIFIED),
        )
        return _with_incident(citation, details)


def split_item(lines: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """The lines of a list item's own text, and those from its first inner item on."""
    for index in range(1, len(lines)):
        if _ITEM.match(lines[index].strip()):
            return lines[:index], lines[index:]
    return lines, ()


def _split_path(text: str) -> tuple[str, str]:
    """An observation, and the path in brackets at its end."""
    path = _PATH.match(text, text.rfind(" (`") + 1)
    if not path:
        return text, ""
    return text[: path.start()].strip(), path[1]


def _with_incident(citation: Citation, lines: Sequence[str]) -> Citation:
    details = {}
    for line in lines:
        label, _, value = line.strip()[2:].partition(": ")
        details[label] = plain(value)
    if "Observed" not in details:
        return citation
    times, _, valid = details["Observed"].partition("valid ")
    intervals = re.findall(r"(\d{4}-\d\d-\d\d) to (\d{4}-\d\d-\d\d)?", valid)
    return citation._replace(
        incident=Incident._make(details.get(label, "") for label in INCIDENT_LABELS),
        ingested=parse_date(times.partition("ingested")[2]) or "",
        validity=tuple(Interval(start, end or None) for start, end in intervals),
    )


def _listed(text: str) -> tuple[str, ...]:
    names = [part.strip(" -—") for part in text.split(",")]
    return tuple(filter(None, names))
