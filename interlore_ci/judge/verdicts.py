"""A model's reply, and which of its verdicts count."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from interlore_ci.judge.backend import JudgeError
from interlore_ci.judge.passages import Passage, find_quote
from interlore_ci.judge.reply import TEXT, find_object, list_of, object_schema
from interlore_ci.model.document import shorten
from interlore_ci.text.secrets import mask_secrets

MOST_VERDICTS = 12  # a small model that is made to write a list tends to repeat itself for ever
LONGEST_QUOTE = 2000
LONGEST_REASON = 300
_FLAG = {"type": "boolean"}
_VERDICT = object_schema(decision_quote=TEXT, against_quote=TEXT, reason=TEXT, conflict=_FLAG, sure=_FLAG)
SCHEMA = object_schema(verdicts=list_of(_VERDICT) | {"maxItems": MOST_VERDICTS})


class Verdict(NamedTuple):
    passage: Passage
    quote: str
    rule: Passage
    rule_quote: str
    reason: str
    conflict: bool
    sure: bool


def read_entries(reply: str) -> list[Any]:
    """The verdicts as the model wrote them. Raises JudgeError if the reply has no such list."""
    entries = find_object(reply, "verdicts")["verdicts"]
    if not isinstance(entries, list):
        raise JudgeError('"verdicts" is not a list')
    return entries[:MOST_VERDICTS]


def verified(entries: Sequence[Any], document: Sequence[Passage], rules: Sequence[Passage]) -> list[Verdict]:
    """The verdicts whose quotes stand in those passages. Nothing else in a reply has any effect."""
    verdicts = []
    for entry in entries:
        if not isinstance(entry, dict) or not isinstance(entry.get("conflict"), bool):
            continue
        quote, rule_quote = _text(entry, "decision_quote"), _text(entry, "against_quote")
        passage, rule = find_quote(quote, document), find_quote(rule_quote, rules)
        if passage and rule and (passage.path, passage.block) != (rule.path, rule.block):
            reason = shorten(mask_secrets(_text(entry, "reason")), LONGEST_REASON)
            sure = entry.get("sure") is True
            verdicts.append(Verdict(passage, quote, rule, rule_quote, reason, entry["conflict"], sure))
    return verdicts


def _text(entry: dict[str, Any], key: str) -> str:
    value = entry.get(key)
    return value[:LONGEST_QUOTE] if isinstance(value, str) else ""
