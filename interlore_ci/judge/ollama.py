"""Ollama's own chat API. Unlike its OpenAI-compatible one, it lets a request ask for a context that is large enough."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from interlore_ci.judge.backend import JudgeError
from interlore_ci.judge.http import Deadline, Server
from interlore_ci.judge.reply import CUT_OFF, require_whole_prompt
from interlore_ci.model.errors import UsageError

PORT = 11434
BYTES_PER_TOKEN = 2.5  # prose has about 4; tables, code and other scripts have fewer
REPLY_TOKENS = 4096
CONTEXT_STEP = 16_384


class Ollama:
    def __init__(self, model: str, host: str) -> None:
        advice = f"check that it runs, and `ollama pull {model}`"
        self._server = Server(f"{ollama_url(host)}/api/chat", "", "Ollama", advice)
        self._model = model
        self._context = CONTEXT_STEP  # it only grows, since each change loads the model again
        self.name = f"ollama:{model}"

    def ask(self, prompt: str, schema: Mapping[str, Any], seconds: float) -> str:
        needed = len(prompt.encode("utf-8", "replace")) / BYTES_PER_TOKEN + REPLY_TOKENS
        context = max(self._context, int(needed // CONTEXT_STEP + 1) * CONTEXT_STEP)
        self._context = context
        request = {
            "model": self._model,
            "messages": [{"role": "user", "content": prompt}],
            "format": schema,
            "stream": False,
            "truncate": False,
            "shift": False,
            "options": {"temperature": 0, "num_ctx": context},
        }
        return _content(self._server.post(request, Deadline(seconds)), prompt)

    def cancel(self) -> None:
        self._server.cancel()


def ollama_url(host: str) -> str:
    """The server's address, from OLLAMA_HOST as Ollama reads it: a scheme, a host and a port, each optional."""
    host = host.strip("\"' ")
    has_scheme = "://" in host
    try:
        parts = urlsplit(host if has_scheme else f"http://{host}")
        port = parts.port or (None if has_scheme else PORT)
    except ValueError:
        parts = None
    if parts is None or parts.scheme not in ("http", "https"):
        raise UsageError(f"OLLAMA_HOST must be a host, a host and port, or an http(s) URL, such as localhost:{PORT}")
    name = parts.hostname or "0.0.0.0"
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(name, name)  # a server that listens everywhere
    address = f"[{name}]" if ":" in name else name
    if port:
        address += f":{port}"
    return f"{parts.scheme}://{address}{parts.path.rstrip('/')}"


def _content(reply: bytes, prompt: str) -> str:
    try:
        chat = json.loads(reply)
        text = str(chat["message"]["content"])
    except (ValueError, LookupError, TypeError, RecursionError):
        raise JudgeError("Ollama's reply is not a chat message") from None
    require_whole_prompt(prompt, chat.get("prompt_eval_count"), "choose a model with a longer context")
    if chat.get("done_reason") == "length":
        raise JudgeError(CUT_OFF)
    return text
