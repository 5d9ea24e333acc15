"""Finds the files of a tree that bind, and the scope of each."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from interlore_ci.documents import selection
from interlore_ci.documents.discovery import is_template_or_index, source_kind, stem
from interlore_ci.documents.front_matter import split_front_matter
from interlore_ci.documents.selection import Role, governed_folder, is_in_rules_folder, is_rules_text, role_of
from interlore_ci.model.config import matches
from interlore_ci.model.document import Notice, ParsedDocument
from interlore_ci.model.principle import Scope
from interlore_ci.repo.document_store import DocumentStore

if TYPE_CHECKING:
    from interlore_ci.documents.principles.imports import Import

MOST_HOPS = 4
MOST_IMPORTED = 100  # by one file, over all hops
_ORDER = ("principles", "sections", "instructions")
_OPENCODE = ("opencode.json", "opencode.jsonc")
_INSTRUCTIONS = rb'"instructions"\s*:\s*\[([^\]]*)\]'


class BindingFile(NamedTuple):
    role: Role
    scope: Scope
    sections: tuple[str, ...] = ()  # the headings that the config names
    imported_by: str = ""


def find_binding_files(store: DocumentStore) -> dict[str, BindingFile]:
    """Principles files first, then sections, then agents' instructions; in each group, the outermost first."""
    found = _discovered(store) if store.config.principles is None else _configured(store)
    files = {}
    for path, file in found.items():
        if file.role != "sections" or _has_sections(store, path, file):
            files[path] = file
    for path, file in list(files.items()):
        if file.role == "instructions":
            _add_imports(store, files, path, file.scope)
    for path, file in files.items():
        if store.is_source(path):
            files[path] = file._replace(scope=file.scope._replace(spared=path))
    order = sorted(files, key=lambda path: (_ORDER.index(files[path].role), path.count("/"), path))
    return {path: files[path] for path in order}


def binding_part(parsed: ParsedDocument, file: BindingFile) -> ParsedDocument:
    if file.role != "sections":
        return parsed
    from interlore_ci.documents.principles.sections import principle_sections

    return parsed._replace(blocks=principle_sections(parsed.blocks, file.sections))


def _discovered(store: DocumentStore) -> dict[str, BindingFile]:
    exclude = store.config.exclude
    listed = store.listing(f"binding {exclude}", lambda path: _is_found(path) and not matches(path, exclude))
    files = {}
    for path in listed:
        role = role_of(path)
        if not role:
            continue
        scope = _own_scope(store, path)
        if scope:
            files[path] = BindingFile(role, scope)
    for path in _OPENCODE:
        if path not in listed:
            continue
        for named in _opencode_instructions(store, path):
            files.setdefault(named, BindingFile("instructions", Scope(), imported_by=path))
    return files


def _is_found(path: str) -> bool:
    return path in _OPENCODE or role_of(path) is not None


def _opencode_instructions(store: DocumentStore, path: str) -> list[str]:
    """The files that OpenCode's config names. Only that list is read, since the config may hold comments."""
    found = re.search(_INSTRUCTIONS, store.read(path) or b"")
    if not found:
        return []
    globs = tuple(re.findall(r'(?m)(?:^|,)\s*"([^"\n]+)"', found[1].decode("utf-8", "replace")))
    if not globs:
        return []
    listed = store.listing(f"opencode {globs}", lambda path: is_rules_text(path) and matches(path, globs))
    return [path for path in listed if _may_be_imported(store, path)][:MOST_IMPORTED]


def _configured(store: DocumentStore) -> dict[str, BindingFile]:
    config = store.config
    entries = [selection.split_section(entry) for entry in config.principles or ()]
    key = f"binding {config.principles} {config.exclude}"
    listed = store.listing(key, lambda path: selection.is_named_as_principles(path, config))
    is_placed = len(listed) > 1 or any("*" in glob for glob, _ in entries)
    files = {}
    for path in listed:
        titles = tuple(title for glob, title in entries if matches(path, (glob,)))
        role = role_of(path)
        scope: Scope | None = Scope()
        if is_in_rules_folder(path) and not any(glob == path for glob, _ in entries):
            scope = _own_scope(store, path)
        elif is_placed and role in ("principles", "instructions"):
            scope = Scope(governed_folder(path))
        if scope and titles and all(titles):
            files[path] = BindingFile("sections", scope, titles)
        elif scope and role == "instructions":
            files[path] = BindingFile("instructions", scope)
        elif scope:
            files[path] = BindingFile("principles", scope)
    _warn_of_missing(store, entries, listed)
    return files


def _warn_of_missing(store: DocumentStore, entries: list[tuple[str, str]], listed: dict[str, str]) -> None:
    """Warn of each file or section that the config names under `principles` and the tree lacks."""
    for glob, title in entries:
        paths = [path for path in listed if matches(path, (glob,))]
        section = BindingFile("sections", Scope(), (title,))
        if not paths:
            store.warn(Notice(glob, "the config names this under principles, but there is no such file"))
        elif title and not any(_has_sections(store, path, section) for path in paths):
            store.warn(Notice(glob, f"the config names its section '{title}', but it has no such heading"))


def _own_scope(store: DocumentStore, path: str) -> Scope | None:
    folder = governed_folder(path)
    if not is_in_rules_folder(path):
        return Scope(folder)

    def read() -> Scope | None:
        from interlore_ci.documents.principles.scopes import stated_scope

        return stated_scope(split_front_matter(store.text(path)).fields, folder)

    return store.memo("scope", path, store.tree.blob(path) or "", read)


def _has_sections(store: DocumentStore, path: str, file: BindingFile) -> bool:
    name = f"has sections {file.sections}"
    return bool(store.cached(name, path, lambda parsed: bool(binding_part(parsed, file).blocks), bool(file.sections)))


def _add_imports(store: DocumentStore, files: dict[str, BindingFile], start: str, scope: Scope) -> None:
    """What `start` brings in binds where `start` does. A file that is only named in a sentence brings in no more."""
    seen = {start}
    importers = [start]
    for _ in range(MOST_HOPS):
        loaded = []
        for importer, path, is_loaded in _imported(store, importers):
            if path in seen or len(seen) > MOST_IMPORTED:
                continue
            seen.add(path)
            if path not in files or files[path] == BindingFile("sections", scope):
                files[path] = BindingFile("instructions", scope, imported_by=importer)
            elif is_loaded or files[path].imported_by:
                files[path] = files[path]._replace(scope=files[path].scope.union(scope))
            if is_loaded:
                loaded.append(path)
        importers = loaded


def _imported(store: DocumentStore, importers: list[str]) -> Iterator[tuple[str, str, bool]]:
    """Each importer with a file that it brings in, and whether the agent loads that by itself."""
    for importer in importers:
        imports = store.cached("imports", importer, _read_imports, warn=False) or ()
        followed = [each for each in imports if each.is_loaded or store.config.principles is None]
        named: list[str] = []
        for each in followed:
            named += each.paths
        tracked = store.tree.tracked(named)
        for each in followed:
            path = next((path for path in each.paths if path in tracked), None)
            if path and store.tree.blob(path):
                path = store.tree.links.get(path, path)
                if _may_be_imported(store, path):
                    yield importer, path, each.is_loaded


def _read_imports(parsed: ParsedDocument) -> "tuple[Import, ...]":
    from interlore_ci.documents.principles.imports import read_imports

    return read_imports(parsed)


def _may_be_imported(store: DocumentStore, path: str) -> bool:
    """Whether an imported file holds rules. An agent is also pointed to the README and the current plan."""
    if matches(path, store.config.exclude) or not store.tree.tracked([path]):
        return False
    if role_of(path) in ("principles", "instructions") or stem(path) == "contributing":
        return True
    if not store.is_source(path):
        return not is_template_or_index(path) and (is_rules_text(path) or path.endswith(".txt"))
    from interlore_ci.documents.principles.imports import speaks_of_rules

    return source_kind(path) in (None, "design", "spec") and speaks_of_rules(stem(path))
