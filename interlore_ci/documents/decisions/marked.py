"""Decisions that the document's own layout marks: a label, a heading, a list of decisions or a table."""

from collections.abc import Iterator
from functools import lru_cache

from interlore_ci.documents.decisions.prose import takes_a_side
from interlore_ci.documents.decisions.statements import (
    ASIDES,
    DECIDING,
    TURNED_DOWN,
    WINNER_MARKS,
    FoundDecision,
    ProseStatement,
    SectionText,
    defends_a_choice,
    role_of,
    unnumbered,
)

_MARKS = frozenset((*DECIDING, *TURNED_DOWN, "non-goals"))
# What is left out or turned down is often only put off, so it weighs less than what is chosen.
_NEGATIVE_STRENGTH = 0.7
_TEMPLATE_QUESTIONS = ("What ", "Why is ")  # "What is the impact of not doing this?", with its answer
_PREFACES = ("The following ", "This section ", "Below ")
_ONE_ALTERNATIVE = ("alternative", "alternative considered", "alternatives considered")
_OFFERING = ("alternative", "option", "approach", "consider", "reject", "evaluat", "following")
_PROBLEMS = frozenset(
    ("issue", "problem", "finding", "conflict", "scenario", "risk", "error", "bug", "gap", "priority")
)


def marked_claims(passage: SectionText) -> list[FoundDecision]:
    """The decisions that the layout of one section marks."""
    claims = []
    for statement in passage.statements:
        if statement.label or statement.introduced_as or statement.block.lead or statement.block.cells:
            claim = _labelled(statement)
            if claim:
                claims.append(claim)
    role = passage.section.role
    if role in (*DECIDING, *TURNED_DOWN, "non-goals"):
        taken = {claim.statement.number for claim in claims}
        rest = [statement for statement in passage.statements if statement.number not in taken]
        rest = list(filter(_stands_alone, rest))
        if role not in DECIDING:
            claims += _negative(passage, rest)
        elif role == "decisions" and not passage.section.inherited:
            claims += _listed(rest)
        elif not any("decision label" in claim.signals for claim in claims):
            claims += _headed(passage, rest)
    elif passage.heading and not claims and defends_a_choice(passage.section.title):
        claims.append(_with_heading(passage.heading, passage.statements, "defended choice"))
    return claims


def _labelled(statement: ProseStatement) -> FoundDecision | None:
    if statement.block.kind == "row":
        return _tabled(statement)
    if not statement.start and statement.block.lead:
        signal = _lead_signal(statement.block.lead, statement)
        if signal:
            return FoundDecision(statement, (signal,))
    if statement.label == "A" and statement.start:
        return FoundDecision(statement, ("answered question",))
    if _MARKS.isdisjoint((statement.label_role, statement.introduced_as)) or not statement.says_something:
        return None
    if statement.label == "Resolved" and statement.body[:1].isdigit() and statement.body.count(" ") < 4:
        return None  # an incident's "Resolved: 10:49 UTC"
    if statement.label_role in DECIDING and (statement.block.bold or statement.label.partition(" (")[0].count(" ") < 3):
        return FoundDecision(statement, ("decision label",))
    if statement.label_role == "rejected" and not statement.label.lower().startswith(("why", "reason")):
        return _against(statement, "rejected alternative")
    if statement.label.lower() in _ONE_ALTERNATIVE and "reject" in statement.body.lower():
        return _against(statement, "rejected alternative")
    if statement.block.kind != "item" or statement.is_nested or statement.is_aside:
        return None
    if statement.introduced_as in DECIDING:
        return FoundDecision(statement, ("listed as a decision",))
    if statement.introduced_as == "non-goals":
        return _against(statement, "non-goal")
    return _listed_alternative(statement)


def _listed_alternative(item: ProseStatement) -> FoundDecision | None:
    if item.introduced_as in TURNED_DOWN and " " in item.text:
        return _against(item, "rejected alternative")
    return None


def _lead_signal(lead: str, statement: ProseStatement) -> str:
    """Bold words such as "Decision 2: Keep both", "One queue (chosen)" or "Why a queue, not cron?"."""
    if lead.startswith("Decision ") and unnumbered(lead) != lead:
        return "decision label"
    if statement.section.role in DECIDING:
        return ""
    after = statement.text[len(lead) :].lstrip()[:20].lower()
    if after.startswith(WINNER_MARKS) or ("(" in lead and any(map(lead.lower().__contains__, WINNER_MARKS))):
        return "chosen option"
    if defends_a_choice(lead):
        return "defended choice"
    return ""


def _with_heading(heading: ProseStatement, statements: list[ProseStatement], signal: str) -> FoundDecision:
    """The heading with the statement right under it, or else alone."""
    if statements and statements[0].number == heading.number + 1:
        return FoundDecision(statements[0], (signal,), heading=heading)
    return FoundDecision(heading, (signal,))


def _tabled(statement: ProseStatement) -> FoundDecision | None:
    roles = _column_roles(statement.block.columns)
    if statement.section.role == "undecided" or not all(statement.block.cells[:2]):
        return None
    # A spec-kit plan defends each complication beside its "Simpler alternative rejected".
    if "decision" in roles or (roles[-1:] == ("rejected",) and "simpler" in statement.block.columns[-1].lower()):
        column = roles.index("decision") if "decision" in roles else 0
        cells = statement.block.cells
        is_decided = column < len(cells) and statement._replace(text=cells[column]).says_something
        if is_decided:
            return FoundDecision(statement, ("decision table",))
        return None
    label, *values = statement.block.cells
    if len(values) == 1 and label.lower().rstrip(":") in ("decision", "decision outcome"):
        if statement._replace(text=values[0]).says_something:
            return FoundDecision(statement, ("decision label",))
        return None
    is_turned_down = roles[:1] == ("alternatives",) or "rejected" in roles[:2]
    if is_turned_down:
        return _against(statement, "rejected alternative")
    return None


@lru_cache(maxsize=256)
def _column_roles(columns: tuple[str, ...]) -> tuple[str, ...]:
    """Beside "Problem" or "Priority", a "Resolution" or a "Recommendation" is a repair, not a choice."""
    lists_problems = not _PROBLEMS.isdisjoint(" ".join(columns).lower().split())
    repairs = ("resolution", "recommendation") if lists_problems else ()
    return tuple("" if column.lower() in repairs else role_of(column) for column in columns)


def _against(statement: ProseStatement, signal: str, heading: ProseStatement | None = None) -> FoundDecision:
    return FoundDecision(statement, (signal,), _NEGATIVE_STRENGTH, True, heading)


def _stands_alone(statement: ProseStatement) -> bool:
    if statement.is_aside or statement.introduced_as in ASIDES or statement.is_nested or statement.label == "Q":
        return False
    text = statement.text.lower()
    only_introduces = text.endswith(":") and (text.count(" ") < 3 or " following" in text or text.endswith("follows:"))
    is_named = statement.block.kind == "item" and statement.block.lead and not statement.label_role
    return statement.says_something and bool(is_named or not only_introduces)


def _listed(statements: list[ProseStatement]) -> Iterator[FoundDecision]:
    """Each statement under "Key decisions". The items under one that introduces them are its details."""
    introducing: set[int] = set()
    for statement in statements:
        block = statement.block
        is_preface = statement.text.endswith(":") or statement.text.startswith(_PREFACES)
        if statement.opens_section and block.kind == "paragraph" and not block.lead and is_preface:
            continue  # "These came out of the review:"
        if block.parent not in introducing and "options" not in _column_roles(block.columns):
            yield FoundDecision(statement, ("listed as a decision",))
        is_introduction = (block.lead and statement.label_role != "exception") or statement.text.endswith(":")
        if block.kind == "paragraph" and is_introduction:
            introducing.add(statement.number)


def _headed(passage: SectionText, statements: list[ProseStatement]) -> Iterator[FoundDecision]:
    """The first statement under "Decision", or under one decision's own heading, which then begins it."""
    heading, section, _ = passage
    is_own = section.inherited or _names_a_choice(section.title)
    is_part = heading and section.role == "decision" and section.inherited and section.title == heading.text
    if is_part and not takes_a_side(section.title):
        return  # the unnumbered subheadings of a single decision often only divide its details
    if heading and is_own and not section.title.endswith("?"):
        claim = _with_heading(heading, statements, "decision heading")
        has_content = section.title.count(" ") > 1 and passage.statements
        if claim.heading or has_content or not section.inherited or takes_a_side(section.title):
            yield claim
            return
    for statement in statements:
        if statement.block.parent != statements[0].block.parent:
            return
        yield FoundDecision(statement, ("decision heading",))
        if is_own or statement.block.kind != "item":
            return


def _negative(passage: SectionText, statements: list[ProseStatement]) -> Iterator[FoundDecision]:
    heading, section, everything = passage
    if section.role == "non-goals":
        # "Scope boundaries" lists what is in scope too.
        for statement in statements:
            if statement.block.kind == "item" and "goals" not in (statement.label_role, statement.introduced_as):
                yield _against(statement, "non-goal")
    elif heading and everything and (section.inherited or _names_a_choice(section.title)):
        follows = statements and statements[0].number == heading.number + 1 and statements[0].block.kind == "paragraph"
        if follows:
            yield _against(statements[0], "rejected alternative", heading)
        else:
            yield _against(heading, "rejected alternative")
    else:
        # Items that follow an alternative's own paragraph describe it, and those after a question answer it.
        described = set()
        for statement in statements:
            if "alternatives" not in statement.text.lower():
                described.add(statement.number)
        for statement in everything:
            text = statement.text.lower()
            if not any(word in text for word in _OFFERING):
                described.add(statement.number)
        for statement in statements:
            block = statement.block
            is_named = (block.kind != "paragraph" or block.lead) and " " in statement.text
            if is_named and block.parent not in described and not statement.text.startswith(_TEMPLATE_QUESTIONS):
                yield _against(statement, "rejected alternative")


def _names_a_choice(title: str) -> bool:
    """True of "Rejected: a second table", but not of "Rejected ideas"."""
    title = title.lower()
    return ": " in title or title.startswith(("why not ", "option ")) or title.endswith((*WINNER_MARKS, "(rejected)"))
