"""`init --agents`, `--upgrade` and `--remove`, hook managers, and what `status` says of the set-up."""

import json
import subprocess

import pytest

from tests.support.drifting import DRIFTING, FINE, PLAN, PRINCIPLES, names_the_conflict
from tests.support.repo import PROJECT
from tests.support.tools import tool

URL = "https://github.com/example/interlore-ci"
SOURCE = ("--repo", URL, "--rev", "v2")
RELEASED = PROJECT / "tests/fixtures/release-0.1/init"
SETTINGS = ".claude/settings.json"
THEIRS = {"model": "größer", "hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": [{"command": "lint"}]}]}}
MANAGERS = {
    ".pre-commit-config.yaml": "repos:\n  # Ours\n  - repo: local\n    hooks: []\nfail_fast: true\n",
    "prek.toml": '# Ours\n[[repos]]\nrepo = "builtin"\nhooks = [{ id = "trailing-whitespace" }]\n',
    "lefthook.yml": "# Ours\npre-commit:\n  jobs:\n    - run: 'echo theirs' # greets\n",
}


@pytest.fixture
def project(repo):
    repo.commit(PRINCIPLES | {PLAN: FINE})
    return repo


def commit_drift(project):
    project.write({PLAN: DRIFTING})
    done = subprocess.run(["git", "commit", "-am", "Drift"], cwd=project.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def test_agents_keeps_peoples_settings_and_can_be_run_twice(project):
    project.commit({SETTINGS: json.dumps(THEIRS, indent="\t", ensure_ascii=False) + "\n"})

    project.run("init", *SOURCE, "--agents")

    settings = json.loads(project.read(SETTINGS))
    assert settings["hooks"]["PostToolUse"][0] == THEIRS["hooks"]["PostToolUse"][0]
    assert '\t"model": "größer"' in project.read(SETTINGS)
    assert "name: interlore" in project.read(".claude/skills/interlore/SKILL.md")
    assert "Added" not in project.run("init", *SOURCE, "--agents").stdout
    assert project.json("status")["agents"] == ["claude"]


@pytest.mark.parametrize("text", ['{\n  // ours\n  "model": "x"\n}', '{"hooks": []}', "[]"])
def test_settings_that_we_could_not_write_back_are_left_alone(project, text):
    project.write({SETTINGS: text})

    assert "Left out the claude hook" in project.run("init", *SOURCE, "--agents").stdout
    assert project.read(SETTINGS) == text


def test_agents_asks_for_a_name_where_there_is_no_sign_of_one(project):
    assert "name some of claude, codex" in project.run("init", *SOURCE, "--agents", code=2).stderr
    assert project.git("status", "--porcelain") == ""


@pytest.mark.parametrize("config", [None, *MANAGERS])
def test_remove_undoes_init(project, config):
    project.commit({SETTINGS: json.dumps(THEIRS, indent=2, ensure_ascii=False) + "\n"})
    project.commit({config: MANAGERS[config]} if config else {})
    project.git("remote", "add", "origin", URL)
    settings = project.read(".git/config")
    project.run("init", *SOURCE, "--agents", "claude", "codex", "copilot", "cursor", "gemini")
    project.git("config", "interlore.judge", "claude")
    project.write({".git/interlore/verdicts/conflicts/a.json": "{}"})
    assert not config or "interlore" in project.read(config)

    project.run("init", "--remove")

    assert project.git("status", "--porcelain") == ""
    assert project.read(".git/config") == settings
    assert not (project.root / ".git/hooks/pre-commit").exists()
    assert not (project.root / ".git/interlore/verdicts").exists()
    assert "Nothing" in project.run("init", "--remove").stdout


def test_remove_leaves_a_teams_hook_and_an_edited_workflow(project):
    project.write({".git/hooks/pre-commit": "#!/bin/sh\necho theirs\n"})
    (project.root / ".git/hooks/pre-commit").chmod(0o755)
    project.run("init", *SOURCE)
    nightly = ".github/workflows/interlore-nightly.yml"
    project.write({nightly: project.read(nightly) + "# Ours\n"})

    assert f"Left as it is: {nightly}" in project.run("init", "--remove").stdout
    assert project.read(".git/hooks/pre-commit") == "#!/bin/sh\necho theirs\n"
    assert [path.name for path in (project.root / ".github/workflows").iterdir()] == ["interlore-nightly.yml"]


def test_upgrade_replaces_what_release_0_1_wrote_unless_it_was_edited(project):
    def released(name):
        return (RELEASED / name).read_text().replace("OWNER/interlore-ci@COMMIT", "example/interlore-ci@v1")

    pull, nightly = (f".github/workflows/interlore-{name}.yml" for name in ("pull-request", "nightly"))
    edited = released("nightly.yml") + "# Ours\n"
    project.write(
        {pull: released("pull-request.yml"), nightly: edited, ".git/hooks/pre-commit": released("pre-commit")}
    )

    assert "Would update" in project.run("init", *SOURCE, "--upgrade", "--dry-run").stdout
    assert project.read(pull) == released("pull-request.yml")
    said = project.run("init", *SOURCE, "--upgrade").stdout

    current = (PROJECT / "ci/pull-request.yml").read_text()
    assert project.read(pull) == current.replace("OWNER/interlore-ci@COMMIT", "example/interlore-ci@v2")
    assert project.read(".git/hooks/pre-commit") == (PROJECT / "hooks/pre-commit").read_text()
    assert project.read(nightly) == edited
    assert "+      - uses: example/interlore-ci@v2" in said and f"Left as it is: {nightly}" in said
    assert "Updated" not in project.run("init", *SOURCE, "--upgrade").stdout


@pytest.mark.parametrize("config", [".pre-commit-config.yaml", "prek.toml"])
def test_upgrade_moves_a_managers_revision(project, config):
    project.write({config: MANAGERS[config]})
    project.run("init", "--repo", URL, "--rev", "v1")
    before = project.read(config)

    project.run("init", *SOURCE, "--upgrade")

    assert project.read(config) == before.replace("v1", "v2")


@pytest.mark.parametrize(
    "theirs",
    [
        "# Our licence\n\n---\n# Ours\npre-commit:\n  parallel: true\n",
        "pre-commit:\n    commands:\n        lint:\n            run: eslint\n",
        "pre-commit:\n    jobs:\n        - run: eslint\n          glob: '*.js'\n",
    ],
)
def test_a_lefthook_config_keeps_its_header_and_indentation(project, theirs):
    project.write({"lefthook.yml": theirs})

    project.run("init", "--no-workflows")
    edited = project.read("lefthook.yml")
    project.run("init", "--remove")

    assert edited.startswith(theirs) and "interlore check --hook" in edited
    assert project.read("lefthook.yml") == theirs


@pytest.mark.parametrize(
    ("path", "broken", "cause"),
    [("lefthook.yml", "pre-commit:\n  jobs: a: b\n", "lefthook.yml:2"), ("prek.toml", "a = 1\nb = = 2\n", "line 2")],
)
def test_a_broken_config_is_left_alone_and_its_fault_is_named(project, path, broken, cause):
    project.write({path: broken})

    assert cause in project.run("init", "--no-workflows", *SOURCE).stdout
    assert project.read(path) == broken


def test_the_hook_runs_under_the_real_lefthook(project):
    project.commit({"lefthook.yml": MANAGERS["lefthook.yml"]})
    assert "lefthook install" in project.run("init", "--no-workflows").stdout
    assert "run `lefthook install`" in project.run("status").stdout

    subprocess.run([tool("lefthook"), "install"], cwd=project.root, check=True, capture_output=True)

    assert project.read("lefthook.yml").startswith(MANAGERS["lefthook.yml"])
    assert project.json("status")["hook"] == {"live": True, "detail": "through lefthook"}
    assert names_the_conflict(commit_drift(project))


@pytest.mark.parametrize(("manager", "config"), [("prek", "prek.toml"), ("pre-commit", ".pre-commit-config.yaml")])
def test_status_knows_whether_a_manager_is_switched_on(project, manager, config):
    project.write({config: MANAGERS[config]})
    project.run("init", *SOURCE)
    assert not project.json("status")["hook"]["live"]

    subprocess.run([tool(manager), "install"], cwd=project.root, check=True, capture_output=True)

    assert project.json("status")["hook"] == {"live": True, "detail": f"through {manager}"}


def test_under_husky_in_any_folder_the_scripts_survive_crlf(project):
    project.git("config", "core.hooksPath", "tools/husky/_")
    runner = '#!/bin/sh\nsh -e "$(dirname "$0")/../pre-commit"\n'
    project.write({"tools/husky/_/h": "", "tools/husky/_/pre-commit": runner, "tools/husky/pre-commit": "echo ours\n"})
    (project.root / "tools/husky/_/pre-commit").chmod(0o755)
    project.run("init", "--no-workflows")

    for script in ("tools/husky/pre-commit", "tools/husky/interlore-pre-commit"):
        project.write({script: project.read(script).replace("\n", "\r\n")})

    assert project.read("tools/husky/_/pre-commit") == runner
    assert names_the_conflict(commit_drift(project))


def test_status_says_whether_the_hook_is_live_and_what_binds(project):
    said = project.run("status").stdout
    assert "not live: it is not installed" in said and "What binds: PHILOSOPHY.md" in said and "English" not in said

    project.run("init", "--no-workflows")
    assert "is live, as a git hook" in project.run("status").stdout

    (project.root / ".git/hooks/pre-commit").chmod(0o644)
    assert "not executable" in project.run("status").stdout


@pytest.mark.parametrize(
    "text",
    [
        "Keine Telemetrie. Wir sammeln niemals Nutzungsdaten und schreiben den Kern niemals neu.",
        "No recopilamos datos de uso y nunca reescribimos el núcleo de la aplicación.",
        "利用状況のデータは決して収集しない。カーネルは書き直さない。",
    ],
)
def test_status_names_the_files_that_only_a_judge_can_read(project, text):
    project.write({"PHILOSOPHY.md": f"- {text}\n"})

    assert "only a judge can check them: PHILOSOPHY.md." in project.run("status").stdout
