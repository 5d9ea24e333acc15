import os

import pytest

from interlore_ci.detectors.drift import Drift
from interlore_ci.engine import pipeline
from tests.support.texts import HARMLESS, MONGO, PHILOSOPHY, POSTGRES, TELEMETRY, plan

PLAN = "docs/plans/installer.md"


@pytest.fixture
def project(repo):
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY, "docs/plans/dates.md": plan(HARMLESS)})
    return repo


def test_a_staged_conflict_quotes_both_sides(project):
    project.stage({PLAN: plan(HARMLESS, TELEMETRY)})
    (finding,) = project.shown()
    assert (finding["path"], finding["line"], finding["end_line"], finding["excerpt"]) == (PLAN, 7, 7, TELEMETRY)
    assert (finding["type"], finding["level"], finding["rung"]) == ("drift", "issue", "digest")
    assert (finding["against"]["path"], finding["against"]["line"]) == ("PHILOSOPHY.md", 5)
    assert finding["reason"] and finding["missing_proof"]
    text = project.run("check").stdout
    assert f"{PLAN}:7" in text and TELEMETRY in text and "No telemetry" in text
    assert f"interlore reject {finding['id']}" in text


def test_an_ordinary_commit_is_silent(project):
    project.stage({PLAN: plan("We will sort the list by name."), "main.py": "print()\n"})
    assert project.run("check", "--hook").stdout == ""
    assert "No findings. Read 1 document, 1 decision" in project.run("check").stdout


def test_only_the_staged_text_counts(project):
    project.stage({PLAN: plan(HARMLESS)})
    project.write({PLAN: plan(TELEMETRY), "docs/plans/untracked.md": plan(TELEMETRY)})
    assert project.shown() == []
    project.stage({"docs/plans/untracked.md": ""})
    project.write({PLAN: plan(HARMLESS), "PHILOSOPHY.md": "# Philosophy\n"})
    assert [finding["path"] for finding in project.shown()] == [PLAN]


def test_the_first_commit(repo):
    repo.stage({"PHILOSOPHY.md": PHILOSOPHY, PLAN: plan(TELEMETRY)})
    assert len(repo.shown()) == 1
    repo.stage({".interlore/config.yaml": "principles: [PHILOSOPHY.md]"})
    assert repo.json("check")["warnings"] == []


@pytest.mark.parametrize(
    "files",
    [
        {PLAN: plan(HARMLESS, TELEMETRY)},
        {PLAN: plan(TELEMETRY.replace(" to ", "\nto "))},
        {PLAN: plan(TELEMETRY).replace("\n", "\r\n")},
        {PLAN: plan(), "docs/plans/dates.md": plan(HARMLESS, TELEMETRY)},
    ],
    ids=["shifted", "rewrapped", "crlf", "moved to another document"],
)
def test_an_old_decision_is_not_new(project, files):
    project.commit({PLAN: plan(TELEMETRY)})
    project.stage(files)
    assert project.shown() == []


def test_a_renamed_document_is_not_new_but_a_copy_is(project):
    project.commit({PLAN: plan(TELEMETRY)})
    project.git("mv", PLAN, "docs/plans/setup.md")
    assert project.shown() == []
    project.commit()
    project.stage({"docs/prds/other.md": plan(TELEMETRY)})
    assert len(project.shown()) == 1


def test_fail_on_uses_the_level(project):
    project.stage({PLAN: plan(TELEMETRY)})
    project.run("check", "--fail-on", "digest", code=1)
    project.run("check", "--hook", "--fail-on", "issue", code=1)
    project.run("check", "--fail-on", "draft")
    project.run("check", "--hook")


def test_check_changes_no_file(project):
    project.stage({PLAN: plan(TELEMETRY)})
    before = project.git("status", "--porcelain", "--ignored"), project.git("for-each-ref")
    project.run("check")
    assert (project.git("status", "--porcelain", "--ignored"), project.git("for-each-ref")) == before


def test_a_warm_index_parses_only_what_changed(project):
    project.commit({"docs/adr/0001-postgres.md": POSTGRES})
    project.stage({PLAN: plan(TELEMETRY)})
    assert project.json("check")["parsed"] == 3
    assert project.json("check")["parsed"] == 0
    project.commit()
    project.stage({PLAN: plan(TELEMETRY, HARMLESS)})
    assert project.json("check")["parsed"] == 1


def test_a_record_committed_since_the_last_run_binds(project):
    project.stage({PLAN: plan(HARMLESS)})
    project.run("check")
    project.commit({"docs/adr/0001-postgres.md": POSTGRES})
    project.stage({"docs/adr/0002-mongo.md": MONGO})
    (finding,) = project.shown()
    assert (finding["type"], finding["against"]["path"]) == ("reversal", "docs/adr/0001-postgres.md")


@pytest.mark.parametrize(
    "excuse",
    [
        {"PHILOSOPHY.md": PHILOSOPHY.replace("**No telemetry.** We never send usage data from the product.", "")},
        {".interlore/config.yaml": "exceptions: [{paths: [docs/plans/installer.md], reason: opt-in}]"},
        {PLAN: plan(f"{TELEMETRY} <!-- interlore: exception opt-in only -->")},
    ],
    ids=["principle", "config", "document"],
)
@pytest.mark.parametrize("mode", [(), ("--base", "HEAD")], ids=["staged", "base"])
def test_a_change_cannot_excuse_itself_unseen(project, excuse, mode):
    project.stage({PLAN: plan(TELEMETRY)} | excuse)
    (finding,) = project.shown("check", *mode)
    assert finding["level"] == "digest" and "waived by this change" in finding["reason"]
    assert "waived by this change" in project.run("check", *mode, "--fail-on", "digest").stdout


def test_a_committed_exception_is_silent_within_its_paths(project):
    project.commit({".interlore/config.yaml": "exceptions: [{paths: docs/plans, principle: telemetry, reason: r}]"})
    project.stage({PLAN: plan(TELEMETRY), "docs/prds/setup.md": plan(TELEMETRY)})
    assert [finding["path"] for finding in project.shown()] == ["docs/prds/setup.md"]


def test_superseding_a_record_in_the_same_change_fails_nothing(repo):
    repo.commit({"docs/adr/0001-postgres.md": POSTGRES})
    superseded = POSTGRES.replace("Accepted", "Superseded by 0002")
    repo.stage({"docs/adr/0001-postgres.md": superseded, "docs/adr/0002-mongo.md": MONGO})
    assert "waived by this change" in repo.run("check", "--fail-on", "digest").stdout
    repo.git("rm", "-qf", "docs/adr/0002-mongo.md")
    repo.commit()
    repo.stage({"docs/adr/0002-mongo.md": MONGO})
    assert repo.shown() == []


def test_a_withdrawn_document_decides_nothing(project):
    project.stage({PLAN: "---\nstatus: rejected\n---\n" + plan(TELEMETRY)})
    assert project.shown() == []


def test_the_hook_shows_five_and_counts_the_rest(project):
    project.stage({f"docs/plans/part-{name}.md": plan(TELEMETRY) for name in "abcdefg"})
    text = project.run("check", "--hook").stdout
    assert text.count("goes against") == 5 and "and 2 more" in text


def test_a_hint_under_pre_commit_names_a_program_that_exists(project):
    project.stage({PLAN: plan(TELEMETRY)})
    text = project.run("check", "--hook", PLAN, PRE_COMMIT="1").stdout
    assert os.path.exists(text.split("Wrong?")[1].split()[0])


def test_the_hook_checks_files_whole_when_they_are_not_staged(project):
    project.commit({PLAN: plan(TELEMETRY), "README.md": plan(TELEMETRY)})
    assert project.shown("check", "--hook") == []
    assert [finding["path"] for finding in project.shown("check", "--hook", PLAN, "README.md")] == [PLAN]


def test_the_hook_imports_no_heavy_library(project):
    project.commit({".interlore/config.yaml": "exclude: [vendor]", "docs/adr/0001-postgres.md": POSTGRES})
    project.run("scan")
    project.stage({PLAN: plan(TELEMETRY)})
    project.run("check", "--hook")
    project.stage({PLAN: plan(TELEMETRY, HARMLESS)})
    imports = project.spawn("check", "--hook", PYTHONPROFILEIMPORTTIME="1").stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "pyromark" in loaded
    assert not loaded & {"pygit2", "github", "rich", "jinja2", "yaml", "rapidfuzz", "socket", "dataclasses", "argparse"}


def test_a_commit_with_no_document_loads_no_engine(project):
    project.stage({"main.py": ""})

    imports = project.spawn("check", "--hook", PYTHONPROFILEIMPORTTIME="1").stderr

    assert "interlore_ci.cli.main" in imports and "interlore_ci.engine" not in imports


def test_two_detectors_that_see_one_conflict_give_one_finding(project, monkeypatch):
    class Surer(Drift):
        def find(self, subject, authority):
            return [each._replace(detector="surer", confidence=0.99) for each in super().find(subject, authority)]

    monkeypatch.setattr(pipeline, "DETECTORS", (*pipeline.DETECTORS, Surer()))
    project.stage({PLAN: plan(TELEMETRY)})

    assert [finding["detector"] for finding in project.shown()] == ["surer"]
