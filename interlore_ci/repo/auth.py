"""Gives git a token without putting it on a command line or in a file."""

import base64
import os


def token_env(server_url: str, token: str) -> dict[str, str]:
    """Variables to add to git's environment, so that it sends `token` to that server and to no other."""
    env = {"GIT_TERMINAL_PROMPT": "0"}
    if not token:
        return env
    credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    # The empty value drops the header that actions/checkout stored: GitHub refuses a request with two.
    values = ("", f"Authorization: Basic {credentials}")
    inherited = os.environ.get("GIT_CONFIG_COUNT", "")
    first = int(inherited) if inherited.isdecimal() else 0
    for number, value in enumerate(values, first):
        env[f"GIT_CONFIG_KEY_{number}"] = f"http.{server_url.rstrip('/')}/.extraheader"
        env[f"GIT_CONFIG_VALUE_{number}"] = value
    env["GIT_CONFIG_COUNT"] = str(first + len(values))
    return env
