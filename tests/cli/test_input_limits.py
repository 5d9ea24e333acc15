"""Input past a limit is refused with its cause, and without being read to its end."""

import json
import subprocess

import pytest

from tests.support.drifting import FINE, PLAN, PRINCIPLES
from tests.support.repo import INTERLORE

TOO_LARGE = "standard input: it is larger than the limit of 2 MB"


@pytest.fixture
def project(repo):
    repo.commit(PRINCIPLES | {PLAN: FINE})
    return repo


def in_shell(repo, line, arguments):
    command = ["sh", "-c", line, "sh", *INTERLORE, *arguments]
    return subprocess.run(command, cwd=repo.root, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["check", "-"], 2, TOO_LARGE),
        (["context", "-"], 2, TOO_LARGE),
        (["check", PLAN, "--reply", "-"], 2, TOO_LARGE),
        (["scan", "--reply", "-"], 2, TOO_LARGE),
        (["agent-hook"], 0, "the event is longer than 20,000,000 bytes"),
    ],
)
def test_endless_input(project, arguments, code, cause):
    done = in_shell(project, 'yes word 2>/dev/null | "$@"', arguments)
    assert (done.returncode, done.stdout, done.stderr) == (code, "", f"interlore: {cause}\n")


@pytest.mark.parametrize("arguments", [["check", "-"], ["agent-hook"]])
def test_closed_input(project, arguments):
    assert "standard input is closed" in in_shell(project, '"$@" <&-', arguments).stderr


def written(**tool_input):
    return json.dumps({"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": tool_input})


EVENTS = {
    "nested too deeply": "[" * 100_000,
    "more than 1,000 documents": written(patch="".join(f"*** Add File: {number}.md\n" for number in range(1001))),
    "limit of 4,096 characters": written(file_path="a/" * 500_000 + "b.md"),
    "null character": written(file_path="a\0/b.md"),
}


@pytest.mark.parametrize("cause", EVENTS)
def test_an_event_past_a_limit(project, cause):
    done = project.run("agent-hook", stdin=EVENTS[cause])
    assert cause in done.stderr and not done.stdout
