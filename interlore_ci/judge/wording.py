"""Asks for a proposed principle in the team's own terms."""

import json
import re

from interlore_ci.judge.passages import letters
from interlore_ci.judge.prompts import fill
from interlore_ci.judge.reply import TEXT, find_object, object_schema
from interlore_ci.model.finding import Pattern
from interlore_ci.text.words import words

EVIDENCE_SENT = 6
LONGEST_PRINCIPLE = 300
WORDING_SCHEMA = object_schema(evidence_quote=TEXT, principle=TEXT)
_NOT_PROSE = re.compile(r"[<>@#\[\]\n]|://|www\.")


def wording_prompt(pattern: Pattern) -> str:
    material = {
        "tradeoff": pattern.tradeoff_axis,
        "chosen": pattern.chosen_pole,
        "draft": pattern.proposed_text,
        "decisions": [each.place.excerpt for each in pattern.evidence[:EVIDENCE_SENT]],
        "decisions_the_other_way": [each.place.excerpt for each in pattern.opposed[: EVIDENCE_SENT // 2]],
    }
    return fill("judge/prompts/wording", material=json.dumps(material, ensure_ascii=False, indent=0))


def read_wording(reply: str, pattern: Pattern) -> str:
    """Empty unless it is short plain prose, backed by a real quote."""
    found = find_object(reply, "principle")
    text = found["principle"].strip() if isinstance(found["principle"], str) else ""
    quote = str(found.get("evidence_quote"))
    backed = len(words(quote)) > 1 and any(letters(quote) in letters(each.place.excerpt) for each in pattern.evidence)
    return text if backed and len(text) <= LONGEST_PRINCIPLE and not _NOT_PROSE.search(text) else ""
