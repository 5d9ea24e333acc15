"""The decisions in a document: those that its layout marks, and those that only their wording gives away."""

from itertools import islice

from interlore_ci.documents.decisions.claims import Claim
from interlore_ci.documents.decisions.exceptions import find_exceptions
from interlore_ci.documents.decisions.marked import marked_claims
from interlore_ci.documents.decisions.options import Options
from interlore_ci.documents.decisions.prose import prose_claims
from interlore_ci.documents.decisions.statements import Passage, Statement, read_passages
from interlore_ci.documents.decisions.wording import details_of, word_decision
from interlore_ci.model.document import Decision, ParsedDocument
from interlore_ci.text.words import terms

_SAME = 0.6  # the share of their terms that two wordings of one option have in common
_MOST_CHOICES = 20


def find_decisions(parsed: ParsedDocument) -> tuple[Decision, ...]:
    """In the document's order."""
    document = parsed.document
    if document.kind == "journal":
        return ()
    passages = read_passages(parsed)
    options = Options(passages)
    found: list[tuple[Claim, tuple[int, int], Decision]] = []
    folded_until = -1
    for claim in (claim for passage in passages for claim in _claims(passage, parsed)):
        number = claim.statement.number
        if number > folded_until:
            details = details_of(claim.statement, parsed.blocks)
            folded_until = number + len(details) if details else folded_until
            span = ((claim.heading or claim.statement).number, number + len(details))
            found.append((claim, span, word_decision(document.path, claim, details, options)))
    winners = options.chosen | _restated_winners(found)
    kept = [
        (span, decision)
        for claim, span, decision in found
        if decision.text and not (claim.negative and span[0] in winners)
    ]
    reasons = find_exceptions(parsed.blocks, [span for span, _ in kept])
    return tuple(decision._replace(exception=reasons.get(index, "")) for index, (_, decision) in enumerate(kept))


def _restated_winners(found: list[tuple[Claim, tuple[int, int], Decision]]) -> set[int]:
    """A list of alternatives often holds the winner too: the blocks of those that a decision goes on to choose."""
    alternatives = [
        (span[0], name)
        for claim, span, decision in found
        if "rejected alternative" in claim.signals and claim.statement.section.role == "alternatives"
        if len(name := set(terms("".join(decision.stance.rejected[:1])))) > 1
    ]
    choices = (decision.stance.chosen[:2] for claim, _, decision in found if claim.strength == 1 and not claim.negative)
    chosen = [set(terms(" ".join(phrases))) for phrases in islice(choices, _MOST_CHOICES)] if alternatives else []
    return {
        number for number, name in alternatives if any(len(name & one) >= _SAME * len(name | one) for one in chosen)
    }


def unmarked(passage: Passage, marked: list[Claim]) -> list[Statement]:
    if not marked:
        return passage.statements
    taken = {(claim.statement.number, claim.statement.start) for claim in marked}
    return [statement for statement in passage.statements if (statement.number, statement.start) not in taken]


def _claims(passage: Passage, parsed: ParsedDocument) -> list[Claim]:
    claims = marked_claims(passage)
    if parsed.document.kind == "review":
        # A review gives advice: what it recommends or would turn down is not yet anyone's decision.
        return [claim for claim in claims if not claim.negative and not _is_advice(claim.statement)]
    claims += prose_claims(unmarked(passage, claims), parsed)
    return sorted(claims, key=_place) if claims else claims


def _place(claim: Claim) -> tuple[int, int]:
    return claim.statement.number, claim.statement.start


def _is_advice(statement: Statement) -> bool:
    marks = (statement.label, statement.section.title, *statement.block.headings[1:], *statement.block.columns)
    return "decision" not in " ".join(marks).lower() or any("recommend" in mark.lower() for mark in marks)
