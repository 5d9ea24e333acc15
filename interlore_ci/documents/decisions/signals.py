"""How likely a statement is to be a decision when nothing marks it as one: a weighted sum of named signals."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from interlore_ci.documents.decisions.sections import DECIDING, Section
from interlore_ci.documents.decisions.statements import Statement
from interlore_ci.documents.decisions.verbs import VERB_SIGNALS, verb_signals
from interlore_ci.model.document import Kind, ParsedDocument
from interlore_ci.text.phrases import phrase_list
from interlore_ci.text.weights import load_weights, probability
from interlore_ci.text.words import words_and_marks

_NAME_WORD = re.compile(r"[a-z]+")
_REPORTS = frozenset(
    ("review", "audit", "report", "results", "findings", "retro", "retrospective", "summary", "status")
)
_TOP_BLOCKS = 4
_LONGEST_NUMBER = len("FR-001.")
_SIDE_TAKING = frozenset(("contrast", "antithesis", "opens with a choice", "opens with a refusal"))
_AROUND_A_DESIGN = frozenset(("context", "checks", "options", "steps", "consequences", "bookkeeping", "future"))
_STRESSED = ("not", "no ", "never", "only")
_DENIALS = frozenset(("no", "not", "never", "only", "over", "always"))
_ACTING = frozenset(
    ("proposal", "commitment", "suggestion", "choice", "opens with a choice", "opens with a change", *VERB_SIGNALS)
)
_OPENED_BY_THE_PLAN = ("approach", "summary", "design")
_OPENED_BY_A_DECISION = (*_OPENED_BY_THE_PLAN, "alternatives", "rules")


def cues_in(text: str) -> list[str]:
    return phrase_list("documents/decisions/cues").names_in(words_and_marks(text))


def takes_a_side(heading: str) -> bool:
    return not _SIDE_TAKING.isdisjoint(cues_in(heading))


def wording_of(statement: Statement) -> list[str]:
    has_tag = statement.label_role or (statement.label and statement.label.count(" ") < 2)
    text = statement.body if has_tag else statement.text
    tokens = words_and_marks(text)
    cues = [*phrase_list("documents/decisions/cues").names_in(tokens), *sorted(verb_signals(tokens))]
    block = statement.block
    if " NOT " in text or " NEVER " in text or any(block.text.startswith(_STRESSED, at) for at, _ in block.bold):
        cues.append("stressed denial")  # It does **not** retry.
    if block.lead and not statement.start and not _DENIALS.isdisjoint(block.lead.lower().split()):
        cues.append("bold words take a side")  # **One writer only:** the others read.
    if statement.opens_section and statement.section.role in _OPENED_BY_THE_PLAN and not _ACTING.isdisjoint(cues):
        cues.append("opens with the plan")  # ## Summary, then "Add a queue."
    title = statement.section.title
    if statement.opens_section and (takes_a_side(title) or not _DENIALS.isdisjoint(title.lower().split())):
        cues.append("heading takes a side")  # ## Polling, not sockets
    return cues


def setting_of(statement: Statement, parsed: ParsedDocument) -> list[str]:
    """The signals that need no look at the words, the cheap half of a score."""
    signals = [*_section_signals(statement.section, statement.opens_section, parsed.document.kind)]
    if _is_a_report(parsed.document.path):
        signals.append("in a report")  # security-audit.md
    _add_position(signals, statement, len(parsed.blocks))
    _add_shape(signals, statement)
    return signals


def likelihood(signals: Iterable[str]) -> float:
    return probability(Counter(signals), signal_weights())


def signal_weights() -> dict[str, float]:
    return load_weights("documents/decisions/weights")


@lru_cache(maxsize=1)
def _is_a_report(path: str) -> bool:
    words = _NAME_WORD.findall(path.rpartition("/")[2].lower())[:-1]
    return not _REPORTS.isdisjoint(words[-1:])


@lru_cache(maxsize=4)
def _section_signals(section: Section, opens_it: bool, kind: Kind) -> tuple[str, ...]:
    return (*_standing(section, kind), *(_opening(section) if opens_it else ()))


def _standing(section: Section, kind: Kind) -> Iterator[str]:
    if kind == "adr" and section.role not in DECIDING:
        yield "outside a record's decision"
    if section.title == "Why":
        yield "under context"  # a proposal's "Why" states the problem
    elif section.role:
        yield f"under {section.role}"  # ## Background
    if section.inherited:
        yield "in a subsection"


def _opening(section: Section) -> Iterator[str]:
    yield "opens its section"
    if section.role in _OPENED_BY_A_DECISION and not section.inherited:
        yield f"opens {section.role}"  # the first paragraph under ## Solution
    if section.role == "decision":
        yield "opens part of a decision"  # ## Decision, ### Storage
    if section.title.startswith("Why ") and (section.inherited or not section.role):
        yield "heading defends a choice"  # ## Why polling


def _add_position(signals: list[str], statement: Statement, block_count: int) -> None:
    if statement.number < _TOP_BLOCKS:
        signals.append("at the top")
    if (quarter := 4 * statement.number // block_count) in (0, 3):
        signals.append("late" if quarter else "early")
    if statement.label_role:
        signals.append(f"labelled {statement.label_role}")  # **Approach:** one worker a queue.
        if statement.label_role in ("approach", "design") and len(statement.block.headings) < 2:
            signals.append("plan's approach")  # the same, before the first section
    if statement.introduced_as in _AROUND_A_DESIGN:
        signals.append("listed as an aside")  # Pros:
    if statement.section.role in DECIDING and statement.block.kind == "item" and not statement.is_nested:
        signals.append("item under a decision")


def _add_shape(signals: list[str], statement: Statement) -> None:
    block, text = statement.block, statement.text
    words = text.count(" ") + 1
    if block.kind != "paragraph":
        signals.append("nested item" if block.level > 1 else block.kind)
    if words < 14:
        signals.append("fragment" if words < 6 else "short")
    elif words > 35:
        signals.append("long" if words < 80 else "very long")
    if text[-1:] in (":", "."):
        signals.append("introduces a list" if text[-1] == ":" else "full stop")
    if "?" in text:
        signals.append("question")
    if "`" in text and (text[0] == "`" or text.count("`") * 3 > words):
        signals.append("mostly code")  # `parse()` in `cli.py`
    if block.lead[-1:] == "." and len(block.lead) > _LONGEST_NUMBER and not statement.start:
        signals.append("bold claim")  # **One writer.** The others read.
    elif block.lead and block.kind == "item" and not statement.label_role:
        signals.append("named item")  # - **Storage:** one file a job.
    if block.lead and not (statement.start or statement.label_role or statement.is_nested):
        if statement.section.role in (*DECIDING, "rules", "approach"):
            signals.append("named part of the plan")  # ## Principles, then "- **Local first** — no accounts."
        if block.lead.count(" ") > 2:
            signals.append("bold phrase")  # **Runs are kept for a week:** then they go.
