"""Reads `.interlore/config.yaml`. config.schema.json gives its shape."""

from typing import Any

from interlore_ci.model.config import Config, Exemption
from interlore_ci.repo.schema import load_checked


def parse_config(path: str, data: bytes) -> Config:
    values = _stated(load_checked(path, data, "repo/config"))
    values.pop("version", None)
    for key in values.keys() & {"sources", "principles", "exclude", "judge_exclude", "standing", "tradeoffs"}:
        values[key] = _listed(values[key])
    values["exceptions"] = tuple(
        Exemption(_listed(entry["paths"]), entry["reason"], entry.get("principle") or "")
        for entry in values.get("exceptions", ())
    )
    values["lore"] = _stated(values.get("lore", {}))
    if "sources" in values["lore"]:
        values["lore"]["sources"] = list(_listed(values["lore"]["sources"]))
    return Config(**values)


def _stated(mapping: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if value is not None}


def _listed(value: Any) -> tuple[Any, ...]:
    if isinstance(value, str):
        return (value,)
    return tuple(value)
