from tests.support.drifting import DRIFTING, FINE, PLAN, PRINCIPLES, names_the_conflict


def test_it_says_what_the_hook_would_have_said_by_the_principles_of_the_time(repo):
    repo.commit({"docs/plans/early.md": DRIFTING.replace("kernel", "kernel again")})
    repo.commit(PRINCIPLES | {PLAN: FINE})
    drifted = repo.commit({PLAN: DRIFTING})
    repo.commit({PLAN: DRIFTING + "\nMore text.\n"})
    repo.commit({"main.py": ""})

    replayed = repo.json("replay")

    assert replayed["counts"] == {"commits": 5, "with_documents": 4, "with_findings": 1}
    assert [commit["commit"] for commit in replayed["commits"]] == [drifted]
    assert names_the_conflict(repo.run("replay").stdout)
    assert "spoken on none of them" in repo.run("replay", "--commits", "2").stdout


def test_the_first_commit_of_a_shallow_clone_is_not_taken_to_add_everything(repo, tmp_path):
    repo.commit(PRINCIPLES | {PLAN: DRIFTING})
    repo.commit({"main.py": ""})

    done = repo.clone(tmp_path / "shallow", "--depth=1").run("replay")

    assert "shallow" in done.stderr and "spoken on none" in done.stdout


def test_no_commits_and_a_bad_number(repo):
    assert "Replayed 0 commits" in repo.run("replay").stdout
    assert "--commits" in repo.run("replay", "--commits", "0", code=2).stderr
