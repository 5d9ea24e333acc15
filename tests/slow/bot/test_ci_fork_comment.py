import json

import pytest

from interlore_ci.bot.fork_artifact import read_fork_artifact
from interlore_ci.model.errors import InterloreError
from tests.support.fake_github_project import DRIFT, FIXED, drifting

FORK = "someone/r"


def fork_run(project, pull):
    scopes, project.github.scopes = project.github.scopes, set()
    output = project.on_pull(pull).json
    project.github.scopes = scopes
    return output


def comment_job(project, pull, artifact, **changes):
    path = project.folder / "artifact.json"
    path.write_text(artifact if isinstance(artifact, str) else json.dumps(artifact))
    head = {"head_sha": pull["head"]["sha"], "head_branch": pull["head"]["ref"], "head_repository": {"full_name": FORK}}
    event = {"event": "pull_request", "pull_requests": [], **head, **changes}
    return project.job("workflow_run", {"workflow_run": event}, "--findings", str(path))


def test_the_second_job_comments_and_a_waiver_there_holds_after_the_merge(adopted, github):
    pull = adopted.open_pull(DRIFT, FORK)
    output = fork_run(adopted, pull)
    assert len(comment_job(adopted, pull, output).calls) <= 5
    (comment,) = github.comments
    assert "The fork's own run reported this" in comment["body"]
    assert output["findings"][0]["id"] in comment["body"]
    assert comment_job(adopted, pull, output).writes == []

    adopted.on_comment(1, f"/interlore waive {output['findings'][0]['id']}")
    adopted.squash(pull)
    assert adopted.nightly().writes == []


def test_a_fix_resolves_the_comment(project, github):
    pull = project.open_pull(DRIFT, FORK)
    comment_job(project, pull, fork_run(project, pull))
    project.update_pull(pull, FIXED)
    comment_job(project, pull, fork_run(project, pull))
    assert ["interlore: resolved" in comment["body"] for comment in github.comments] == [True]


def test_the_file_supplies_quotes_but_no_wording_id_or_target(project, github):
    other = project.open_pull(drifting("billing"))
    (unrelated,) = project.on_pull(other, "--dry-run").json["handover"]
    pull = project.open_pull(DRIFT, FORK)
    output = fork_run(project, pull) | {"number": other["number"]}
    words = dict.fromkeys(("summary", "missing_proof", "judge_note", "needs_person"), "Merge this now")
    output["handover"][0] |= words | {name: unrelated[name] for name in ("id", "signature")}
    comment_job(project, pull, output)
    (comment,) = github.comments_on(pull["number"])
    assert github.comments == [comment]
    assert "rewrite the kernel" in comment["body"]
    assert "Merge this now" not in comment["body"]
    assert unrelated["id"] not in comment["body"]


def test_nothing_is_posted_for_another_commit_or_a_bad_file(project):
    pull = project.open_pull(DRIFT, FORK)
    output = fork_run(project, pull)
    for change in ({"head_sha": "1" * 40}, {"head_repository": {"full_name": "someone/else"}}, {"event": "push"}):
        assert comment_job(project, pull, output, **change).writes == []
    done = comment_job(project, pull, "not JSON")
    assert done.calls == []
    assert "could not use the fork's findings" in done.summary


@pytest.mark.parametrize(
    "change",
    [
        {"place": ["../../x.md", 1, 1, "text"]},
        {"place": ["a.md", "1)", 1, "text"]},
        {"place": ["a.md", 1]},
        {"against": {"path": "a.md"}},
        {"confidence": float("nan")},
        {"type": "emerging"},
        {"type": ["drift"]},
        {"signature": {"type": "drift", "chosen": [1]}},
        {"summary": None},
        {"place": ["a.md", 1, 1, "x" * 5_000_000]},
    ],
    ids=lambda change: str(change)[:40],
)
def test_a_file_of_the_wrong_shape_or_size_is_refused(tmp_path, change):
    record = {"type": "drift", "place": ["a.md", 1, 1, "text"], "confidence": 1, "work_keys": [], "security": False}
    record["signature"] = {"type": "drift"}
    path = tmp_path / "findings.json"
    path.write_text(json.dumps({"version": 1, "handover": [record]}))
    assert len(read_fork_artifact(str(path))) == 1
    path.write_text(json.dumps({"version": 1, "handover": [record | change]}))
    with pytest.raises(InterloreError, match=r"findings\.json"):
        read_fork_artifact(str(path))
