import os

import pytest

from tests.support.repo import Repo
from tests.support.tools import AGENT_PROGRAMS

_CALLERS_VARIABLES = ("GIT_", "GITHUB_", "INTERLORE_", "PRE_COMMIT", "OLLAMA_", "NO_COLOR", "FORCE_COLOR")


@pytest.fixture(scope="session")
def agent_decoys(tmp_path_factory):
    """A folder of programs that fail, to stand on PATH before any coding agent that the caller is signed in to."""
    folder = tmp_path_factory.mktemp("agent-decoys")
    for name in AGENT_PROGRAMS:
        (folder / name).write_text(f"#!/bin/sh\necho '{name} is not available to tests' >&2\nexit 127\n")
        (folder / name).chmod(0o755)
    return folder


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path_factory, agent_decoys):
    """No test sees the caller's repository, git settings, Actions run, judge or coding agents."""
    for name in list(os.environ):
        if name.startswith(_CALLERS_VARIABLES):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", str(agent_decoys), prepend=os.pathsep)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")


@pytest.fixture
def repo(tmp_path):
    return Repo.create(tmp_path / "repo")
