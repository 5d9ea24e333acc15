"""Whose journal a file is, and which agents a repository has."""

from collections.abc import Iterable

from interlore_ci.lore import PATH_WORDS
from interlore_ci.lore.sources.people import redact_title
from interlore_ci.text.word_lists import word_set
from interlore_ci.text.words import words

# These stand for the agent where a source has none.
POSTMORTEM_AGENT = "Triage"
REMEDIATION_AGENT = "Mend"
UNKNOWN_AGENT = "Journal"
STAND_INS = (POSTMORTEM_AGENT, REMEDIATION_AGENT, UNKNOWN_AGENT)

LONGEST_NAME = 2  # words


def agent_name(path: str) -> str:
    """`.jules/worklogs/worklog_bolt.md` and `.agents/bolt/2026-01-05-slow-search.md` are both Bolt's.

    A file that is named for a topic, a day or a person is UNKNOWN_AGENT's.
    """
    *folders, file = path.rpartition(".")[0].split("/")
    folders = list(map(str.lower, folders))
    if word_set(PATH_WORDS, "topic folders").intersection(folders):
        return UNKNOWN_AGENT
    agent_folders = word_set(PATH_WORDS, "journal folders")
    candidates, longest = [file], 1
    if agent_folders.intersection(folders):
        longest = LONGEST_NAME
        if folders[-1] not in agent_folders:
            candidates.append(folders[-1])
    for candidate in candidates:
        kept = _telling_words(candidate)
        if 0 < len(kept) <= longest and not any(map(str.isdigit, words(candidate))):
            name = "-".join(kept).capitalize()
            if redact_title(name) == name:
                return name
    return UNKNOWN_AGENT


def file_owner(path: str) -> str:
    """The last telling part of the path. Entries' keys are made from it, so a journal may move to another folder."""
    for name in reversed(path.rpartition(".")[0].split("/")):
        if kept := _telling_words(name):
            return "-".join(kept).capitalize()
    return UNKNOWN_AGENT


def _telling_words(name: str) -> list[str]:
    kept = []
    for word in words(name):
        if word not in word_set(PATH_WORDS, "name filler") and not word.isdigit():
            kept.append(word)
    return kept


def defined_agents(paths: Iterable[str]) -> set[str]:
    """The agents that documents define: `.claude/agents/radar.md`, `skills/radar/notes.md` or `radar/SKILL.md`."""
    names = set()
    for path in paths:
        *folders, file = path.lower().split("/")
        if folders and file == "skill.md":
            names.add(folders[-1])
        for folder, name in zip(folders, [*folders[1:], file.partition(".")[0]], strict=False):
            if folder in word_set(PATH_WORDS, "definition folders"):
                names.add(name)
    return set(map(str.capitalize, names))
