import argparse
import contextlib
import json
import os
import pty
import subprocess

import pytest

from interlore_ci import __version__
from interlore_ci.cli import check
from interlore_ci.cli.main import COMMANDS, main
from tests.support.repo import INTERLORE
from tests.support.texts import HARMLESS, PHILOSOPHY, TELEMETRY, plan


@pytest.mark.parametrize("command", [None, *COMMANDS])
def test_help_has_examples(capsys, command):
    assert main([command, "--help"] if command else ["--help"]) == 0
    assert f"interlore {command or 'scan'}" in capsys.readouterr().out.partition("examples:")[2]


def test_version(capsys):
    assert main(["--version"]) == 0 and capsys.readouterr().out == f"interlore {__version__}\n"


@pytest.mark.parametrize("argv", [[], ["chekc"], ["check", "--form", "json"], ["check", "--fail-on", "loud"]])
def test_bad_usage(argv):
    assert main(argv) == 2


def test_a_bug_is_one_line_and_never_stops_the_advisory_hook(capsys, monkeypatch, repo):
    repo.stage({"PLAN.md": ""})
    monkeypatch.chdir(repo.root)
    monkeypatch.setattr(check, "run", lambda args: 1 / 0)
    assert [main(["check"]), main(["check", "--hook"]), main(["check", "--hook", "--fail-on=issue"])] == [3, 0, 3]
    assert len(capsys.readouterr().err.splitlines()) == 3


def on_a_terminal(repo, *args, **env):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm"} | env
    with subprocess.Popen([*INTERLORE, *args], cwd=repo.root, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with open(ours, "rb", buffering=0) as screen, contextlib.suppress(OSError):
            while chunk := screen.read(4096):
                shown += chunk
    return shown.decode()


def test_colour_only_on_a_terminal_and_never_with_no_color(repo):
    repo.stage({"PHILOSOPHY.md": PHILOSOPHY, "docs/plans/a.md": plan(TELEMETRY)})
    assert "\x1b[" in on_a_terminal(repo, "check")
    assert "\x1b[" not in on_a_terminal(repo, "check", NO_COLOR="1") + repo.run("check").stdout


def test_a_long_scan_shows_progress_on_a_terminal_only(repo):
    repo.write({f"docs/plans/{number}.md": plan(HARMLESS) for number in range(200)})
    assert "Reading documents" in on_a_terminal(repo, "scan")
    assert repo.run("scan").stderr == ""


def test_a_terminal_that_cannot_show_a_quote_gets_escapes(repo):
    repo.stage({"PHILOSOPHY.md": PHILOSOPHY, "docs/plans/設計.md": plan(TELEMETRY)})
    assert "\\u8a2d" in repo.spawn("check", PYTHONIOENCODING="ascii").stdout


def test_formats_for_other_ci_systems(repo):
    repo.stage({"PHILOSOPHY.md": PHILOSOPHY, **{f"docs/plans/{n}.md": plan() for n in "ab"}})
    repo.stage({"docs/plans/c.md": plan(TELEMETRY)})
    for command in ("check", "scan"):
        assert TELEMETRY in repo.run(command, "--format", "markdown").stdout
        assert len(json.loads(repo.run(command, "--format", "sarif").stdout)["runs"][0]["results"]) == 1


@pytest.mark.parametrize(("flags", "fail_on"), [([], "never"), (["--fail-on", "issue"], "issue")])
def test_the_hook_s_flags_are_what_the_parser_gives(flags, fail_on):
    parser = argparse.ArgumentParser()
    check.configure(parser)
    assert vars(parser.parse_args(["--hook", *flags])) == vars(check.hook_flags(fail_on))


def test_a_run_succeeds_with_standard_error_closed(repo):
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY})
    done = subprocess.run(["sh", "-c", '"$@" 2>&-', "sh", *INTERLORE, "principles"], cwd=repo.root, capture_output=True)
    assert done.returncode == 0 and b"PHILOSOPHY.md" in done.stdout
