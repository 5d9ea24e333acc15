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

_TEXT_LABELS = {
    "pattern": "pattern",
    "implication": "implication",
    "anti-pattern": "anti_pattern",
    "what went wrong": "went_wrong",
}
_LABEL = re.compile(r"([-*] )?\*\*([^*]{1,200}?)(?::\*\*|\*\*:|\*\*\s*$)(.*)")
_ITEM = re.compile(r"(?:\d{1,6}[.)]|[-*+])\s{1,4}")
_CITATION = re.compile(r"([^()]{1,200}?)\s?\(([^()]{6,40})\)\*{0,2}:(.*)")
_KEY = re.compile(r"<!-- ([0-9a-f]{8}) -->")
_PATH = re.compile(r"\(`{1,3} ?(.{1,500}?) ?`{1,3}\)$")
_ESCAPE = re.compile(r"(`[^`]{0,600}`)|\\([!-/:-@\[-`{-~])")


def read_lesson(path: str, part: Part) -> Part:
    reader = _Reader(path, part)
    lesson = reader.lesson()
    return part._replace(lesson=lesson, rows=reader.rows, sections=reader.sections, citations=reader.items)


def plain(markdown: str) -> str:
    text = " ".join(markdown.replace("\u200b", "").split())
    return _ESCAPE.sub(lambda found: found[1] or found[2], text) if "\\" in text else text


class _Reader:
    def __init__(self, path: str, part: Part) -> None:
        self.path, self.line, self.lines = path, part.line, part.lines
        lesson_id, _, self.title = self.lines[0].lstrip(" #\t").partition(":")
        self.id = lesson_id.strip()
        self.rows: dict[str, int] = {}
        self.cells: dict[str, str] = {}
        self.labels: dict[str, tuple[str, str]] = {}  # the label as written, and the rest of its line
        self.sections = self.scan()
        self.items: tuple[range, ...] = ()

    def fail(self, offset: int, cause: str) -> BadFileError:
        return BadFileError(self.path, self.line + offset, f"{self.id}: {cause}")

    def scan(self) -> dict[str, range]:
        starts: list[tuple[int, str]] = []
        for offset, line in enumerate(self.lines):
            name = ""
            if row := FIELD_ROW.match(line):
                field = row[1].strip().lower()
                if self.rows.setdefault(field, offset) != offset and field in ("domain", "confidence"):
                    raise self.fail(offset, f"{row[1]} is there twice; is the heading of the next lesson damaged?")
                self.cells.setdefault(field, plain(row[2].strip().removesuffix("|")))
            elif (label := _LABEL.match(line)) and (not label[1] or label[2].lower() in ARCHIVE_LABELS):
                name = label[2].strip().lower()
                if name in self.labels and name in ("pattern", "evidence"):
                    raise self.fail(offset, f"{label[2]} is there twice")
                name = f"{name} {offset}" if name in self.labels else name
                self.labels[name] = (label[2], label[3])
            if name or line.startswith(("|", "#")):
                starts.append((offset, name))
        ends = pairwise([*starts, (len(self.lines), "")])
        return {name: self.span(start, end, name) for (start, name), (end, _) in ends if name}

    def span(self, start: int, end: int, name: str = "") -> range:
        while end > start + 1 and not self.lines[end - 1].strip():
            end -= 1
        return range(start, start + 1 if name in ARCHIVE_LABELS else end)

    def text(self, name: str) -> str:
        span = self.sections.get(name)
        return plain(" ".join([self.labels[name][1], *self.lines[span.start + 1 : span.stop]])) if span else ""

    def lesson(self) -> Lesson:
        title, marked, day = self.title.strip().rpartition("(Archived:")
        archived = None
        if marked:
            successor = re.search(LESSON_ID, self.text("superseded by"))
            archived = Archived(self.date(0, day), self.text("reason"), successor[0] if successor else "")
        domain, type_, _ = self.id.split("-")
        lesson = Lesson(self.id, plain(title if marked else day), (domain,), type_, "", (), archived=archived)
        # An archive entry may be only a note of what was there.
        return lesson if archived and not self.rows else self.with_sections(self.with_fields(lesson))

    def with_fields(self, lesson: Lesson) -> Lesson:
        domains = re.findall(r"\w+", self.cell("domain").upper()) or [""]
        validated, window = self.cell("last validated"), self.cells.get("valid for", "").partition(" ")[0]
        return lesson._replace(
            domains=tuple(self.choice("domain", DOMAINS, domain) for domain in domains),
            type=self.choice("type", TYPES),
            level=self.choice("confidence", LEVELS),
            scope=self.choice("scope", SCOPES),
            consumers=_listed(self.cell("consumers")),
            created=self.date(self.rows.get("created", 0), self.cell("created")),
            validated="" if validated.lower() == "never" else self.date(self.rows["last validated"], validated),
            freshness=self.choice("freshness", STATES),
            held="held" in self.cells["freshness"],
            stage=self.choice("lifecycle", STAGES) if "lifecycle" in self.cells else "REGISTERED",
            tags=_listed(self.cells.get("tags", "").lower()),
            validity_days=float(window) if re.fullmatch(r"\d{1,6}(\.\d{1,9})?", window) else None,
            review_by=self.cells.get("revalidate by", ""),
            question=self.cells.get("needs decision", ""),
        )

    def with_sections(self, lesson: Lesson) -> Lesson:
        for name in ("pattern", "evidence"):
            if not self.text(name):
                raise self.fail(self.sections.get(name, range(1)).start, f"it has no {name.capitalize()}")
        texts = {field: self.text(name) for name, field in _TEXT_LABELS.items()}
        links = re.findall(rf"(?:({'|'.join(RELATIONS)})\W{{1,6}})?({LESSON_ID})", self.text("related"))
        own = {*_TEXT_LABELS, *ARCHIVE_LABELS, "evidence", "related"}
        return lesson._replace(
            **texts,  # type: ignore[arg-type]
            evidence=self.evidence(),
            related=tuple(Link(*link) for link in links),
            notes=tuple((plain(self.labels[name][0]), self.text(name)) for name in self.sections if name not in own),
        )

    def cell(self, field: str) -> str:
        if field not in self.cells:
            raise self.fail(0, f"its table has no row '| **{field.capitalize()}** | ... |'")
        return self.cells[field]

    def choice(self, field: str, allowed: Sequence[str], value: str | None = None) -> str:
        value = (re.findall(r"\w+", self.cell(field)) or [""])[0] if value is None else value
        if value.upper() not in allowed:
            raise self.fail(self.rows[field], f"{field.capitalize()} is '{value}'; use one of {', '.join(allowed)}")
        return value.upper()

    def date(self, offset: int, text: str) -> str:
        if day := parse_date(text):
            return day
        raise self.fail(offset, f"'{text.strip(' )')}' is not a date; write it as YYYY-MM-DD")

    def evidence(self) -> tuple[Citation, ...]:
        span = self.sections["evidence"]
        lines = [(offset, self.lines[offset]) for offset in span[1:]]
        indent = min((len(line) - len(line.lstrip()) for _, line in lines if _ITEM.match(line.lstrip())), default=0)
        starts = [offset for offset, line in lines if _ITEM.match(line, indent) and not line[:indent].strip()]
        if not starts:
            raise self.fail(span.start, "its Evidence must be a list of '1. Agent (YYYY-MM-DD): observation'")
        self.items = tuple(self.span(start, end) for start, end in pairwise([*starts, span.stop]))
        return tuple(map(self.citation, self.items))

    def citation(self, item: range) -> Citation:
        lines = [line.strip() for line in self.lines[item.start : item.stop]]
        first_detail = next((index for index, line in enumerate(lines) if index and _ITEM.match(line)), len(lines))
        head = _ITEM.sub("", " ".join(lines[:first_detail]), count=1)
        key = _KEY.search(head)
        found = _CITATION.match(plain(_KEY.sub("", head)))
        if not found:
            raise self.fail(item.start, "evidence must read 'Agent (YYYY-MM-DD): observation'")
        text = found[3].strip()
        path = _PATH.match(text, max(text.rfind(" (`") + 1, 0))
        citation = Citation(
            agent=found[1].strip("* "),
            date=self.date(item.start, found[2]),
            text=text[: path.start()].strip() if path else text,
            path=path[1] if path else "",
            key=key[1] if key else "",
            unverified=found[2].endswith(UNVERIFIED),
        )
        return _with_incident(citation, lines[first_detail:])


def _with_incident(citation: Citation, lines: list[str]) -> Citation:
    details = {name: plain(value) for name, _, value in (line[2:].partition(": ") for line in lines)}
    if "Observed" not in details:
        return citation
    times, _, valid = details["Observed"].partition("valid ")
    intervals = re.findall(r"(\d{4}-\d\d-\d\d) to (\d{4}-\d\d-\d\d)?", valid)
    return citation._replace(
        incident=Incident(*(details.get(label, "") for label in INCIDENT_LABELS.values())),
        ingested=parse_date(times.partition("ingested")[2]) or "",
        validity=tuple(Interval(start, end or None) for start, end in intervals),
    )


def _listed(text: str) -> tuple[str, ...]:
    return tuple(name for part in text.split(",") if (name := part.strip(" -—")))
