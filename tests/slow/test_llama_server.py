"""The protocol against a real server. The model is far too small to judge, so its verdicts are not looked at."""

import json
import socket
import subprocess
import time
from urllib.request import urlopen

import pytest

from interlore_ci.judge.endpoint import Endpoint
from interlore_ci.judge.reply import object_schema
from interlore_ci.judge.verdicts import SCHEMA
from tests.support.texts import PHILOSOPHY, TELEMETRY, plan
from tests.support.tools import TOOLS

SERVER, MODEL = TOOLS / "llama/bin/llama-server", TOOLS / "judge.gguf"
pytestmark = pytest.mark.skipif(
    not (SERVER.exists() and MODEL.exists()), reason="llama-server or its model is missing; run scripts/install-judge"
)


@pytest.fixture(scope="module")
def url():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    flags = f"--host 127.0.0.1 --port {port} --offline --no-ui -t 1 -c 3072 -n 900 -np 1 --api-key dummy".split()
    with subprocess.Popen(
        [SERVER, "-m", MODEL, *flags], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            for _ in range(240):
                try:
                    urlopen(f"http://127.0.0.1:{port}/health", timeout=5).close()
                    break
                except OSError:
                    assert server.poll() is None, "llama-server did not start"
                    time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


@pytest.fixture(autouse=True)
def no_verdicts(monkeypatch):
    """So small a model would go on inventing verdicts for minutes."""
    monkeypatch.setitem(SCHEMA["properties"]["verdicts"], "maxItems", 0)


def environment(url, key="dummy"):
    return {"INTERLORE_JUDGE_URL": url, "INTERLORE_JUDGE_KEY": key, "INTERLORE_JUDGE_TIMEOUT": "200"}


@pytest.fixture
def project(repo):
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY})
    return repo


def test_the_server_obeys_our_schema(url):
    schema = object_schema(conflict={"type": "boolean"})
    reply = json.loads(Endpoint(url, "any", "dummy").ask("Write a poem.", schema, 600))
    assert list(reply) == ["conflict"] and isinstance(reply["conflict"], bool)


def test_a_check_gets_a_reply_that_is_read_and_cached(project, url):
    project.stage({"docs/plans/installer.md": plan(TELEMETRY)})
    first = project.json("check", "--fail-on", "issue", code=1, **environment(url))
    assert first["warnings"] == []
    # With a wrong key, any call would fail.
    second = project.json("check", "--fail-on", "issue", code=1, **environment(url, "wrong"))
    assert (second["warnings"], second["findings"]) == ([], first["findings"])


def test_a_wrong_key(project, url):
    project.stage({"docs/plans/installer.md": plan(TELEMETRY)})
    assert "answered 401" in project.run("check", **environment(url, "wrong")).stderr


def test_a_prompt_beyond_the_context_leaves_the_offline_result(project, url):
    project.stage(
        {"docs/plans/installer.md": plan(TELEMETRY, *(f"We will add {n} " + "tabs, " * 60 for n in range(40)))}
    )
    done = project.run("check", **environment(url))
    assert TELEMETRY in done.stdout and "context" in done.stderr
