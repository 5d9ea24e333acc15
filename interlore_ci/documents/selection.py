"""Discovery, as the config replaces or narrows it."""

from collections.abc import Collection, Mapping, Sequence

from interlore_ci.documents.discovery import (
    governed_folder,
    is_document,
    is_template_or_index,
    principle_rank,
    source_kind,
)
from interlore_ci.model.config import DEFAULT_PRINCIPLES_PATH, Config
from interlore_ci.model.globs import matches
from interlore_ci.model.principle import Scope


def is_source(path: str, config: Config) -> bool:
    if config.sources is None:
        found = source_kind(path) is not None
    else:
        # A wildcard does not mean the log's template or the principles file; naming the file does.
        globbed = is_document(path) and matches(path, config.sources)
        found = path in config.sources or (globbed and not is_template_or_index(path) and principle_rank(path) is None)
    return found and not matches(path, config.exclude) and not matches(path, config.principles or ())


def is_principles_file(path: str, config: Config) -> bool:
    if config.principles is None:
        found = principle_rank(path) is not None
    else:
        found = path in config.principles or (is_document(path) and matches(path, config.principles))
    return found and not matches(path, config.exclude)


def principle_scopes(files: Sequence[str], config: Config) -> dict[str, str]:
    """Which of the principles files are in force, and the folder that each governs."""
    if config.principles is not None:
        placed = len(files) > 1 or any("*" in glob for glob in config.principles)
        return {path: governed_folder(path) if placed and principle_rank(path) is not None else "" for path in files}
    scopes = {path: governed_folder(path) for path in files}
    stated = tuple(scope for path, scope in scopes.items() if principle_rank(path) == 0)
    return {path: scope for path, scope in scopes.items() if principle_rank(path) == 0 or not scope.startswith(stated)}


def home_of_principles(scopes: Mapping[str, Scope], config: Config) -> str:
    for_all = sorted((path for path, scope in scopes.items() if scope == Scope()), key=lambda path: path.count("/"))
    named = [glob for glob in config.principles or () if is_document(glob) and not set(glob) & set("*?[")]
    return [*for_all, *named, DEFAULT_PRINCIPLES_PATH][0]


def unmatched(globs: Sequence[str], paths: Collection[str]) -> list[str]:
    return [glob for glob in globs if not any(matches(path, (glob,)) for path in paths)]
