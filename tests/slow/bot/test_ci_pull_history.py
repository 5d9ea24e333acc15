"""What happens in a pull request between its runs."""

from copy import deepcopy

from tests.support.fake_github_project import DRIFT, FIXED, PLAN, plan

RENAMED = "docs/plans/quick-boot.md"


def checked_pull(project):
    pull = project.open_pull(DRIFT)
    (finding,) = project.on_pull(pull).shown
    return pull, finding["id"]


def test_a_waiver_follows_a_rename_inside_the_pull_request_and_its_squash(adopted):
    pull, finding = checked_pull(adopted)
    adopted.on_comment(pull["number"], f"/Interlore waive {finding} a one-off")
    adopted.update_pull(pull, {PLAN: None, RENAMED: DRIFT[PLAN]})
    assert adopted.on_pull(pull).shown == adopted.on_pull(pull).shown == []
    adopted.squash(pull)
    adopted.push({"docs/plans/other.md": DRIFT[PLAN]})
    assert [found["path"] for found in adopted.nightly().shown] == ["docs/plans/other.md"]


def test_a_widened_decision_is_a_new_finding_with_its_own_answer(adopted):
    pull, finding = checked_pull(adopted)
    adopted.on_comment(pull["number"], f"/interlore waive {finding}")
    adopted.update_pull(pull, {PLAN: plan("We will rewrite the kernel and the scheduler from scratch.")})
    (wider,) = adopted.on_pull(pull).shown
    assert wider["id"] != finding
    adopted.on_comment(pull["number"], f"/interlore waive {wider['id']}")
    assert adopted.on_pull(pull).shown == []


def test_a_fix_counts_as_accepted_once_and_an_old_run_does_not_undo_it(adopted):
    pull, _ = checked_pull(adopted)
    first_push = deepcopy(pull)
    adopted.update_pull(pull, FIXED)
    adopted.on_pull(pull)
    assert adopted.on_pull(first_push, GITHUB_RUN_ATTEMPT="2").writes == []
    adopted.squash(pull)
    adopted.nightly()
    adopted.nightly()
    assert adopted.outcomes() == [("accept", "correction")]


def test_a_run_that_took_the_place_of_a_commands_run_acts_on_that_command(adopted, github):
    pull, finding = checked_pull(adopted)
    command = github.comment(pull["number"], f"/interlore reject {finding}")
    done = adopted.on_comment(pull["number"], f"> /interlore reject {finding}\n\nAgreed.", by="visitor")
    assert adopted.outcomes() == [("reject", f"comment/{command['id']}")]
    assert f"POST /repos/o/r/issues/{pull['number']}/comments" in done.writes
