import pytest

from interlore_ci.model.finding import Addition
from tests.support.fake_github_project import DRIFT, PATTERN, PHILOSOPHY, drifting

LONGER = {"PHILOSOPHY.md": PHILOSOPHY + "- Never sort names by byte.\n"}


@pytest.fixture
def draft(adopted):
    adopted.push(PATTERN)
    adopted.nightly("draft")
    (pull,) = adopted.issues(draft=True)
    return pull


def test_the_branch_follows_the_base_until_a_person_commits(adopted, draft):
    branch = draft["head"]["ref"]
    adopted.push(LONGER)
    adopted.nightly("draft")
    assert adopted.origin.git("rev-parse", f"{branch}^") == adopted.tip("main")

    theirs = adopted.push({"PHILOSOPHY.md": "Better words.\n"}, branch)
    adopted.push({"PHILOSOPHY.md": PHILOSOPHY})
    assert adopted.nightly("draft").writes == []
    adopted.push(dict.fromkeys(PATTERN))
    adopted.nightly("draft")
    assert (adopted.tip(branch), draft["state"]) == (theirs, "open")


@pytest.mark.parametrize(("action", "verb"), [("merge", "accept"), ("close", "reject")])
def test_a_merged_or_closed_draft_is_an_outcome_and_never_comes_back(adopted, draft, github, action, verb):
    getattr(github, action)(draft["number"])
    done = adopted.nightly("draft")
    assert (done.writes, done.shown, adopted.outcomes()) == ([], [], [(verb, "pull/1")])


def test_a_draft_whose_evidence_went_is_closed_and_its_branch_deleted(adopted, draft):
    adopted.push(dict.fromkeys(PATTERN))
    adopted.nightly("draft")
    assert (draft["state"], adopted.tip(draft["head"]["ref"])) == ("closed", None)
    adopted.nightly("draft")
    assert adopted.outcomes() == [("accept", "correction")]


def test_a_command_on_the_draft_closes_it(adopted, draft):
    adopted.on_comment(draft["number"], f"/interlore reject {draft['head']['ref'].partition('/')[2]} a coincidence")
    assert draft["state"] == "closed"
    assert adopted.nightly("draft").writes == []
    assert [verb for verb, _ in adopted.outcomes()] == ["reject"]


def test_one_draft_at_a_time_and_it_may_replace_a_whole_file(adopted, alter_findings):
    alter_findings(lambda f: f._replace(type="lesson", addition=Addition("METAPATTERNS.md", None, f"# {f.place}\n")))
    adopted.push(DRIFT | drifting("billing"))
    done = adopted.nightly("draft")
    assert done.rungs == ["digest", "draft"]
    (draft,) = adopted.issues(draft=True)
    assert adopted.origin.git("show", f"{draft['head']['ref']}:METAPATTERNS.md") == f"# {done.shown[0]['path']}:5"


@pytest.mark.parametrize(
    ("setting", "advice"),
    [
        ("may_create_pulls", "Allow GitHub Actions to create and approve pull requests"),
        ("has_drafts", "set max-rung to issue"),
        ("branches", "contents: write"),
    ],
)
def test_a_draft_that_cannot_be_opened_becomes_an_issue(adopted, github, setting, advice):
    if setting == "branches":
        adopted.refuse_pushes("refs/heads/interlore/*")
    else:
        setattr(github, setting, False)
    adopted.push(PATTERN)
    done = adopted.nightly("draft")
    assert done.rungs == ["issue"]
    assert advice in done.log
    assert "Proposed fix" in adopted.issues()[0]["body"]
    assert adopted.origin.git("for-each-ref", "refs/heads/interlore") == ""
    assert adopted.nightly("draft").writes == []


def test_a_branch_with_someones_commits_is_not_taken_over(adopted):
    adopted.push(PATTERN)
    branch = f"interlore/{adopted.nightly('draft', '--dry-run').shown[0]['id']}"
    theirs = adopted.push({"notes.txt": "mine\n"}, branch)
    assert adopted.nightly("draft").rungs == ["issue"]
    assert adopted.tip(branch) == theirs


def test_a_draft_that_opens_but_answers_502_is_kept(adopted, github):
    github.fail("POST .*/pulls", 502, after=lambda: None)
    adopted.push(PATTERN)
    assert adopted.nightly("draft").rungs == ["draft"]
    (draft,) = github.issues.values()
    assert adopted.tip(draft["head"]["ref"])
