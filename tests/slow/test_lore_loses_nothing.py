"""Kills, a full disk and parallel runs, for the commands that write the catalogue and the consumers' files."""

import itertools
import os
import resource
import shutil
import subprocess
import sys

import pytest

from tests.slow.test_nothing_is_lost import KILLED_AT
from tests.support.lore import CATALOG, PLACES, ROUNDING, TIMEZONES, TODAY, catalogued, edit, lore, lore_json, pooling
from tests.support.repo import INTERLORE, Repo

NOTE = "A person wrote this."


@pytest.fixture
def behind(repo):
    """An edited catalogue, and a journal that has one more entry."""
    catalogued(repo, {".jules/bolt.md": "".join(map(pooling, PLACES[:3])) + ROUNDING})
    edit(repo, "keeps your edits.", f"keeps your edits. {NOTE}")
    repo.commit({".jules/radar.md": TIMEZONES}, day=TODAY)
    return repo


def files(repo):
    return {path: repo.read(path) for path in repo.git("ls-files", "--cached", "--others").splitlines()}


@pytest.mark.parametrize("command", [["curate", "--journal"], ["propagate", "--output-dir", "out"]])
def test_a_run_killed_at_any_step_can_be_run_again(behind, tmp_path, command):
    whole = Repo(shutil.copytree(behind.root, tmp_path / "whole"))
    lore(whole, *command)
    for step in itertools.count():
        copy = Repo(shutil.copytree(behind.root, tmp_path / f"killed-{step}"))
        argv = [sys.executable, "-c", KILLED_AT, str(step), "lore", *command, "--as-of", TODAY]
        if subprocess.run(argv, cwd=copy.root, capture_output=True).returncode == 0:
            break
        assert copy.read(CATALOG) in (behind.read(CATALOG), whole.read(CATALOG))
        lore(copy, *command)
        assert files(copy) == files(whole)
    assert step >= 3


@pytest.mark.parametrize(
    "command", [["curate"], ["archive", "PERF-HEURISTIC-001"], ["propagate", "--output-dir", "out"]]
)
def test_a_full_disk_leaves_every_file_as_it_was(behind, command):
    before = files(behind), lore_json(behind, "propagate", "--dry-run")
    done = subprocess.run(
        [*INTERLORE, "lore", *command, "--as-of", TODAY],
        cwd=behind.root,
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},  # the limit would cut those files short too
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert done.returncode == 3 and "not written, and left as it was" in done.stderr
    assert (files(behind), lore_json(behind, "propagate", "--dry-run")) == before


def test_parallel_runs_all_land_once(behind):
    commands = [
        *[["curate"], ["propagate", "--output-dir", "out"]] * 2,
        *(["revalidate", "PERF-HEURISTIC-001", "--evidence", f"Seen on host {number}."] for number in (1, 2)),
    ]
    runs = [
        subprocess.Popen([*INTERLORE, "lore", *command, "--as-of", TODAY], cwd=behind.root, stdout=subprocess.DEVNULL)
        for command in commands
    ]
    assert [run.wait() for run in runs] == [0] * len(runs)
    text = behind.read(CATALOG)
    assert [text.count(part) for part in (NOTE, "Keep times in UTC.", "host 1.", "host 2.")] == [1] * 4
    assert behind.read("out/bolt.md").count("LORE_INSIGHT") == 1
