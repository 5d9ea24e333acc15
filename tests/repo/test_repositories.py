"""Every kind of repository gives the same finding."""

import os
import subprocess

import pytest

from tests.support.repo import Repo
from tests.support.texts import FAIL_OPEN, HARMLESS, PHILOSOPHY, TELEMETRY, plan
from tests.support.tools import use_recent_git

PLAN = "docs/plans/installer.md"


@pytest.fixture
def origin(repo):
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY})
    repo.commit({**FAIL_OPEN, "docs/prds/dates.md": plan(HARMLESS)}, "2026-02-20")
    repo.git("config", "uploadpack.allowFilter", "true")
    return repo


def assert_works(repo, cwd="."):
    repo.write({PLAN: plan(TELEMETRY)})
    repo.git("add", PLAN)
    assert [(f["path"], f["against"]["path"]) for f in repo.shown(cwd=cwd)] == [(PLAN, "PHILOSOPHY.md")]
    scan = repo.json("scan", cwd=cwd)
    assert (scan["stats"]["artifacts_scanned"], scan["stats"]["proposals_generated"]) == (5, 2)
    repo.run("reject", f"{PLAN}:5", cwd=cwd)
    assert repo.shown(cwd=cwd) == []


@pytest.mark.parametrize("flag", ["--depth=1", "--filter=blob:none", "--filter=tree:0"])
def test_shallow_and_partial_clones(origin, tmp_path, flag):
    assert_works(origin.clone(tmp_path / "clone", flag))


@pytest.mark.parametrize(
    "command",
    ["update-index --split-index", "switch -q --detach", "sparse-checkout set --cone --sparse-index docs/plans"],
)
def test_other_index_and_head_states(origin, command):
    origin.git(*command.split())
    assert_works(origin)


@pytest.mark.parametrize("flag", ["--ref-format=reftable", "--object-format=sha256"])
def test_other_storage_formats(tmp_path, monkeypatch, flag):
    if "reftable" in flag:
        use_recent_git(monkeypatch, tmp_path)
    repo = Repo.create(tmp_path / "repo", flag)
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY, **FAIL_OPEN, "docs/prds/dates.md": plan(HARMLESS)})
    assert_works(repo)


def test_a_worktree(origin, tmp_path):
    origin.git("worktree", "add", "-q", str(tmp_path / "linked"))
    assert_works(Repo(tmp_path / "linked"))


def test_a_subfolder(origin):
    assert_works(origin, cwd="docs/prds")
    assert origin.json("decisions", "dates.md", cwd="docs/prds")["documents"][0]["path"] == "docs/prds/dates.md"


def test_a_merge_in_progress_brings_nothing_new(origin):
    origin.git("switch", "-qc", "other")
    origin.commit({"docs/prds/dates.md": plan("We will show UTC."), PLAN: plan(TELEMETRY)})
    origin.git("switch", "-q", "main")
    origin.commit({"docs/prds/dates.md": plan("We will show no dates.")})
    assert subprocess.run(["git", "merge", "other"], cwd=origin.root, capture_output=True).returncode == 1
    assert origin.shown() == []
    assert [warning["path"] for warning in origin.json("scan", "--dry-run")["warnings"]] == ["docs/prds/dates.md"]
    origin.stage({"docs/prds/dates.md": plan("We will add telemetry to the calendar.")})
    assert [finding["path"] for finding in origin.shown()] == ["docs/prds/dates.md"]


def test_a_submodule_is_passed_over(origin):
    origin.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},docs/plans/inner.md")
    assert origin.json("check")["warnings"] == []
    assert_works(origin)


def test_a_link_is_followed_inside_the_repository_only(repo, tmp_path):
    (tmp_path / "secret.md").write_text(plan("We will add telemetry to the secret."))
    repo.write({"AGENTS.md": PHILOSOPHY, "notes.txt": plan(TELEMETRY), "docs/plans/dates.md": plan(HARMLESS)})
    links = {"CLAUDE.md": "AGENTS.md", PLAN: "../../notes.txt", "docs/plans/out.md": "../../../secret.md"}
    for path, target in (links | {"docs/plans/alias.md": "dates.md"}).items():
        os.symlink(target, repo.root / path)
    repo.stage({})
    for command in (["check"], ["check", "docs"]):
        result = repo.json(*command)
        assert [(f["path"], f["against"]["path"]) for f in result["findings"]] == [(PLAN, "AGENTS.md")]
        assert [warning["path"] for warning in result["warnings"]] == ["docs/plans/out.md"]
        assert result["counts"]["documents"] == 2


def test_nothing_is_written_through_a_link_out_of_the_repository(origin, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    os.symlink(tmp_path / "elsewhere", origin.root / ".interlore")
    assert "leads out of the repository" in origin.run("scan", code=2).stderr
    assert not list((tmp_path / "elsewhere").iterdir())


@pytest.mark.parametrize("name", ["café au lait.md", "設計.md", "план.md", 'a"b\tc.md', os.fsdecode(b"caf\xe9.md")])
def test_any_file_name(origin, name):
    origin.stage({f"docs/plans/{name}": plan(TELEMETRY)})
    assert [finding["path"] for finding in origin.shown()] == [f"docs/plans/{name}"]
    origin.commit()
    assert "1 drift" in origin.run("scan").stdout
    assert "New proposals: 0" in origin.run("scan").stdout


def test_an_unreadable_document_is_a_warning_and_the_run_goes_on(origin):
    bad = {"docs/plans/big.md": "word " * 500_000, "docs/plans/image.md": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\0"}
    origin.stage({PLAN: plan(TELEMETRY), **bad})
    for command in ("check", "scan", "check"):
        result = origin.json(command)
        assert [warning["path"] for warning in result["warnings"]] == list(bad)
        assert any(finding["path"] == PLAN for finding in result["findings"])


def test_a_principles_file_governs_its_own_folder(repo):
    repo.commit({"kernel/PHILOSOPHY.md": PHILOSOPHY})
    repo.stage({f"kernel/{PLAN}": plan(TELEMETRY), f"site/{PLAN}": plan(TELEMETRY)})
    assert [finding["path"] for finding in repo.shown()] == [f"kernel/{PLAN}"]
