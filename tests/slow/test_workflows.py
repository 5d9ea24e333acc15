"""action.yml and the workflows in ci/, read by the real linters."""

import json
import shutil
import subprocess
import tomllib

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from interlore_ci.cli.setup.workflows import PLACEHOLDER
from interlore_ci.judge.backend import Limits
from tests.support.repo import PROJECT
from tests.support.tools import tool

WORKFLOWS = sorted(path.name for path in (PROJECT / "ci").glob("*.yml"))
COPIES = [f".github/workflows/{name}" for name in WORKFLOWS]
LINTERS = {
    "actionlint": ["actionlint", *COPIES],
    "zizmor": ["zizmor", "--offline", "--strict-collection", "action.yml", *COPIES],
    "workflow schema": ["check-jsonschema", "--builtin-schema", "vendor.github-workflows", *COPIES],
    "action schema": ["check-jsonschema", "--builtin-schema", "vendor.github-actions", "action.yml"],
}
FAULTS = {
    "actionlint": (".github/workflows/nightly.yml", "max-rung:", "max-rang:"),
    "zizmor": ("action.yml", 'dry-run "$DRY_RUN"', "dry-run ${{ inputs.dry-run }}"),
    "workflow schema": (".github/workflows/nightly.yml", "issues: write", "issues: all"),
    "action schema": ("action.yml", "      shell: bash\n", ""),
}


@pytest.mark.parametrize("linter", LINTERS)
def test_each_linter_passes_and_would_notice_a_fault(repo, linter):
    # actionlint checks the inputs and outputs of a local action; zizmor wants any other pinned.
    action = "./" if linter == "actionlint" else f"example/interlore-ci@{'1' * 40}"
    shutil.copy(PROJECT / "action.yml", repo.root)
    for name, copy in zip(WORKFLOWS, COPIES, strict=True):
        repo.write({copy: (PROJECT / "ci" / name).read_text(encoding="utf-8").replace(PLACEHOLDER, action)})
    program, *args = LINTERS[linter]

    def lint():
        return subprocess.run([tool(program), *args], cwd=repo.root, capture_output=True, text=True)

    done = lint()
    assert done.returncode == 0, done.stdout + done.stderr

    path, right, wrong = FAULTS[linter]
    repo.write({path: repo.read(path).replace(right, wrong)})
    assert lint().returncode != 0


def test_only_the_default_branch_saves_the_index_and_pull_requests_cannot_push():
    jobs = {name: yaml.safe_load((PROJECT / "ci" / name).read_text())["jobs"] for name in WORKFLOWS}
    saves = [
        (name, step.get("if", ""))
        for name in WORKFLOWS
        for job in jobs[name].values()
        for step in job["steps"]
        if step.get("uses", "").startswith(("actions/cache@", "actions/cache/save@"))
        and not step["with"]["path"].endswith("/verdicts")
    ]

    assert [(name, "default_branch" in condition) for name, condition in saves] == [("nightly.yml", True)]
    for name in ("pull-request.yml", "fork-comment.yml"):
        assert jobs[name]["interlore"]["permissions"]["contents"] == "read"


def test_a_pull_request_keeps_new_verdicts_in_a_cache_of_its_own_also_after_a_failure():
    steps = yaml.safe_load((PROJECT / "ci/pull-request.yml").read_text())["jobs"]["interlore"]["steps"]
    restore, ours, save = steps[2:5]

    assert restore["with"]["path"] == save["with"]["path"] == f"{ours['with']['cache-dir']}/verdicts"
    assert "github.ref" in restore["with"]["restore-keys"]
    assert save["with"]["key"].startswith(restore["with"]["restore-keys"])
    assert save["if"].startswith("!cancelled() && steps.interlore.outputs.new-verdicts")


@pytest.mark.parametrize("name", ["pull-request.yml", "nightly.yml", "commands.yml"])
def test_a_job_outlives_the_deadline_of_the_judge(name):
    job = yaml.safe_load((PROJECT / "ci" / name).read_text())["jobs"]["interlore"]

    assert job["timeout-minutes"] * 60 > 2 * Limits().deadline


def test_the_action_locks_the_copilot_cli_that_the_presets_are_tested_with():
    packages = json.loads((PROJECT / "requirements/copilot/package-lock.json").read_text())["packages"]
    del packages[""]

    version = packages["node_modules/@github/copilot"]["version"]
    assert f"@github/copilot@{version}" in (PROJECT / "scripts/install-tools").read_text()
    assert all("integrity" in package and "resolved" not in package for package in packages.values())


def test_the_lock_satisfies_our_dependencies_and_names_no_host():
    lock = (PROJECT / "requirements/action.txt").read_text()
    pins = [Requirement(line.rstrip(" \\")) for line in lock.splitlines() if line[:1].isalpha()]

    for needed in map(Requirement, tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]):
        versions = [str(pin.specifier).removeprefix("==") for pin in pins if pin.name == canonicalize_name(needed.name)]
        assert any(version in needed.specifier for version in versions), needed
    assert "://" not in lock


def test_the_manual_lists_every_input_and_output():
    action, manual = yaml.safe_load((PROJECT / "action.yml").read_text()), (PROJECT / "docs/setup.md").read_text()

    assert [name for name in [*action["inputs"], *action["outputs"]] if f"`{name}`" not in manual] == []
