"""`rules prompt`, `import` and `compile`: from principles to rules, by way of a model."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from interlore_ci.detectors.principles import baseline_of, principles_without_rule, unruled_principles
from interlore_ci.detectors.rules.binding import fires, locate
from interlore_ci.documents.safe_yaml import load_yaml
from interlore_ci.judge.backend import JudgeError
from interlore_ci.judge.reply import find_object
from interlore_ci.judge.session import JudgeSession
from interlore_ci.model.config import RULES_PATH, matches
from interlore_ci.model.document import shorten
from interlore_ci.model.errors import BadFileError, UsageError
from interlore_ci.model.principle import Principle, Rule
from interlore_ci.repo.files import read_file, write_atomic
from interlore_ci.repo.rules_file import parse_rules
from interlore_ci.repo.snapshot import Snapshot
from interlore_ci.rules.request import RULES_SCHEMA, label, rule_label, rules_prompt
from interlore_ci.rules.writer import edit_rules

PRINCIPLES_A_CALL = 20  # more, and the reply outgrows what most models will write
_RULE_FIELDS = ("triggers", "unless", "violations", "allowed", "paths")
_FENCED = re.compile(r"^```[a-z]{0,8}\n(.*?)^```", re.DOTALL | re.MULTILINE)


class Imported(NamedTuple):
    added: int
    skipped: int  # principles that the model found no rule for
    removed: int  # stale or replaced
    refused: list[str]  # each with its cause
    remaining: int  # principles that still have no rule


def prompt_for(snapshot: Snapshot, asked: Sequence[Principle]) -> str:
    baseline = baseline_of(snapshot)
    if not baseline.principles:
        raise UsageError("no principles were found; write a PHILOSOPHY.md, or name your file in the config")
    texts = {principle.text for principle in asked}
    restated = [principle for principle in baseline.principles if principle.restates in texts]
    excluded = snapshot.config.judge_exclude

    def sendable(principles: Sequence[Principle]) -> list[Principle]:
        return [principle for principle in principles if not matches(principle.place.path, excluded)]

    stale = [rule for rule in baseline.stale if not matches(rule.path, excluded)]
    return rules_prompt(sendable([*asked, *restated]), sendable(baseline.principles), stale)


def read_reply(name: str, text: str) -> dict[str, Any]:
    """JSON anywhere in a chat's answer, or YAML in the form of the rules file."""
    try:
        reply: Any = find_object(text, "rules")
    except JudgeError as error:
        fenced = _FENCED.search(text)
        try:
            reply = load_yaml(name, fenced[1] if fenced else text)
        except BadFileError as broken:
            raise BadFileError(name, broken.line, f"{error}, and it is {broken.cause}; was it cut off?") from None
    if isinstance(reply, list):
        reply = {"rules": reply}
    if not isinstance(reply, dict) or not isinstance(reply.get("rules"), list):
        raise BadFileError(name, None, 'it holds no list of "rules"')
    return reply


def compile_rules(snapshot: Snapshot, judge: JudgeSession, prune: bool) -> Imported:
    asked, replies = unruled_principles(snapshot), []
    for start in range(0, len(asked), PRINCIPLES_A_CALL)[: judge.limits.calls]:
        prompt = prompt_for(snapshot, asked[start : start + PRINCIPLES_A_CALL])
        replies.append(judge.ask(prompt, RULES_SCHEMA, lambda text: find_object(text, "rules")))
    return import_rules(snapshot, list(filter(None, replies)), prune)


def import_rules(snapshot: Snapshot, replies: Sequence[Mapping[str, Any]], prune: bool) -> Imported:
    """Add the sound rules for principles that have none. Only the reply to `--mend` replaces a rule."""
    workspace = snapshot.workspace
    by_label = {label(principle): principle for principle in baseline_of(snapshot).principles}
    replaceable = {rule_label(rule): rule for rule in baseline_of(snapshot).rules}
    outgoing = list(baseline_of(snapshot).stale) if prune else []
    added: list[Rule] = []
    refused = []
    entries = []
    skipped_labels: list[str] = []
    for reply in replies:
        entries += _listed(reply["rules"])
        skipped_labels += map(str, _listed(reply.get("skipped")))
    for number, entry in enumerate(entries, 1):
        old = None
        if isinstance(entry, dict):
            old = replaceable.get(str(entry.get("replaces")))
        if old:
            entry = entry | {"path": old.path, "quotes": old.quotes, "paths": old.paths}
        try:
            added.append(_checked(_rule(entry, by_label), snapshot, is_new=not old))
        except ValueError as error:
            refused.append(f"rule {number}: {error}")
            continue
        if old:
            outgoing.append(old)
    skipped = []
    for name in dict.fromkeys(skipped_labels):
        if by_label.get(name) in unruled_principles(snapshot):
            skipped.append(by_label[name].text)
    with workspace.lock():
        data = read_file(workspace.root, RULES_PATH)
        stored = parse_rules(data or b"")
        added = [rule for rule in dict.fromkeys(added) if rule not in stored or rule in outgoing]
        dropped = {number for number, rule in enumerate(stored) if rule in outgoing}
        if added or skipped or dropped:
            write_atomic(workspace.root, RULES_PATH, edit_rules(data, added, skipped, dropped))
    return Imported(
        len(added), len(skipped), len(dropped), refused, len(unruled_principles(Snapshot(workspace, snapshot.tree)))
    )


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _rule(entry: object, by_label: Mapping[str, Principle]) -> Rule:
    if not isinstance(entry, dict):
        raise ValueError("it is not a mapping")
    if "quotes" in entry:
        source = {"path": entry.get("path"), "quotes": entry["quotes"]}
    else:
        source = _quotes_of(_listed(entry.get("principles")), by_label)
    try:
        fields = {name: entry.get(name) for name in _RULE_FIELDS}
        return parse_rules(json.dumps({"rules": [source | fields]}, ensure_ascii=False, default=str).encode())[0]
    except BadFileError as error:
        raise ValueError(error.cause) from None


def _quotes_of(labels: Sequence[object], by_label: Mapping[str, Principle]) -> dict[str, Any]:
    """A rule's `path` and `quotes`, from the labels of its principles. All are from the first one's file."""
    source: dict[str, Any] = {}
    for name in labels:
        principle = by_label.get(str(name))
        if not principle:
            continue
        if not source:
            source = {"path": principle.place.path, "quotes": []}
        if principle.place.path == source["path"]:
            source["quotes"].append(principle.text)
    if not source:
        raise ValueError("it names no principle or rule of today's files; make a new prompt if they changed")
    return source


def _checked(rule: Rule, snapshot: Snapshot, is_new: bool) -> Rule:
    """The rule, if it is sound. Otherwise a ValueError says why it is not."""
    about = f'("{shorten(rule.quotes[0], 60)}")'
    files = snapshot.binding_documents()
    _, found = locate([rule], files, baseline_of(snapshot).principles, {})[0]
    quoted = set(found)
    if not quoted:
        raise ValueError(f"its quotes are not in the principles files {about}")
    ruled = set(baseline_of(snapshot).principles) - set(principles_without_rule(baseline_of(snapshot)))
    if is_new and quoted <= ruled:
        raise ValueError(f"its principle has a rule already, which is kept {about}")
    if rule.violations and not any(fires(rule, text) for text in rule.violations):
        raise ValueError(f"it fires on none of its own violations {about}")
    return rule
