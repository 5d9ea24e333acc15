"""Judges that are programs."""

import json
import shlex
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from interlore_ci.judge.backend import JudgeCancelledError, JudgeError, JudgeTimeoutError, JudgeUnavailableError
from interlore_ci.judge.naming import AGENTS, read_naming

SHOW_ALL = (
    "import json, os, sys; print(json.dumps("
    "{'files': os.listdir(), 'environment': dict(os.environ), 'prompt': sys.stdin.read(), 'arguments': sys.argv[1:]}))"
)
TOKENS = {"GITHUB_TOKEN": "ghs_secret", "COPY": "ghs_secret", "INTERLORE_JUDGE_KEY": "sk-secret"}


def command(code, arguments="", **environ):
    line = f"{shlex.join([sys.executable, '-c', code])} {arguments}"
    return read_naming({"INTERLORE_JUDGE_COMMAND": line, **environ}, {}).backend()


def preset(name, folder, code=None, **environ):
    """The preset, with only `folder` on its PATH, where `code` stands in for the program."""
    if code:
        (folder / name).write_text(f"#!{sys.executable}\n{code}\n")
        (folder / name).chmod(0o755)
    return read_naming({"INTERLORE_JUDGE": name, "PATH": str(folder), **environ}, {}).backend()


def test_a_command_runs_in_an_empty_folder_with_no_shell_and_without_our_token():
    seen = json.loads(command(SHOW_ALL, "$HOME", **TOKENS).ask("Hello", {}, 60))
    assert (seen["files"], seen["arguments"], seen["prompt"]) == ([], ["$HOME"], "Hello")
    assert "secret" not in str(seen["environment"])


@pytest.mark.parametrize("name", AGENTS)
def test_only_the_copilot_preset_gets_our_token(tmp_path, name):
    seen = json.loads(preset(name, tmp_path, SHOW_ALL, INTERLORE_JUDGE_MODEL="big", **TOKENS).ask("Hello", {}, 60))
    holders = [variable for variable, value in seen["environment"].items() if "secret" in value]
    assert holders == (["GITHUB_TOKEN"] if name == "copilot" else [])
    assert seen["arguments"][-1] == "--model=big"


@pytest.mark.parametrize("name", AGENTS)
def test_a_preset_that_is_not_installed_says_so(tmp_path, name):
    with pytest.raises(JudgeUnavailableError, match=f"there is no program '{name}'; install"):
        preset(name, tmp_path).ask("Hello", {}, 60)


def test_an_echoed_prompt_is_not_taken_for_the_cause_of_a_failure(tmp_path):
    backend = preset("codex", tmp_path, "import sys; sys.exit(sys.stdin.read() + 'Out of credit')")
    with pytest.raises(JudgeError, match=r"^codex exited with 1: Out of credit$"):
        backend.ask("Unauthorized users go to /login.\n", {}, 60)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("print('No credit'); exit(7)", "exited with 7: No credit"),
        (r"print('{rel\x1b[3D\x1b[K\nrelease')", "nowordwrap"),
    ],
)
def test_a_failing_command_names_the_cause(code, cause):
    with pytest.raises(JudgeError, match=cause):
        command(code).ask("Hello", {}, 60)


@pytest.mark.parametrize("ending", [JudgeTimeoutError, JudgeCancelledError])
def test_a_program_that_is_given_up_on_is_killed_with_its_children(ending):
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as pool:
        server.settimeout(60)
        child = f"import socket; socket.create_connection({server.getsockname()}).recv(1)"
        backend = command(f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])")
        asked = pool.submit(backend.ask, "Hello " * 100_000, {}, 3 if ending is JudgeTimeoutError else 60)
        with server.accept()[0] as line_to_child:
            if ending is JudgeCancelledError:
                backend.cancel()
            line_to_child.settimeout(60)
            assert line_to_child.recv(1) == b""
    assert isinstance(asked.exception(), ending)


def test_nothing_is_started_after_cancelling(tmp_path):
    backend = command(f"open({str(tmp_path / 'started')!r}, 'w')")
    backend.cancel()
    with pytest.raises(JudgeCancelledError):
        backend.ask("Hello", {}, 60)
    assert not (tmp_path / "started").exists()
