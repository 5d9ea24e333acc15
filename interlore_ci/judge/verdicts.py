"""The question about one document, and which answers count."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from interlore_ci.judge.backend import JudgeError
from interlore_ci.judge.reply import TEXT, find_object, list_of, object_schema
from interlore_ci.model.cues import data_text
from interlore_ci.model.document import Decision
from interlore_ci.model.place import Place, shorten
from interlore_ci.text.words import words

LONGEST_DECISION = 1200
SHORTEST_QUOTE = 2  # words, unless it is the whole text: "No telemetry"


class Passage(NamedTuple):
    """A part of a principles file, or a standing record's decision."""

    place: Place
    text: str
    context: str  # its heading or its list's opening words; a record's title
    is_record: bool = False


class Case(NamedTuple):
    title: str
    decisions: Sequence[Decision]
    passages: Sequence[Passage]
    suspected: Sequence[tuple[Place, Place]]  # what the offline detectors found


class Verdict(NamedTuple):
    decision: Decision
    passage: Passage
    quote: str  # from the passage
    conflict: bool
    reason: str


def verdict_prompt(case: Case) -> str:
    """It holds no line number, so a decision that only moved is not judged again. JSON keeps all text quoted."""
    material = {
        "principles": [{"under": p.context, "text": p.text} for p in case.passages if not p.is_record],
        "standing_decisions": [{"record": p.context, "text": p.text} for p in case.passages if p.is_record],
        "document": case.title,
        "new_decisions": [
            {"under": " > ".join(d.headings[-2:]), "text": shorten(d.text, LONGEST_DECISION)} for d in case.decisions
        ],
        "suspected": [{"decision": place.excerpt, "against": against.excerpt} for place, against in case.suspected],
    }
    return data_text("prompts/verdicts.txt").replace("{material}", json.dumps(material, ensure_ascii=False, indent=0))


def verdict_schema(case: Case) -> dict[str, Any]:
    """The list is bounded, since a small model that is made to write a list tends to repeat itself for ever."""
    verdict = object_schema(decision_quote=TEXT, against_quote=TEXT, reason=TEXT, conflict={"type": "boolean"})
    return object_schema(verdicts=list_of(verdict) | {"maxItems": _most_verdicts(case)})


def _most_verdicts(case: Case) -> int:
    return len(case.decisions) + len(case.suspected)


def read_verdicts(reply: str, case: Case) -> list[Verdict]:
    """Those whose quotes stand in both texts. Nothing else of a reply has any effect."""
    entries = find_object(reply, "verdicts")["verdicts"]
    if not isinstance(entries, list):
        raise JudgeError('"verdicts" is not a list')
    return list(_grounded(entries[: _most_verdicts(case)], case))


def _grounded(entries: list[Any], case: Case) -> Iterator[Verdict]:
    for entry in entries:
        if not isinstance(entry, dict) or not isinstance(entry.get("conflict"), bool):
            continue
        said, against = entry.get("decision_quote"), entry.get("against_quote")
        decision = next((each for each in case.decisions if quotes(said, each.text)), None)
        passages = [each for each in case.passages if quotes(against, each.text)]
        if decision and passages:
            suspects = {suspect[:2] for place, suspect in case.suspected if place == decision.place}
            passage = next((each for each in passages if each.place[:2] in suspects), passages[0])
            yield Verdict(
                decision, passage, str(against), entry["conflict"], shorten(str(entry.get("reason") or ""), 200)
            )


def quotes(quote: object, text: str) -> bool:
    """Word for word; case, punctuation and markup may differ."""
    wanted, held = words(quote) if isinstance(quote, str) else [], words(text)
    return len(wanted) >= max(1, min(SHORTEST_QUOTE, len(held))) and f" {' '.join(wanted)} " in f" {' '.join(held)} "
