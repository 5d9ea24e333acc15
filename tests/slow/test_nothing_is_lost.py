"""Kills, a full disk, a damaged index and parallel runs."""

import itertools
import resource
import shutil
import subprocess
import sys

import pytest
import yaml

from tests.support.repo import INTERLORE, Repo
from tests.support.texts import FAIL_OPEN, PHILOSOPHY, TELEMETRY, plan

FILE = ".interlore/proposals.yaml"
# Dies, without any clean-up, just before the Nth step that changes a file or a ref.
KILLED_AT = """
import os, sys
from interlore_ci.cli.main import main
left = int(sys.argv[1])
def watch(event, args):
    global left
    writes = event == "open" and args[2] & os.O_WRONLY and "pycache" not in str(args[0])
    if writes or event in ("os.rename", "os.chmod") or (event == "subprocess.Popen" and "update-ref" in args[1]):
        left -= 1
        if left < 0:
            os._exit(137)
sys.addaudithook(watch)
sys.exit(main(sys.argv[2:]))
"""


@pytest.fixture
def scanned(repo):
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY, **FAIL_OPEN})
    repo.run("scan")
    return repo


def proposals(repo):
    return [(p["id"], p["type"], p["status"]) for p in yaml.safe_load(repo.read(FILE))["proposals"]]


def state(repo):
    return proposals(repo), repo.read("PHILOSOPHY.md"), repo.git("status", "--porcelain", "--untracked-files=all")


@pytest.mark.parametrize("command", ["scan", "review"])
def test_a_run_killed_at_any_step_can_be_run_again(scanned, tmp_path, command):
    scanned.write({"docs/plans/installer.md": plan(TELEMETRY)})
    whole = Repo(shutil.copytree(scanned.root, tmp_path / "whole"))
    whole.run(command, stdin="accept\n")
    for step in itertools.count():
        copy = Repo(shutil.copytree(scanned.root, tmp_path / f"killed-{step}"))
        argv = [sys.executable, "-c", KILLED_AT, str(step), command]
        if subprocess.run(argv, cwd=copy.root, input=b"accept\n", capture_output=True).returncode == 0:
            break
        assert proposals(copy) in (proposals(scanned), proposals(whole))
        assert copy.read("PHILOSOPHY.md") in (PHILOSOPHY, whole.read("PHILOSOPHY.md"))
        copy.run(command, stdin="accept\n")
        assert state(copy) == state(whole)
    assert step >= 3


@pytest.mark.parametrize("command", [["scan"], ["accept", "p-001"]])
def test_a_full_disk_leaves_every_file_as_it_was(scanned, command):
    scanned.write({"docs/plans/news.md": "# Something for the scan to count\n"})
    before = scanned.read(FILE), state(scanned)
    done = subprocess.run(
        [*INTERLORE, *command],
        cwd=scanned.root,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert done.returncode == 3 and "not written, and left as it was" in done.stderr
    assert (scanned.read(FILE), state(scanned)) == before
    scanned.run(*command)


@pytest.mark.parametrize("damage", ["cut short", "overwritten in the middle", "not writable"])
def test_a_damaged_index_changes_no_result(scanned, damage):
    before = scanned.json("scan")
    (file,) = (scanned.root / ".git/interlore").glob("index-*.sqlite")
    data = file.read_bytes()
    file.unlink()
    if damage == "not writable":
        file.mkdir()  # permissions would not stop root
    else:
        half = len(data) // 2
        file.write_bytes(data[:half] if damage == "cut short" else data[:half] + b"\xff" * 5000 + data[half + 5000 :])
    for _ in range(2):
        assert scanned.json("scan") | {"parsed": 0} == before | {"parsed": 0}


def test_parallel_answers_and_scans_all_land(scanned):
    old = [{"id": f"p-01{n}", "type": "emerging", "status": "pending", "proposed_text": f"Rule {n}."} for n in range(4)]
    scanned.write({FILE: yaml.safe_dump({"version": 1, "proposals": old})})
    commands = [["scan"], *(["accept", proposal["id"]] for proposal in old), ["scan"]]
    runs = [subprocess.Popen([*INTERLORE, *c], cwd=scanned.root, stdout=subprocess.DEVNULL) for c in commands]
    assert [run.wait() for run in runs] == [0] * len(runs)
    assert [status for _, _, status in proposals(scanned)] == ["accepted"] * 4 + ["pending"]
    assert all(proposal["proposed_text"] in scanned.read("PHILOSOPHY.md") for proposal in old)
