"""Turns a failed GitHub call into its cause and the setting to change."""

import requests
from github import GithubException, RateLimitExceededException

from interlore_ci.model.document import shorten
from interlore_ci.model.errors import InterloreError

_BY_MESSAGE = {
    "not permitted to create or approve pull requests": (
        'turn on "Allow GitHub Actions to create and approve pull requests" under Settings > Actions > General'
    ),
    "draft pull requests are not supported": "this repository's plan has no draft pull requests; set max-rung to issue",
    "locked": "unlock the conversation",
    "archived": "the repository is archived",
}
_TRY_LATER = "the next run tries again"


class GitHubError(InterloreError):
    def __init__(self, message: str, status: int = 0, lasting: bool = False, already_exists: bool = False) -> None:
        super().__init__(message)
        self.status = status  # 0: there was no usable answer
        self.lasting = lasting  # every further call of this run would fail too
        self.already_exists = already_exists  # what the call was to create is there

    @property
    def may_have_succeeded(self) -> bool:
        return not self.lasting and not 400 <= self.status < 500


def explain_failure(error: Exception, permission: str) -> GitHubError:
    """`permission` is the line of a workflow's `permissions:` that the call needs."""
    if not isinstance(error, GithubException):
        if isinstance(error, requests.exceptions.RetryError):
            return GitHubError(f"GitHub kept failing or limiting requests; {_TRY_LATER}", lasting=True)
        if isinstance(error, requests.exceptions.SSLError):
            advice = "set REQUESTS_CA_BUNDLE to a file with the certificate of its authority"
            return GitHubError(f"no trusted connection to GitHub (SSLError); {advice}", lasting=True)
        # Their text can hold a header, and so the token.
        return GitHubError(f"no usable answer from GitHub ({type(error).__name__}); {_TRY_LATER}")
    said, status = _message(error), error.status
    answer = f"GitHub answered {status}"
    if said:
        answer += f" ({said})"
    if isinstance(error, RateLimitExceededException) or status == 429 or "rate limit" in said.lower():
        return GitHubError(f"{answer}; the token's rate limit is used up, and {_TRY_LATER}", 429, lasting=True)
    if status == 401:
        return GitHubError(f"{answer}; set the token input (GITHUB_TOKEN) to a valid token", status, lasting=True)
    advice = _advice(status, said.lower(), permission)
    return GitHubError(f"{answer}; {advice}", status, already_exists="already exists" in said)


def _advice(status: int, said: str, permission: str) -> str:
    for words, advice in _BY_MESSAGE.items():
        if words in said:
            return advice
    if status == 410:
        return "turn on Issues under Settings > General > Features"
    if status in (403, 404):
        return f"give the job `{permission}` under `permissions:`"
    return _TRY_LATER


def _message(error: GithubException) -> str:
    """GitHub's own words for the failure, with its details."""
    if not isinstance(error.data, dict):
        return ""
    parts = [error.data]
    if isinstance(error.data.get("errors"), list):
        parts += error.data["errors"]
    messages = []
    for part in parts:
        message = part.get("message") if isinstance(part, dict) else part
        if message:
            messages.append(str(message))
    return shorten(": ".join(messages), 200)
