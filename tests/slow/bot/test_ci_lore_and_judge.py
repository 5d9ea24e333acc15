"""Findings that come from the lore catalogue and from the judge go up the same ladder."""

from tests.support.fake_github_project import DRIFT, PLAN, plan
from tests.support.judge import ScriptedJudge, completion, verdict
from tests.support.lore import CATALOG, PLACES, WEAKNESS, pooling

SUBTLE = "We will start the core over in an empty folder."


def test_a_catalogue_update_is_one_draft_and_a_security_lesson_stays_out_of_it(project):
    project.push({".agents/bolt.md": pooling(PLACES[0])})
    project.laptop.run("lore", "curate", "--as-of", "2026-01-05")
    project.push({CATALOG: project.laptop.read(CATALOG)})
    project.nightly("draft")

    project.push({".agents/gear.md": pooling(PLACES[1]), ".agents/sentinel.md": WEAKNESS})
    done = project.nightly("draft")
    assert {f["detector"]: f["rung"] for f in done.shown}.items() >= {
        "lore-catalogue": "draft",
        "lore-security": "human",
    }.items()
    (draft,) = project.issues(draft=True)
    catalogue = project.origin.git("show", f"{draft['head']['ref']}:{CATALOG}")
    assert "gear" in catalogue.lower()
    assert "quokka" not in repr([catalogue, project.github.issues, *done[:4]])
    assert project.nightly("draft").writes == []

    draft["head"]["sha"] = project.tip(draft["head"]["ref"])
    project.squash(draft)
    assert "draft" not in project.nightly("draft").rungs
    assert ("accept", f"pull/{draft['number']}") in project.outcomes()


def test_the_judge_adds_to_the_digest_and_its_failure_is_not_called_a_fix(project, github):
    pull = project.open_pull({PLAN: plan(SUBTLE)})
    with ScriptedJudge() as judge:
        judge.replies = [completion(verdict(SUBTLE, "Never rewrite the kernel.", reason="Ask @octocat."))]
        assert project.on_pull(pull, **judge.env).rungs == ["digest"]
        assert "Ask @\u200boctocat." in github.comments[0]["body"]

        judge.replies = [(401, {}, {})]
        failed = project.on_pull(pull, **judge.env)
    assert "the judge failed" in failed.summary and failed.rungs == ["digest"]
    assert "The judge did not answer" in github.comments[0]["body"]
    assert "changed or reverted" not in github.comments[0]["body"]


def test_a_doubt_cannot_turn_a_failing_pull_request_green(project):
    pull = project.open_pull(DRIFT)
    with ScriptedJudge() as judge:
        judge.replies = [completion(verdict("rewrite the kernel from scratch", "Never rewrite the kernel.", False))]
        assert project.on_pull(pull, **judge.env).shown == []
        project.on_pull(pull, "--fail-on", "issue", code=1, **judge.env)
