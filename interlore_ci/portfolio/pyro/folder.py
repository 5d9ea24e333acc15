"""Reads Pyro Kit's folder. Whatever is missing or broken becomes a warning, and the rest is still read."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from interlore_ci.documents.encoding import decode
from interlore_ci.documents.front_matter import split_front_matter
from interlore_ci.documents.safe_yaml import load_yaml
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import BadFileError, UnreadableDocumentError
from interlore_ci.portfolio.pyro.activity import git_activity
from interlore_ci.portfolio.pyro.autopsy import read_autopsy
from interlore_ci.portfolio.pyro.fields import Fields
from interlore_ci.portfolio.pyro.history import Autopsy, FileState, Project, PyroHistory, Theme, name_key
from interlore_ci.text.secrets import mask_secrets, mask_values

INDEX = "fascination-index.md"
REGISTRY = "project-registry.yaml"
AUTOPSIES = "autopsies"


def read_history(folder: Path) -> PyroHistory:
    reader = _FolderReader(folder)
    index = reader.text(INDEX)
    themes = tuple(_theme(fields) for fields in reader.entries(INDEX, index, "entries", "theme"))
    projects = _projects(reader.entries(REGISTRY, reader.text(REGISTRY), "projects", "name"))
    autopsies = reader.autopsies()
    return PyroHistory(
        themes=themes,
        projects=projects,
        autopsies=autopsies,
        index_state=reader.states[INDEX],
        index_lines=len(index.splitlines()),
        registry_state=reader.states[REGISTRY],
        warnings=tuple(reader.warnings),
    )


class _FolderReader:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.states: dict[str, FileState] = {}
        self.warnings: list[Notice] = []

    def text(self, name: str) -> str:
        try:
            text = decode((self.folder / name).read_bytes()).replace("\N{NO-BREAK SPACE}", " ")
        except FileNotFoundError:
            self.states[name] = "missing"
        except OSError as error:
            self._unreadable(name, error.strerror or str(error))
        except UnreadableDocumentError as error:
            self._unreadable(name, str(error))
        else:
            self.states[name] = "read"
            return text
        return ""

    def entries(self, name: str, text: str, list_key: str, name_field: str) -> Iterator[Fields]:
        """The entries of the file's one list that have a name."""
        try:
            items = _listed(name, text, list_key)
        except BadFileError as error:
            self._unreadable(name, f"line {error.line}: {error.cause}" if error.line else error.cause)
            return
        for number, item in enumerate(items, 1):
            fields = Fields(item if isinstance(item, Mapping) else {}, str(self.folder / name), self.warnings)
            if fields.text(name_field):
                yield fields.about(fields.text(name_field))
            else:
                fields.warn(f"entry {number} has no {name_field}; left out")

    def autopsies(self) -> tuple[Autopsy, ...]:
        found = []
        for path in sorted((self.folder / AUTOPSIES).glob("[!.]*.[mM][dD]")):
            name = f"{AUTOPSIES}/{path.name}"
            if (text := self.text(name)).strip():
                found.append(read_autopsy(str(path), path.stem, mask_secrets(text), self.warnings))
            elif self.states[name] == "read":
                self._unreadable(name, "it is empty")
        return tuple(found)

    def _unreadable(self, name: str, cause: str) -> None:
        self.states[name] = "unreadable"
        self.warnings.append(Notice(str(self.folder / name), f"{mask_secrets(cause)}; the file is left out"))


def _listed(name: str, text: str, key: str) -> list[Any]:
    source = _front_matter(text) if name == INDEX else text
    if not source and re.search(rf"^{key}:", text, re.MULTILINE):
        raise BadFileError(name, None, f"'{key}' must stand in front matter, between two --- lines at the top")
    data = mask_values(load_yaml(name, source))
    if data is None:
        return []
    if not isinstance(data, dict) or key not in data or not isinstance(data[key], list | None):
        raise BadFileError(name, None, f"expected a list named '{key}'")
    return data[key] or []


def _front_matter(text: str) -> str:
    """As YAML, with its lines where they stand in the file."""
    body = split_front_matter(text).body.lstrip("\n")
    return text.removesuffix(body).rstrip().removesuffix("---")


def _theme(fields: Fields) -> Theme:
    return Theme(
        theme=fields.text("theme"),
        description=fields.text("description"),
        intensity=fields.intensity(),
        projects=fields.names("projects"),
        last_seen=fields.date("last_seen"),
    )


def _projects(entries: Iterator[Fields]) -> tuple[Project, ...]:
    latest: dict[str, Fields] = {}
    for fields in entries:
        key = name_key(fields.text("name"))
        if key in latest:
            fields.warn("it is registered twice; the entry with the later last_activity counts")
            fields = max(fields, latest[key], key=lambda entry: entry.date("last_activity") or "")
        latest[key] = fields
    projects = []
    for fields in latest.values():
        activity = git_activity(fields.text("path"))
        projects.append(Project(fields.text("name"), fields.status(), fields.phase(), activity))
    return tuple(projects)
