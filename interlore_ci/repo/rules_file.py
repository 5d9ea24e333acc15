"""Reads `.interlore/rules.yaml`. rules.schema.json gives its shape."""

from typing import Any

from interlore_ci.documents.safe_yaml import line_of
from interlore_ci.model.config import RULES_PATH
from interlore_ci.model.errors import BadFileError
from interlore_ci.model.principle import Rule, Trigger
from interlore_ci.repo.schema import load_checked

VERSION = 1


def parse_rules(data: bytes, path: str = RULES_PATH) -> tuple[Rule, ...]:
    """The file's rules, or BadFileError with the line of the first fault."""
    rules = []
    for number, entry in enumerate(load_checked(path, data, "repo/rules").get("rules") or ()):
        for position, trigger in enumerate(entry["triggers"]):
            fault = _fault(trigger)
            if fault:
                raise BadFileError(path, line_of(path, data, ("rules", number, "triggers", position)), fault)
        rules.append(_rule(entry))
    return tuple(rules)


def parse_skipped(data: bytes, path: str = RULES_PATH) -> tuple[str, ...]:
    """The principles that were found to need no rule, so that nobody is asked about them again."""
    return _texts(load_checked(path, data, "repo/rules").get("skipped"))


def _rule(entry: dict[str, Any]) -> Rule:
    return Rule(
        path=str(entry["path"]).replace("\\", "/").removeprefix("./").lstrip("/"),
        quotes=_texts(entry["quotes"]),
        triggers=tuple(map(_trigger, entry["triggers"])),
        unless=_texts(entry.get("unless")),
        violations=_texts(entry.get("violations")),
        allowed=_texts(entry.get("allowed")),
        paths=_texts(entry.get("paths")),
    )


def _fault(trigger: Any) -> str | None:
    """What is wrong with a trigger that fits the schema."""
    groups = _listed(trigger)
    # [a, b] could mean either phrase or both, and a wrong guess would make the rule noisy or deaf.
    if len(groups) != 1 and not any(isinstance(group, list) for group in groups):
        return "write [[a, b]] for either phrase, or [[a], [b]] for both"
    for phrases in _trigger(trigger):
        if not any(map(str.isalnum, "".join(phrases))):
            return "a group has no word to match; punctuation is ignored"
    return None


def _trigger(value: Any) -> Trigger:
    return tuple(map(_texts, _listed(value)))


def _texts(value: Any) -> tuple[str, ...]:
    return tuple(map(str, _listed(value)))


def _listed(value: Any) -> list[Any]:
    """A single value stands for a list of one."""
    if value is None:
        return []
    if isinstance(value, list):
        return value
    return [value]
