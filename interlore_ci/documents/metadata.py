"""A document's kind, title, status, date and work item."""

from collections.abc import Sequence

from interlore_ci.documents.dates import date_readings, parse_date, path_date
from interlore_ci.documents.discovery import name_kind, source_kind
from interlore_ci.documents.entries import read_entries
from interlore_ci.documents.fields import TOP_BLOCKS, Field, label_key, labelled, read_fields
from interlore_ci.documents.status import read_status
from interlore_ci.documents.supersession import read_superseded_by, read_supersedes
from interlore_ci.documents.work_items import path_slug, read_ticket
from interlore_ci.model.document import Block, Document, Kind
from interlore_ci.model.place import shorten
from interlore_ci.text.word_lists import word_lists


def describe(path: str, front_matter: dict[str, str], blocks: Sequence[Block]) -> tuple[Document, list[str]]:
    """The document, and what is wrong with its metadata."""
    entries = read_entries(path, blocks)
    if entries:  # only what stands above the first entry speaks of the whole log
        blocks = [block for block in blocks if block.line < entries[0].span[0]]
    fields = read_fields(front_matter, blocks)
    heading = next((block.text for block in blocks[:TOP_BLOCKS] if block.kind == "heading"), "")
    title = shorten(front_matter.get("title") or heading)
    kind = _kind(path, title, fields, blocks)
    status = read_status(path, title, fields, blocks)
    date, problems = _date(path, fields, blocks)
    document = Document(path, kind, title, status, date, read_ticket(fields), path_slug(path, kind))
    if entries:
        stated = (entry._replace(status=status) if entry.status == "unknown" else entry for entry in entries)
        return document._replace(entries=tuple(stated)), problems
    supersedes, superseded_by = read_supersedes(fields, blocks), read_superseded_by(fields)
    return document._replace(supersedes=supersedes, superseded_by=superseded_by), problems


def _kind(path: str, title: str, fields: Sequence[Field], blocks: Sequence[Block]) -> Kind:
    file = path.rpartition("/")[2]
    found = source_kind(path)
    if found not in (None, "design"):
        return found
    declared = (name_kind(f"{field.value}.md") for field in labelled(fields, "kind"))
    if label_key(title).startswith("adr ") or _has_record_shape(file, fields, blocks):
        return "adr"
    return found or next(filter(None, declared), None) or name_kind(file) or "other"


def _has_record_shape(file: str, fields: Sequence[Field], blocks: Sequence[Block]) -> bool:
    sections = {label_key(block.text) for block in blocks if block.kind == "heading"}
    marks = (
        any(map(str.isdigit, file[:6])),
        bool(labelled(fields, "status")),
        not sections.isdisjoint(("context", "context and problem statement", "consequences")),
    )
    return not sections.isdisjoint(("decision", "decision outcome")) and sum(marks) > 1


def _date(path: str, fields: Sequence[Field], blocks: Sequence[Block]) -> tuple[str | None, list[str]]:
    order = word_lists("documents/metadata")["date labels"]
    stated = sorted(labelled(fields, "date"), key=lambda field: order.index(field.label))
    created = [field.value for field in stated if order.index(field.label) < order.index("last updated")]
    # "Accepted (2024-03-05)", or a date on a line of its own under the title.
    beside = [field.value[:60] for field in labelled(fields, "status") if "super" not in field.value[:20].lower()]
    alone = [block.text for block in blocks[:4] if block.kind == "paragraph" and len(block.text) < 30]
    alone = [text for text in alone if ":" not in text]
    named = path_date(path)
    changed = [field.value for field in stated[len(created) :]]
    logged = min(filter(None, (parse_date(field.value[:60]) for field in labelled(fields, "history"))), default="")
    date = next(filter(None, map(parse_date, [*created, *beside, *alone, named or "", logged, *changed])), None)
    if not created or any(map(parse_date, created)) or named in date_readings(created[0]):
        return date, []
    value = shorten(created[0], 40)
    if len(date_readings(value)) > 1:
        return named, [f"the date '{value}' could be day-first or month-first; write it as YYYY-MM-DD"]
    is_mistyped = "{" in value or sum(map(str.isdigit, value)) >= 8
    return date, [f"'{value}' is not a date; write it as YYYY-MM-DD"] if is_mistyped else []
