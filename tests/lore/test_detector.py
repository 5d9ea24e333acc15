import json

import pytest

from tests.support.lore import (
    CACHE_NO,
    CACHE_YES,
    CATALOG,
    ROUNDING,
    WEAKNESS,
    catalogued,
    edit,
    interlore,
    lore,
    pooling,
)

PATH = ".jules/bolt.md"
JOURNAL = pooling("crawler") + CACHE_YES


def check(repo, *args):
    return json.loads(interlore(repo, "check", "--format", "json", *args).stdout)


def found(repo, *args):
    return [(each["detector"], each["line"], each["rung"]) for each in check(repo, *args)["findings"]]


def test_a_repeat_and_a_contradiction_are_findings_and_a_new_lesson_is_not(repo):
    text = catalogued(repo, {PATH: JOURNAL})
    repo.stage({PATH: JOURNAL + pooling("mailer") + ROUNDING + CACHE_NO})
    assert sorted(found(repo)) == [("lesson-contradiction", 17, "digest"), ("lesson-repeat", 9, "digest")]
    against = next(each["against"] for each in check(repo)["findings"] if each["line"] == 9)
    assert text.splitlines()[against["line"] - 1].startswith("- **PERF-HEURISTIC-001: Connection pooling")


@pytest.mark.parametrize("args", [(), ("--base", "main")])
def test_even_a_word_for_word_repeat_stops_at_digest(repo, args):
    catalogued(repo, {PATH: JOURNAL + WEAKNESS})
    repo.git("switch", "-qc", "topic")
    (repo.commit if args else repo.stage)({".jules/gear.md": pooling("crawler") + WEAKNESS + CACHE_NO})
    done = interlore(repo, "check", "--format", "json", "--fail-on", "issue", *args)
    assert [each["level"] for each in json.loads(done.stdout)["findings"]] == ["digest"] * 3


@pytest.mark.parametrize("path", [".agents/gear.md", ".Jules/gear.md", "docs/remediation-log.md"])
def test_every_kind_of_journal_is_checked(repo, path):
    catalogued(repo, {PATH: JOURNAL})
    repo.stage({path: pooling("mailer")})
    assert found(repo) == [("lesson-repeat", 1, "digest")]


def test_edited_retitled_and_moved_entries_are_not_new(repo):
    catalogued(repo, {PATH: JOURNAL})
    repo.stage({PATH: JOURNAL.replace("fresh socket", "new socket").replace("Caching avatar", "Cache avatar")})
    assert found(repo) == []
    repo.git("reset", "-q", "--hard")
    repo.git("mv", ".jules", ".agents")
    assert found(repo) == []


def test_silent_without_a_catalogue_and_about_archived_lessons(repo):
    repo.commit({PATH: JOURNAL})
    repo.stage({".jules/gear.md": pooling("mailer")})
    assert found(repo) == []
    repo.git("reset", "-q", "--hard")
    lore(repo)
    lore(repo, "archive", "PERF-HEURISTIC-001")
    repo.stage({".jules/gear.md": pooling("mailer")})
    assert found(repo) == []


def test_a_pull_request_is_judged_by_the_catalogue_of_its_base(repo):
    catalogued(repo, {PATH: JOURNAL})
    repo.git("switch", "-qc", "topic")
    repo.commit({PATH: JOURNAL + CACHE_NO, CATALOG: ""})
    assert found(repo, "--base", "main") == [("lesson-contradiction", 9, "digest")]


def test_a_damaged_catalogue_is_a_warning_with_its_line(repo):
    catalogued(repo, {PATH: JOURNAL})
    edit(repo, "# METAPATTERNS", "Oops")
    repo.stage({PATH: JOURNAL + CACHE_NO})
    result = check(repo)
    assert result["findings"] == []
    assert [(each["path"], each["message"][:7]) for each in result["warnings"]] == [(CATALOG, "line 1:")]


def test_a_repeated_weakness_is_withheld_from_public_output(repo):
    catalogued(repo, {PATH: WEAKNESS})
    repo.stage({".jules/gear.md": WEAKNESS.replace("quokka", "wombat")})
    assert len(found(repo)) == 1
    shown = interlore(repo, "check", "--format", "markdown").stdout
    assert "withheld" in shown
    assert "Zip" not in shown
