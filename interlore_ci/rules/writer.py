"""Changes `.interlore/rules.yaml` in place, so that people's comments and layout stay.

It adds and removes whole lines. A round trip through ruamel.yaml would lose a comment that follows a trigger
(`- - [skip, drop]`), and indent every line anew.
"""

from collections.abc import Collection, Sequence
from typing import Any

import yaml

from interlore_ci.documents.encoding import decode
from interlore_ci.documents.safe_yaml import dump_yaml, load_yaml
from interlore_ci.model.config import RULES_PATH
from interlore_ci.model.errors import BadFileError
from interlore_ci.model.principle import Rule

_NEW_FILE = """\
# What breaking each principle looks like. Edit freely; `interlore rules check` tests the result.
version: 1
"""


def edit_rules(data: bytes | None, added: Sequence[Rule], skipped: Sequence[str], dropped: Collection[int]) -> bytes:
    """The file with more rules and more skipped principles, and without the rules at the positions `dropped`."""
    data = data or b""
    text = decode(data) if data.strip() else _NEW_FILE
    old = load_yaml(RULES_PATH, text) or {}
    kept = [rule for number, rule in enumerate(old.get("rules") or ()) if number not in dropped]
    additions: dict[str, list[Any]] = {"rules": [_entry(rule) for rule in added], "skipped": list(skipped)}
    wanted = old | {"rules": kept + additions["rules"], "skipped": [*(old.get("skipped") or ()), *skipped]}
    try:
        edited = _without(text.removesuffix("\n") + "\n", dropped)
        for key, items in additions.items():
            if items:
                edited = _appended(edited, key, items)
        if _stated(load_yaml(RULES_PATH, edited)) == _stated(wanted):
            if b"\r\n" in data:
                edited = edited.replace("\n", "\r\n")
            return edited.encode()
    except (BadFileError, yaml.YAMLError):
        pass
    return dump_yaml(_stated(wanted))  # it was written as JSON, or in another style that lines cannot be added to


def _entry(rule: Rule) -> dict[str, Any]:
    entry: dict[str, Any] = {"path": rule.path, "quotes": list(rule.quotes), "triggers": []}
    for trigger in rule.triggers:
        entry["triggers"].append([list(group) for group in trigger])
    for name in ("unless", "violations", "allowed", "paths"):
        entry[name] = list(getattr(rule, name))
    return _stated(entry)


def _stated(mapping: dict[str, Any] | None) -> dict[str, Any]:
    return {key: value for key, value in (mapping or {}).items() if value}


def _items(text: str, key: str) -> tuple[Any, list[Any]]:
    """The YAML nodes of a top-level key and of the items that it lists."""
    top = yaml.compose(text, yaml.SafeLoader)
    if top is None:
        return None, []
    for name, value in top.value:
        if name.value == key:
            return name, value.value if isinstance(value, yaml.SequenceNode) else []
    return None, []


def _last_line(node: Any) -> int:
    """The line of a node's last value. A block's own end mark lies past the comments on whatever follows it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        if isinstance(node, yaml.MappingNode):
            _, node = node.value[-1]
        else:
            node = node.value[-1]
    line: int = node.end_mark.line
    if node.end_mark.column == 0:
        return line - 1
    return line


def _without(text: str, dropped: Collection[int]) -> str:
    lines = text.split("\n")
    for number, item in reversed(list(enumerate(_items(text, "rules")[1]))):
        if number in dropped:
            del lines[item.start_mark.line : _last_line(item) + 1]
    return "\n".join(lines)


def _appended(text: str, key: str, new: list[Any]) -> str:
    """The text with more items at the end of a top-level list."""
    lines = text.split("\n")
    name, items = _items(text, key)
    if not name:
        at, indent = len(lines), "  "
        lines[-1:] = [f"{key}:", ""]
    elif items:
        at, indent = _last_line(items[-1]) + 1, lines[items[0].start_mark.line].partition("-")[0]
    else:
        at, indent = name.start_mark.line + 1, "  "
        lines[at - 1] = lines[at - 1].replace(" []", "", 1)
    added = []
    for item in new:
        added += [indent + line for line in _item_lines(item)]
    return "\n".join(lines[:at] + added + lines[at:])


def _item_lines(item: str | dict[str, Any]) -> list[str]:
    """A list item as YAML. Each group of phrases takes one line, and so does each example."""
    if isinstance(item, str):
        return [f"- {_scalar(item)}"]
    lines = []
    for key, value in item.items():
        if key == "path":
            lines.append(f"- path: {_scalar(value)}")
        elif key == "triggers":
            lines.append("  triggers:")
            for first, *others in value:
                lines.append(f"    - - {_flow(first)}")
                for group in others:
                    lines.append(f"      - {_flow(group)}")
        elif key in ("quotes", "violations", "allowed"):
            lines.append(f"  {key}:")
            for text in value:
                lines.append(f"    - {_scalar(text)}")
        else:
            lines.append(f"  {key}: {_flow(value)}")
    return lines


def _scalar(text: str) -> str:
    return _flow([text])[1:-1]


def _flow(values: list[str]) -> str:
    return yaml.safe_dump(values, default_flow_style=True, allow_unicode=True, width=1 << 20).strip()
