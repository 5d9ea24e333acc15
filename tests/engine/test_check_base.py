import pytest

from tests.support.texts import HARMLESS, PHILOSOPHY, TELEMETRY, plan

PLAN = "docs/plans/installer.md"


@pytest.fixture
def branch(repo):
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY, "docs/plans/old.md": plan("We will add telemetry to the server.")})
    repo.git("switch", "-qc", "topic")
    repo.commit({PLAN: plan(TELEMETRY)})
    return repo


def paths(repo):
    return [finding["path"] for finding in repo.shown("check", "--base", "main")]


def test_only_what_the_branch_adds_counts(branch):
    branch.git("switch", "-q", "main")
    branch.commit({"docs/plans/old.md": plan(HARMLESS)})
    branch.git("switch", "-q", "topic")
    assert paths(branch) == [PLAN]


def test_the_branch_cannot_exclude_or_reject_its_own_finding(branch):
    branch.commit({".interlore/config.yaml": "exclude: [docs]"})
    assert paths(branch) == [PLAN]
    branch.run("check", "--base", "main", "--fail-on", "issue", code=1)


def test_a_broken_base_config_gives_defaults_and_a_warning(branch):
    branch.git("switch", "-q", "main")
    branch.commit({".interlore/config.yaml": "sorces: [docs]"})
    branch.git("switch", "-q", "topic")
    result = branch.json("check", "--base", "main")
    assert [warning["path"] for warning in result["warnings"]] == [".interlore/config.yaml"]
    assert paths(branch) == [PLAN]


def test_an_unknown_base_is_a_usage_error(branch):
    assert "nowhere is not a commit" in branch.run("check", "--base", "nowhere", code=2).stderr
