from tests.support.repo import Repo
from tests.support.texts import HARMLESS, MONGO, PHILOSOPHY, POSTGRES, TELEMETRY, plan

PLAN = "docs/plans/installer.md"


def verdict(repo, path=PLAN):
    (finding,) = [f for f in repo.json("check", path)["findings"] if f["excerpt"] == TELEMETRY]
    return finding["level"], finding["reason"]


def test_a_decision_older_than_the_principle_is_silent_even_after_renames(repo):
    repo.commit({"PHILOSOPHY.md": "# Philosophy\n\nKeep every release small.\n", PLAN: plan(TELEMETRY)}, "2026-01-05")
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY}, "2026-03-01")
    assert verdict(repo) == ("silent", "the decision is older than the principle")
    repo.git("mv", PLAN, "docs/plans/setup.md")
    repo.commit(day="2026-04-01")
    assert verdict(repo, "docs/plans/setup.md")[0] == "silent"


def test_a_decision_added_to_an_old_document_is_not_old(repo):
    repo.commit({PLAN: "---\ndate: 2026-01-05\n---\n" + plan(HARMLESS)}, "2026-01-05")
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY}, "2026-03-01")
    repo.commit({PLAN: "---\ndate: 2026-01-05\n---\n" + plan(HARMLESS, TELEMETRY)}, "2026-04-01")
    assert verdict(repo)[0] == "issue"


def test_a_principle_keeps_its_age_when_its_file_changes(repo):
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY}, "2026-01-05")
    repo.commit({PLAN: plan(TELEMETRY)}, "2026-02-01")
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY.replace("## Privacy", "## Privacy\n\nBe kind.")}, "2026-03-01")
    assert verdict(repo)[0] == "issue"


def test_a_date_is_the_stated_one_then_the_name_then_the_first_commit(repo):
    stated = "---\ndate: 2025-06-01\n---\n" + plan()
    repo.commit({"docs/plans/2025-07-01-a.md": stated, "docs/plans/2025-08-01-b.md": plan(), PLAN: plan()})
    repo.commit({PLAN: plan(HARMLESS)}, "2026-05-05")
    assert [d["date"] for d in repo.json("decisions")["documents"]] == ["2025-06-01", "2025-08-01", "2026-01-05"]


def test_a_shallow_clone_takes_no_date_from_git_and_stops_at_digest(repo, tmp_path):
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY})
    repo.commit({PLAN: plan(TELEMETRY)}, "2026-02-01")
    shallow = repo.clone(tmp_path / "shallow", "--depth=1")
    assert shallow.json("decisions")["documents"][0]["date"] is None
    level, reason = verdict(shallow)
    assert level == "digest" and "shallow" in reason


def test_only_the_later_record_is_the_reversal(tmp_path):
    folder = Repo(tmp_path)
    folder.write({"docs/adr/0001-postgres.md": POSTGRES, "docs/adr/0002-mongo.md": MONGO})
    assert [finding["path"] for finding in folder.shown("check", "docs")] == ["docs/adr/0002-mongo.md"]
