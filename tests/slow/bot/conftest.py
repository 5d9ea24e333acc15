import pytest

from interlore_ci.detectors.drift import Drift
from interlore_ci.ladder import ledger
from tests.support.fake_github import FakeGitHub
from tests.support.fake_github_project import Project


@pytest.fixture
def github():
    with FakeGitHub() as fake:
        yield fake


@pytest.fixture
def project(tmp_path, github, monkeypatch):
    monkeypatch.setattr(ledger, "LONGEST_PAUSE", 0)
    return Project(tmp_path, github)


@pytest.fixture
def adopted(project):
    """A project whose first run, which found nothing, is behind it."""
    assert project.nightly().writes == []
    return project


@pytest.fixture
def alter_findings(monkeypatch):
    """Passes each drift finding through a function, for the kinds that no small document brings about."""

    def install(change):
        real = Drift.find
        monkeypatch.setattr(Drift, "find", lambda *args: [new for f in real(*args) if (new := change(f))])

    return install
