"""Discovery, as the config replaces or narrows it."""

from interlore_ci.documents.binding_paths import is_rules_text, role_of
from interlore_ci.documents.discovery import is_document, is_template_or_index, source_kind
from interlore_ci.model.config import Config
from interlore_ci.model.globs import matches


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
        is_inside = path.startswith(folder) if folder else path[:1].isdigit() and "/" not in path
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
    return (path, title.strip()) if is_rules_text(path) else (entry, "")


def _states_rules(path: str) -> bool:
    return role_of(path) in ("principles", "instructions")
