"""Checks a YAML file against the few JSON Schema keywords that our schemas use.

The jsonschema package would add four dependencies to the hook's environment, and its errors know no lines.
"""

import difflib
import json
from collections.abc import Iterator
from typing import Any

from interlore_ci.documents.safe_yaml import line_of, load_yaml
from interlore_ci.model.errors import BadFileError
from interlore_ci.text.word_lists import package_text

Keys = tuple[str | int, ...]
Problem = tuple[Keys, str]

_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "object": ((dict,), "a mapping"),
    "array": ((list,), "a list"),
    "string": ((str,), "text"),
    "integer": ((int,), "a whole number"),
    "number": ((int, float), "a number"),
    "boolean": ((bool,), "true or false"),
}


def load_checked(path: str, data: bytes, schema_name: str) -> dict[str, Any]:
    """An empty file is an empty mapping, and a key with no value counts as absent."""
    value = load_yaml(path, data)
    schema = json.loads(package_text(f"{schema_name}.schema.json"))
    if value is None:
        return {}
    value = _tidied(value, schema, schema.get("$defs", {}))
    for keys, problem in _problems(value, schema, schema.get("$defs", {}), ()):
        name = ".".join(key for key in keys if isinstance(key, str)) or "the file"
        subject = f"an entry of {name}" if keys and isinstance(keys[-1], int) else name
        raise BadFileError(path, line_of(path, data, keys), problem.replace("{}", subject, 1))
    return dict(value)


def _resolved(schema: dict[str, Any], defs: dict[str, Any]) -> dict[str, Any]:
    return dict(defs[schema["$ref"].rpartition("/")[2]]) if "$ref" in schema else schema


def _tidied(value: Any, schema: dict[str, Any], defs: dict[str, Any]) -> Any:
    """Known keys and words in their own letter case, and a whole number without its quotes."""
    schema = _resolved(schema, defs)
    if isinstance(value, list):
        return [_tidied(item, schema.get("items", {}), defs) for item in value]
    if isinstance(value, dict) and (known := schema.get("properties")):
        names = {key: str(key).lower() for key in value if str(key).lower() in known.keys() - value.keys()}
        return {(name := names.get(key, key)): _tidied(item, known.get(name, {}), defs) for key, item in value.items()}
    if isinstance(value, str) and schema.get("type") == "integer" and value.isdecimal():
        return int(value)
    return next((word for word in schema.get("enum", ()) if str(word) == str(value).lower()), value)


def _problems(value: Any, schema: dict[str, Any], defs: dict[str, Any], keys: Keys) -> Iterator[Problem]:
    schema = _resolved(schema, defs)
    names = schema.get("type", [])
    types = [_TYPES[name] for name in ([names] if isinstance(names, str) else names)]
    if types and not any(type(value) in classes for classes, _ in types):
        yield keys, f"{{}} must be {types[0][1]}"
    elif "enum" in schema and value not in schema["enum"]:
        yield keys, f"{{}} must be {' or '.join(map(str, schema['enum']))}, not {str(value)[:40]!r}"
    elif "minimum" in schema and value < schema["minimum"]:
        yield keys, f"{{}} must be at least {schema['minimum']}"
    elif isinstance(value, str) and len(value.strip()) < schema.get("minLength", 0):
        yield keys, "{} must not be empty"
    elif isinstance(value, dict):
        yield from _mapping_problems(value, schema, defs, keys)
    elif isinstance(value, list):
        least, most = schema.get("minItems", 0), schema.get("maxItems", len(value))
        if not least <= len(value) <= most:
            yield keys, f"{{}} must list {'exactly' if least == most else 'at least'} {least}"
        for number, item in enumerate(value):
            yield from _problems(item, schema.get("items", {}), defs, (*keys, number))


def _mapping_problems(
    value: dict[Any, Any], schema: dict[str, Any], defs: dict[str, Any], keys: Keys
) -> Iterator[Problem]:
    known = schema.get("properties", {})
    for key, item in value.items():
        inner = known.get(key, schema.get("additionalProperties", {}))
        if inner is False:
            nearest = difflib.get_close_matches(str(key).lower(), known, n=1, cutoff=0)[0]
            yield (*keys, str(key)), f"unknown key '{{}}'; the nearest known one is '{nearest}'"
        elif item is not None and inner:
            yield from _problems(item, inner, defs, (*keys, str(key)))
    for key in schema.get("required", ()):
        if value.get(key) is None:
            yield keys, f"{{}} needs '{key}'"
