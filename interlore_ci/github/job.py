"""The Actions job that we run in, as its environment describes it."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from interlore_ci.model.errors import UsageError

_REPOSITORY = re.compile(r"[\w.-]{1,100}/[\w.-]{1,100}", re.ASCII)
_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


class Job(NamedTuple):
    event: str
    payload: Mapping[str, Any]
    repository: str  # owner/name
    sha: str
    ref: str
    api_url: str
    server_url: str
    attempt: int = 1  # higher when someone runs the job again

    def get(self, path: str) -> Any:
        """The payload's value at a dotted path, or None."""
        value: Any = self.payload
        for key in path.split("."):
            if not isinstance(value, Mapping):
                return None
            value = value.get(key)
        return value

    def number(self, path: str) -> int:
        value = self.get(path)
        if type(value) is not int:
            raise self._lacks(path)
        return value

    def commit(self, path: str) -> str:
        value = self.get(path)
        if not (isinstance(value, str) and _COMMIT.fullmatch(value)):
            raise self._lacks(path)
        return value

    @property
    def web_url(self) -> str:
        return f"{self.server_url}/{self.repository}"

    @property
    def is_from_fork(self) -> bool:
        """Whether this is a fork's own run, whose token is read-only whatever the workflow's permissions say."""
        head = self.get("pull_request.head.repo.full_name")
        return self.event == "pull_request" and head != self.repository

    def _lacks(self, path: str) -> UsageError:
        return UsageError(f"the {self.event} event in GITHUB_EVENT_PATH has no valid `{path}`")


def read_job(environ: Mapping[str, str]) -> Job:
    event, repository = environ.get("GITHUB_EVENT_NAME"), environ.get("GITHUB_REPOSITORY", "")
    if not event:
        raise UsageError(
            "GITHUB_EVENT_NAME is not set: `ci` runs in GitHub Actions. "
            "Elsewhere, use `interlore check --base REF` or `interlore scan`"
        )
    if not _REPOSITORY.fullmatch(repository):
        raise UsageError("GITHUB_REPOSITORY must be set to owner/name")
    sha = environ.get("GITHUB_SHA", "")
    server_url = (environ.get("GITHUB_SERVER_URL") or "https://github.com").rstrip("/")
    # An Enterprise Server's token must never go to github.com because one variable was left out.
    usual_api = f"{server_url}/api/v3"
    if server_url == "https://github.com":
        usual_api = "https://api.github.com"
    api_url = (environ.get("GITHUB_API_URL") or usual_api).rstrip("/")
    if not api_url.startswith(("https://", "http://")):
        raise UsageError("GITHUB_API_URL and GITHUB_SERVER_URL must start with https:// or http://")
    attempt = environ.get("GITHUB_RUN_ATTEMPT", "")
    return Job(
        event=event,
        payload=_read_payload(environ.get("GITHUB_EVENT_PATH")),
        repository=repository,
        sha=sha if _COMMIT.fullmatch(sha) else "",
        ref=environ.get("GITHUB_REF", ""),
        api_url=api_url,
        server_url=server_url,
        attempt=int(attempt) if attempt.isdecimal() else 1,
    )


def _read_payload(path: str | None) -> Mapping[str, Any]:
    if not path:
        return {}
    try:
        with open(path, "rb") as file:
            payload = json.load(file)
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"cannot read GITHUB_EVENT_PATH ({path}): {error}") from error
    if not isinstance(payload, dict):
        raise UsageError(f"GITHUB_EVENT_PATH ({path}) does not hold a JSON object")
    return payload
