"""YAML from users, loaded with guards against PyYAML's traps. Import it only on need: it is slow to load."""

import re
from collections.abc import Sequence
from typing import Any

import yaml

from interlore_ci.documents.encoding import decode
from interlore_ci.model.errors import BadFileError, UnreadableDocumentError

MAX_DEPTH = 40
MAX_ALIASED_NODES = 50_000

_Base: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
_FENCE = re.compile(r"^```[a-z]{0,8}$", re.MULTILINE)
_STR = "tag:yaml.org,2002:str"
_MERGE = "tag:yaml.org,2002:merge"


class _Loader(_Base):  # type: ignore[misc]
    """Dates stay as they were typed, and a repeated key is an error instead of a silent loss."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        pairs = node.value if isinstance(node, yaml.MappingNode) else ()
        for key, _ in pairs:
            if isinstance(key, yaml.ScalarNode) and key.tag != _MERGE:
                if key.value in seen:
                    raise yaml.MarkedYAMLError(None, None, f"the key '{key.value}' is there twice", key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: loader.construct_scalar(node))


class _AsTypedLoader(_Loader):
    """Numbers and truth values stay as they were typed too: `0010`, `on`."""


for _tag in ("int", "float", "bool", "value"):
    _AsTypedLoader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda loader, node: loader.construct_scalar(node))


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_list(self, items: list[object]) -> Any:
        of_words = all(isinstance(item, str) and " " not in item for item in items)
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=of_words)

    def represent_str(self, text: str) -> Any:
        """A file name that is not UTF-8 holds lone surrogates, which YAML cannot."""
        return yaml.ScalarNode(_STR, text if text.isascii() else text.encode("utf-8", "backslashreplace").decode())


_Dumper.add_representer(list, _Dumper.represent_list)
_Dumper.add_representer(str, _Dumper.represent_str)


def load_yaml(path: str, data: bytes | str, as_typed: bool = False) -> Any:
    """The file's value, or BadFileError with its line. With `as_typed`, every scalar but null is a string."""
    text = yaml_text(path, data)
    try:
        _check_limits(path, text)
        return yaml.load(text, _AsTypedLoader if as_typed else _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        if mark:
            line = min(mark.line + 1, text.rstrip("\n").count("\n") + 1)
        else:
            line = None
        raise BadFileError(path, line, _cause(error, text, line or 1)) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise BadFileError(path, line, "not valid YAML: it holds a control character") from None
    except (yaml.YAMLError, ValueError, TypeError, KeyError) as error:
        raise BadFileError(path, None, f"not valid YAML: {error}") from None


def dump_yaml(value: object) -> bytes:
    """Keys keep their order, and a long text stays on one line, so that a change is one line of a diff."""
    return str(yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1 << 20)).encode()


def compose_yaml(path: str, data: bytes | str) -> Any:
    """The file's nodes, which know their lines. Raises as `load_yaml` does."""
    load_yaml(path, data)
    return yaml.compose(yaml_text(path, data), _Base)


def line_of(path: str, data: bytes | str, keys: Sequence[str | int]) -> int:
    """The line of the value that `keys` lead to, or of the nearest one above it. For text that `load_yaml` took."""
    node, line = yaml.compose(yaml_text(path, data), _Base), 1
    for key in keys:
        if isinstance(node, yaml.SequenceNode) and isinstance(key, int) and key < len(node.value):
            marker = node = node.value[key]
        elif isinstance(node, yaml.MappingNode):
            pairs = [pair for pair in node.value if _same_key(pair[0], key)]
            if not pairs:
                break
            marker, node = pairs[0]
        else:
            break
        line = marker.start_mark.line + 1
    return line


def _same_key(node: Any, key: str | int) -> bool:
    return str(node.value).lower() == str(key).lower()


def yaml_text(path: str, data: bytes | str) -> str:
    try:
        text = data if isinstance(data, str) else decode(data)
    except UnreadableDocumentError as error:
        raise BadFileError(path, None, str(error)) from None
    # What editors and chats do to YAML. No line moves, and a text that is valid as it stands is left alone.
    mended = _FENCE.sub("", _INDENT.sub(lambda found: found[0].replace("\t", "  "), text.replace("\xa0", " ")))
    if mended != text and not _parses(path, text) and _parses(path, mended):
        return mended
    return text


def _parses(path: str, text: str) -> bool:
    try:
        _check_limits(path, text)
    except yaml.YAMLError:
        return False
    return True


def _cause(error: yaml.MarkedYAMLError, text: str, number: int) -> str:
    line = text.split("\n")[number - 1]
    if "\t" in line[: len(line) - len(line.lstrip())]:
        return "not valid YAML: the line is indented with a tab; use spaces"
    if line.lstrip("- ").startswith("*") or ": *" in line or "[*" in line:
        return "not valid YAML: a value that starts with * needs quotes"
    if "\n<<<<<<< " in f"\n{text}":
        return "it holds merge conflict markers; resolve the conflict first"
    return f"not valid YAML: {error.problem}"


def _check_limits(path: str, text: str) -> None:
    """Walk the events, which builds nothing, before deep nesting or aliases can exhaust the loader."""
    sizes: dict[str, int] = {}
    open_nodes: list[tuple[str | None, int]] = []
    total = aliased = 0
    for event in yaml.parse(text, _Base):
        line = event.start_mark.line + 1 if event.start_mark else None
        if isinstance(event, yaml.AliasEvent):
            size = sizes.get(event.anchor or "", 1)
            total, aliased = total + size, aliased + size
            if aliased > MAX_ALIASED_NODES:
                raise BadFileError(path, line, f"its aliases expand to more than {MAX_ALIASED_NODES} values")
        elif isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append((event.anchor, total))
            if event.anchor:
                sizes[event.anchor] = MAX_ALIASED_NODES + 1  # an alias inside its own anchor never ends
            if len(open_nodes) > MAX_DEPTH:
                raise BadFileError(path, line, f"it is nested more than {MAX_DEPTH} levels deep")
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = open_nodes.pop()
            sizes[anchor or ""] = total - start + 1
        total += 1
