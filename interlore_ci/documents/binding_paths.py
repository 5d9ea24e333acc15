"""Which paths may hold principles, and the folder that each speaks for, from the path alone."""

import re
from typing import Literal

from interlore_ci.documents.discovery import (
    folder_kind,
    in_template_folder,
    is_document,
    is_folder_page,
    is_skipped,
    names,
    plain,
    stem,
)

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
    return None if role is None or is_skipped(folder) or in_template_folder(folder) else role


def is_rules_text(path: str) -> bool:
    """Whether a file is of a type in which people write rules."""
    return is_document(path) or path.endswith(".mdc") or _TOOL_FILE.search(path) is not None


def is_in_rules_folder(path: str) -> bool:
    """Such a file may give its own scope in its front matter."""
    return _RULES_FOLDER.search(path) is not None


def governed_folder(path: str) -> str:
    """The folder that a binding file speaks for: "" for the whole repository, else "pkg/a/"."""
    if tool := _tool_place(path):
        return f"{path[: tool.start()]}/" if tool.start() else ""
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
        return "principles" if folder_kind(folder) in (None, "design", "spec") else None
    if is_a_tools:
        return None if name == "readme" else "instructions"
    if name in names("agent files"):
        # `docs/providers/gemini.md` is a page of a manual.
        return "instructions" if not folder or path.rpartition("/")[2][:6].isupper() else None
    if name == "conventions":
        return "instructions" if folder_kind(folder) is None else None
    if name in names("files with sections") and path.count("/") <= _DEEPEST_README and not is_folder_page(path):
        return "sections" if folder_kind(folder) in (None, "design") else None
    return None
