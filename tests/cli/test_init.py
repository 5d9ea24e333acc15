import os
import subprocess
import sys

import pytest

from interlore_ci.cli.main import main
from tests.support.drifting import DRIFTING, FINE, PLAN, PRINCIPLES, names_the_conflict
from tests.support.ledger import bare_remote, record, recorded, sync
from tests.support.texts import FAIL_OPEN

SOURCE = ("--repo", "git@github.com:example/interlore-ci.git", "--rev", "v0.1.0")
NIGHTLY = ".github/workflows/interlore-nightly.yml"


@pytest.fixture
def init(repo, monkeypatch, capsys):
    monkeypatch.chdir(repo.root)
    repo.commit({**PRINCIPLES, PLAN: FINE})

    def run(*args, code=0):
        assert main(["init", *SOURCE, *args]) == code
        return "".join(capsys.readouterr())

    return run


def files(repo):
    """Everything but the index, which is disposable."""
    paths = (path for path in repo.root.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in paths if not path.is_relative_to(repo.root / ".git/interlore")}


def commit_drift(repo):
    repo.write({PLAN: DRIFTING})
    return subprocess.run(["git", "commit", "-am", "Drift"], cwd=repo.root, capture_output=True, text=True)


def write_hook(repo, path, text):
    repo.write({path: text})
    (repo.root / path).chmod(0o755)


def test_it_says_what_it_found_and_the_hook_works(repo, init):
    said = init()

    assert "Found 1 document with 1 decision.\n      1 in docs/plans/" in said
    assert "3 principles in PHILOSOPHY.md" in said
    assert "uses: example/interlore-ci@v0.1.0\n" in repo.read(NIGHTLY)
    assert len(list((repo.root / ".github/workflows").iterdir())) == 4
    assert names_the_conflict(commit_drift(repo).stderr)


def test_a_dry_run_and_a_second_run_change_nothing(repo, init):
    repo.git("remote", "add", "origin", "https://example.com/o/r")
    before = files(repo)
    assert init("--dry-run").count("Would add") == 7
    assert files(repo) == before

    assert init().count("Added") == 7
    after = files(repo)

    assert "Added" not in init()
    assert files(repo) == after


def test_it_names_missing_and_stale_rules(repo, init):
    rule = "{path: PHILOSOPHY.md, quotes: [Releases are cut on Fridays.], triggers: [[[monday]]]}"
    repo.write({".interlore/rules.yaml": f"version: 1\nrules: [{rule}]\n", "PHILOSOPHY.md": "- Never use tabs.\n"})

    said = init("--dry-run")

    assert "no rule: 1 of 1" in said
    assert "Stale rules, which are off: 1" in said
    assert "interlore rules prompt" in said


@pytest.mark.parametrize(("hooks_path", "folder"), [(None, ".git/hooks"), ("tools/hooks", "tools/hooks")])
def test_a_hook_that_is_there_still_runs_and_still_blocks(repo, init, hooks_path, folder):
    if hooks_path:
        repo.git("config", "core.hooksPath", hooks_path)
    write_hook(repo, f"{folder}/pre-commit", "#!/usr/bin/env bash\nset -eu\necho theirs\nexit 1\n")

    init()
    init()

    done = commit_drift(repo)
    assert (done.returncode, done.stderr.count(f"{PLAN}:6"), done.stderr.count("theirs")) == (1, 1, 1)


def test_under_husky_it_edits_the_script_that_is_kept(repo, init):
    repo.git("config", "core.hooksPath", ".husky/_")
    write_hook(repo, ".husky/_/pre-commit", '#!/bin/sh\nsh -e "$(dirname "$0")/../pre-commit"\n')
    repo.write({".husky/pre-commit": "echo theirs\n"})

    init()

    assert "interlore" not in repo.read(".husky/_/pre-commit")
    assert names_the_conflict(commit_drift(repo).stderr)


@pytest.mark.parametrize("cause", ["not a shell script", "a link", "global", "not executable"])
def test_a_hook_that_is_not_ours_to_edit_is_left_with_advice(repo, init, tmp_path, monkeypatch, cause):
    hook = repo.root / ".git/hooks/pre-commit"
    if cause == "a link":
        hook.symlink_to("pre-commit.sample")
    elif cause == "global":
        monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
        repo.git("config", "--global", "core.hooksPath", str(tmp_path / "shared"))
    else:
        hook.write_text("#!/bin/sh\n" if cause == "not executable" else "#!/usr/bin/env python3\n")
    before = files(repo)

    said = init("--no-workflows")

    assert cause in said
    assert "interlore check --hook" in said
    assert files(repo) == before
    assert not (tmp_path / "shared").exists()


def test_with_pre_commit_it_edits_the_config_and_leaves_the_hooks_folder(repo, init):
    repo.write({".pre-commit-config.yaml": "repos: []\n"})

    assert "pre-commit install" in init()

    assert "rev: v0.1.0" in repo.read(".pre-commit-config.yaml")
    assert not (repo.root / ".git/hooks/pre-commit").exists()


def test_workflows_that_are_there_stay_and_are_not_doubled(repo, init):
    repo.write({NIGHTLY: "name: edited\n", ".github/workflows/pasted.yaml": "name: 'interlore'\r\n"})

    init()

    assert repo.read(NIGHTLY) == "name: edited\n"
    assert not (repo.root / ".github/workflows/interlore-pull-request.yml").exists()


def test_a_workflow_names_only_a_repository_that_its_runner_can_reach(repo, init):
    elsewhere = ("--repo", "https://git.example.com/tools/interlore.git")
    assert "GitHub cannot run an action from" in init(*elsewhere)
    assert not (repo.root / ".github").exists()

    repo.git("remote", "add", "origin", "ssh://git@git.example.com:2222/team/product.git")
    init(*elsewhere)

    assert "uses: tools/interlore@v0.1.0\n" in repo.read(NIGHTLY)


@pytest.mark.parametrize("flags", [("--rev", "a\nb: c"), ("--repo", "owner/name")])
def test_a_bad_reference_changes_nothing(repo, init, flags):
    before = files(repo)

    assert flags[0] in init(*flags, code=2)
    assert files(repo) == before


def test_git_fetch_then_brings_the_ledger_and_works_without_one(tmp_path):
    remote = bare_remote(tmp_path)
    mine, theirs = remote.clone(tmp_path / "mine"), remote.clone(tmp_path / "theirs")
    assert "list them under `sources`" in mine.run("init", "--no-hook", "--no-workflows").stdout
    mine.git("pull")
    record(theirs, "a")
    sync(theirs)

    mine.git("pull")

    assert recorded(mine) == ["a"]


@pytest.fixture
def patterned(repo):
    repo.commit(FAIL_OPEN)
    return repo


def test_without_a_terminal_principles_are_offered_and_written_only_on_request(patterned):
    assert "--start-principles" in patterned.run("init", stdin="y\n").stdout
    patterned.run("init", "--start-principles", "--dry-run")
    assert not (patterned.root / "PHILOSOPHY.md").exists()

    patterned.run("init", "--start-principles")

    assert "1 principle in PHILOSOPHY.md" in patterned.run("init").stdout
    assert [pattern["type"] for pattern in patterned.json("scan")["patterns"]] == ["conforming"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("typed", "written"), [(b"y\n", True), (b"\n", False), (b"\x04", False)])
def test_on_a_terminal_it_asks(patterned, typed, written):
    keyboard, terminal = os.openpty()
    os.write(keyboard, typed)

    command = [sys.executable, "-m", "interlore_ci", "init", "--no-hook", "--no-workflows"]
    subprocess.run(command, cwd=patterned.root, stdin=terminal, stdout=terminal, check=True, timeout=120)

    os.close(terminal)
    os.close(keyboard)
    assert (patterned.root / "PHILOSOPHY.md").exists() == written


def test_a_shortened_commit_is_refused(repo):
    assert "all 40 digits" in repo.run("init", *SOURCE[:3], "426a80e", code=2).stderr


@pytest.mark.parametrize("origin", ["git@gitlab.com:group/part/app.git", "https://codeberg.org/team/app"])
def test_another_forge_gets_no_workflows(repo, origin):
    repo.git("remote", "add", "origin", origin)
    assert "does not run GitHub's workflows" in repo.run("init", *SOURCE).stdout
    assert not (repo.root / ".github").exists()
