"""The main job, from an installation that has no checkout to lean on."""

import os
import subprocess
import sys

import pytest
import yaml

from tests.support.drifting import DRIFTING, PLAN, PRINCIPLES, names_the_conflict
from tests.support.texts import FAIL_OPEN


@pytest.fixture
def venv(tmp_path, repo, install_env):
    """Runs a program of a new virtual environment, in the repository."""
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)

    def run(program, *args):
        command = [tmp_path / "venv/bin" / program, *args]
        done = subprocess.run(command, cwd=repo.root, env=os.environ | install_env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    repo.commit({**PRINCIPLES, **FAIL_OPEN, ".pre-commit-config.yaml": "repos: []\n"})
    repo.commit({PLAN: DRIFTING}, day="2026-02-01")
    return run


def test_from_a_wheel(venv, repo, project, tmp_path):
    venv("pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, project.root)
    venv("pip", "install", "--no-compile", *tmp_path.glob("interlore_ci-*.whl"))

    assert names_the_conflict(venv("interlore", "check", PLAN))
    venv("interlore", "scan")
    assert PLAN in repo.read(".interlore/proposals.yaml")
    venv("interlore", "report", "--output", "report.html")
    assert PLAN in repo.read("report.html")

    assert "--repo URL" in venv("interlore", "init")
    assert repo.read(".pre-commit-config.yaml") == "repos: []\n"
    venv("interlore", "init", "--repo", "https://github.com/example/tools", "--rev", "v1")
    assert "uses: example/tools@v1" in repo.read(".github/workflows/interlore-nightly.yml")


def test_from_a_git_url(venv, repo, project):
    venv("pip", "install", "--no-compile", f"git+{project.root.as_uri()}")

    assert names_the_conflict(venv("interlore", "check", PLAN))
    venv("interlore", "init")

    (entry,) = yaml.safe_load(repo.read(".pre-commit-config.yaml"))["repos"]
    assert (entry["repo"], entry["rev"]) == (project.root.as_uri(), project.git("rev-parse", "HEAD"))
