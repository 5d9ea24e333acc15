"""Asks a model what breaking each principle looks like."""

import hashlib
import json
from collections.abc import Sequence

from interlore_ci.judge.prompts import fill
from interlore_ci.judge.reply import TEXT, list_of, object_schema
from interlore_ci.model.principle import Principle, Rule
from interlore_ci.rules.values import RuleReport
from interlore_ci.text.words import words

HITS_SENT = 10
_TEXTS = list_of(TEXT)
RULES_SCHEMA = object_schema(
    rules=list_of(
        object_schema(
            principles=_TEXTS, violations=_TEXTS, allowed=_TEXTS, triggers=list_of(list_of(_TEXTS)), unless=_TEXTS
        )
    ),
    skipped=_TEXTS,
)


def label(principle: Principle) -> str:
    """Names a principle in a prompt and in the reply. It changes with the text, so a late reply cannot go astray."""
    key = " ".join([principle.place.path, *words(principle.text)])
    return "P" + hashlib.sha256(key.encode("utf-8", "replace")).hexdigest()[:5]


def rules_prompt(asked: Sequence[Principle], others: Sequence[Principle], stale: Sequence[Rule]) -> str:
    """`others` are shown for their exceptions and vocabulary; `stale` so that people's edits carry over."""
    lines, section = [], None
    labelled = set(asked)
    for principle in sorted({*asked, *others}, key=lambda each: each.place):
        if section != (principle.place.path, principle.section):
            section = (principle.place.path, principle.section)
            lines += ["", f"({': '.join(filter(None, section))})"]
        text = json.dumps(f"{principle.context} {principle.text}".strip(), ensure_ascii=False)
        lines.append(f"{label(principle) if principle in labelled else '-'} {text}")
    if stale:
        lines += ["", "Rules for earlier wordings, which people may have tuned. Keep what still holds:"]
        lines += [json.dumps(_fields(rule), ensure_ascii=False) for rule in stale]
    return _request(lines)


def mend_prompt(reports: Sequence[RuleReport]) -> str:
    """For rules that did not pass `rules check`."""
    lines = [fill("rules/prompts/mend")]
    for report in reports:
        entry: dict[str, object] = {"replaces": rule_label(report.rule), **_fields(report.rule)}
        if report.missed:
            entry["misses"] = report.missed
        if report.false_alarms:
            entry["wrongly_fires_on"] = report.false_alarms
        if report.noisy:
            entry["often_fires_on"] = [hit.excerpt for hit in report.past_hits[:HITS_SENT]]
        lines.append(json.dumps(entry, ensure_ascii=False))
    return _request(lines)


def rule_label(rule: Rule) -> str:
    """Names a rule in a prompt. It changes with any edit, so a reply cannot replace a rule that was edited since."""
    return "R" + hashlib.sha256(ascii(rule).encode()).hexdigest()[:5]


def _fields(rule: Rule) -> dict[str, object]:
    return {name: getattr(rule, name) for name in ("quotes", "triggers", "unless", "violations", "allowed")}


def _request(lines: Sequence[str]) -> str:
    return fill("rules/prompts/rules", material="\n".join(lines).strip())
