"""Writes a changed value in place of a YAML file that people edit, keeping their comments and spellings.

Both are noted by their address in the old text, and put back at that address in the new one. Import it only on need.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import yaml
from yaml.constructor import SafeConstructor
from yaml.representer import SafeRepresenter

from interlore_ci.documents.safe_yaml import compose_yaml, yaml_text

Address = tuple[object, ...]

_NAMING_KEYS = ("finding", "id", "path", "tradeoff_axis")  # the first that an entry of a list has tells it from others
_BLOCK_DEPTH = 3  # mappings below this depth take one line each
_LINE_BREAK = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
_COMMENT = re.compile(r"(?<!\S)#.*")
_DUMPER: Any = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
_END: Address = ("the end of the file",)


def plain_yaml(value: object) -> bytes:
    """`value` as compact YAML."""
    return _text(_node(value, 0)).encode()


def rewrite_yaml(path: str, value: object, old_versions: Sequence[bytes]) -> bytes:
    """`value` as compact YAML, with what people wrote in the old versions of the file."""
    notes = _Notes()
    for data in old_versions:
        notes.take(path, data)
    node = _node(value, 0)
    for address, _, new in _walk(node):
        notes.respell(address, new)
    text = notes.with_comments(path, _text(node))
    if any(b"\r\n" in data for data in old_versions):
        text = text.replace("\n", "\r\n")
    return text.encode()


def _text(node: Any) -> str:
    _unfold_times(node)
    return str(yaml.serialize(node, Dumper=_DUMPER, allow_unicode=True, width=1 << 20))


class _Notes:
    def __init__(self) -> None:
        self._scalars: dict[Address, Any] = {}
        self._above: dict[Address, list[str]] = {}
        self._beside: dict[Address, list[str]] = {}

    def take(self, path: str, data: bytes) -> None:
        lines = _LINE_BREAK.split(yaml_text(path, data))
        entries = list(_walk(compose_yaml(path, data)))
        starts: dict[int, Address] = {}
        for address, start, node in entries:
            starts.setdefault(start.start_mark.line, address)
            if isinstance(node, yaml.ScalarNode):
                self._scalars.setdefault(address, node)
        code = _without_scalars(lines, entries)
        above: dict[Address, list[str]] = {}
        beside: dict[Address, list[str]] = {}
        waiting: list[str] = []
        for number, line in enumerate(lines):
            found = _COMMENT.search(code[number])
            comment = [line[found.start() :].rstrip()] if found else []
            if number in starts:
                above[starts[number]], beside[starts[number]] = waiting, comment
                waiting = []
            else:
                waiting += comment
        above[_END] = waiting
        _add_new(self._above, above)
        _add_new(self._beside, beside)

    def respell(self, address: Address, node: Any) -> None:
        """Give a scalar its old spelling, if that still means the same."""
        old = self._scalars.get(address)
        if old is None or not isinstance(node, yaml.ScalarNode):
            return
        if repr(_constructed(old)) == repr(_constructed(node)):
            node.tag, node.value = old.tag, old.value
            if old.style:
                node.style = old.style if old.style in "|>" else node.style or old.style

    def with_comments(self, path: str, text: str) -> str:
        """A comment whose address has gone moves to the nearest one above it that is left."""
        if not any((*self._above.values(), *self._beside.values())):
            return text
        lines = _LINE_BREAK.split(text)
        numbers = {address: start.start_mark.line for address, start, _ in _walk(compose_yaml(path, text))}
        numbers |= {(): 0, _END: len(lines) - 1}
        for address, comments in self._beside.items():
            for comment in comments:
                lines[_line(address, numbers)] += f"  {comment}"
        above: dict[int, list[str]] = {}
        for address, comments in self._above.items():
            above.setdefault(_line(address, numbers), []).extend(comments)
        written = []
        for number, line in enumerate(lines):
            indent = line.removesuffix(line.lstrip())
            written += [indent + comment for comment in above.get(number, ())]
            written.append(line)
        return "\n".join(written)


def _node(value: object, depth: int) -> Any:
    if isinstance(value, dict):
        pairs = [(_node(key, depth + 1), _node(item, depth + 1)) for key, item in value.items()]
        return yaml.MappingNode("tag:yaml.org,2002:map", pairs, flow_style=depth >= _BLOCK_DEPTH)
    if isinstance(value, list | tuple):
        of_words = all(isinstance(item, str) and " " not in item for item in value)
        return yaml.SequenceNode(
            "tag:yaml.org,2002:seq", [_node(item, depth + 1) for item in value], flow_style=of_words
        )
    if isinstance(value, str):
        text = value.encode("utf-8", "backslashreplace").decode()  # a file name that is not UTF-8 has lone surrogates
        return yaml.ScalarNode("tag:yaml.org,2002:str", text, style='"' if _LINE_BREAK.search(text) else None)
    return SafeRepresenter().represent_data(value)


def _unfold_times(node: Any) -> bool:
    """Inside brackets, a value such as 12:30 would get a tag. Returns whether the node holds one."""
    if isinstance(node, yaml.ScalarNode):
        return ":" in node.value and not node.tag.endswith(":str")
    items = node.value if isinstance(node, yaml.SequenceNode) else [item for _, item in node.value]
    holders = list(filter(_unfold_times, items))
    if holders:
        node.flow_style = False
    return bool(holders)


def _walk(node: Any, address: Address = ()) -> Iterator[tuple[Address, Any, Any]]:
    """Everything below the node, in order: its address, the node with which it starts, and its value."""
    if isinstance(node, yaml.MappingNode):
        SafeConstructor().flatten_mapping(node)
        for key, item in node.value:
            own = (*address, str(_constructed(key)))
            yield (*own, None), key, key
            yield own, key, item
            yield from _walk(item, own)
    elif isinstance(node, yaml.SequenceNode):
        seen: Counter[str] = Counter()
        for item in node.value:
            name = _name(item)
            seen[name] += 1
            own = (*address, (name, seen[name]))
            yield own, item, item
            yield from _walk(item, own)


def _name(item: Any) -> str:
    if isinstance(item, yaml.MappingNode):
        fields = {str(key.value): value for key, value in item.value}
        for key in _NAMING_KEYS:
            if key in fields and not fields[key].tag.endswith(":null"):
                return str(fields[key].value)
    return ""


def _without_scalars(lines: Sequence[str], entries: Sequence[tuple[Address, Any, Any]]) -> list[str]:
    """The lines, with a filler for each text that holds a `#`."""
    code = list(lines)
    for _, _, node in entries:
        if not isinstance(node, yaml.ScalarNode) or "#" not in node.value:
            continue
        start, end = node.start_mark, node.end_mark
        first = start.line + 1 if node.style in ("|", ">") else start.line  # a block's header may have a comment
        for number in range(first, min(end.line + 1, len(code))):
            line = code[number]
            left = start.column if number == start.line else 0
            right = end.column if number == end.line else len(line)
            code[number] = line[:left] + "_" * (right - left) + line[right:]
    return code


def _add_new(kept: dict[Address, list[str]], found: dict[Address, list[str]]) -> None:
    for address, comments in found.items():
        known = kept.get(address, [])
        kept[address] = known + [comment for comment in comments if comment not in known]


def _line(address: Address, numbers: dict[Address, int]) -> int:
    while address not in numbers:
        address = address[:-1]
    return numbers[address]


def _constructed(node: Any) -> object:
    """Its value as `load_yaml` reads it."""
    if node.tag.endswith(":timestamp"):
        return node.value
    return SafeConstructor().construct_object(node)
