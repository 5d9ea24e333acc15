"""Statements that were not extracted as decisions, but that a model may still find a choice in."""

from interlore_ci.documents.changes import WITHDRAWN
from interlore_ci.model.document import Decision, ExtractedDocument, ParsedDocument, Place, Stance, shorten
from interlore_ci.patterns.choices import Choices
from interlore_ci.patterns.sentences import DESIGNED, moods_of, read_voters

# How often a statement holds a choice: with a cue, under a heading such as Design, or worded as a rule.
CUED, UNDER_DESIGN, WORDED_AS_RULE = 0.3, 0.2, 0.1
FEWEST_WORDS = 4


def further_statements(parsed: ParsedDocument, facts: ExtractedDocument, choices: Choices) -> tuple[Decision, ...]:
    """As weak decisions whose stance is not read."""
    document = parsed.document
    decided = {line for decision in facts.decisions for line in decision.place.lines}
    cued = {line for vote in choices.votes for line in vote.place.lines}
    found = []
    for statement, standing, negative, _ in read_voters(parsed, facts):
        place = Place(document.path, *statement.lines, shorten(statement.text))
        if negative or not decided.isdisjoint(place.lines) or len(statement.text.split()) < FEWEST_WORDS:
            continue
        if document.record_at(place.line).status in WITHDRAWN:
            continue
        if not cued.isdisjoint(place.lines):
            strength = CUED
        elif statement.block.task:
            continue
        elif standing >= DESIGNED:
            strength = UNDER_DESIGN
        elif "binding" in moods_of(statement.text):
            strength = WORDED_AS_RULE
        else:
            continue
        found.append(Decision(place, statement.text, Stance((), ()), strength=strength))
    return tuple(found)
