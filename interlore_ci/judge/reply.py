"""Finds the JSON in what a model wrote, and checks that the model read all of the request."""

import json
import re
from itertools import islice
from typing import Any

from interlore_ci.judge.backend import JudgeError

CUT_OFF = "the reply was cut off; give the model more context, or lower INTERLORE_JUDGE_CONTEXT"
_FEWEST_TOKENS_A_WORD = 0.8
_MOST_STARTS = 200
_OBJECT_START = re.compile(r'\{\s{0,200}"')


def find_object(reply: str, key: str) -> dict[str, Any]:
    """The last JSON object that has `key`. Models think aloud, echo the example and use fences before they answer."""
    text = reply.rpartition("</think>")[2]
    decoder, found, end, cause = json.JSONDecoder(strict=False), None, 0, ""
    for start in islice(
        (match.start() for match in _OBJECT_START.finditer(text) if match.start() >= end), _MOST_STARTS
    ):
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = cause or f" ({error})"
            continue
        found = value if key in value else found
    if found is None:
        raise JudgeError(f'the reply holds no complete JSON object with "{key}"{cause}')
    return dict(found)


def require_whole_prompt(prompt: str, tokens_read: object, advice: str) -> None:
    """Some servers cut a long prompt without saying so. Only their count of its tokens shows it."""
    words = len(re.findall(r"[^\W_]+", prompt))
    if isinstance(tokens_read, int) and 0 < tokens_read < words * _FEWEST_TOKENS_A_WORD:
        raise JudgeError(f"the model read only {tokens_read} tokens of a request of {words} words; {advice}")


def object_schema(**properties: Any) -> dict[str, Any]:
    """In the strict form that endpoints ask for: every key required, and no others."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def list_of(item: Any) -> dict[str, Any]:
    return {"type": "array", "items": item}


TEXT = {"type": "string"}
