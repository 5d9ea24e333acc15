"""Checks a YAML file against one of our JSON schemas, and words the first fault for a person.

Import it only when a file must be parsed: fastjsonschema is slow to load.
"""

import difflib
import json
from collections.abc import Callable
from functools import cache
from typing import Any

import fastjsonschema

from interlore_ci.documents.safe_yaml import line_of, load_yaml
from interlore_ci.model.errors import BadFileError
from interlore_ci.text.secrets import mask_values
from interlore_ci.text.word_lists import package_text

Keys = tuple[str | int, ...]

_TYPE_NAMES = {
    "object": "a mapping",
    "array": "a list",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
}


def load_checked(path: str, data: bytes, schema_name: str) -> dict[str, Any]:
    """The file's mapping, or BadFileError with the line and key of the first fault.

    An empty file is an empty mapping, and a key with no value counts as absent. Credentials are masked.
    """
    value = mask_values(load_yaml(path, data))
    if value is None:
        return {}
    schema = _schema(schema_name)
    defs = schema.get("$defs", {})
    value = _normalized(value, schema, defs)
    stated = _without_empty_keys(value, schema, defs)
    try:
        validator(schema_name)(stated)
    except fastjsonschema.JsonSchemaValueException as error:
        keys, cause = _explain(error, _keys_to(stated, str(error.name).removeprefix("data")))
        raise BadFileError(path, line_of(path, data, keys), cause) from None
    return dict(value)


@cache
def validator(schema_name: str) -> Callable[[Any], Any]:
    """A function that raises a ValueError unless its argument fits the schema, such as "repo/config"."""
    validate: Callable[[Any], Any] = fastjsonschema.compile(_schema(schema_name))
    return validate


@cache
def _schema(name: str) -> dict[str, Any]:
    return dict(json.loads(package_text(f"{name}.schema.json")))


def _normalized(value: Any, schema: dict[str, Any], defs: dict[str, Any]) -> Any:
    """`value` with known keys and words in the schema's letter case, and whole numbers out of their quotes."""
    schema = _resolved(schema, defs)
    if isinstance(value, list):
        return [_normalized(item, schema.get("items", {}), defs) for item in value]
    if isinstance(value, dict):
        known = schema.get("properties", {})
        others = schema.get("additionalProperties") or {}
        mapping = {}
        for key, item in value.items():
            lower = str(key).lower()
            if lower in known and lower not in value:
                key = lower
            mapping[key] = _normalized(item, known.get(key, others), defs)
        return mapping
    if schema.get("type") == "integer":
        if isinstance(value, str) and value.isdecimal():
            return int(value)
        if isinstance(value, float) and value.is_integer():  # JSON Schema counts 2.0 as an integer
            return int(value)
    for word in schema.get("enum", ()):
        if str(word).lower() == str(value).lower():
            return word
    return value


def _without_empty_keys(value: Any, schema: dict[str, Any], defs: dict[str, Any]) -> Any:
    """`value` without the keys that have no value, except those that the schema forbids."""
    schema = _resolved(schema, defs)
    if isinstance(value, list):
        return [_without_empty_keys(item, schema.get("items", {}), defs) for item in value]
    if not isinstance(value, dict):
        return value
    known = schema.get("properties", {})
    mapping = {}
    for key, item in value.items():
        is_forbidden = key not in known and schema.get("additionalProperties") is False
        if item is not None or is_forbidden:
            mapping[str(key)] = _without_empty_keys(item, known.get(key, {}), defs)
    return mapping


def _resolved(schema: dict[str, Any], defs: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in schema:
        return dict(defs[schema["$ref"].rpartition("/")[2]])
    return schema


def _keys_to(value: Any, name: str) -> Keys:
    """The keys that fastjsonschema's name for a part of `value`, such as ".rules[2].path", stands for."""
    if isinstance(value, list) and name.startswith("["):
        number, _, rest = name[1:].partition("]")
        return (int(number), *_keys_to(value[int(number)], rest))
    if isinstance(value, dict):
        for key in sorted(value, key=len, reverse=True):  # a key may hold a dot
            if name.startswith(f".{key}"):
                return (key, *_keys_to(value[key], name.removeprefix(f".{key}")))
    return ()


def _explain(error: fastjsonschema.JsonSchemaValueException, keys: Keys) -> tuple[Keys, str]:
    """The keys of the faulty line, and what is wrong there."""
    schema, value = error.definition, error.value
    if error.rule in ("additionalProperties", "required") and schema.get("additionalProperties") is False:
        for key in value:  # a mistyped key is the cause of a missing one
            if key not in schema["properties"]:
                nearest = difflib.get_close_matches(key.lower(), schema["properties"], n=1, cutoff=0)[0]
                return (*keys, key), f"unknown key '{_subject((*keys, key))}'; the nearest known one is '{nearest}'"
    return keys, f"{_subject(keys)} {_demand(error)}"


def _subject(keys: Keys) -> str:
    name = ".".join(key for key in keys if isinstance(key, str)) or "the file"
    if keys and isinstance(keys[-1], int):
        return f"an entry of {name}"
    return name


def _demand(error: fastjsonschema.JsonSchemaValueException) -> str:
    """What the broken keyword asks for. A schema's `messages` words that itself, by keyword."""
    schema, wanted = error.definition, error.rule_definition
    if error.rule in schema.get("messages", {}):
        return str(schema["messages"][error.rule])
    match error.rule:
        case "type" if isinstance(wanted, list):
            return f"must be {_TYPE_NAMES[wanted[0]]}"
        case "type":
            return f"must be {_TYPE_NAMES[wanted]}"
        case "enum":
            return f"must be {' or '.join(map(str, wanted))}, not {str(error.value)[:40]!r}"
        case "minimum":
            return f"must be at least {wanted}"
        case "pattern":  # our only one asks for more than spaces
            return "must not be empty"
        case "minItems" | "maxItems" if "maxItems" in schema:
            return f"must list exactly {wanted}"
        case "minItems":
            return f"must list at least {wanted}"
        case "required":
            missing = [key for key in wanted if key not in error.value]
            return f"needs '{missing[0]}'"
    return str(error.message).removeprefix(f"{error.name} ")
