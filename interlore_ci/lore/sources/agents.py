"""Whose journal a file is."""

from interlore_ci.lore import PATH_WORDS
from interlore_ci.text.word_lists import word_set
from interlore_ci.text.words import words

POSTMORTEM_AGENT = "Triage"
REMEDIATION_AGENT = "Mend"


def agent_name(path: str) -> str:
    """`.jules/worklogs/worklog_bolt.md` and `.agents/bolt/2026-01-05.md` are both Bolt's."""
    filler = word_set(PATH_WORDS, "name filler")
    for name in reversed(path.rpartition(".")[0].split("/")):
        kept = [word for word in words(name) if word not in filler and not word.isdigit()]
        if kept:
            return "-".join(kept).capitalize()
    return "Journal"
