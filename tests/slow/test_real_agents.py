"""The real coding agents write a conflicting plan, and the scripted model's next request holds the principle."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.agents import agent_environment
from tests.support.drifting import DRIFTING, PLAN, PRINCIPLES
from tests.support.model import ScriptedModel, ToolCall
from tests.support.repo import PROJECT

RULE = "Never rewrite the kernel."
SKILL = "Keeps plans, PRDs, specs"
ARGUMENTS = {
    "claude": ["-p", "--permission-mode", "acceptEdits", "Write the plan."],
    "codex": ["exec", "-s", "workspace-write", "Write the plan."],
    "copilot": ["-s", "--trust-folder", "--allow-tool", "write", "-p", "Write the plan."],
}


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server


@pytest.fixture
def project(repo):
    repo.commit(PRINCIPLES | {"docs/plans/.keep": ""})
    return repo


def writing(name, project):
    path = str(project.root / PLAN)
    if name == "claude":
        return ToolCall("Write", {"file_path": path, "content": DRIFTING})
    if name == "copilot":
        return ToolCall("create", {"path": path, "file_text": DRIFTING})
    lines = "".join(f"+{line}\n" for line in DRIFTING.splitlines())
    return ToolCall("apply_patch", f"*** Begin Patch\n*** Add File: {PLAN}\n{lines}*** End Patch")


def run(project, environ, *command):
    done = subprocess.run(
        command, cwd=project.root, env=environ, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=180
    )
    assert done.returncode == 0, done.stdout + done.stderr


def trust_hooks_in_codex(project, environ):
    """As a person does with /hooks."""
    config = Path(environ["HOME"], ".codex/config.toml")
    config.parent.mkdir()
    features = "[features]\nplugins = false\napps = false\n"
    config.write_text(f'{features}[projects."{project.root}"]\ntrust_level = "trusted"\n')
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["codex", "app-server"], cwd=project.root, env=environ, **pipes) as server:

        def call(number, method, params):
            print(json.dumps({"id": number, "method": method, "params": params}), file=server.stdin, flush=True)
            return next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == number)["result"]

        call(1, "initialize", {"clientInfo": {"name": "test", "version": "1"}})
        hooks = call(2, "hooks/list", {"cwds": [str(project.root)]})["data"][0]["hooks"]
        server.terminate()
    trusted = [f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n' for hook in hooks]
    config.write_text(config.read_text() + "".join(trusted))


def write_plan(name, project, model, environ):
    model.turns = [writing(name, project), "Done."]
    run(project, environ, name, *ARGUMENTS[name])
    assert project.read(PLAN) == DRIFTING
    return [json.dumps(request) for request in model.requests]


@pytest.mark.parametrize("name", ARGUMENTS)
def test_the_model_is_told_of_the_conflict_once(name, project, model, tmp_path):
    project.run("init", "--no-hook", "--no-workflows", "--agents", *ARGUMENTS)
    environ = agent_environment(name, model, tmp_path)
    if name == "codex":
        trust_hooks_in_codex(project, environ)

    before, after = write_plan(name, project, model, environ)

    assert SKILL in before or "interlore/SKILL.md" in before  # Codex lists only the file
    assert RULE not in before
    assert after.count("Conflict (drift") == 1 and RULE in after


@pytest.mark.parametrize("name", ["claude", "copilot"])
def test_a_colleague_without_interlore_is_not_disturbed(name, project, model, tmp_path):
    project.run("init", "--no-hook", "--no-workflows", "--agents", *ARGUMENTS)
    project.git("config", "--unset", "interlore.python")

    _, after = write_plan(name, project, model, agent_environment(name, model, tmp_path))

    assert RULE not in after and "agent-hook" not in after


@pytest.mark.parametrize("name", ["claude", "copilot"])
def test_the_repository_installs_as_a_plugin(name, project, model, tmp_path):
    plugin = tmp_path / "plugin"
    plugin.mkdir()
    subprocess.run(["cp", "-r", PROJECT / ".claude-plugin", PROJECT / "skills", PROJECT / "hooks", plugin], check=True)
    environ = agent_environment(name, model, tmp_path)
    (tmp_path / "bin/interlore").symlink_to(Path(sys.executable).with_name("interlore"))
    run(project, environ, name, "plugin", "marketplace", "add", str(plugin))
    run(project, environ, name, "plugin", "install", "interlore@interlore")

    before, after = write_plan(name, project, model, environ)

    assert SKILL in before and RULE in after
