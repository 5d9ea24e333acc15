"""An OpenAI-compatible chat endpoint."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from interlore_ci.judge.backend import JudgeError
from interlore_ci.judge.http import Deadline, RefusedError, Server
from interlore_ci.judge.reply import CUT_OFF, require_whole_prompt
from interlore_ci.model.errors import UsageError

_PATH = "/chat/completions"


class Endpoint:
    def __init__(self, url: str, model: str, key: str) -> None:
        if not (key.isascii() and key.isprintable()):
            raise UsageError("INTERLORE_JUDGE_KEY holds a line break or another character that no key has")
        url = _completions_url(url)
        self._server = Server(url, key, "the endpoint", "check its URL and model")
        self._model = model
        self._first_form = 0  # the endpoint has refused those before it
        self.name = f"{url} {model}"

    def ask(self, prompt: str, schema: Mapping[str, Any], seconds: float) -> str:
        deadline = Deadline(seconds)
        request: dict[str, Any] = {"messages": [{"role": "user", "content": prompt}]}
        if self._model:
            request["model"] = self._model
        forms = _forms(schema)
        refused = []
        for number in range(self._first_form, len(forms)):
            if forms[number] in refused:
                continue
            try:
                reply = self._server.post(request | forms[number], deadline)
            except RefusedError as error:
                refused.append(forms[number])
                refusal = error
            else:
                self._first_form = number
                return _content(reply, prompt)
        raise refusal

    def cancel(self) -> None:
        self._server.cancel()


def _completions_url(url: str) -> str:
    wrong = UsageError("the judge's URL must be an http(s) URL without a password, such as https://host/v1")
    try:
        parts = urlsplit(url)
    except ValueError:
        raise wrong from None
    if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
        raise wrong
    base = parts.path.rstrip("/").removesuffix(_PATH) or "/v1"
    return parts._replace(path=base + _PATH).geturl()


def _forms(schema: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The options to try, best first. Some models refuse a temperature, some a list's length, some any schema."""
    enforced = _response_format(schema)
    return [enforced | {"temperature": 0}, enforced, _response_format(_without_lengths(schema)), {}]


def _response_format(schema: Any) -> dict[str, Any]:
    named = {"name": "reply", "strict": True, "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": named}}


def _without_lengths(schema: Any) -> Any:
    if not isinstance(schema, Mapping):
        return schema
    return {key: _without_lengths(value) for key, value in schema.items() if key != "maxItems"}


def _content(reply: bytes, prompt: str) -> str:
    try:
        completion = json.loads(reply)
        choice = completion["choices"][0]
        content = choice["message"]["content"]
        text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content or ())
        tokens_read = (completion.get("usage") or {}).get("prompt_tokens")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise JudgeError("the endpoint's reply is not a chat completion") from None
    require_whole_prompt(prompt, tokens_read, "with Ollama, name the judge ollama:MODEL or raise OLLAMA_CONTEXT_LENGTH")
    if choice.get("finish_reason") == "length":
        raise JudgeError(CUT_OFF)
    return text
