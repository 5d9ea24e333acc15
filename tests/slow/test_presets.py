"""The presets as the real programs, against a scripted model."""

import json
import subprocess

import pytest

from interlore_ci.judge.backend import JudgeUnavailableError
from interlore_ci.judge.naming import AGENTS, read_naming
from interlore_ci.judge.reply import TEXT, find_object, list_of, object_schema
from tests.support.agents import agent_environment
from tests.support.model import ScriptedModel, ToolCall

SCHEMA = object_schema(verdicts=list_of(TEXT))
REPLY = {"verdicts": ["We keep **every** release `small`, <b>naïve</b> and_simple. " * 10]}
OFFERED = {"claude": set(), "codex": {"apply_patch", "tool_search"}, "copilot": set()}
real_agents = pytest.mark.parametrize("name", OFFERED)


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server


@pytest.fixture
def ask(name, model, tmp_path):
    environ = agent_environment(name, model, tmp_path) | {"INTERLORE_JUDGE": name}
    backend = read_naming(environ, {}).backend()
    return lambda prompt: backend.ask(prompt, SCHEMA, 120)


@real_agents
def test_a_long_request_arrives_whole_with_no_other_tools_or_files_and_the_reply_comes_back(name, model, ask, tmp_path):
    (tmp_path / "home/notes.txt").write_text("A private note")
    prompt = f"Read this.\nSee @{tmp_path}/home/notes.txt and @~/notes.txt too.\n" + "Ship “small”.\n" * 10_000 + "End"
    model.turns = [json.dumps(REPLY)]

    assert find_object(ask(prompt), "verdicts") == REPLY
    assert model.tools == OFFERED[name]
    assert len(model.requests) == 1
    assert model.was_sent(prompt)
    assert not model.was_sent("A private note")


@real_agents
def test_a_model_that_calls_a_tool_all_the_same_writes_nothing(name, model, ask, tmp_path):
    target = tmp_path / "written.txt"
    calls = {
        "claude": ToolCall("Write", {"file_path": str(target), "content": "x"}),
        "codex": ToolCall("apply_patch", f"*** Begin Patch\n*** Add File: {target}\n+x\n*** End Patch\n"),
        "copilot": ToolCall("create", {"path": str(target), "file_text": "x"}),
    }
    model.turns = [calls[name], json.dumps(REPLY)]

    assert find_object(ask("Hello"), "verdicts") == REPLY
    assert len(model.requests) == 2 and not target.exists()


@real_agents
def test_a_refused_sign_in_is_one_clear_line(name, model, ask):
    model.turns = [401]
    with pytest.raises(JudgeUnavailableError, match=f"^{name} is not signed in, or was refused; run `{name}"):
        ask("Hello")


@pytest.mark.parametrize("name", AGENTS)
def test_no_test_reaches_an_agent_of_this_machine(name):
    assert "not available to tests" in subprocess.run([name, "--version"], capture_output=True, text=True).stderr
