"""An answer stays with its work item: it follows a rename, and does not jump to another document."""

import pytest

from tests.support.fake_github_project import DRIFT, FIXED, PLAN, plan

OTHER = "docs/plans/another-feature.md"


def waived_pull(project, recorded=True):
    pull = project.open_pull(DRIFT)
    (finding,) = project.on_pull(pull).shown
    give = project.on_comment if recorded else project.github.comment
    give(pull["number"], f"/interlore waive {finding['id']} a one-off")
    return pull


@pytest.mark.parametrize("recorded", [True, False], ids=["by the comment run", "by the nightly run"])
def test_a_waiver_on_an_unmerged_pull_request_covers_nothing_on_the_default_branch(adopted, recorded):
    pull = waived_pull(adopted, recorded)
    adopted.push({OTHER: DRIFT[PLAN]})
    assert [(f["path"], f["rung"]) for f in adopted.nightly().shown] == [(OTHER, "issue")]
    assert [event["path"] for event in adopted.ledger() if event["kind"] == "outcome"] == [PLAN]
    assert adopted.on_pull(pull).shown == []


def test_nor_does_it_cover_another_pull_request(adopted):
    waived_pull(adopted)
    assert [f["path"] for f in adopted.on_pull(adopted.open_pull({OTHER: DRIFT[PLAN]})).shown] == [OTHER]


def test_it_follows_a_rename_through_its_pull_request_and_the_merge(adopted):
    adopted.squash(waived_pull(adopted))
    renaming = adopted.open_pull({PLAN: None, OTHER: DRIFT[PLAN] + "\nIt starts in spring.\n"})
    assert adopted.on_pull(renaming).shown == []
    adopted.squash(renaming)
    (finding,) = adopted.nightly().json["findings"]
    assert (finding["path"], finding["reason"][:6]) == (OTHER, "waived")


def test_it_ends_with_its_document(adopted):
    adopted.squash(waived_pull(adopted))
    adopted.push({PLAN: None})
    adopted.push({OTHER: plan("We will rewrite the kernel from scratch.")})
    assert adopted.nightly().rungs == ["issue"]


def test_closing_an_issue_as_completed_does_not_excuse_a_later_work_item(adopted, github):
    adopted.push(DRIFT | {"docs/plans/second.md": DRIFT[PLAN]})
    adopted.nightly()
    github.close(1, "completed")
    assert adopted.nightly().shown == []

    adopted.push({PLAN: None, "docs/plans/second.md": None})
    pull = adopted.open_pull({OTHER: DRIFT[PLAN]})
    assert [f["path"] for f in adopted.on_pull(pull, "--fail-on", "issue", code=1).shown] == [OTHER]
    adopted.squash(pull)
    assert adopted.nightly().rungs == ["digest"]
    assert [issue["state"] for issue in adopted.issues()] == ["closed"]


def test_the_first_run_does_not_excuse_a_conflict_that_was_corrected_and_comes_back(project):
    project.push(DRIFT)
    assert project.nightly().rungs == ["digest"]
    project.push(FIXED)
    project.nightly()
    project.push({OTHER: DRIFT[PLAN]})
    assert project.nightly().rungs == ["issue"]


def test_an_answer_to_enforce_or_amend_leaves_a_later_work_item_to_be_raised(adopted):
    adopted.push({f"docs/plans/{name}.md": DRIFT[PLAN] for name in ("boot", "search", "export")})
    (question,) = adopted.nightly().shown
    assert question["rung"] == "human"
    adopted.on_comment(adopted.digests()[0]["number"], f"/interlore accept {question['id']} we keep the principle")
    assert adopted.nightly().shown == []
    adopted.push({OTHER: DRIFT[PLAN]})
    assert [(f["path"], f["rung"]) for f in adopted.nightly().shown] == [(OTHER, "issue")]


@pytest.mark.parametrize(("verb", "state"), [("waive", "closed"), ("reject", "closed"), ("accept", "open")])
def test_dismissing_enforce_or_amend_closes_the_issue_of_a_drift_that_became_part_of_it(adopted, verb, state):
    adopted.push(DRIFT)
    assert adopted.nightly().rungs == ["issue"]
    endings = {"scheduler": "around actors", "drivers": "as microservices"}
    adopted.push({f"docs/plans/{name}.md": plan(f"We will rewrite the kernel {how}.") for name, how in endings.items()})
    (question,) = adopted.nightly().shown
    assert [issue["state"] for issue in adopted.issues()] == ["open"]
    adopted.on_comment(adopted.digests()[0]["number"], f"/interlore {verb} {question['id']} talked over")
    assert adopted.nightly().shown == []
    assert [issue["state"] for issue in adopted.issues()] == [state]
