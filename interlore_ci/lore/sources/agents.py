"""Which paths hold lessons, and whose they are."""

import hashlib

from interlore_ci.documents.discovery import is_document, is_template_or_index, source_kind
from interlore_ci.lore.values import JOURNAL_PATH, PROJECT_PATH, LoreSettings
from interlore_ci.model.config import matches
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import words

POSTMORTEM_AGENT = "Triage"
REMEDIATION_AGENT = "Mend"
KEY_LENGTH = 8


def lore_kind(path: str, settings: LoreSettings) -> str | None:
    """ "journal", "postmortem" or "remediation"; "either" for a configured source whose path does not tell."""
    if not is_document(path) or path == settings.catalog or _is_own_note(path):
        return None
    if settings.sources is None:
        return _discovered_kind(path)
    return (_discovered_kind(path) or "either") if matches(path, settings.sources) else None


def agent_name(path: str) -> str:
    """`.jules/worklogs/worklog_bolt.md` and `.agents/bolt/2026-01-05.md` are both Bolt's."""
    filler = word_lists("lore/sources/labels")["name filler"]
    for name in reversed(path.rpartition(".")[0].split("/")):
        if kept := [word for word in words(name) if word not in filler and not word.isdigit()]:
            return "-".join(kept).capitalize()
    return "Journal"


def short_hash(*texts: str) -> str:
    return hashlib.sha256("\n".join(texts).encode("utf-8", "replace")).hexdigest()[:KEY_LENGTH]


def _is_own_note(path: str) -> bool:
    return path.lower().endswith((JOURNAL_PATH.lower(), PROJECT_PATH.lower()))


def _discovered_kind(path: str) -> str | None:
    lists = word_lists("lore/sources/labels")
    *folders, file = path.lower().split("/")
    name = file.rpartition(".")[0]
    if name in lists["not journals"] or is_template_or_index(path):
        return None
    kind = source_kind(path)
    if kind == "postmortem":
        return kind
    at_top = not folders or folders[0] in ("doc", "docs", "ops", *lists["journal folders"])
    if _is_remediation_log(folders[-1:], name) and (at_top or len(folders) == 1 or kind == "journal"):
        return "remediation"
    if kind == "journal" or (folders and folders[0] in lists["journal folders"]):
        return None if any(folder in lists["instruction folders"] for folder in folders) else "journal"
    numbered = name.startswith("pm") and name[2:].lstrip("-_ ")[:3].isdigit()
    in_folder = any(folder in lists["postmortem folders"] for folder in (folders if at_top else folders[:1]))
    return "postmortem" if (at_top and numbered) or in_folder else None


def _is_remediation_log(parent: list[str], name: str) -> bool:
    """`remediation-log.md` and `remediations/disk.md` are logs; `remediation-plan.md` is not."""
    lists = word_lists("lore/sources/labels")
    named = ({word for word in words(part) if word not in lists["name filler"]} for part in (*parent, name))
    return any(found and found <= set(lists["remediation words"]) for found in named)
