"""The shell steps of ci/organisation.yml, run as its three jobs run them. Copies stand in for the other actions."""

import json
import os
import shutil
import subprocess
import sys

import yaml

from tests.support.repo import PROJECT
from tests.support.scans import example_project
from tests.support.tools import tool

JOBS = yaml.safe_load((PROJECT / "ci/organisation.yml").read_text())["jobs"]
REPOSITORIES = "o/first\no/second\n\no/broken\no/no-access\n"


def run_job(name, folder, **env):
    [script] = [step["run"] for step in JOBS[name]["steps"] if "run" in step]
    env = os.environ | {"PYTHON": sys.executable, "REPOSITORIES": REPOSITORIES} | {k: str(v) for k, v in env.items()}
    return subprocess.run([tool("bash"), "-ec", script], cwd=folder, env=env, capture_output=True).returncode


def test_the_matrix_is_the_list_of_repositories(tmp_path):
    assert run_job("list", tmp_path, GITHUB_OUTPUT="out", PATH=os.path.dirname(tool("jq"))) == 0
    assert (tmp_path / "out").read_text() == 'repositories=["o/broken","o/first","o/no-access","o/second"]\n'


def test_a_failed_repository_is_named_and_the_rest_are_compared(tmp_path):
    merged = tmp_path / "merged"
    for name, config, code in (("first", "", 0), ("second", "", 0), ("broken", "sorces: []", 2)):
        checkout, temp = example_project(tmp_path / name), tmp_path / f"{name}-temp"
        checkout.write({".interlore/config.yaml": config})
        assert run_job("scan", checkout.root, REPOSITORY=f"o/{name}", RUNNER_TEMP=temp) == code
        if code == 0:
            shutil.copytree(temp / "scans", merged, dirs_exist_ok=True)

    assert run_job("compare", merged, RUNNER_TEMP=tmp_path, GITHUB_STEP_SUMMARY=tmp_path / "summary.md") == 0
    summary = (tmp_path / "summary.md").read_text(encoding="utf-8")
    assert "**Projects compared:** 2" in summary
    assert "### opt-in" in summary
    assert "**Left out:** o/broken.json" in summary
    assert json.loads((tmp_path / "patterns.json").read_text())["failed"] == ["o/broken.json", "o/no-access.json"]
    assert JOBS["scan"]["strategy"]["fail-fast"] is False
    assert JOBS["compare"]["if"] == "${{ !cancelled() }}"
