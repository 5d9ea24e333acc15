"""One lesson as Markdown. A lesson that is already in the file keeps every line whose value did not change."""

import re

from interlore_ci.formats.escaping import BREAK, code_span, escape_markdown
from interlore_ci.lore.values import ARCHIVE_LABELS, INCIDENT_LABELS, UNVERIFIED, Citation, Lesson, Link, Part

# These are computed on every run. The other rows are written only when the lesson changes them.
_COMPUTED = ("Confidence", "Freshness", "Lifecycle", "Valid for", "Revalidate by", "Held by")
_CODE = re.compile(r"`([^`]{1,600})`")
# `escape_markdown` guards the start of a line too. Our text always follows a label, and people edit it as source.
_NEEDLESS = re.compile(r"(\\\\)|\\([.)>]|&(?= ))|(?<=\d:)\u200b")
_INNER_UNDERSCORE = re.compile(r"(?<=[^\W_])\\_(?=[^\W_])")  # Markdown gives it no meaning

_Edits = dict[int, list[str]]  # what takes the place of the line at each offset


def prose(text: str) -> str:
    """Inert Markdown that keeps the code spans."""
    pieces = []
    for index, piece in enumerate(_CODE.split(text)):
        # The letters stand for the neighbours, so that the spaces at both ends stay.
        pieces.append(_code(piece) if index % 2 else _plainly(escape_markdown(f"x{piece}x")[1:-1]))
    return "".join(pieces).strip()


def _code(text: str) -> str:
    """A file mentions nobody, and a decorator that is copied from it has to run."""
    return code_span(text).replace(f"@{BREAK}", "@")


def _plainly(escaped: str) -> str:
    return _INNER_UNDERSCORE.sub("_", _NEEDLESS.sub(r"\1\2", escaped))


def confidence_text(lesson: Lesson) -> str:
    count = len(lesson.evidence)
    return f"{lesson.level} ({count} instance{'s' * (count != 1)})"


def new_entry(lesson: Lesson) -> list[str]:
    lines = [_heading(lesson), "", *_archive_note(lesson), "| Field | Value |", "|---|---|"]
    lines += [_row(field, value) for field, value in _fields(lesson).items() if value is not None]
    lines += [*_section("Pattern", prose(lesson.pattern)), *_section("What went wrong", prose(lesson.went_wrong))]
    lines += ["", "**Evidence:**", ""]
    lines += [line for number, item in enumerate(lesson.evidence, 1) for line in _citation(number, item)]
    for label, text in (("Implication", lesson.implication), ("Anti-pattern", lesson.anti_pattern), *lesson.notes):
        lines += _section(label, prose(text))
    return lines + _section("Related", _links(lesson.related))


def revised_entry(part: Part, lesson: Lesson) -> list[str]:
    old = part.lesson
    assert old
    edits: _Edits = {offset: [line] for offset, line in enumerate(part.lines)}
    if part.rows:
        _revise_rows(edits, part, old, lesson)
        _revise_evidence(edits, part, old, lesson)
    added = [line for label, text in lesson.notes[len(old.notes) :] for line in _section(label, prose(text))]
    if lesson.related != old.related:
        added += _revise_related(edits, part, old, lesson)
    if lesson.archived != old.archived:
        for label in ARCHIVE_LABELS:
            edits.update({offset: [] for offset in part.sections.get(label, ())})
        title = part.lines[0].lstrip(" #\t").partition(" (Archived:")[0].rstrip()
        edits[0] = [_heading(lesson, title), "", *_archive_note(lesson)]
        for offset in range(1, len(part.lines)):
            if any(map(str.strip, edits[offset])):
                break
            edits[offset] = []
    lines = [line for replacement in edits.values() for line in replacement]
    while not lines[-1].strip():
        lines.pop()
    return lines + added


def _revise_rows(edits: _Edits, part: Part, old: Lesson, lesson: Lesson) -> None:
    before = _fields(old)
    end = offset = min(part.rows.values())
    while end + 1 < len(part.lines) and part.lines[end + 1].lstrip().startswith("|"):
        end += 1
    missing = []
    for field, value in _fields(lesson).items():
        offset = part.rows.get(field.lower(), -1)
        outdated = field in _COMPUTED and (offset < 0 or value is None or value not in part.lines[offset])
        if value != before[field] or outdated:
            rows = [] if value is None else [_row(field, value)]
            if offset < 0:
                missing += rows
            else:
                edits[offset] = rows
    edits[end] += missing


def _revise_evidence(edits: _Edits, part: Part, old: Lesson, lesson: Lesson) -> None:
    for number, (span, before, after) in enumerate(zip(part.citations, old.evidence, lesson.evidence, strict=False), 1):
        if before._replace(validity=()) != after._replace(validity=()):
            edits[span.start] = [_citation(number, after)[0]]
            for offset in span[1:]:
                if not part.lines[offset].strip() or part.lines[offset].lstrip().startswith(("- ", "* ")):
                    break
                edits[offset] = []  # the rest of a wrapped line
        if before.validity != after.validity:
            times = next(offset for offset in span if "Observed: " in part.lines[offset])
            edits[times] = [_citation(number, after)[-1]]
    for number, citation in enumerate(lesson.evidence[len(old.evidence) :], len(old.evidence) + 1):
        edits[part.citations[-1][-1]] += _citation(number, citation)


def _revise_related(edits: _Edits, part: Part, old: Lesson, lesson: Lesson) -> list[str]:
    """Edits the section in place, or returns a new one."""
    span = part.sections.get("related")
    if not span:
        return _section("Related", _links(lesson.related))
    text = "\n".join(part.lines[span.start : span.stop])
    for link in old.related:
        if link not in lesson.related:
            text = re.sub(rf"(?:->|→)?{link.relation}\W{{1,6}}{link.target}\b(?:, )?", "", text)
    first, gap, rest = text.partition("\n\n")
    first = first.rstrip(", ")
    has_links = bool(first.partition("Related")[2].strip("*: \n"))
    if added := _links(tuple(link for link in lesson.related if link not in old.related)):
        first += f"{',' * has_links} {added}"
    edits.update({offset: [] for offset in span})
    if has_links or added or rest:
        edits[span.start] = f"{first}{gap}{rest}".split("\n")
    elif not part.lines[span.start - 1].strip():
        edits[span.start - 1] = []
    return []


def _fields(lesson: Lesson) -> dict[str, str | None]:
    """None for a row that is left out."""
    days = lesson.validity_days
    source = lesson.only_source
    return {
        "Domain": ", ".join(lesson.domains),
        "Type": lesson.type,
        "Confidence": confidence_text(lesson),
        "Scope": lesson.scope,
        "Consumers": escape_markdown(", ".join(lesson.consumers)),
        "Created": lesson.created,
        "Last validated": lesson.validated or "never",
        "Freshness": lesson.freshness + " (held: revalidated without new evidence)" * lesson.held,
        "Lifecycle": lesson.stage,
        "Valid for": "no expiry" if days is None else f"{days:g} days",
        "Revalidate by": lesson.review_by,
        "Held by": f"{'one postmortem' if lesson.evidence[0].incident else escape_markdown(source)} only"
        if source
        else None,
        "Tags": escape_markdown(", ".join(lesson.tags)) or None,
        "Needs decision": escape_markdown(lesson.question) or None,
    }


def _row(field: str, value: str) -> str:
    return f"| **{field}** | {value} |"


def _heading(lesson: Lesson, written: str = "") -> str:
    title = written or f"{lesson.id}: {prose(lesson.title.replace('(Archived:', '(archived:'))}"
    return f"### {title} (Archived: {lesson.archived.date})" if lesson.archived else f"## {title}"


def _archive_note(lesson: Lesson) -> list[str]:
    if not lesson.archived:
        return []
    values = (prose(lesson.archived.reason), lesson.level, lesson.last_evidence, lesson.archived.superseded_by)
    pairs = zip(ARCHIVE_LABELS, values, strict=True)
    return [*(f"- **{label.capitalize()}:** {value}" for label, value in pairs if value), ""]


def _section(label: str, markdown: str) -> list[str]:
    return ["", f"**{escape_markdown(label)}:** {markdown}"] if markdown else []


def _links(links: tuple[Link, ...]) -> str:
    return ", ".join(f"→{link.relation}→ {link.target}" if link.relation else link.target for link in links)


def citation_text(citation: Citation) -> str:
    where = f" ({code_span(citation.path)})" if citation.path else ""
    date = f"{citation.date}{UNVERIFIED}" if citation.unverified else citation.date
    return f"{escape_markdown(citation.agent)} ({date}): {prose(citation.text)}{where}"


def _citation(number: int, citation: Citation) -> list[str]:
    marker = f"{number}. "
    lines = [marker + citation_text(citation) + f" <!-- {citation.key} -->" * bool(citation.key)]
    if citation.incident:
        stated = zip(INCIDENT_LABELS, citation.incident, strict=True)
        details = [f"{label}: {prose(value)}" for label, value in stated if value]
        valid = ", ".join(f"{start} to {end or 'now'}" for start, end in citation.validity)
        details.append(f"Observed: {citation.date}; ingested {citation.ingested}; valid {valid}")
        lines += [f"{' ' * len(marker)}- {detail}" for detail in details]
    return lines
