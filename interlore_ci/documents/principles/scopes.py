"""The scope that a rule file's front matter gives it, in the words of any agent."""

import re
from collections.abc import Mapping

from interlore_ci.documents.discovery import is_document
from interlore_ci.documents.front_matter import GLOB_KEYS
from interlore_ci.model.principle import Scope

_MOST_GLOBS = 200
_GLOB = re.compile(r"(?:\{[^{}]*\}|[^,])+")
_BRACES = re.compile(r"\{([^{}]*)\}")
_FIXED_FOLDER = re.compile(r"(?:[^*?\[/]+/)+")
_EVERYTHING = ("**", "**/*")


def stated_scope(fields: Mapping[str, str], folder: str) -> Scope | None:
    """`folder` is the one that the file speaks for. None for a rule that applies only when someone calls for it."""
    mode = (fields.get("inclusion") or fields.get("trigger") or "").lower()
    always = fields.get("alwaysapply", "").lower()
    if always == "true" or mode.startswith("always"):
        return Scope(folder)
    if mode == "manual":
        return None
    globs = _globs(fields)
    if not globs and always == "false" and not fields.get("description", "").strip("\"'"):
        return None
    if not globs or any(glob in _EVERYTHING for glob in globs):
        return Scope(folder)
    placed = tuple(glob if glob.startswith(folder) else folder + glob for glob in globs)
    return Scope(folder, placed, _code_documents(placed))


def _globs(fields: Mapping[str, str]) -> list[str]:
    globs = []
    for key in GLOB_KEYS:
        for written in _GLOB.findall(fields.get(key, "").strip("[]")):
            for glob in _without_braces(written.strip(" \"'").removeprefix("./").lstrip("/")):
                # Claude and Copilot read `*.py` as the files in the root; the others, as such files anywhere.
                is_anywhere = "/" not in glob and key not in ("paths", "applyto")
                globs.append(f"**/{glob}" if is_anywhere else glob)
    return globs[:_MOST_GLOBS]


def _without_braces(glob: str) -> list[str]:
    """`*.{ts,tsx}` is `*.ts` and `*.tsx`."""
    pending = [glob] if glob else []
    done: list[str] = []
    while pending and len(done) < _MOST_GLOBS:
        glob = pending.pop(0)
        found = _BRACES.search(glob)
        if found:
            pending[:0] = [glob[: found.start()] + each.strip() + glob[found.end() :] for each in found[1].split(",")]
        else:
            done.append(glob)
    return done


def _code_documents(globs: tuple[str, ...]) -> tuple[str, ...]:
    """Globs of the documents kept with the code: a rule for `web/**/*.tsx` also governs the plans in `web/`."""
    documents = []
    for glob in globs:
        is_for_code = "*." in glob.rpartition("/")[2] and not is_document(glob)
        folder = _FIXED_FOLDER.match(glob)
        if is_for_code and folder:
            documents.append(f"{folder[0]}**/*.md")
    return tuple(dict.fromkeys(documents))
