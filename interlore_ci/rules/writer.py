"""Changes `.interlore/rules.yaml` in place, so that people's comments and layout stay."""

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
    text = decode(data or b"") if (data or b"").strip() else _NEW_FILE
    old = load_yaml(RULES_PATH, text) or {}
    kept = [rule for number, rule in enumerate(old.get("rules") or ()) if number not in dropped]
    additions: dict[str, list[Any]] = {"rules": [_entry(rule) for rule in added], "skipped": list(skipped)}
    wanted = old | {"rules": kept + additions["rules"], "skipped": [*(old.get("skipped") or ()), *skipped]}
    try:
        edited = _without(text.removesuffix("\n") + "\n", dropped)
        for key, items in additions.items():
            edited = _appended(edited, key, items) if items else edited
        if _stated(load_yaml(RULES_PATH, edited)) == _stated(wanted):
            return (edited.replace("\n", "\r\n") if b"\r\n" in (data or b"") else edited).encode()
    except (BadFileError, yaml.YAMLError):
        pass
    return dump_yaml(_stated(wanted))  # it was written as JSON, or in another style that lines cannot be added to


def _entry(rule: Rule) -> dict[str, Any]:
    entry = {
        name: list(getattr(rule, name)) for name in ("quotes", "triggers", "unless", "violations", "allowed", "paths")
    }
    entry["triggers"] = [[list(group) for group in trigger] for trigger in rule.triggers]
    return _stated({"path": rule.path} | entry)


def _stated(mapping: dict[str, Any] | None) -> dict[str, Any]:
    return {key: value for key, value in (mapping or {}).items() if value}


def _items(text: str, key: str) -> tuple[Any, list[Any]]:
    top = yaml.compose(text, yaml.SafeLoader)
    name, value = next(((k, v) for k, v in (top.value if top else ()) if k.value == key), (None, None))
    return name, value.value if isinstance(value, yaml.SequenceNode) else []


def _last_line(node: Any) -> int:
    """A block's own end mark lies past the comments that belong to whatever follows it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return int(node.end_mark.line - (node.end_mark.column == 0))


def _without(text: str, dropped: Collection[int]) -> str:
    lines = text.split("\n")
    for number, item in reversed(list(enumerate(_items(text, "rules")[1]))):
        if number in dropped:
            del lines[item.start_mark.line : _last_line(item) + 1]
    return "\n".join(lines)


def _appended(text: str, key: str, new: list[Any]) -> str:
    lines, (name, items) = text.split("\n"), _items(text, key)
    if not name:
        at, indent = len(lines), "  "
        lines[-1:] = [f"{key}:", ""]
    elif items:
        at, indent = _last_line(items[-1]) + 1, lines[items[0].start_mark.line].partition("-")[0]
    else:
        at, indent = name.start_mark.line + 1, "  "
        lines[at - 1] = lines[at - 1].replace(" []", "", 1)
    lines[at:at] = [indent + line for item in new for line in _item_lines(item)]
    return "\n".join(lines)


def _item_lines(item: str | dict[str, Any]) -> list[str]:
    """Each group of phrases takes one line, and so does each example."""
    if isinstance(item, str):
        return [f"- {_flow([item])[1:-1]}"]
    lines = []
    for key, value in item.items():
        if key == "triggers":
            lines.append("triggers:")
            lines += (f"  {' ' if n else '-'} - {_flow(group)}" for each in value for n, group in enumerate(each))
        elif key in ("quotes", "violations", "allowed"):
            lines += [f"{key}:", *(f"  {_item_lines(each)[0]}" for each in value)]
        else:
            lines.append(f"{key}: {_flow(value) if isinstance(value, list) else _flow([value])[1:-1]}")
    return [f"- {lines[0]}", *(f"  {line}" for line in lines[1:])]


def _flow(values: list[str]) -> str:
    return yaml.safe_dump(values, default_flow_style=True, allow_unicode=True, width=1 << 20).strip()
