"""The brainstorm, PRD and plan of one feature are one work item."""

import re
from collections.abc import Iterable, Sequence

from interlore_ci.documents.discovery import is_folder_page
from interlore_ci.documents.fields import Field, is_empty, labelled
from interlore_ci.model.document import Document, Kind
from interlore_ci.text.word_lists import word_lists

_TICKET = re.compile(r"#\d{1,9}\b|\w{1,40}(?:[-.]\w{1,40}){1,8}|\d{1,9}$")
_TRACKER_PAGE = r"/(?:issues?|browse|pull)/([\w-]{1,40})"
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d[-_.]?\d\d[-_.]?\d\d(?:-\d{3}(?!\d))?")
_NAME_PART = re.compile(r"[^\W_]+")
_FEATURE_FOLDERS = ("changes", "archive")


def read_ticket(fields: Sequence[Field]) -> str | None:
    for field in labelled(fields, "ticket"):
        first = "" if is_empty(field.value) else field.value.split()[0].strip("`[](),;.").lower()
        page = re.search(_TRACKER_PAGE, first)
        first = page[1] if page else first
        if found := _TICKET.match(first):
            return f"#{found[0]}" if found[0].isdigit() else found[0]
    return None


def path_slug(path: str, kind: Kind) -> str:
    """The feature's name. Records, reviews, journals and postmortems have none: each stands alone."""
    if kind in ("adr", "review", "journal", "postmortem"):
        return ""
    *folders, file = path.lower().split("/")
    name = file.rpartition(".")[0]
    lists = word_lists("documents/metadata")
    holders = [index for index, folder in enumerate(folders[:-1]) if folder in _FEATURE_FOLDERS]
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
    return "" if parts in (["docs"], ["plans"], ["specs"], ["designs"]) else "-".join(parts)


def join_work_items(documents: Iterable[Document]) -> dict[str, str]:
    """Each path's work item, named by its first ticket, else its first slug, else the path."""
    documents = list(documents)
    parents: dict[str, str] = {}
    tickets = {document.ticket for document in documents}

    def root(key: str) -> str:
        while parents.setdefault(key, key) != key:
            parents[key] = parents[parents[key]]
            key = parents[key]
        return key

    for document in documents:
        first, *others = sorted(map(root, document.work_keys), key=lambda key: (key not in tickets, key))
        for other in others:
            parents[other] = first
    return {document.path: root(document.work_keys[0]) for document in documents}
