"""Finds the decisions that nothing marks, by a weighted sum of signals in their wording and their setting."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from interlore_ci.documents.decisions.statements import DECIDING, TURNED_DOWN, FoundDecision, ProseStatement, Section
from interlore_ci.model.document import Kind, ParsedDocument
from interlore_ci.text.phrases import phrase_list
from interlore_ci.text.word_lists import load_weights, probability, word_lists, word_set
from interlore_ci.text.words import sentences, words_and_marks

_VERBS = "documents/decisions/verbs"
_CLASSES = ("choosing", "changing")
VERB_SIGNALS = ("we are choosing", "we are changing", "it will be choosing", "it will be changing")
_DESCRIBING = frozenset(("if", "when", "currently", "previously", "originally", "typically", "probably", "likely"))


def verb_signals(tokens: list[str]) -> set[str]:
    """The signals for who is said to do what: "we are dropping", "will only be stored"."""
    verbs = _verb_classes()
    helpers = word_set(_VERBS, "helpers")
    signals = set()
    for at, token in enumerate(tokens):
        if token not in verbs:
            continue
        start = at
        while tokens[start - 1] in helpers or tokens[start - 1].endswith("ly"):
            start -= 1
        if not _DESCRIBING.isdisjoint(tokens[max(0, start - 2) : at]):
            continue
        if tokens[start - 1] in word_set(_VERBS, "authors"):
            # "We created a map" tells what happened, while "We dropped the cache" is still a choice.
            if verbs[token] == "choosing" or not token.endswith(("ed", "made", "built")):
                signals.add(f"we are {verbs[token]}")
        elif not word_set(_VERBS, "modals").isdisjoint(tokens[start:at]):
            signals.add(f"it will be {verbs[token]}")  # The cache will then be dropped.
    return signals


@cache
def _verb_classes() -> dict[str, str]:
    """The class of each form of each listed verb."""
    classes: dict[str, str] = {}
    for name in _CLASSES:
        for verb in word_lists(_VERBS)[name]:
            classes |= dict.fromkeys(_forms(verb), name)
    return classes


def _forms(verb: str) -> list[str]:
    """The verb with -ed and -ing, in more spellings than English has: the wrong ones match nothing."""
    forms = [verb]
    for stem in (verb.removesuffix("e"), verb + verb[-1], verb[:-1] + "i"):
        forms += [f"{stem}ed", f"{stem}ing"]
    return forms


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


def wording_of(statement: ProseStatement) -> list[str]:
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


def setting_of(statement: ProseStatement, parsed: ParsedDocument) -> list[str]:
    """The signals that need no look at the words, the cheap half of a score."""
    signals = [*_section_signals(statement.section, statement.opens_section, parsed.document.kind)]
    if _is_a_report(parsed.document.path):
        signals.append("in a report")  # security-audit.md
    _add_position(signals, statement, len(parsed.blocks))
    _add_shape(signals, statement)
    return signals


@lru_cache(maxsize=1 << 12)
def likelihood(*signals: str) -> float:
    return probability(Counter(signals), signal_weights())


def signal_weights() -> dict[str, float]:
    return load_weights("documents/decisions/weights")


@lru_cache(maxsize=1)
def _is_a_report(path: str) -> bool:
    words = _NAME_WORD.findall(path.rpartition("/")[2].lower())[:-1]
    return not _REPORTS.isdisjoint(words[-1:])


@lru_cache(maxsize=4)
def _section_signals(section: Section, opens_it: bool, kind: Kind) -> tuple[str, ...]:
    signals = list(_standing(section, kind))
    if opens_it:
        signals += _opening(section)
    return tuple(signals)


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


def _add_position(signals: list[str], statement: ProseStatement, block_count: int) -> None:
    if statement.number < _TOP_BLOCKS:
        signals.append("at the top")
    quarter = 4 * statement.number // block_count
    if quarter == 0:
        signals.append("early")
    elif quarter == 3:
        signals.append("late")
    if statement.label_role:
        signals.append(f"labelled {statement.label_role}")  # **Approach:** one worker a queue.
        if statement.label_role in ("approach", "design") and len(statement.block.headings) < 2:
            signals.append("plan's approach")  # the same, before the first section
    if statement.introduced_as in _AROUND_A_DESIGN:
        signals.append("listed as an aside")  # Pros:
    if statement.section.role in DECIDING and statement.block.kind == "item" and not statement.is_nested:
        signals.append("item under a decision")


def _length_signals(words: int) -> list[str]:
    if words < 6:
        return ["fragment"]
    if words < 14:
        return ["short"]
    if words >= 80:
        return ["very long"]
    if words > 35:
        return ["long"]
    return []


def _add_shape(signals: list[str], statement: ProseStatement) -> None:
    block, text = statement.block, statement.text
    words = text.count(" ") + 1
    if block.kind != "paragraph":
        signals.append("nested item" if block.level > 1 else block.kind)
    signals += _length_signals(words)
    if text.endswith(":"):
        signals.append("introduces a list")
    elif text.endswith("."):
        signals.append("full stop")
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


THRESHOLD = 0.55  # precision on unseen labels falls below 0.9 under this
_LEAST_STRENGTH = 0.5
# Wording seldom lifts a statement whose setting scores below this, so most statements go unread.
_HOPELESS = 0.09
_PLEDGES = frozenset(("commitment", "choice"))
_ANNOUNCING = _PLEDGES | {"proposal", "suggestion"}
_PROPOSING = frozenset(("announcement", "proposal"))  # "This RFC proposes ..." counts even in the background
_OUTRIGHT_CUES = _PLEDGES | {"restraint", "contrast"}
_NOT_DECIDING = frozenset(("opens with an example", "unsettled"))
_UNSURE = frozenset(("forecast", "condition", "example", "supposition"))
# Where even "we will" only describes a possibility or the past.
_NOT_BINDING = frozenset(("options", "context", *TURNED_DOWN))
# Where an imperative is an instruction to a tester or a reader.
_NOT_DESIGN = frozenset(("checks", "bookkeeping", "consequences", "undecided", "rationale", "future"))
_ROUTINE = _NOT_DESIGN | {"steps", "context", "options"}


def is_candidate(statement: ProseStatement) -> bool:
    block = statement.block
    if block.task or block.quoted or block.kind == "row" or statement.is_aside:
        return False
    return " " in statement.body and statement.says_something


def prose_claims(statements: Iterable[ProseStatement], parsed: ParsedDocument) -> Iterator[FoundDecision]:
    for statement in statements:
        text = statement.text
        may_be_outright = "We" in text or "No " in text or " instead of " in text or " rather than " in text
        is_promising = may_be_outright or "propos" in text or "decided" in text
        if not is_promising and _is_routine(statement):
            continue
        setting = setting_of(statement, parsed)
        if not (is_promising or likelihood(*setting) >= _HOPELESS) or not is_candidate(statement):
            continue
        signals = [*wording_of(statement), *setting]
        strength = likelihood(*signals)
        is_likely = strength >= THRESHOLD and _NOT_DECIDING.isdisjoint(signals)
        is_proposed = _PROPOSING.issubset(signals) and statement.section.role == "context"
        if is_likely or is_proposed or (may_be_outright and _is_outright(statement, signals)):
            fired = tuple(signal for signal in signals if signal_weights().get(signal, 0) > 0 or signal in _PLEDGES)
            negative = statement.section.role in TURNED_DOWN and _PLEDGES.isdisjoint(signals)
            yield FoundDecision(_deciding_part(statement), fired, round(max(strength, _LEAST_STRENGTH), 2), negative)


def _is_routine(statement: ProseStatement) -> bool:
    """Rows, checkboxes, scraps, details and items among steps or tests: most of a plan, and seldom a decision."""
    block = statement.block
    if block.task or block.cells or statement.label_role in _ROUTINE or statement.text.count(" ") < 2:
        return True
    return block.kind == "item" and (statement.section.role in _ROUTINE or block.level > 1) and block.lead[-1:] != "."


def _is_outright(statement: ProseStatement, signals: list[str]) -> bool:
    """It holds "We will rewrite it.", "Use X rather than Y." or "No new X.", which need no other signal."""
    roles = {statement.section.role, statement.label_role, statement.introduced_as}
    if roles & _NOT_BINDING or _OUTRIGHT_CUES.isdisjoint(signals):
        return False
    for index, sentence in enumerate(sentences(statement.body)):
        cues = set(cues_in(sentence))
        # Deep in a paragraph, "We will also log it" only adds a detail.
        is_pledge = cues & _PLEDGES and sentence.startswith(("We ", "We'", "We’")) and (index < 2 or "choice" in cues)
        is_order = "restraint" in cues or cues >= {"opens with a choice", "contrast"}
        if (is_pledge or (is_order and not roles & _NOT_DESIGN)) and not cues & _UNSURE:
            return True
    return False


def _deciding_part(statement: ProseStatement) -> ProseStatement:
    """The statement without the sentences that set the scene, such as the first in "Today we poll. We will push."."""
    parts = sentences(statement.text)
    if len(parts) < 2 or (statement.block.lead and not statement.start):
        return statement
    first = _first_deciding_sentence(list(map(cues_in, parts)))
    if first == 0:
        return statement
    offset = 0
    for part in parts[:first]:
        offset = statement.text.index(part, offset) + len(part)
    text = statement.text[offset:].lstrip()
    start = statement.start + len(statement.text) - len(text)
    return statement._replace(start=start, text=text, label="", label_role="")


def _first_deciding_sentence(cues_by_sentence: list[list[str]]) -> int:
    if not any(cue.startswith("opens with") for cue in cues_by_sentence[0]):
        for index, cues in enumerate(cues_by_sentence):
            if not _ANNOUNCING.isdisjoint(cues):
                return index
    for index, cues in enumerate(cues_by_sentence):
        if "present state" not in cues:
            return index
    return 0
