"""Finds the outside programs that some tests drive. `scripts/install-tools` installs them."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.repo import PROJECT

TOOLS = PROJECT / ".tools"
AGENT_PROGRAMS = ("claude", "codex", "copilot", "gemini", "ollama")
_FOLDERS = [TOOLS / "conda/bin", TOOLS / "python/bin", TOOLS / "npm/node_modules/.bin"]


def missing(what, script="scripts/install-tools"):
    """Skip the test, or fail it where REQUIRE_TOOLS=1 says that everything was installed."""
    reason = f"{what} is missing; {script} installs it"
    if os.environ.get("REQUIRE_TOOLS") == "1":
        pytest.fail(reason)
    pytest.skip(reason)


def tool(name):
    """The path of a program under .tools, else on PATH."""
    assert name not in AGENT_PROGRAMS, "agents come from tests.support.agents, never from PATH"
    search = os.pathsep.join([*map(str, _FOLDERS), os.environ["PATH"]])
    return shutil.which(name, path=search) or missing(name)


def installed(relative):
    """A file or folder under .tools."""
    path = TOOLS / relative
    return path if path.exists() else missing(f".tools/{relative}")


def use_recent_git(monkeypatch, tmp_path):
    """Make `git` one that knows reftable, for this test and for what it starts."""
    git = tool("git")
    version = subprocess.run([git, "--version"], capture_output=True, text=True, check=True).stdout.split()[2]
    if [int(part) for part in version.split(".")[:2]] < [2, 45]:
        missing("git 2.45 or later")
    folder = Path(tmp_path, "recent-git")
    folder.mkdir()
    (folder / "git").symlink_to(git)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
