"""The metadata between two rules at the top of a file."""

import re
from typing import Any, NamedTuple

from interlore_ci.model.errors import BadFileError

GLOB_KEYS = ("globs", "paths", "applyto", "filematchpattern")  # agents take `globs: *.ts`, though YAML does not
_FIELD = re.compile(r"""["']?([^\W][\w .\-/]{0,60}?)["']?[ \t]{0,40}[:=](?:[ \t]+|$|(?<==))""")
_CLOSERS = {"---": ("---", "..."), "+++": ("+++",)}
_LONGEST_VALUE = 4000
_YAML_SYNTAX = tuple("{&*!|>%@`")


class FrontMatter(NamedTuple):
    fields: dict[str, str]  # keys in lower case; a list's values are joined by commas
    body: str  # blank lines stand where the front matter was, so line numbers hold
    problem: str = ""


def split_front_matter(text: str) -> FrontMatter:
    start = len(text) - len(text.lstrip("\n \t"))
    rule = text[start : start + 3]
    if rule not in _CLOSERS:
        return FrontMatter({}, text)
    lines = text.split("\n")
    first = text.count("\n", 0, start)
    last = next((n for n in range(first + 1, len(lines)) if lines[n].rstrip() in _CLOSERS[rule]), None)
    if lines[first].strip() != rule or last is None or not _is_metadata(lines[first + 1 : last]):
        return FrontMatter({}, text)
    body = "\n" * (last + 1) + "\n".join(lines[last + 1 :])
    fields, is_simple = _read_lines(lines[first + 1 : last])
    if is_simple or rule == "+++":
        return FrontMatter(fields, body)
    try:
        return FrontMatter(_read_yaml("\n".join(lines[first : last + 1])) | fields, body)
    except BadFileError as error:
        where = f" on line {first + error.line}" if error.line else ""
        return FrontMatter(fields, body, f"front matter{where}: {error.cause}; its readable fields were kept")


def _is_metadata(lines: list[str]) -> bool:
    """Prose between two rules is body text, even where it holds a colon."""
    outer = [line for line in lines if line.strip() and line[0] not in " \t#-[]"]
    keys = [found[1] for line in outer if (found := _FIELD.match(line))]
    if not outer:
        return not any(line.strip() and not line.startswith("#") for line in lines)
    is_sentence = len(outer) == 1 and outer[0][0].isupper() and outer[0].rstrip().endswith(".")
    return len(keys) * 2 > len(outer) and not is_sentence and any(key.count(" ") < 2 for key in keys)


def _read_lines(lines: list[str]) -> tuple[dict[str, str], bool]:
    """The fields that need no YAML parser, and whether that was all of them. Values stay as typed: `0010`, `on`."""
    values: dict[str, list[str]] = {}
    current: list[str] = []
    is_simple = True
    for line in lines:
        stripped = line.strip()
        if not stripped or stripped[0] == "#":
            continue
        if found := _FIELD.match(line):
            value = line[found.end() :].strip()
            is_simple &= found[1].lower() not in values
            current = values.setdefault(found[1].lower(), []) if found[1].lower() not in values else []
            if value.startswith(_YAML_SYNTAX) and not (found[1].lower() in GLOB_KEYS and value[0] in "*{"):
                is_simple, current = False, []
            elif value:
                is_simple &= value[0] in "\"'[" or ": " not in value
                current += _scalars(value)
        elif stripped.startswith("- "):
            current += _scalars(stripped[2:].strip())
        elif line[0] == " " and current:
            current[-1] = f"{current[-1]} {stripped}"[:_LONGEST_VALUE]
        else:
            is_simple = False
    return {key: ", ".join(found) for key, found in values.items() if found}, is_simple


def _scalars(value: str) -> list[str]:
    if value[:1] in ("'", '"'):
        return [value[1:].rpartition(value[0])[0] or value.strip(value[0])]
    value = value.partition(" # ")[0].strip()
    if value.startswith("[") and value.endswith("]"):
        return [item for part in value[1:-1].split(",") if (item := part.strip(" \"'"))]
    return [] if value in ("null", "~") else [value]


def _read_yaml(block: str) -> dict[str, str]:
    from frontmatter.default_handlers import YAMLHandler

    from interlore_ci.documents.safe_yaml import load_yaml

    # `frontmatter.loads` would pass the keys as arguments, so that `content:` and `1:` raise.
    loaded = load_yaml("", YAMLHandler().split(block.removesuffix("...").lstrip() + "\n---\n")[0])
    fields: dict[str, str] = {}
    for key, value in loaded.items() if isinstance(loaded, dict) else ():
        # Metadata nested one level down (`meta: {status: ...}`) counts, but never hides a top-level key.
        nested = value if isinstance(value, dict) else {}
        fields = {str(name).lower(): _as_text(inner) for name, inner in nested.items()} | fields
        fields[str(key).lower()] = _as_text(value)
    return {key: value for key, value in fields.items() if value}


def _as_text(value: Any) -> str:
    items = value if isinstance(value, list) else [value]
    return ", ".join(str(item).strip() for item in items if isinstance(item, str | int | float))
