"""Lessons from agent journals and postmortems, kept in METAPATTERNS.md.

Text passes through the folders in this order:

    sources/     a document becomes entries
    grouping/    entries that teach one lesson become a cluster
    curation/    a cluster becomes a lesson, which is promoted, ages and is archived
    catalogue/   lessons are read from and written to the file
    output/      reports, messages and JSON

`store.Lore` runs those steps for the commands. `detector` serves the hook, `nightly` the scan, `query` questions and
`delivery` the consumers. `graph/` is the advisory graph, which nothing else depends on.

This module only says which paths hold lessons, so that the hook loads no more unless one of them changed.
"""

from interlore_ci.documents.discovery import is_document, is_template_or_index, source_kind
from interlore_ci.model.config import CATALOG_PATH, Config, matches
from interlore_ci.text.word_lists import word_set
from interlore_ci.text.words import words

# What `lore curate --journal` writes. They are never read as sources.
JOURNAL_PATH = ".agents/lore.md"
PROJECT_PATH = ".agents/PROJECT.md"

PATH_WORDS = "lore/paths"


def catalog_path(config: Config) -> str:
    path: str = config.lore.get("catalog", CATALOG_PATH)
    return path.replace("\\", "/").removeprefix("./")


def lore_kind(path: str, config: Config) -> str | None:
    """One of "journal", "postmortem" and "remediation", or "either" for a configured source that may be any."""
    if not may_hold_lessons(path, config):
        return None
    if "sources" not in config.lore:
        return _discovered_kind(path)
    if matches(path, tuple(config.lore["sources"])):
        return _discovered_kind(path) or "either"
    return None


def may_hold_lessons(path: str, config: Config) -> bool:
    """Whether it is a document that the config does not exclude and that lore did not write."""
    if not is_document(path) or path == catalog_path(config):
        return False
    is_own_note = path.lower().endswith((JOURNAL_PATH.lower(), PROJECT_PATH.lower()))
    return not is_own_note and not matches(path, config.exclude)


def _discovered_kind(path: str) -> str | None:
    *folders, file = path.lower().split("/")
    name = file.rpartition(".")[0]
    if name in word_set(PATH_WORDS, "not journals") or is_template_or_index(path):
        return None
    kind = source_kind(path)
    if kind == "postmortem":
        return kind
    in_agent_folder = bool(folders) and folders[0] in word_set(PATH_WORDS, "journal folders")
    near_root = not folders or in_agent_folder or folders[0] in ("doc", "docs", "ops")
    may_be_log = near_root or len(folders) == 1 or kind == "journal"
    if may_be_log and any(map(_names_remediation_log, [*folders[-1:], name])):
        return "remediation"
    if kind == "journal" or in_agent_folder:
        if word_set(PATH_WORDS, "instruction folders").isdisjoint(folders):
            return "journal"
        return None
    if not near_root:
        folders = folders[:1]
    is_numbered = near_root and name.startswith("pm") and name[2:].lstrip("-_ ")[:3].isdigit()
    if is_numbered or word_set(PATH_WORDS, "postmortem folders").intersection(folders):
        return "postmortem"
    return None


def _names_remediation_log(name: str) -> bool:
    """True of `remediation-log` and `remediations`, but not of `remediation-plan`."""
    telling = set(words(name)) - word_set(PATH_WORDS, "name filler")
    return bool(telling) and telling <= word_set(PATH_WORDS, "remediation words")
