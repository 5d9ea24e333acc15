"""The role of a heading or a label: what the text under it is for."""

import re
from functools import lru_cache
from typing import NamedTuple

from interlore_ci.text.phrases import phrase_list
from interlore_ci.text.words import words_and_marks

DECIDING = ("decision", "decisions")
TURNED_DOWN = ("rejected", "alternatives")
# Roles of the text that stand around a decision.
ASIDES = ("undecided", "options", "consequences", "rationale", "context", "bookkeeping", "exception", *TURNED_DOWN)
WINNER_MARKS = ("(recommended)", "(chosen)", "(selected)", "(preferred)", "(decided)")
_NUMBERING = re.compile(
    r"[\W_]{0,8}(?:(?:(?i:decision|adr) ?-?|[A-Z]{1,3}-?)?\d{1,4}(?:\.\d{1,3}){0,3}[a-z]?(?:[.:)]| [—–-])? )?"
)
_DECISION_NUMBER = re.compile(r"(?i:decision )|(?:D|DD|AD|KD|KTD|DEC)-?\d")
_NO_CHOICE = ("this ", "it ", "is ", "are ", "do ", "does ", "did ", "can ", "not ")
_CONTRASTS = (" over ", ", not ", "(not ", " and not ", " instead of ", " rather than ", " vs ", " vs. ", "(vs")
_NUMBER_OTHER_THINGS = ("undecided", "steps", "checks")  # there "D2" is a deliverable or a criterion
_CASES = ("Scenario:", "Test:", "Test case", "Example:")
_LABEL_WORDS = 4
_NAME_WORDS = 6
_LONGEST_HEADING = 200


class Section(NamedTuple):
    role: str = ""  # of the innermost heading that has one
    inherited: bool = False  # that heading is further out than the innermost
    title: str = ""  # the innermost heading, without its number


def unnumbered(heading: str) -> str:
    """Both "D3: Use a queue" and "2.1 Use a queue" give "Use a queue"."""
    prefix = _NUMBERING.match(heading)
    rest = heading[prefix.end() :] if prefix and "`" not in prefix[0] else heading
    return rest or heading


@lru_cache(maxsize=1 << 14)
def role_of(name: str) -> str:
    if name.startswith(_CASES):
        name = name.partition(" ")[0]  # "Scenario: A late job is rejected" turns nothing down
    words = words_and_marks(unnumbered(name[:_LONGEST_HEADING]).rstrip(":"))[1:]
    if len(words) == 4 and words[2][:2] == "20" and words[2].count("-") == 2:
        del words[2]  # "Resolved 2026-01-05"
    if len(words) > _NAME_WORDS + 2:
        # A heading that is a sentence mentions many things: only its opening and a closing "(chosen)" count.
        words = [*words[:4], "…", *(words[-4:] if words[-2] == ")" or words[-2] == "recommended" else ())]
    names = phrase_list("documents/decisions/sections").names_in(words)
    return names[0] if names else ""


@lru_cache(maxsize=1 << 12)
def section_of(headings: tuple[str, ...]) -> Section:
    if not headings:
        return Section()
    outer, heading = section_of(headings[:-1]), headings[-1]
    title, role = unnumbered(heading), role_of(heading)
    if title != heading and _DECISION_NUMBER.match(heading) and outer.role not in _NUMBER_OTHER_THINGS:
        return Section("decisions", True, title)  # "Decision 2: Use a queue", "D2: Use a queue"
    if "✅" in heading and role == "options" and _names_an_option(title):
        return Section("decision", False, title)
    is_task = role == "steps" and title.startswith(("Task ", "Step ")) and title[5:6].isdigit()
    if role and (
        _overrides(role, outer.role, len(title.split()) <= _LABEL_WORDS) or (is_task and outer.role in DECIDING)
    ):
        return Section(role, False, title)
    return Section(outer.role, bool(outer.role), title)


def defends_a_choice(title: str) -> bool:
    """True of "Why a queue rather than cron?"."""
    rest = title[4:].lower() if title.startswith("Why ") else ""
    return bool(rest) and not rest.startswith(_NO_CHOICE) and any(map(rest.__contains__, _CONTRASTS))


def _names_an_option(title: str) -> bool:
    """True of "Option B: one queue", but not of "Benefits"."""
    return not {"option", "approach", "solution"}.isdisjoint(words_and_marks(title))


def _overrides(role: str, outer: str, is_label: bool) -> bool:
    """Under "Decisions", "Test with real git" names a decision, while "Rationale" is about one."""
    if outer in DECIDING:
        about = ("undecided", "options", "consequences", "rationale", "context", "non-goals", "bookkeeping", "future")
        return role in (*DECIDING, *TURNED_DOWN) or (is_label and role in about)
    if outer in (*TURNED_DOWN, "options"):
        return role in (*DECIDING, "rejected") or (is_label and role in ("consequences", "rationale", "options"))
    return outer not in ("undecided", "future") or role in DECIDING
