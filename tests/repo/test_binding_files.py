import os

import pytest

from interlore_ci.engine.principles import home_of_principles
from interlore_ci.engine.session import Session
from interlore_ci.repo.snapshot import Snapshot
from tests.support.texts import TELEMETRY, plan

PLAN = "docs/plans/usage.md"
RULES = "# Guide\n\n## Rules\n\n- No telemetry.\n"
OTHER = {"PRINCIPLES.md": "# Principles\n\n- Notes are plain files.\n"}
README = "# Tool\n\n## Install\n\nNever use GraphQL.\n\n## {}\n\n- No telemetry.\n\n## Usage\n\nRun it.\n"
OPENSPEC = """\
schema: spec-driven
rules:
  design:
    - Storage: never use MongoDB
    - >
      Never use
      GraphQL.
context: |
  Tech stack: Python

  Privacy:
  - Never add telemetry.
"""


def cited(repo, files, path=PLAN, decision=TELEMETRY):
    """The places that a new decision is found to go against."""
    repo.commit(files)
    repo.stage({path: plan(decision)})
    return [f"{finding['against']['path']}:{finding['against']['line']}" for finding in repo.shown()]


@pytest.mark.parametrize(
    "path",
    [
        "AGENTS.md",
        "AGENTS.override.md",
        "GEMINI.md",
        ".cursorrules",
        ".clinerules/privacy.md",
        ".claude/rules/team/privacy.md",
        ".cursor/rules/privacy.mdc",
        ".github/copilot-instructions.md",
        ".github/instructions/privacy.instructions.md",
        ".kiro/steering/tech.md",
        "openspec/project.md",
    ],
)
def test_an_agents_file_binds_beside_the_principles(repo, path):
    assert cited(repo, {path: RULES, **OTHER}) == [f"{path}:5"]


def test_a_list_in_the_config_replaces_them(repo):
    assert cited(repo, {"AGENTS.md": RULES, ".interlore/config.yaml": "principles: [PRINCIPLES.md]", **OTHER}) == []


@pytest.mark.parametrize(
    ("path", "front_matter", "folders"),
    [
        (".cursor/rules/a.mdc", "globs: *.ts\nalwaysApply: true", ["api", "web"]),
        (".cursor/rules/a.mdc", "description: Privacy: the rules\nalwaysApply: false", ["api", "web"]),
        (".cursor/rules/a.mdc", "description:\nglobs:\nalwaysApply: false", []),
        (".cursor/rules/a.mdc", "globs: *.md", ["api", "web"]),
        (".cursor/rules/a.mdc", "globs: **/*.py, web/**/*.{ts,tsx}", ["web"]),
        (".claude/rules/a.md", 'paths:\n  - "{web,app}/**"', ["web"]),
        (".claude/rules/a.md", 'paths: [\n  "web/**",\n]', ["web"]),
        (".github/instructions/a.instructions.md", "applyTo: 'api/**,lib/**'", ["api"]),
        (".kiro/steering/a.md", "inclusion: fileMatch\nfileMatchPattern: ['api/**/*']", ["api"]),
        (".kiro/steering/a.md", "inclusion: manual", []),
        ("web/.cursor/rules/a.mdc", "globs: docs/**", ["web"]),
    ],
)
def test_a_rule_binds_within_its_scope(repo, path, front_matter, folders):
    repo.commit({path: f"---\n{front_matter}\n---\n{RULES}"})
    repo.stage({f"{folder}/{PLAN}": plan(TELEMETRY) for folder in ("api", "web")})
    assert sorted(finding["path"].partition("/")[0] for finding in repo.shown()) == folders


def test_the_config_may_name_a_folder_of_cursor_rules(repo):
    files = {".cursor/rules/a.mdc": RULES, ".interlore/config.yaml": "principles: [.cursor/rules]"}
    assert cited(repo, files) == [".cursor/rules/a.mdc:5"]


@pytest.mark.parametrize("heading", ["Principles", "🧭 2. Design philosophy", "Tenets & goals"])
def test_only_the_principles_of_a_readme_bind(repo, heading):
    assert cited(repo, {"README.md": README.format(heading)}) == ["README.md:9"]
    assert cited(repo, {}, "docs/plans/api.md", "We will use GraphQL.") == []


@pytest.mark.parametrize("section", ["House style", "house-style"])
def test_the_config_may_name_a_section(repo, section):
    files = {"README.md": README.format("House style"), ".interlore/config.yaml": f"principles: [README.md#{section}]"}
    assert cited(repo, files) == ["README.md:9"]
    assert cited(repo, {}, "docs/plans/api.md", "We will use GraphQL.") == []


def test_a_section_that_is_not_there_is_a_warning(repo):
    repo.stage({"README.md": RULES, ".interlore/config.yaml": "principles: [README.md#Tenets]", PLAN: plan(TELEMETRY)})
    assert "no such heading" in repo.run("check").stderr


def test_a_design_is_not_held_against_its_own_principles(repo):
    repo.commit({"DESIGN.md": f"{plan(TELEMETRY)}\n## Principles\n\n- No telemetry.\n", PLAN: plan(TELEMETRY)})
    assert [finding["path"] for finding in repo.shown("check", "DESIGN.md", PLAN)] == [PLAN]


@pytest.mark.parametrize(("choice", "line"), [("MongoDB", 4), ("GraphQL", 5), ("telemetry", 12)])
def test_the_rules_of_openspec_are_cited_on_their_lines(repo, choice, line):
    found = cited(repo, {"openspec/config.yaml": OPENSPEC}, decision=f"We will use {choice}.")
    assert found == [f"openspec/config.yaml:{line}"]


def test_a_broken_openspec_config_is_a_warning(repo):
    repo.stage({"openspec/config.yaml": "rules: [", PLAN: plan(TELEMETRY)})
    assert "openspec/config.yaml: not read: line 1" in repo.run("check").stderr


@pytest.mark.parametrize(
    ("line", "binds"),
    [
        ("See @docs/team.md.", True),
        ("@docs/hop.md", True),
        ("#[[file:docs/team.md]]", True),
        ("Follow the rules in [our guide](docs/team.md).", True),
        ("Read `docs/team.md` first. It is authoritative.", True),
        ("The team is listed in docs/team.md.", False),
        ("Do not follow the rules in docs/team.md.", False),
        ("Write `@docs/team.md` to import a file.", False),
        ("```\n@docs/team.md\n```", False),
    ],
)
def test_a_file_binds_if_it_is_imported_or_named_as_rules(repo, line, binds):
    files = {"CLAUDE.md": f"# Guide\n\n{line}\n", "docs/team.md": RULES, "docs/hop.md": "@../CLAUDE.md @team.md\n"}
    assert cited(repo, files) == (["docs/team.md:5"] if binds else [])


def test_opencode_names_its_own_files(repo):
    files = {"opencode.json": '{"instructions": ["a.md",\n"guides/*.md"]}', "guides/team.md": RULES}
    assert cited(repo, files) == ["guides/team.md:5"]


def test_an_import_keeps_the_scope_of_each_importer(repo):
    repo.commit({"api/CLAUDE.md": "@../team.md", "web/CLAUDE.md": "@../team.md", "team.md": RULES})
    repo.stage({f"{folder}/{PLAN}": plan(TELEMETRY) for folder in ("api", "app", "web")})
    assert sorted(finding["path"] for finding in repo.shown()) == [f"api/{PLAN}", f"web/{PLAN}"]


def test_only_tracked_files_are_imported(repo, tmp_path):
    (tmp_path / "outside.md").write_text(RULES)
    os.symlink("private.md", repo.root / "link.md")
    imports = "@private.md @link.md @new.md @../outside.md"
    repo.commit({"CLAUDE.md": imports, ".gitignore": "private.md", "private.md": RULES})
    repo.write({"new.md": RULES, PLAN: plan(TELEMETRY)})
    assert repo.shown("check", PLAN) == []


def test_an_imported_plan_is_still_checked_and_binds_nothing(repo):
    assert cited(repo, {"CLAUDE.md": "@docs/plans/old.md", "docs/plans/old.md": RULES}) == []


@pytest.mark.parametrize("edit", [{"docs/team.md": "# Guide\n"}, {"CLAUDE.md": "# Guide\n"}])
def test_a_change_to_an_import_cannot_excuse_itself_unseen(repo, edit):
    assert cited(repo, {"CLAUDE.md": "@docs/team.md", "docs/team.md": RULES})
    repo.stage(edit)
    assert "waived by this change" in repo.run("check").stdout.lower()


def test_chores_bind_nothing(repo):
    chores = "## Rules\n\n- Never use emojis.\n- Always run `make lint`.\n\n## Git\n\n- Never rebase.\n"
    repo.stage({"AGENTS.md": f"{RULES}\n{chores}", PLAN: plan(TELEMETRY)})
    assert repo.json("check")["counts"]["principles"] == 1


def test_the_folder_in_adr_dir_holds_records(repo):
    repo.commit(
        {".adr-dir": "./log/\r\n", "log/store.md": "# Store\n\n## Decision\n\nWe will use PostgreSQL for orders.\n"}
    )
    assert cited(repo, {}, "log/new.md", "We will replace PostgreSQL with MongoDB for orders.") == ["log/store.md:5"]


def test_a_linked_document_changes_with_its_target(repo):
    repo.write({"AGENTS.md": RULES, "store/store.md": "# Store\n", "specs/other.md": ""})
    os.symlink("../store/store.md", repo.root / "specs/store.md")
    assert cited(repo, {}, "store/store.md") == ["AGENTS.md:5"]
    assert "specs/store.md" in repo.run("check", "--hook", "store/store.md").stdout


def test_a_draft_is_checked_when_it_moves_into_a_folder_that_is_read(repo):
    repo.commit({"AGENTS.md": RULES, "drafts/usage.md": plan(TELEMETRY), "docs/plans/other.md": ""})
    repo.git("mv", "drafts/usage.md", PLAN)
    assert [finding["path"] for finding in repo.shown()] == [PLAN]


@pytest.mark.parametrize(
    ("files", "home"),
    [
        ({"README.md": README.format("Principles"), ".cursorrules": RULES}, ("PHILOSOPHY.md", "")),
        ({"CLAUDE.md": "@team.md", "team.md": RULES}, ("CLAUDE.md", "")),
        ({"AGENTS.md": RULES, **OTHER}, ("PRINCIPLES.md", "")),
        ({"AGENTS.md": RULES, "constitution.md": "# [PROJECT_NAME] Constitution\n"}, ("AGENTS.md", "")),
        ({"README.md": RULES, ".interlore/config.yaml": "principles: README.md#Rules"}, ("README.md", "Rules")),
    ],
)
def test_an_accepted_principle_goes_where_it_will_bind(repo, files, home):
    repo.commit(files)
    with Session.open(str(repo.root)) as workspace:
        assert home_of_principles(Snapshot(workspace, workspace.work_tree)) == home
