"""The hook under a real `git commit`: through pre-commit, through prek, and as the plain script."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from interlore_ci.documents import EXTENSIONS
from interlore_ci.documents.discovery import PLAIN_TEXT
from tests.support.drifting import DRIFTING, FINE, PLAN, PRINCIPLES, names_the_conflict
from tests.support.judge import ScriptedJudge, completion, verdict
from tests.support.repo import PROJECT, Repo
from tests.support.tools import missing, tool

every_runner = pytest.mark.parametrize("runner", ["pre-commit", "prek", "plain"])
frameworks = pytest.mark.parametrize("runner", ["pre-commit", "prek"])


def run(repo, *command, code=0):
    done = subprocess.run(command, cwd=repo.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
    assert done.returncode == code, done.stdout
    assert "Traceback" not in done.stdout
    return done.stdout


def commit(repo, *args, code=0):
    return run(repo, "git", "commit", "-m", "Change", *args, code=code)


@pytest.fixture
def runner_command(runner, request, monkeypatch, tmp_path_factory):
    """Each framework has one home for the session, so it builds the hook's environment once."""
    if runner == "plain":
        return None
    home = tmp_path_factory.getbasetemp() / runner
    homes = {"PRE_COMMIT_HOME": home, "PREK_HOME": home, "VIRTUALENV_OVERRIDE_APP_DATA": home.with_name("virtualenv")}
    for name, value in (request.getfixturevalue("install_env") | homes).items():
        monkeypatch.setenv(name, str(value))
    if runner == "prek":
        monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{Path(tool('uv')).parent}")
        return [tool("prek")]
    return [sys.executable, "-m", "pre_commit"] if importlib.util.find_spec("pre_commit") else missing("pre-commit")


@pytest.fixture
def install(repo, runner_command, project):
    def install_hook(strict=False, history=True):
        if runner_command:
            hooks = [{"id": "interlore-strict" if strict else "interlore"}]
            entry = {"repo": project.root.as_uri(), "rev": project.git("rev-parse", "HEAD"), "hooks": hooks}
            repo.stage({".pre-commit-config.yaml": yaml.safe_dump({"repos": [entry]})})
        if history:
            repo.commit({**PRINCIPLES, PLAN: FINE})
        if runner_command:
            run(repo, *runner_command, "install")
        else:
            shutil.copy(PROJECT / "hooks/pre-commit", repo.root / ".git/hooks")
            repo.git("config", "interlore.python", sys.executable)
            repo.git("config", "interlore.failOn", "issue" if strict else "")

    return install_hook


@every_runner
def test_a_conflict_is_named_once_without_blocking_or_changing_anything(repo, install):
    install()
    repo.stage({PLAN: DRIFTING, "README.md": "Never mind.\n"})

    assert names_the_conflict(commit(repo))

    assert repo.git("status", "--porcelain", "--ignored") == ""
    repo.stage({PLAN: f"{DRIFTING}- Show the date in the title bar.\n"})
    assert PLAN not in commit(repo)


@every_runner
def test_it_reads_what_is_staged_not_what_is_on_disk(repo, install):
    install()
    repo.stage({PLAN: DRIFTING})
    repo.write({PLAN: f"{FINE}\n"})
    assert names_the_conflict(commit(repo))

    repo.stage({PLAN: FINE})
    repo.write({PLAN: DRIFTING})
    assert PLAN not in commit(repo)


@every_runner
@pytest.mark.parametrize("how", ["-a", PLAN])
def test_commit_all_and_commit_path(repo, install, how):
    install()
    repo.write({PLAN: DRIFTING})

    assert names_the_conflict(commit(repo, how))


@every_runner
def test_commit_path_leaves_out_what_else_is_staged(repo, install):
    install(strict=True)
    repo.stage({PLAN: DRIFTING, "docs/plans/other.md": FINE})

    assert PLAN not in commit(repo, "docs/plans/other.md")


@every_runner
def test_the_first_commit(repo, install):
    install(history=False)
    repo.stage({**PRINCIPLES, PLAN: DRIFTING})

    assert names_the_conflict(commit(repo))


@every_runner
def test_a_worktree(repo, install, tmp_path):
    install()
    repo.git("worktree", "add", str(tmp_path / "other"))
    other = Repo(tmp_path / "other")
    other.write({PLAN: DRIFTING})

    assert names_the_conflict(commit(other, "-a"))


@every_runner
def test_the_strict_hook_blocks_until_the_conflict_is_gone(repo, install):
    install(strict=True)
    head = repo.git("rev-parse", "HEAD")
    repo.stage({PLAN: DRIFTING})

    assert names_the_conflict(commit(repo, code=1))

    assert repo.git("rev-parse", "HEAD") == head
    repo.stage({PLAN: f"{FINE}- Show the date in the title bar.\n"})
    commit(repo)


@every_runner
def test_a_broken_config_is_named_and_does_not_block(repo, install):
    install()
    repo.stage({PLAN: DRIFTING, ".interlore/config.yaml": "sources: [\n"})

    assert ".interlore/config.yaml:1" in commit(repo)


@frameworks
def test_all_files_and_a_range_do_real_work(repo, install, runner_command):
    install()
    for files in ({PLAN: DRIFTING}, {PLAN: f"{DRIFTING}- Show the date in the title bar.\n"}):
        repo.stage(files)
        commit(repo, "--no-verify")

    assert names_the_conflict(run(repo, *runner_command, "run", "--all-files"))
    assert names_the_conflict(run(repo, *runner_command, "run", "--from-ref", "HEAD~2", "--to-ref", "HEAD"))
    assert PLAN not in run(repo, *runner_command, "run", "--from-ref", "HEAD~1", "--to-ref", "HEAD")


@frameworks
def test_all_files_checks_committed_documents_while_another_is_staged(repo, install, runner_command):
    install()
    repo.stage({PLAN: DRIFTING})
    commit(repo, "--no-verify")
    repo.stage({"docs/plans/other.md": FINE})

    assert names_the_conflict(run(repo, *runner_command, "run", "--all-files"))


@pytest.mark.parametrize("runner", ["pre-commit"])
def test_the_manifest_is_valid_and_its_environment_is_under_130_mb(repo, install, runner_command, project):
    install()
    run(repo, *runner_command, "validate-manifest", project.root / ".pre-commit-hooks.yaml")
    run(repo, *runner_command, "install-hooks")

    (environment,) = Path(os.environ["PRE_COMMIT_HOME"]).glob("repo*/py_env-*")
    assert sum(file.lstat().st_size for file in environment.rglob("*")) < 130_000_000


def test_the_manifest_passes_every_kind_of_document():
    for hook in yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text()):
        assert hook["files"] == rf"(?i)\.({'|'.join(extension[1:] for extension in EXTENSIONS)})$|{PLAIN_TEXT}"


@pytest.mark.parametrize("runner", ["plain"])
@pytest.mark.parametrize("strict", [False, True])
def test_the_plain_script_says_when_interlore_is_gone(repo, install, monkeypatch, tmp_path, strict):
    install(strict)
    repo.git("config", "interlore.python", str(tmp_path / "removed/python"))
    repo.stage({PLAN: DRIFTING})
    monkeypatch.setenv("PATH", repo.git("--exec-path"))

    assert "nothing was checked" in commit(repo, code=int(strict))


def test_a_commit_names_a_conflict_that_only_the_judge_sees_in_a_task_list(repo, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    repo.commit({"PRINCIPLES.md": "# Principles\n\n- Keep every release small.\n"})
    with ScriptedJudge() as judge:
        repo.run("init", "--no-workflows", "--judge", judge.url, "--judge-at-commit")
        judge.replies = [completion(verdict("one grand launch", "every release small", sure=True))]
        repo.stage({"specs/001-launch/tasks.md": "# Tasks\n\n- [ ] Hold all work for one grand launch\n"})
        said = commit(repo)
    assert "specs/001-launch/tasks.md:3: drift, high confidence" in said
    assert '"Hold all work for one grand launch"' in said and '"Keep every release small."' in said
