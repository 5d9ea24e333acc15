"""Events and signatures as JSON."""

import hashlib
import json
from datetime import datetime
from typing import Any, TypeGuard

from interlore_ci.model.finding import Event, Signature
from interlore_ci.text.secrets import mask_secrets

FORMAT_VERSION = 1
_TEXT_FIELDS = ("time", "kind", "finding", "action", "detector", "where", "actor", "reason", "path")
_STEM_FIELDS = ("chosen", "rejected", "against")


def signature_to_json(signature: Signature) -> dict[str, Any]:
    return {
        "type": signature.type,
        "chosen": list(signature.chosen),
        "rejected": list(signature.rejected),
        "against": list(signature.against),
    }


def signature_from_json(value: object) -> Signature | None:
    """None unless `value` has the shape of a signature."""
    if not isinstance(value, dict) or not isinstance(value.get("type"), str):
        return None
    parts = [value.get(name, []) for name in _STEM_FIELDS]
    if not all(map(_is_text_list, parts)):
        return None
    return Signature(value["type"], *map(tuple, parts))


def encode_event(event: Event) -> bytes:
    """One line, without its line end. Equal events give equal lines, and lines sort by time."""
    fields: dict[str, Any] = {"v": FORMAT_VERSION}
    for name in _TEXT_FIELDS:
        if getattr(event, name):
            fields[name] = getattr(event, name)
    if event.work_keys:
        fields["work_keys"] = list(event.work_keys)
    if event.said:
        fields["said"] = list(event.said)
    if event.signature:
        fields["signature"] = signature_to_json(event.signature)
    return _line({**fields, "id": hashlib.sha256(_line(fields)).hexdigest()[:16]})


def decode_event(line: bytes) -> Event | None:
    """None for a damaged line, or one in a format that this release does not know."""
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(fields, dict) or fields.get("v") != FORMAT_VERSION:
        return None
    texts = {name: fields.get(name, "") for name in _TEXT_FIELDS}
    work_keys, said = fields.get("work_keys", []), fields.get("said", [])
    if not (_is_text_list(list(texts.values())) and _is_text_list(work_keys) and _is_text_list(said)):
        return None
    if not texts["kind"] or not _is_utc_time(texts["time"]):
        return None
    if texts["reason"]:
        texts["reason"] = mask_secrets(texts["reason"])  # release 0.1 stored it as typed
    signature = signature_from_json(fields.get("signature"))
    return Event(**texts, work_keys=tuple(work_keys), said=tuple(said), signature=signature)


def _line(fields: dict[str, Any]) -> bytes:
    # A file name that is not UTF-8 arrives with lone surrogates; their backslash form is valid JSON.
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "backslashreplace")


def _is_text_list(value: object) -> TypeGuard[list[str]]:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_utc_time(text: str) -> bool:
    try:
        datetime.fromisoformat(text)
    except ValueError:
        return False
    return text.endswith("Z")
