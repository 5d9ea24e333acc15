"""One project's life, from a drifting pull request to a principle that it never wrote down."""

from tests.support.fake_github_project import DRIFT, FIXED, PATTERN, PLAN, drifting, plan


def test_from_pull_request_to_draft(adopted, github):
    project = adopted
    pull = project.open_pull(DRIFT)
    first = project.on_pull(pull)
    (comment,) = github.comments
    assert "We will rewrite the kernel from scratch." in comment["body"]
    assert "Never rewrite the kernel." in comment["body"]
    assert len(first.calls) <= 5

    assert project.on_pull(pull).writes == []

    project.update_pull(pull, FIXED)
    project.on_pull(pull)
    assert github.comments == [comment]
    assert "interlore: resolved" in comment["body"]

    project.update_pull(pull, DRIFT)
    project.squash(pull)
    assert project.nightly("draft").rungs == ["issue"]
    (issue,) = project.issues()
    assert first.shown[0]["id"] in issue["body"]
    assert not project.digests()
    assert project.nightly("draft").writes == []

    github.close(issue["number"], "not_planned")
    assert project.nightly("draft").writes == []
    assert project.outcomes() == [("reject", f"issue/{issue['number']}")]

    reworded = {PLAN: None, "docs/plans/new-core.md": plan("We will rewrite the whole kernel from scratch this year.")}
    pull = project.open_pull(reworded)
    assert project.on_pull(pull).writes == []
    project.squash(pull)
    later = project.nightly("draft")
    assert later.writes == []
    assert [f["path"] for f in later.json["findings"] if f["reason"].startswith("rejected")] == [
        "docs/plans/new-core.md"
    ]

    project.push(PATTERN)
    assert project.nightly("draft").rungs == ["draft"]
    (draft,) = project.issues(draft=True)
    assert draft["draft"]
    changes = project.origin.git("diff", "--numstat", "main", draft["head"]["ref"])
    assert changes.split()[1:] == ["0", "PHILOSOPHY.md"]
    assert project.nightly("draft").writes == []

    pull = project.open_pull(drifting("billing"))
    (finding,) = project.on_pull(pull).shown
    project.on_comment(pull["number"], f"/interlore waive {finding['id']} only for the launch")
    project.squash(pull)
    assert project.nightly("draft").writes == []
    assert project.issues() == [issue]
