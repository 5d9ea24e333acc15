"""Cuts a document's prose into statements, and gives each the role of its heading and its label."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from interlore_ci.documents.labels import LONGEST_LABEL, label_of
from interlore_ci.model.document import Block, ParsedDocument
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
_DECISION_NUMBER = r"(?i:decision )|(?:D|DD|AD|KD|KTD|DEC)-?\d"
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
    if prefix and "`" not in prefix[0]:
        rest = heading[prefix.end() :]
    else:
        rest = heading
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
        ending = words[-4:] if words[-2] in (")", "recommended") else []
        words = [*words[:4], "…", *ending]
    names = phrase_list("documents/decisions/sections").names_in(words)
    if names:
        return names[0]
    return ""


@lru_cache(maxsize=1 << 12)
def section_of(headings: tuple[str, ...]) -> Section:
    if not headings:
        return Section()
    outer, heading = section_of(headings[:-1]), headings[-1]
    title, role = unnumbered(heading), role_of(heading)
    if title != heading and re.match(_DECISION_NUMBER, heading) and outer.role not in _NUMBER_OTHER_THINGS:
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
    if not title.startswith("Why "):
        return False
    rest = title.removeprefix("Why ").lower()
    return not rest.startswith(_NO_CHOICE) and any(contrast in rest for contrast in _CONTRASTS)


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


_INLINE_LABEL = r"(?<=[.?!] )(?:Decision|Recommendation|Resolution|Resolved)(?: [\d-]{10})?:|(?<=[→>?] )A:"
_NOTHING = ("none", "n/a", "tbd", "todo", "pending", "open", "to be decided", "not yet", "undecided", "superseded by")


class ProseStatement(NamedTuple):
    """A paragraph, list item, table row or heading, or one labelled part of a paragraph."""

    number: int  # the index of its block
    block: Block
    start: int  # where `text` starts in the block's text
    text: str
    section: Section
    label: str = ""  # the words before its colon, if they are few
    label_role: str = ""
    introduced_as: str = ""  # the role of the line that introduces its list: "Non-goals:"
    opens_section: bool = False

    @property
    def body(self) -> str:
        """The text after the label."""
        if self.label:
            return self.text[len(self.label) :].lstrip(" :")
        return self.text

    @property
    def is_nested(self) -> bool:
        if self.block.kind == "item":
            return self.block.level > 1
        return self.block.level > 0

    @property
    def is_aside(self) -> bool:
        """True of "Risk: ...", but not of "Risk scores stay local: ..."."""
        is_chosen = self.introduced_as in DECIDING or (self.section.role == "decision" and self.opens_section)
        names_an_option = is_chosen or self.section.role in TURNED_DOWN
        if names_an_option and self.label.lower().startswith(("option ", "alternative ")):
            return False
        is_listed = self.section.role == "decisions" and not (self.section.inherited or self.is_nested)
        is_topic = is_listed and self.block.kind == "item" and self.label_role == "context" and " " in self.label
        return self.label_role in ASIDES and self.label.count(" ") < 2 and not is_topic

    @property
    def says_something(self) -> bool:
        """It is no question, placeholder or "None"."""
        is_introduction = not self.label_role and self.text.endswith(":")
        body = (self.text if is_introduction else self.body).strip(" .…_")
        start = body[:40].lower()
        is_placeholder = body[:1] in "{[<" and body[-1:] in "}]>"
        is_nothing = start.startswith(_NOTHING) and (
            body.count(" ") < 3 or start.startswith(("none.", "none —", "tbd"))
        )
        return not (is_placeholder or is_nothing or body.endswith("?")) and any(map(str.isalpha, body))

    @property
    def lines(self) -> tuple[int, int]:
        return lines_of(self.block, self.start, self.start + len(self.text))


class SectionText(NamedTuple):
    """A heading and the statements before the next one."""

    heading: ProseStatement | None
    section: Section
    statements: list[ProseStatement]


def lines_of(block: Block, start: int, end: int) -> tuple[int, int]:
    """The first and last source line of a stretch of the block's text."""
    first = min(block.line + bisect_right(block.breaks, start), block.end_line)
    if not block.breaks or end >= len(block.text):
        return first, block.end_line
    return first, min(block.line + bisect_right(block.breaks, end - 1), block.end_line)


@lru_cache(maxsize=1)  # a scan reads each document's passages for its decisions, then for its tradeoffs
def read_passages(parsed: ParsedDocument) -> list[SectionText]:
    passages = [SectionText(None, Section(), [])]
    list_roles: dict[int, str] = {}
    parents = {block.parent for block in parsed.blocks}
    title = _title_to_ignore(parsed)
    outer = Section()  # of the last real heading
    for number, block in enumerate(parsed.blocks):
        is_bold = block.lead and block.kind == "paragraph" and len(block.text) <= len(block.lead) + 1
        if block.kind == "heading" or (is_bold and _acts_as_heading(block, number in parents, outer, passages[-1])):
            name = block.text.rstrip(":") if is_bold else block.text
            headings = (*block.headings, name)
            if headings[0] == title:
                headings = headings[1:]
            section = section_of(headings)
            if not is_bold:
                outer = section
            passages.append(SectionText(ProseStatement(number, block, 0, block.text, section), section, []))
        elif block.kind not in ("code", "comment"):
            _, section, statements = passages[-1]
            introduced_as = list_roles.get(block.parent, "")
            for start, text, label in _parts(block):
                role = role_of(label) if label else ""
                fields = (number, block, start, text, section, label, role, introduced_as, not statements)
                statements.append(tuple.__new__(ProseStatement, fields))  # half the cost of Statement(...)
            if number in parents:
                list_roles[number] = _list_role(statements[-1]) or introduced_as
    return passages


def _acts_as_heading(block: Block, introduces_list: bool, outer: Section, passage: SectionText) -> bool:
    """A bold line is a heading where it opens a decision, or ends one that another bold line opened."""
    if block.level or block.quoted:
        return False
    is_label = block.text.endswith(":")
    if passage.heading and passage.heading.block.kind != "heading":
        return not is_label or bool(role_of(block.text))
    if introduces_list:
        return False
    if outer.role in DECIDING:
        return outer.role == "decisions" and not (outer.inherited or is_label or block.text.startswith("Q:"))
    return ": " not in block.text and block.text.count(" ") < 3 and role_of(block.text) in DECIDING


def _title_to_ignore(parsed: ParsedDocument) -> str | None:
    """A title such as "Test plan for search" gives no role to the whole document, but "Design decisions" does."""
    headings = [block for block in parsed.blocks if block.kind == "heading"]
    if not headings or any(block.level <= headings[0].level for block in headings[1:]):
        return None
    title = headings[0].text
    is_section = headings[0].level > 1 or (role_of(title) in DECIDING and len(title.split()) < 4)
    if is_section and not (parsed.document.kind == "adr" and len(headings) > 1):
        return None
    return title


def _list_role(statement: ProseStatement) -> str:
    if statement.label_role == "decision" and statement.label.lower().endswith(WINNER_MARKS):
        return "rationale"  # the items under "One queue (chosen):" describe it
    if statement.label:
        if statement.body and statement.label_role in (*DECIDING, "exception"):
            return ""
        return statement.label_role
    if statement.text.count(" ") < 3:
        return role_of(statement.text)
    return ""


def _parts(block: Block) -> list[tuple[int, str, str]]:
    """Labelled lines with no blank line between them are one paragraph to Markdown, but separate statements."""
    text = block.text
    if ":" not in text or block.cells:
        return [(0, text, "")]
    first_label = label_of(text)
    if first_label and block.lead and text.count(":") == 1 and ". " not in first_label:
        return [(0, text, first_label)]
    may_hold_label = "ion:" in text or "ed:" in text or "A:" in text or "Resolved " in text
    starts: set[int] = set()
    if may_hold_label:
        starts.update(found.start() for found in re.finditer(_INLINE_LABEL, text))
    is_form = bool(block.lead and first_label)
    for start, end in block.bold:
        if text[start - 1 : start] == " " and ":" in text[start : end + 1]:
            label = label_of(text[start : start + LONGEST_LABEL])
            if label and (is_form or role_of(label) in DECIDING):
                starts.add(start)
    if not starts:
        return [(0, text, first_label)]
    parts = []
    for start, end in pairwise(sorted({0, *starts, len(text)})):
        part = text[start:end].rstrip()
        parts.append((start, part, label_of(part)))
    return parts


class FoundDecision(NamedTuple):
    statement: ProseStatement
    signals: tuple[str, ...]
    strength: float = 1.0
    negative: bool = False  # it names what is turned down
    heading: ProseStatement | None = None  # the heading right above it, where that begins the decision
