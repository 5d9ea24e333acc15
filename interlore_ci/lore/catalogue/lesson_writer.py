"""Writes one lesson as a full entry. One that is already in the file keeps every line whose value did not change."""

import re
from collections.abc import Sequence

from interlore_ci.formats.escaping import BREAK, code_span, escape_markdown
from interlore_ci.formats.terminal import plural
from interlore_ci.lore.catalogue.lesson_reader import OWN_SECTIONS, split_item
from interlore_ci.lore.values import ARCHIVE_LABELS, INCIDENT_LABELS, UNVERIFIED, Citation, Lesson, Link, Part

# These are computed on every run. The other rows are written only when the lesson changes them.
_COMPUTED = ("Confidence", "Freshness", "Lifecycle", "Valid for", "Revalidate by", "Held by")
_CODE = re.compile(r"`([^`]{1,600})`")
# `escape_markdown` guards the start of a line too. Our text always follows a label, and people edit it as source.
_NEEDLESS = re.compile(r"(\\\\)|\\([.)>]|&(?= ))|(?<=\d:)\u200b")
_INNER_UNDERSCORE = re.compile(r"(?<=[^\W_])\\_(?=[^\W_])")  # Markdown gives it no meaning
_UNRELATED = 3  # see _distance
_NUMBER = re.compile(r"^\d{1,6}(?=[.)] )")
_DETAIL = re.compile(rf"\s+[-*+] (?:{'|'.join(INCIDENT_LABELS)}|Observed): ")


def prose(text: str) -> str:
    """The text as inert Markdown that keeps its code spans."""
    pieces = []
    for index, piece in enumerate(_CODE.split(text)):
        if index % 2:
            # A file mentions nobody, and a decorator that is copied from it has to run.
            pieces.append(code_span(piece).replace(f"@{BREAK}", "@"))
        else:
            escaped = escape_markdown(f"x{piece}x")[1:-1]  # the letters keep the spaces at both ends
            pieces.append(_INNER_UNDERSCORE.sub("_", _NEEDLESS.sub(r"\1\2", escaped)))
    return "".join(pieces).strip()


def confidence_text(lesson: Lesson) -> str:
    return f"{lesson.level} ({plural(len(lesson.evidence), 'instance')})"


def cited_date(citation: Citation) -> str:
    return citation.date + UNVERIFIED if citation.unverified else citation.date


def citation_text(citation: Citation) -> str:
    text = f"{escape_markdown(citation.agent)} ({cited_date(citation)}): {prose(citation.text)}"
    if citation.path:
        text += f" ({code_span(citation.path)})"
    return text


def new_entry(lesson: Lesson) -> list[str]:
    lines = [_heading(lesson, _title(lesson)), "", *_archive_note(lesson), "| Field | Value |", "|---|---|"]
    for field, value in _fields(lesson).items():
        lines += _row(field, value)
    lines += _section("Pattern", prose(lesson.pattern))
    lines += _section("What went wrong", prose(lesson.went_wrong))
    lines += ["", "**Evidence:**", ""]
    for number, citation in enumerate(lesson.evidence, 1):
        lines += [_citation_line(number, citation), *_detail_lines(number, citation)]
    for label, text in (("Implication", lesson.implication), ("Anti-pattern", lesson.anti_pattern), *lesson.notes):
        lines += _section(label, prose(text))
    return lines + _section("Related", _links(lesson.related))


def revised_entry(part: Part, lesson: Lesson) -> list[str]:
    """The lines of `part`, changed as far as `lesson` differs from the one that was read from them."""
    return _Revision(part, lesson).lines()


class _Revision:
    def __init__(self, part: Part, lesson: Lesson) -> None:
        assert part.lesson
        self.part = part
        self.old = part.lesson
        self.new = lesson
        self.edits = [[line] for line in part.lines]  # what takes the place of each line
        self.added: list[str] = []  # at the end

    def lines(self) -> list[str]:
        if self.part.rows:
            self.revise_rows()
            self.revise_evidence()
            self.revise_texts()
        self.revise_notes()
        if self.new.related != self.old.related:
            self.revise_related()
        if (self.new.title, self.new.archived) != (self.old.title, self.old.archived):
            self.revise_heading()
        lines = []
        for replacement in self.edits:
            lines += replacement
        while not lines[-1].strip():
            lines.pop()
        return lines + self.added

    def replace(self, span: range, lines: Sequence[str]) -> None:
        """Without `lines`, the blank line above the span goes too."""
        for offset in span:
            self.edits[offset] = []
        if lines:
            self.edits[span.start] = list(lines)
        elif not self.part.lines[span.start - 1].strip():
            self.edits[span.start - 1] = []

    def revise_rows(self) -> None:
        lines = self.part.lines
        last_row = min(self.part.rows.values())
        while last_row + 1 < len(lines) and lines[last_row + 1].lstrip().startswith("|"):
            last_row += 1
        before = _fields(self.old)
        missing = []
        for field, value in _fields(self.new).items():
            offset = self.part.rows.get(field.lower())
            changed = value != before[field]
            if offset is None:
                if changed or field in _COMPUTED:
                    missing += _row(field, value)
            elif changed or (field in _COMPUTED and (value is None or value not in lines[offset])):
                self.edits[offset] = _row(field, value)
        self.edits[last_row] += missing

    def revise_texts(self) -> None:
        for label, old, new in (
            ("Pattern", self.old.pattern, self.new.pattern),
            ("What went wrong", self.old.went_wrong, self.new.went_wrong),
            ("Implication", self.old.implication, self.new.implication),
        ):
            span = self.part.sections.get(label.lower())
            if new != old and span:
                self.replace(span, _section(label, prose(new))[1:])
            elif new != old:
                self.added += _section(label, prose(new))

    def revise_notes(self) -> None:
        spans = [span for name, span in self.part.sections.items() if name not in OWN_SECTIONS]
        for span, old, (label, text) in zip(spans, self.old.notes, self.new.notes, strict=False):
            if (label, text) != old:
                self.replace(span, _section(label, prose(text))[1:])
        for label, text in self.new.notes[len(self.old.notes) :]:
            self.added += _section(label, prose(text))

    def revise_evidence(self) -> None:
        if self.new.evidence == self.old.evidence:
            return
        remaining = list(zip(self.old.evidence, self.part.citations, strict=True))
        lines = []
        for number, citation in enumerate(self.new.evidence, 1):
            earlier = min(remaining, key=lambda pair: _distance(pair[0], citation), default=None)
            if earlier and _distance(earlier[0], citation) < _UNRELATED:
                remaining.remove(earlier)
                old, span = earlier
                lines += _revised_citation(number, old, citation, self.part.lines[span.start : span.stop])
            else:
                lines += [_citation_line(number, citation), *_detail_lines(number, citation)]
        self.replace(range(self.part.citations[0].start, self.part.citations[-1].stop), lines)

    def revise_related(self) -> None:
        span = self.part.sections.get("related")
        if not span:
            self.added += _section("Related", _links(self.new.related))
            return
        text = "\n".join(self.part.lines[span.start : span.stop])
        for link in self.old.related:
            if link not in self.new.related:
                arrow = rf"(?:->|→)?{link.relation}\W{{1,6}}" if link.relation else ""
                text = re.sub(rf"{arrow}{link.target}\b(?:, )?", "", text)
        links, gap, rest = text.partition("\n\n")
        links = links.rstrip(", ")
        has_links = bool(links.partition("Related")[2].strip("*: \n"))
        added = _links([link for link in self.new.related if link not in self.old.related])
        if added and has_links:
            links += ","
        if added:
            links += f" {added}"
        if has_links or added or rest:
            self.replace(span, f"{links}{gap}{rest}".split("\n"))
        else:
            self.replace(span, [])

    def revise_heading(self) -> None:
        title = self.part.lines[0].lstrip(" #\t").partition(" (Archived:")[0].rstrip()
        if self.new.title != self.old.title:
            title = _title(self.new)
        if self.new.archived == self.old.archived:
            self.edits[0] = [_heading(self.new, title)]
            return
        for label in ARCHIVE_LABELS:
            for offset in self.part.sections.get(label, ()):
                self.edits[offset] = []
        self.edits[0] = [_heading(self.new, title), "", *_archive_note(self.new)]
        for offset in range(1, len(self.edits)):
            if "".join(self.edits[offset]).strip():
                break
            self.edits[offset] = []


def _distance(old: Citation, new: Citation) -> int:
    """How sure it is that `new` is what became of `old`: 0 is the surest."""
    if old == new:
        return 0
    if old.key and old.key == new.key:
        return 1
    if old.key and (old.agent, old.date) == (new.agent, new.date):
        return 2
    return _UNRELATED


def _revised_citation(number: int, old: Citation, new: Citation, lines: Sequence[str]) -> list[str]:
    """The lines of one piece of evidence. People's own lines under it stay."""
    head, inner = split_item(lines)
    if (citation_text(old), old.key) == (citation_text(new), new.key):
        head = [_NUMBER.sub(str(number), head[0]), *head[1:]]
    else:
        head = [_citation_line(number, new), *lines[_paragraph_end(head) : len(head)]]
    if _detail_lines(number, old) != _detail_lines(number, new):
        inner = [*_detail_lines(number, new), *_without_details(inner)]
    return [*head, *inner]


def _paragraph_end(lines: Sequence[str]) -> int:
    return [*map(str.strip, lines), ""].index("")


def _without_details(lines: Sequence[str]) -> list[str]:
    """The inner items other than an incident's details, each with the lines that it is wrapped onto."""
    kept = []
    in_detail = False
    for line in lines:
        if not line.strip() or line.lstrip().startswith(("- ", "* ", "+ ")):
            in_detail = bool(_DETAIL.match(line))
        if not in_detail:
            kept.append(line)
    return kept


def _fields(lesson: Lesson) -> dict[str, str | None]:
    """The rows of the table. None stands for a row that is left out."""
    freshness = lesson.freshness
    if lesson.held:
        freshness += " (held: revalidated without new evidence)"
    return {
        "Domain": ", ".join(lesson.domains),
        "Type": lesson.type,
        "Confidence": confidence_text(lesson),
        "Scope": lesson.scope,
        "Consumers": escape_markdown(", ".join(lesson.consumers)) or "—",
        "Created": lesson.created,
        "Last validated": lesson.validated or "never",
        "Freshness": freshness,
        "Lifecycle": lesson.stage,
        "Valid for": "no expiry" if lesson.validity_days is None else f"{lesson.validity_days:g} days",
        "Revalidate by": lesson.review_by,
        "Held by": _holder(lesson),
        "Tags": escape_markdown(", ".join(lesson.tags)) or None,
        "Needs decision": escape_markdown(lesson.question) or None,
    }


def _holder(lesson: Lesson) -> str | None:
    if not lesson.only_source:
        return None
    if lesson.evidence[0].incident:
        return "one postmortem only"
    return f"{escape_markdown(lesson.only_source)} only"


def _row(field: str, value: str | None) -> list[str]:
    return [] if value is None else [f"| **{field}** | {value} |"]


def _title(lesson: Lesson) -> str:
    return f"{lesson.id}: {prose(lesson.title.replace('(Archived:', '(archived:'))}"


def _heading(lesson: Lesson, title: str) -> str:
    if lesson.archived:
        return f"### {title} (Archived: {lesson.archived.date})"
    return f"## {title}"


def _archive_note(lesson: Lesson) -> list[str]:
    if not lesson.archived:
        return []
    values = (prose(lesson.archived.reason), lesson.level, lesson.last_evidence, lesson.archived.superseded_by)
    lines = []
    for label, value in zip(ARCHIVE_LABELS, values, strict=True):
        if value:
            lines.append(f"- **{label.capitalize()}:** {value}")
    return [*lines, ""]


def _section(label: str, markdown: str) -> list[str]:
    """A blank line and the labelled text; nothing without text."""
    if not markdown:
        return []
    return ["", f"**{escape_markdown(label)}:** {markdown}"]


def _links(links: Sequence[Link]) -> str:
    return ", ".join(map(_link, links))


def _link(link: Link) -> str:
    return f"→{link.relation}→ {link.target}" if link.relation else link.target


def _citation_line(number: int, citation: Citation) -> str:
    line = f"{number}. {citation_text(citation)}"
    if citation.key:
        line += f" <!-- {citation.key} -->"
    return line


def _detail_lines(number: int, citation: Citation) -> list[str]:
    if not citation.incident:
        return []
    indent = " " * len(f"{number}. ")
    lines = []
    for label, value in zip(INCIDENT_LABELS, citation.incident, strict=True):
        if value:
            lines.append(f"{indent}- {label}: {prose(value)}")
    valid = ", ".join(f"{start} to {end or 'now'}" for start, end in citation.validity)
    return [*lines, f"{indent}- Observed: {citation.date}; ingested {citation.ingested}; valid {valid}"]
