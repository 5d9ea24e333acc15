"""`interlore patterns REPO...`."""

import json

import pytest

from interlore_ci.cli.main import main
from tests.support.repo import Repo
from tests.support.scans import pattern, saved_scan

FEATURES = ("thumbnails", "billing", "exports")


def project(root, on_error):
    repo = Repo.create(root)
    plans = {
        f"docs/plans/2026-0{month}-01-{feature}.md": (
            f"# {feature}\n\n## Key Decisions\n\n- **{feature.title()} will {on_error}** when its service is down.\n"
            f"- **The {feature} feature is opt-in**, and off by default.\n"
        )
        for month, feature in enumerate(FEATURES, 1)
    }
    repo.commit({"PHILOSOPHY.md": "# Principles\n\n- Every puzzle must have a printed answer.\n", **plans})
    return repo


@pytest.fixture
def patterns(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*args, code=0):
        assert main(["patterns", *args]) == code
        return capsys.readouterr()

    return run


def test_repositories_and_their_saved_scans_give_the_same_result(patterns, tmp_path):
    repos = [project(tmp_path / "api", "fail closed"), project(tmp_path / "web", "fail open")]
    found = json.loads(patterns("web", "api", "--format", "json").out)

    assert [choice["chosen_pole"] for choice in found["shared_choices"]] == ["opt-in"]
    assert [one["project"] for one in found["shared_principles"][0]["statements"]] == ["api", "web"]
    [split] = found["opposite_choices"]
    sides = {side["projects"][0]["project"]: side["chosen_pole"] for side in split["sides"]}
    assert sides == {"api": "fail closed", "web": "fail open"}
    quotes = split["sides"][0]["projects"][0]["evidence"]
    assert sorted((one["date"], one["line"]) for one in quotes) == [(f"2026-0{n}-01", 5) for n in (1, 2, 3)]
    assert [repo.git("status", "--porcelain", "--ignored") for repo in repos] == ["", ""]

    for repo in repos:
        repo.root.with_suffix(".json").write_text(json.dumps(repo.json("scan", "--dry-run")))
    assert json.loads(patterns("api.json", "web.json", "--format", "json").out) == found


def test_folders_of_one_repository_are_projects_of_their_own(patterns, tmp_path):
    for name, on_error in (("api", "fail closed"), ("web", "fail open")):
        part = project(tmp_path / "all" / name, on_error)
        (part.root / ".git").rename(tmp_path / f"{name}.git")
    Repo(tmp_path / "all").git("init", "-q")
    page = patterns("all/api", "all/web").out
    assert 'For "fail closed", 1 of 2 projects:\n\n- **api**: 3 work items\n  - docs/plans/2026-0' in page


def test_what_cannot_be_read_is_named_and_stops_nothing(patterns, tmp_path):
    broken = project(tmp_path / "broken", "fail open")
    broken.write({".interlore/config.yaml": "sorces: []\n"})
    good = saved_scan("a", [pattern("fail open", 3)], remote="https://example.com/o/a")
    files = {"a.json": good, "copy.json": good, "b.json": saved_scan("b", [pattern("fail open", 3)]), "cut.json": "{"}
    Repo(tmp_path).write(files)
    done = patterns("broken", *files, "gone.json", "gone")

    assert "2 of 2 projects, 6 work items" in done.out
    for cause in (
        "broken: .interlore/config.yaml:1: unknown key",
        "copy.json: it is the same repository as a.json",
        "cut.json: line 1: not valid JSON",
        "gone.json: no such file",
        "gone: no such folder",
    ):
        assert f"**Left out:** {cause}" in done.out
        assert cause in done.err
    assert "no repository could be read" in patterns("gone", code=3).err


def test_two_projects_of_one_name_stay_apart(patterns, tmp_path):
    Repo(tmp_path).write({f"{n}.json": saved_scan("app", [pattern("fail open", n)]) for n in (2, 3)})
    found = json.loads(patterns("2.json", "3.json", "--format", "json").out)
    assert [one["project"] for one in found["shared_choices"][0]["projects"]] == ["3.json", "2.json"]


def test_markdown_links_to_the_forge_and_keeps_text_inert(patterns, tmp_path):
    choice = pattern("<img src=x> @team", 3, axis="<img src=x> @team vs\n::error::no")
    origin = {"remote": "https://me:hunter2@example.com/o/a.git", "commit": "ab" * 20}
    Repo(tmp_path).write({"a.json": saved_scan("a", [choice], **origin), "b.json": saved_scan("b", [choice])})
    page = patterns("a.json", "b.json", "--format", "markdown").out

    assert f"[`docs/for0.md:3`](https://example.com/o/a/blob/{'ab' * 20}/docs/for0.md?plain=1#L3-L4)" in page
    assert "### \\<img src=x\\>" in page
    assert not any(text in page for text in ("hunter2", "@team", "\n::"))


def test_repositories_and_pyro_exclude_each_other(patterns):
    assert "not both" in patterns(".", "--pyro", ".", code=2).err
