"""This project as others get it: a git repository to install from."""

import shutil
import subprocess
import sys

import pytest

from tests.support.repo import PROJECT, Repo
from tests.support.tools import TOOLS, missing

PUBLISHED = """
interlore_ci ci hooks skills requirements action.yml .pre-commit-hooks.yaml pyproject.toml README.md LICENSE
"""


@pytest.fixture(scope="session")
def install_env(tmp_path_factory):
    """Variables under which pip and uv install from the wheelhouse, or without one from the usual index."""
    env = {"PIP_DISABLE_PIP_VERSION_CHECK": "1", "UV_PYTHON_DOWNLOADS": "never", "UV_PYTHON": sys.executable}
    wheels = TOOLS / "wheels"
    if any(wheels.glob(f"*-cp3{sys.version_info.minor}-*.whl")):
        offline = {"PIP_NO_INDEX": "1", "UV_NO_INDEX": "1", "UV_OFFLINE": "1"}
        return env | offline | {"PIP_FIND_LINKS": str(wheels), "UV_FIND_LINKS": str(wheels)}
    probe = tmp_path_factory.mktemp("probe")
    subprocess.run([sys.executable, "-m", "venv", probe], check=True)
    download = [probe / "bin/pip", "download", "--retries=0", "--timeout=10", "--no-deps", "-d", probe, "hatchling"]
    if subprocess.run(download, capture_output=True).returncode:
        missing("no package index answers, and the wheelhouse")
    return env


@pytest.fixture
def project(tmp_path_factory):
    """The work tree as one commit, so that uncommitted changes are tested too. Made once a session."""
    root = tmp_path_factory.getbasetemp() / "interlore-ci"
    if not root.exists():
        repo = Repo.create(root)
        for name in PUBLISHED.split():
            if (PROJECT / name).is_dir():
                shutil.copytree(PROJECT / name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
            else:
                shutil.copy(PROJECT / name, root)
        repo.commit()
    return Repo(root)
