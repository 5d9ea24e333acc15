"""Says from a path and the config whether a file holds principles or decisions, and which folder it governs."""

import re
from typing import Literal

from interlore_ci.documents.discovery import (
    folder_kind,
    in_template_folder,
    is_document,
    is_folder_page,
    is_skipped,
    is_template_or_index,
    names,
    plain,
    source_kind,
    stem,
)
from interlore_ci.model.config import Config, matches

# All of a file states principles; it mixes rules for agents with other things; or only some of its sections bind.
Role = Literal["principles", "instructions", "sections"]

_DEEPEST_README = 2  # folders: `packages/a/README.md`. The hook reads each one.
_RULES_FOLDER = re.compile(r"(?:^|/)\.(?:[\w-]{1,30}/(?:rules|steering|instructions)|clinerules)/")
_TOOL_FILE = re.compile(
    r"(?:^|/)(?:\.(?:cursor|windsurf|cline|roo)rules|\.github/copilot-instructions\.md|\.junie/guidelines\.md"
    r"|\.(?:claude|gemini)/(?:CLAUDE|GEMINI)\.md|openspec/(?:project\.md|config\.ya?ml)"
    r"|_bmad-output/project-context\.md)$"
)


def role_of(path: str) -> Role | None:
    """How a file binds without config, if it does."""
    tool = _tool_place(path)
    if not tool and not is_document(path):
        return None
    folder = path[: tool.start()] if tool else path.rpartition("/")[0]
    role = _role_by_name(path, folder, tool is not None)
    if role is None or is_skipped(folder) or in_template_folder(folder):
        return None
    return role


def is_rules_text(path: str) -> bool:
    """Whether a file is of a type in which people write rules."""
    return is_document(path) or path.endswith(".mdc") or _TOOL_FILE.search(path) is not None


def is_in_rules_folder(path: str) -> bool:
    """Such a file may give its own scope in its front matter."""
    return _RULES_FOLDER.search(path) is not None


def governed_folder(path: str) -> str:
    """The folder that a binding file speaks for: "" for the whole repository, else "pkg/a/"."""
    tool = _tool_place(path)
    if tool:
        if tool.start():
            return f"{path[: tool.start()]}/"
        return ""
    folders = path.split("/")[:-1]
    if role_of(path) == "principles":
        in_docs = (index for index, folder in enumerate(folders) if plain(folder) in ("doc", "docs", "documentation"))
        del folders[next(in_docs, len(folders)) :]
    if stem(path) not in names("agent files"):  # an agent reads these only for the folder that they lie in
        while folders and plain(folders[-1]) in names("principles folders"):
            folders.pop()
    return "".join(f"{folder}/" for folder in folders)


def _tool_place(path: str) -> re.Match[str] | None:
    """Where the part of the path that belongs to an agent's tool starts."""
    if not is_rules_text(path):
        return None
    return _TOOL_FILE.search(path) or _RULES_FOLDER.search(path)


def _role_by_name(path: str, folder: str, is_a_tools: bool) -> Role | None:
    name = stem(path)
    qualifier, _, noun = name.rpartition("-")
    if noun in names("principles files") and (not qualifier or qualifier in names("principles qualifiers")):
        # `docs/plans/principles.md` is a plan, but `docs/design/principles.md` is what it says.
        if folder_kind(folder) in (None, "design", "spec"):
            return "principles"
        return None
    if is_a_tools:
        if name == "readme":
            return None
        return "instructions"
    if name in names("agent files"):
        # `docs/providers/gemini.md` is a page of a manual.
        if not folder or path.rpartition("/")[2][:6].isupper():
            return "instructions"
        return None
    if name == "conventions":
        if folder_kind(folder) is None:
            return "instructions"
        return None
    if name in names("files with sections") and path.count("/") <= _DEEPEST_README and not is_folder_page(path):
        if folder_kind(folder) in (None, "design"):
            return "sections"
        return None
    return None


def is_source(path: str, config: Config, is_record: bool = False) -> bool:
    """`is_record` says that the file lies in a folder that an `.adr-dir` names."""
    if config.sources is None:
        found = (is_record or source_kind(path) is not None) and not _states_rules(path)
    else:
        # A wildcard does not mean the log's template or the principles file; naming the file does.
        globbed = is_document(path) and matches(path, config.sources)
        found = path in config.sources or (globbed and not is_template_or_index(path) and not _states_rules(path))
    return found and not matches(path, config.exclude) and not matches(path, config.principles or ())


def is_in_record_folder(path: str, folders: tuple[str, ...]) -> bool:
    """Where the folder is the root, only the numbered files in it are records."""
    for folder in folders:
        if folder:
            is_inside = path.startswith(folder)
        else:
            is_inside = path[:1].isdigit() and "/" not in path
        if is_inside and is_document(path) and not is_template_or_index(path):
            return True
    return False


def is_named_as_principles(path: str, config: Config) -> bool:
    globs = tuple(split_section(entry)[0] for entry in config.principles or ())
    found = path in globs or (matches(path, globs) and is_rules_text(path))
    return found and not matches(path, config.exclude)


def split_section(entry: str) -> tuple[str, str]:
    """`README.md#Principles` is a file and a heading; `docs/C#/rules.md` is only a file."""
    path, _, title = entry.partition("#")
    if is_rules_text(path):
        return (path, title.strip())
    return (entry, "")


def _states_rules(path: str) -> bool:
    return role_of(path) in ("principles", "instructions")
