"""Decisions that only their wording gives away."""

from collections.abc import Iterable, Iterator

from interlore_ci.documents.decisions.claims import Claim
from interlore_ci.documents.decisions.sections import TURNED_DOWN
from interlore_ci.documents.decisions.signals import cues_in, likelihood, setting_of, signal_weights, wording_of
from interlore_ci.documents.decisions.statements import Statement
from interlore_ci.model.document import ParsedDocument
from interlore_ci.text.words import sentences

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


def is_candidate(statement: Statement) -> bool:
    block = statement.block
    if block.task or block.quoted or block.kind == "row" or statement.is_aside:
        return False
    return " " in statement.body and statement.says_something


def prose_claims(statements: Iterable[Statement], parsed: ParsedDocument) -> Iterator[Claim]:
    for statement in statements:
        text = statement.text
        may_be_outright = "We" in text or "No " in text or " instead of " in text or " rather than " in text
        is_promising = may_be_outright or "propos" in text or "decided" in text
        if not is_promising and _is_routine(statement):
            continue
        setting = setting_of(statement, parsed)
        if not (is_promising or likelihood(setting) >= _HOPELESS) or not is_candidate(statement):
            continue
        signals = [*wording_of(statement), *setting]
        strength = likelihood(signals)
        is_likely = strength >= THRESHOLD and _NOT_DECIDING.isdisjoint(signals)
        is_proposed = _PROPOSING.issubset(signals) and statement.section.role == "context"
        if is_likely or is_proposed or (may_be_outright and _is_outright(statement, signals)):
            fired = tuple(signal for signal in signals if signal_weights().get(signal, 0) > 0 or signal in _PLEDGES)
            negative = statement.section.role in TURNED_DOWN and _PLEDGES.isdisjoint(signals)
            yield Claim(_deciding_part(statement), fired, round(max(strength, _LEAST_STRENGTH), 2), negative)


def _is_routine(statement: Statement) -> bool:
    """Rows, checkboxes, scraps, details and items among steps or tests: most of a plan, and seldom a decision."""
    block = statement.block
    if block.task or block.cells or statement.label_role in _ROUTINE or statement.text.count(" ") < 2:
        return True
    return block.kind == "item" and (statement.section.role in _ROUTINE or block.level > 1) and block.lead[-1:] != "."


def _is_outright(statement: Statement, signals: list[str]) -> bool:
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


def _deciding_part(statement: Statement) -> Statement:
    """Without the sentences that set the scene: in "Today we poll. We will push.", polling is not chosen."""
    parts = sentences(statement.text)
    if len(parts) < 2 or (statement.block.lead and not statement.start):
        return statement
    cues = list(map(cues_in, parts))
    announced = next((index for index, found in enumerate(cues) if not _ANNOUNCING.isdisjoint(found)), None)
    if announced is None or any(cue.startswith("opens with") for cue in cues[0]):
        announced = next((index for index, found in enumerate(cues) if "present state" not in found), 0)
    if not announced:
        return statement
    offset = 0
    for part in parts[:announced]:
        offset = statement.text.index(part, offset) + len(part)
    text = statement.text[offset:].lstrip()
    return statement._replace(
        start=statement.start + len(statement.text) - len(text), text=text, label="", label_role=""
    )
