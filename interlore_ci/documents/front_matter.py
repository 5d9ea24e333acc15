"""Reads the metadata between two rules at the top of a file. The parsers load only for a file that has some."""

import re
from typing import Any, NamedTuple

from interlore_ci.model.errors import BadFileError

GLOB_KEYS = ("globs", "paths", "applyto", "filematchpattern")
_BOUNDARIES = {"---": r"(?m)^(?:---|\.\.\.)[ \t]*$", "+++": r"(?m)^\+\+\+[ \t]*$"}
_KEY = r"""["']?(\w[\w .\-/]{0,60}?)["']?[ \t]{0,40}[:=](?:[ \t]+|$|(?<==))"""
# Values that people leave unquoted, though YAML would refuse or cut them.
_NEEDS_QUOTES = (
    rf"(?im)^((?:{'|'.join(GLOB_KEYS)}): +| *- +)([*{{].*)$",  # globs: *.ts
    r"(?m)^([\w -]{1,60}: +| *- +)((?!['\"|>\[{])(?=.*#\w).*)$",  # ticket: #12
    r"(?m)^([\w -]{1,60}: +| *- +)(\[(?=[^\]\n]*\] ?[^\s#,\]]).*)$",  # supersedes: [ADR 1](0001.md)
)
_JSON = (
    r'(?s)\s*+(?:(?P<bare>\{\s*+"(?:[^\n]*\}(?=\n|$)(?<!\{\})(?!\n\})|.*?\n\}))'
    r'|(?:;;;|---(?:json)?)\n(?P<ruled>\{\s*+".*?)\n(?:;;;|---)|;;;\n(?P<open>.*?)\n;;;)'
)
_YAML_SYNTAX = tuple("{&*!|>%@`")


class FrontMatter(NamedTuple):
    fields: dict[str, str]  # keys in lower case; values as typed; a list's values are joined by commas
    body: str  # blank lines stand where the front matter was, so line numbers hold
    problem: str = ""


def split_front_matter(text: str) -> FrontMatter:
    """The fields of YAML, TOML or JSON front matter, and the text after it."""
    stripped = text.lstrip("\n \t")
    if stripped.startswith(("{", ";;;", "---json", "---\n{")):
        found = _split_json(text)
        if found:
            return found
    rule = stripped[:3]
    if rule not in _BOUNDARIES:
        return FrontMatter({}, text)

    from frontmatter.default_handlers import YAMLHandler

    handler = YAMLHandler(fm_boundary=re.compile(_BOUNDARIES[rule]))
    if not handler.detect(stripped):
        return FrontMatter({}, text)
    try:
        header, content = handler.split(stripped)
    except ValueError:  # no second rule
        return FrontMatter({}, text)
    if not _is_metadata(header.split("\n")):
        return FrontMatter({}, text)
    body = "\n" * (text.count("\n") - content.count("\n")) + content
    header = "\n" * text.count("\n", 0, len(text) - len(stripped)) + header  # so that errors give the file's lines
    read = _read_toml if rule == "+++" else _read_yaml
    try:
        return FrontMatter(read(header), body)
    except BadFileError as error:
        where = f" on line {error.line}" if error.line else ""
        problem = f"front matter{where}: {error.cause}; its readable fields were kept"
        return FrontMatter(_readable_fields(header), body, problem)


def _split_json(text: str) -> FrontMatter | None:
    """An object at the top: bare, or between rules."""
    found = re.match(_JSON, text)
    if not found:
        return None
    import json

    header = found["bare"] or found["ruled"] or f"{{{found['open']}}}"
    body = "\n" * found[0].count("\n") + text[found.end() :]
    try:
        return FrontMatter(_flattened(json.loads(header, parse_int=str, parse_float=str)), body)
    except (ValueError, RecursionError):
        pairs = re.findall(r'"([\w -]{1,60})" ?: ?"([^"\n]*)"', header)
        fields = {key.lower(): value for key, value in reversed(pairs)}
        return FrontMatter(fields, body, "front matter: not valid JSON; its readable fields were kept")


def _is_metadata(lines: list[str]) -> bool:
    """Whether the lines are fields. Prose between two rules is body text, even where it holds a colon."""
    outer = [line for line in lines if line.strip() and line[0] not in " \t#-[]"]
    if not outer:
        return not any(line.strip() and not line.startswith("#") for line in lines)
    if len(outer) == 1 and outer[0][0].isupper() and outer[0].rstrip().endswith("."):
        return False
    keys = []
    for line in outer:
        found = re.match(_KEY, line)
        if found:
            keys.append(found[1])
    return len(keys) * 2 > len(outer) and any(key.count(" ") < 2 for key in keys)


def _read_toml(header: str) -> dict[str, str]:
    import tomllib

    try:
        return _flattened(tomllib.loads(header))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadFileError("", None, f"not valid TOML: {error}") from None


def _read_yaml(header: str) -> dict[str, str]:
    from interlore_ci.documents.safe_yaml import load_yaml

    for pattern in _NEEDS_QUOTES:
        header = re.sub(pattern, _quoted, header)
    return _flattened(load_yaml("", header, as_typed=True))


def _quoted(line: re.Match[str]) -> str:
    value = line[2].partition(" # ")[0].strip().replace("'", "''")
    return f"{line[1]}'{value}'"


def _readable_fields(header: str) -> dict[str, str]:
    """The fields of broken front matter, read one by one. Of two with one key, the first counts."""
    fields: dict[str, str] = {}
    for entry in re.split(r"\n(?=[^\s-])", header):
        key = re.match(_KEY, entry.partition("\n")[0])
        if not key:
            continue
        value = entry[key.end() :]
        try:
            fields = _read_yaml(f"{key[1]}: {value}") | fields
        except BadFileError:
            if not value.startswith(_YAML_SYNTAX):  # `title: Queues: a history`
                fields.setdefault(key[1].lower(), " ".join(value.split()).strip("\"'"))
    return fields


def _flattened(loaded: Any) -> dict[str, str]:
    """Each value as text. Metadata one level down (`meta: {status: ...}`) counts, but never hides a top-level key."""
    if not isinstance(loaded, dict):
        return {}
    fields: dict[str, str] = {}
    for key, value in loaded.items():
        if isinstance(value, dict):
            for inner_key, inner_value in value.items():
                fields.setdefault(str(inner_key).lower(), _as_text(inner_value))
        fields[str(key).lower()] = _as_text(value)
    return {key: value for key, value in fields.items() if value}


def _as_text(value: Any) -> str:
    if value is None or isinstance(value, dict):
        return ""
    if not isinstance(value, list):
        return str(value).strip()
    items = []
    for item in value:
        if isinstance(item, dict):  # to YAML, `- F1: Export` is a mapping
            items += [f"{key}: {_as_text(inner)}" for key, inner in item.items()]
        else:
            items.append(_as_text(item))
    return ", ".join(filter(None, items))
