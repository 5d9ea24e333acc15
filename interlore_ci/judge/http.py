"""Posts JSON to a model's server: with retries, under a deadline, and never to another address."""

import json
import re
import threading
import time
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, wait
from contextlib import suppress
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from interlore_ci import __version__
from interlore_ci.judge.backend import (
    MAX_REPLY_BYTES,
    JudgeCancelledError,
    JudgeError,
    JudgeTimeoutError,
    JudgeUnavailableError,
)
from interlore_ci.text.secrets import mask_secrets

# Seconds before the second and third attempts, where the server does not say. A quota is mostly counted by the minute.
QUOTA_PAUSES = (10, 30)
FAULT_PAUSES = (1, 2)
LONGEST_PAUSE = 60
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_PAUSE_IN_BODY = re.compile(r'(?:"retryDelay": ?"|(?:retry|try again) in )(\d{1,6}(?:\.\d{1,12})?)s', re.IGNORECASE)


class RefusedError(JudgeError):
    """The server does not take this request, though it may take another."""


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds

    def left(self) -> float:
        """The seconds that remain. Raises JudgeTimeoutError if none do."""
        remaining = self._end - time.monotonic()
        if remaining <= 0:
            raise JudgeTimeoutError(self.seconds)
        return remaining


class _Response(NamedTuple):
    status: int
    retry_after: str
    body: bytes


class Server:
    def __init__(self, url: str, key: str, called: str, advice: str) -> None:
        """Messages name it as `called`, and give `advice` where the address or the model seems wrong."""
        self._url, self._key = url, key
        self._called, self._advice = called, advice
        self._headers = {"Content-Type": "application/json", "User-Agent": f"interlore/{__version__}"}
        if key:
            self._headers["Authorization"] = f"Bearer {key}"
        parts = urlsplit(url)
        if key and "/openai/deployments/" in parts.path:  # Azure
            self._headers["api-key"] = key
        proxies = ProxyHandler({} if parts.hostname in _THIS_MACHINE else None)
        self._opener = build_opener(_NoRedirects, proxies)
        self._cancelled: Future[Any] = Future()

    def post(self, body: Mapping[str, Any], deadline: Deadline) -> bytes:
        data = json.dumps(body).encode()
        retries = 0
        while True:
            response = self._exchange(data, deadline)
            if response.status < 300:
                return response.body
            said = self._redacted(response.body.decode(errors="replace"))
            self._raise_unless_busy(response.status, said)
            pause = _pause(response, retries)
            if pause is None or pause >= deadline.left():
                raise JudgeUnavailableError(f"{self._called} keeps answering {response.status}: {said}")
            wait([self._cancelled], pause)
            retries += 1

    def cancel(self) -> None:
        with suppress(InvalidStateError):
            self._cancelled.set_result(None)

    def _exchange(self, data: bytes, deadline: Deadline) -> _Response:
        """One attempt. It has a thread of its own, since a look-up or a read cannot be interrupted."""
        if self._cancelled.done():
            raise JudgeCancelledError
        seconds = deadline.left()
        outcome: Future[_Response] = Future()

        def attempt() -> None:
            try:
                outcome.set_result(self._send(data, deadline))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=attempt, daemon=True).start()
        wait([outcome, self._cancelled], seconds, FIRST_COMPLETED)
        if self._cancelled.done():
            raise JudgeCancelledError
        if not outcome.done():
            raise JudgeTimeoutError(deadline.seconds)
        return outcome.result()

    def _send(self, data: bytes, deadline: Deadline) -> _Response:
        try:
            try:
                response = self._opener.open(Request(self._url, data, self._headers), timeout=deadline.left())
            except HTTPError as error:
                response = error
            with response:
                return _Response(response.status, response.headers.get("Retry-After", ""), _read(response, deadline))
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, TimeoutError):
                raise JudgeTimeoutError(deadline.seconds) from None
            said = self._redacted(str(cause))
            raise JudgeUnavailableError(f"cannot reach {self._called}: {said}; {self._advice}") from None

    def _raise_unless_busy(self, status: int, said: str) -> None:
        answered = f"{self._called} answered {status}"
        if status in (401, 403):
            raise JudgeUnavailableError(f"{answered}; check INTERLORE_JUDGE_KEY")
        if status in (400, 413, 422, 501) or "response_format" in said:
            raise RefusedError(f"{answered}: {said}")
        if status != 429 and status < 500:
            raise JudgeUnavailableError(f"{answered}; {self._advice}: {said}")

    def _redacted(self, text: str) -> str:
        if self._key:
            text = text.replace(self._key, "***")
        return " ".join(mask_secrets(text).split())[:200]


class _NoRedirects(HTTPRedirectHandler):
    """A redirect would carry the key and the documents to a host that the user did not name."""

    def redirect_request(self, *arguments: Any, **options: Any) -> None:
        return None


def _read(response: Any, deadline: Deadline) -> bytes:
    """Some gateways drip white space to keep a connection open, which a socket's time-out never sees."""
    data = bytearray()
    while len(data) < MAX_REPLY_BYTES and deadline.left():
        chunk = response.read1(65536)
        if not chunk:
            break
        data += chunk
    return bytes(data)


def _pause(response: _Response, retries: int) -> float | None:
    """Seconds to wait before trying again, or None to give up."""
    pauses = QUOTA_PAUSES if response.status == 429 else FAULT_PAUSES
    if retries >= len(pauses):
        return None
    in_body = _PAUSE_IN_BODY.search(response.body.decode(errors="replace"))
    if response.retry_after.isdecimal():
        pause = float(response.retry_after)
    elif in_body:
        pause = float(in_body[1])
    else:
        pause = pauses[retries]
    return pause if pause <= LONGEST_PAUSE else None
