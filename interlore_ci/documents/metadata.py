"""Reads a document's kind, title, date and work item, and the entries of a one-file log such as DECISIONS.md.

The brainstorm, PRD and plan of one feature are one work item.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from interlore_ci.documents.dates import date_readings, parse_date, path_date
from interlore_ci.documents.discovery import is_folder_page, name_kind, source_kind
from interlore_ci.documents.labels import (
    TOP_BLOCKS,
    Field,
    is_empty,
    label_key,
    labelled,
    metadata_words,
    read_fields,
)
from interlore_ci.documents.status import read_status, read_superseded_by, read_supersedes, unread_status
from interlore_ci.model.document import KINDS, Block, Document, Kind, LogEntry, shorten
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import letter_runs

_TICKET = re.compile(r"#\d{1,9}\b|\w{1,40}(?:[-.]\w{1,40}){1,8}|\d{1,9}$")
_TRACKER_PAGE = r"/(?:issues?|browse|pull)/([\w-]{1,40})"
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d[-_.]?\d\d[-_.]?\d\d(?:-\d{3}(?!\d))?")
_NAME_PART = re.compile(r"[^\W_]+")
_PLACEHOLDER = (
    r"(?:^|[-.])(?:x{2,}|n{3,}|y{3,}|tb[acd]|todo|placeholder)(?:$|[-.])|^(?:not?|to|your|none)[-.]"
    r"|^(?:#|[a-z]+-)0+$|-(?:x|n|id|key|num|number|here|none|pending|unknown)$|^n\.a$"
)
_FEATURE_FOLDERS = ("changes", "archive")


def read_ticket(fields: Sequence[Field]) -> str | None:
    """The id of the bead or ticket, in lower case."""
    for field in labelled(fields, "ticket"):
        if is_empty(field.value):
            continue
        first_word = field.value.split()[0].strip("`[](),;.").lower()
        page = re.search(_TRACKER_PAGE, first_word)
        if page:
            first_word = page[1]
        found = _TICKET.match(first_word)
        if not found:
            continue
        ticket = f"#{found[0]}" if found[0].isdigit() else found[0]
        if not re.search(_PLACEHOLDER, ticket):
            return ticket
    return None


def path_slug(path: str, kind: Kind) -> str:
    """The feature's name. Records, reviews, journals and postmortems have none: each stands alone."""
    if KINDS[kind].stands_alone:
        return ""
    *folders, file = path.lower().split("/")
    name = file.rpartition(".")[0]
    lists = word_lists("documents/metadata")
    holders = []
    for index, folder in enumerate(folders[:-1]):
        if folder in _FEATURE_FOLDERS:
            holders.append(index)
    if "openspec" in folders and holders:
        name = folders[holders[-1] + 1]
    elif "specs" in folders[:-1] and folders[folders.index("specs") + 1][:1].isdigit():
        name = folders[folders.index("specs") + 1]
    elif folders and (name in lists["role names"] or is_folder_page(path)):
        name = folders[-1]
    parts = _NAME_PART.findall(_DATE.sub("", name))
    while parts and parts[-1] in lists["stage words"]:
        parts.pop()
    while parts and parts[0] in lists["stage words"]:
        del parts[0]
    if parts in (["docs"], ["plans"], ["specs"], ["designs"]):
        return ""
    return "-".join(parts)


def same_work_item(path: str, keys: Iterable[str], other_path: str, other_keys: Iterable[str]) -> bool:
    """Whether two documents share a work key. One file name in the folders of two features is no shared key."""
    if path == other_path:
        return True
    shared = set(keys).intersection(other_keys)
    if not shared:
        return False
    slug = path_slug(path, "plan")
    if shared == {slug} and slug == path_slug(other_path, "plan"):
        return _with_folders(slug, path) == _with_folders(slug, other_path)
    return True


def _with_folders(slug: str, path: str) -> str:
    """The slug, after the folders that name a feature or a package rather than a kind of document or its state."""
    named = []
    for folder in path.lower().split("/")[:-1]:
        words, name = _read_folder(folder)
        if words and words.issubset(slug.split("-")):
            break  # what lies in the feature's own folder is all of that feature
        if name:
            named.append(name)
    return "/".join([*named, slug])


@lru_cache(maxsize=1 << 12)
def _read_folder(folder: str) -> tuple[frozenset[str], str]:
    """Its words, and the feature or package that it names, if any."""
    lists = word_lists("documents/metadata")
    general = {*lists["stage words"], *lists["role names"], *lists["general folders"]}
    words = _NAME_PART.findall(_DATE.sub("", folder))
    name = "-".join(word for word in words if general.isdisjoint((word, word.removesuffix("s"))))
    if folder.startswith(".") or re.fullmatch(r"(?:19|20)\d\d(?:-\d\d)?", name):
        name = ""
    return frozenset(words), name


def _distinct_keys(documents: Sequence[Document]) -> dict[str, list[str]]:
    """Each path's work keys. A slug that several features use has its folders before it."""
    by_slug: dict[str, list[str]] = {}
    keys = {}
    for document in documents:
        keys[document.path] = list(document.work_keys)
        by_slug.setdefault(document.slug, []).append(document.path)
    for slug, paths in by_slug.items():
        if slug and len(paths) > 1:
            longer = {path: _with_folders(slug, path) for path in paths}
            if len(set(longer.values())) > 1:
                for path in paths:
                    keys[path][-1] = longer[path]
    return keys


def join_work_items(documents: Iterable[Document]) -> dict[str, str]:
    """Each path's work item, named by its first ticket, else its first slug, else the path."""
    documents = list(documents)
    keys = _distinct_keys(documents)
    parents: dict[str, str] = {}
    tickets = {document.ticket for document in documents}

    def root(key: str) -> str:
        while parents.setdefault(key, key) != key:
            parents[key] = parents[parents[key]]
            key = parents[key]
        return key

    for document in documents:
        first, *others = sorted(map(root, keys[document.path]), key=lambda key: (key not in tickets, key))
        for other in others:
            parents[other] = first
    return {document.path: root(keys[document.path][0]) for document in documents}


_NUMBERED = re.compile(r"\W{0,3}(?:(?i:adr|decision)[ #-]{0,2}|[A-Z]{1,4}-?)?\d")
_NAMED_AS_RECORD = re.compile(r"\W{0,3}(?:ADR|DEC)[ #-]{0,2}\d")


def read_entries(path: str, blocks: Sequence[Block]) -> tuple[LogEntry, ...]:
    """Empty for any document that is not a log."""
    headings = [block for block in blocks if block.kind == "heading"]
    if not _is_named_as_log(path):
        records = []
        for heading in headings:
            if _NAMED_AS_RECORD.match(heading.text):
                records.append(heading)
        # One record may well give a heading to another that it discusses.
        if len(records) < 2 or records[0] is headings[0]:
            return ()
        entries = _sections(path, blocks, records)
        if all(entry.status != "unknown" for entry in entries):
            return entries
        return ()
    titles = [heading for heading in headings if not _is_label(heading.text)]
    numbered = [heading for heading in titles if _NUMBERED.match(heading.text)]
    lettered = [heading for heading in numbered if not heading.text[0].isdigit()]
    if lettered:
        return _sections(path, blocks, lettered)
    if any(len(heading.headings) < 2 and _is_the_decision(heading.text) for heading in headings):
        return ()
    if numbered:
        return _sections(path, blocks, numbered)
    return _rows(path, blocks) or _sections(path, blocks, [heading for heading in titles if heading.headings])


def _is_named_as_log(path: str) -> bool:
    name = path.rpartition("/")[2].rpartition(".")[0]
    words = set(letter_runs(name))
    if re.search(r"\d{3}", name) or not words <= metadata_words("log names"):
        return False
    return not words.isdisjoint(("decisions", "adr", "adrs")) or {"decision", "log"} <= words


def _is_the_decision(heading: str) -> bool:
    """Right under the title, such a heading shows that the file is a single record."""
    return letter_runs(heading) in (["decision"], ["decision", "outcome"])


def _is_label(heading: str) -> bool:
    """True of a part of one record, such as "Context" or "Status"."""
    return " ".join(letter_runs(heading)) in metadata_words("section labels") | metadata_words("record parts")


def _sections(path: str, blocks: Sequence[Block], titles: Sequence[Block]) -> tuple[LogEntry, ...]:
    """One entry under each of the outermost titles."""
    level = min((title.level for title in titles), default=0)
    starts = {title.line for title in titles if title.level == level}
    sections: list[list[Block]] = []
    is_inside = False
    for block in blocks:
        if block.kind == "heading" and block.line in starts:
            sections.append([])
            is_inside = True
        elif block.kind == "heading" and block.level <= level and not _is_label(block.text):
            is_inside = False
        if is_inside:
            sections[-1].append(block)
    return tuple(_entry(path, section[0].text, section) for section in sections)


def _rows(path: str, blocks: Sequence[Block]) -> tuple[LogEntry, ...]:
    """One entry for each row of a table with a "Decision" column."""
    entries = []
    for row in blocks:
        cells = dict(zip(map(str.lower, row.columns), row.cells, strict=False))
        decision = cells.get("decision")
        if decision:
            if _NUMBERED.match(row.cells[0]):
                title = f"{row.cells[0]}: {decision}"
            else:
                title = decision
            entries.append(_entry(path, title, [row]))
    return tuple(entries)


def _entry(path: str, title: str, section: Sequence[Block]) -> LogEntry:
    """The section is read as if it were a whole file. A heading above it, such as "Superseded", counts as a folder."""
    above = section[0].headings
    blocks = [block._replace(headings=block.headings[len(above) :]) for block in section]
    fields = read_fields({}, blocks)
    groups = [heading.split()[0] for heading in above[1:]]
    status = read_status("/".join([*groups, path.rpartition("/")[2]]), title, fields, blocks)
    stated = [field.value for field in labelled(fields, "date")]
    date = next(filter(None, map(parse_date, [*stated, title])), None)
    span = section[0].line, section[-1].end_line
    return LogEntry(span, shorten(title), status, date, read_supersedes(fields, blocks), read_superseded_by(fields))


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
    # Plans and PRDs name the stages of their own workflow there ("reviewed"), and bind nobody either way.
    if status == "unknown" and kind in ("adr", "design") and unread_status(fields):
        value = shorten(unread_status(fields), 40)
        problems.append(
            f"the status '{value}' is unknown; write accepted, proposed, rejected, superseded or deprecated"
        )
    document = Document(path, kind, title, status, date, read_ticket(fields), path_slug(path, kind))
    if entries:
        stated = []
        for entry in entries:
            if entry.status == "unknown":
                entry = entry._replace(status=status)
            stated.append(entry)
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
    """Whether it has a "Decision" section, and two of: a number, a status, and a record's other sections."""
    sections = set()
    for block in blocks:
        if block.kind == "heading":
            sections.add(label_key(block.text))
    if sections.isdisjoint(("decision", "decision outcome")):
        return False
    is_numbered = any(map(str.isdigit, file[:6]))
    has_status = bool(labelled(fields, "status"))
    has_context = not sections.isdisjoint(("context", "context and problem statement", "consequences"))
    return [is_numbered, has_status, has_context].count(True) >= 2


def _date(path: str, fields: Sequence[Field], blocks: Sequence[Block]) -> tuple[str | None, list[str]]:
    """The document's date, and what is wrong with the one that it states."""
    order = word_lists("documents/metadata")["date labels"]
    created, changed = [], []
    for field in sorted(labelled(fields, "date"), key=lambda field: order.index(field.label)):
        if order.index(field.label) < order.index("last updated"):
            created.append(field.value)
        else:
            changed.append(field.value)
    named = path_date(path)
    candidates = [*created, *_unlabelled_dates(fields, blocks), named or "", _first_logged(fields), *changed]
    date = next(filter(None, map(parse_date, candidates)), None)
    if not created or any(map(parse_date, created)) or named in date_readings(created[0]):
        return date, []
    value = shorten(created[0], 40)
    if len(date_readings(value)) > 1:
        return named, [f"the date '{value}' could be day-first or month-first; write it as YYYY-MM-DD"]
    digits = list(filter(str.isdigit, value))
    if "{" in value or len(digits) >= 8:
        return date, [f"'{value}' is not a date; write it as YYYY-MM-DD"]
    return date, []


def _unlabelled_dates(fields: Sequence[Field], blocks: Sequence[Block]) -> Iterator[str]:
    """Texts that may hold a date: "Accepted (2024-03-05)", or a short line of its own under the title."""
    for field in labelled(fields, "status"):
        if "super" not in field.value[:20].lower():
            yield field.value[:60]
    for block in blocks[:4]:
        if block.kind == "paragraph" and len(block.text) < 30 and ":" not in block.text:
            yield block.text


def _first_logged(fields: Sequence[Field]) -> str:
    """The earliest date in the document's change log, or ""."""
    dates = [parse_date(field.value[:60]) for field in labelled(fields, "history")]
    return min(filter(None, dates), default="")
