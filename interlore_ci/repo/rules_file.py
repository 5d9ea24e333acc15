"""`.interlore/rules.yaml`."""

from difflib import get_close_matches
from typing import Any, NoReturn

from interlore_ci.documents.safe_yaml import line_of, load_yaml
from interlore_ci.model.config import RULES_PATH
from interlore_ci.model.errors import BadFileError
from interlore_ci.model.principle import Rule, Trigger

VERSION = 1
_RULE_KEYS = ("path", "quotes", "triggers", "unless", "violations", "allowed", "paths")
_TRIGGER_SHAPE = "a trigger is a list of groups, each a list of phrases: - [[migration, cutover], [big-bang]]"

_Keys = tuple[str | int, ...]


def parse_rules(data: bytes, path: str = RULES_PATH) -> tuple[Rule, ...]:
    """The file's rules, or BadFileError with the line of the first fault."""
    return _Parser(path, data).rules()


def parse_skipped(data: bytes, path: str = RULES_PATH) -> tuple[str, ...]:
    """The principles that were found to need no rule, so that nobody is asked about them again."""
    return _Parser(path, data).texts(("skipped",), (load_yaml(path, data) or {}).get("skipped"))


class _Parser:
    def __init__(self, path: str, data: bytes) -> None:
        self.path, self.data = path, data

    def fail(self, keys: _Keys, cause: str) -> NoReturn:
        raise BadFileError(self.path, line_of(self.path, self.data, keys), cause)

    def rules(self) -> tuple[Rule, ...]:
        top = load_yaml(self.path, self.data)
        if top is None:
            return ()
        self.check_keys((), top, ("version", "rules", "skipped"))
        if str(top.get("version", VERSION)) not in (f"{VERSION}", f"{VERSION}.0"):
            self.fail(("version",), f"this interlore reads version {VERSION}, not {top['version']}")
        entries = [] if top.get("rules") is None else top["rules"]
        if not isinstance(entries, list):
            self.fail(("rules",), "'rules' must be a list; start each rule with '- '")
        return tuple(self.rule(("rules", number), entry) for number, entry in enumerate(entries))

    def check_keys(self, keys: _Keys, value: Any, known: tuple[str, ...]) -> None:
        if not isinstance(value, dict):
            self.fail(keys, f"expected a mapping with the keys {', '.join(known)}")
        for key in value:
            if key not in known:
                nearest = get_close_matches(str(key).lower(), known, 1, 0.0)[0]
                self.fail((*keys, str(key)), f"unknown key '{key}'; did you mean '{nearest}'?")

    def rule(self, keys: _Keys, entry: Any) -> Rule:
        self.check_keys(keys, entry, _RULE_KEYS)
        for key in ("path", "quotes", "triggers"):
            if not entry.get(key):
                self.fail((*keys, key), f"a rule needs '{key}'")
        if not isinstance(entry["triggers"], list):
            self.fail((*keys, "triggers"), _TRIGGER_SHAPE)
        lists = ("quotes", "unless", "violations", "allowed", "paths")
        quotes, *optional = (self.texts((*keys, key), entry.get(key)) for key in lists)
        triggers = tuple(self.trigger((*keys, "triggers", n), value) for n, value in enumerate(entry["triggers"]))
        path = self.text((*keys, "path"), entry["path"]).replace("\\", "/").removeprefix("./").lstrip("/")
        unless, violations, allowed, paths = optional
        return Rule(path, quotes, triggers, unless, violations, allowed, paths)

    def trigger(self, keys: _Keys, value: Any) -> Trigger:
        if not isinstance(value, list):
            return (self.group(keys, value),)
        # [a, b] could mean either phrase or both, and a wrong guess would make the rule noisy or deaf.
        if not value or (len(value) > 1 and not any(isinstance(group, list) for group in value)):
            self.fail(keys, "write [[a, b]] for either phrase, or [[a], [b]] for both")
        return tuple(self.group((*keys, number), group) for number, group in enumerate(value))

    def group(self, keys: _Keys, value: Any) -> tuple[str, ...]:
        if value == []:
            self.fail(keys, "an empty group can never match")
        value = value if isinstance(value, list) else [value]
        phrases = tuple(self.phrase((*keys, number), phrase) for number, phrase in enumerate(value))
        if not any(map(str.isalnum, "".join(phrases))):
            self.fail(keys, "this group has no word to match; punctuation is ignored")
        return phrases

    def phrase(self, keys: _Keys, value: Any) -> str:
        if isinstance(value, list):
            self.fail(keys, f"this list is nested too deeply; {_TRIGGER_SHAPE}")
        return self.text(keys, value)

    def texts(self, keys: _Keys, value: Any) -> tuple[str, ...]:
        if isinstance(value, list):
            return tuple(self.text((*keys, number), item) for number, item in enumerate(value))
        return () if value is None else (self.text(keys, value),)

    def text(self, keys: _Keys, value: Any) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int):
            self.fail(keys, "expected text; put it in quotes if it holds ': ', is a decimal, or is a word like 'no'")
        if not str(value).strip():
            self.fail(keys, "this text is empty")
        return str(value)
