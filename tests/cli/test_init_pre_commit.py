import difflib

import pytest
import yaml

from interlore_ci.cli.setup.installation import Source
from interlore_ci.cli.setup.pre_commit import CONFIG, plan_pre_commit
from interlore_ci.model.errors import BadFileError
from tests.support.ledger import git_of

SOURCE = Source("https://example.com/o/r", "1234567")
ENTRY = {"repo": SOURCE.url, "rev": "1234567", "hooks": [{"id": "interlore"}]}
USUAL = "# Ours\nrepos:\n  - repo: meta  # why\n    hooks:\n      - id: identity\n"
LAYOUTS = {
    "usual": USUAL,
    "pre-commit's own": "repos:\n-   repo: meta\n    hooks:\n    -   id: identity\n",
    "a key follows": f"{USUAL}\n# For pre-commit.ci\nci:\n  autofix_prs: false\n",
    "no last newline": USUAL.rstrip(),
    "crlf": USUAL.replace("\n", "\r\n"),
    "bom": f"\ufeff{USUAL}",
    "document marks": f"---\n{USUAL}...\n",
    "block scalar": f"{USUAL}        exclude: |\n          (?x)^(é|\n          b)$\n\nfail_fast: true\n",
    "lone dash": "repos:\n  -\n    repo: meta\n    hooks: [{id: identity}]\n",
}


def planned(repo, text):
    return plan_pre_commit(git_of(repo), text.encode(), SOURCE)


def edited(repo, text):
    planned(repo, text).apply()
    return (repo.root / CONFIG).read_bytes().decode()


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_the_entry_is_added_last_and_every_line_stays(repo, text):
    new = edited(repo, text)

    assert yaml.safe_load(new)["repos"] == [*yaml.safe_load(text)["repos"], ENTRY]
    changes = difflib.SequenceMatcher(None, text.splitlines(), new.splitlines()).get_opcodes()
    assert [change[0] for change in changes if change[0] != "equal"] == ["insert"]
    assert new.count("\r") == (new.count("\n") if "\r" in text else 0)
    assert planned(repo, new).state == "present"


def test_an_empty_list_keeps_its_comment_and_what_follows(repo):
    new = edited(repo, "repos: []  # none yet\nfail_fast: true\n")

    assert yaml.safe_load(new) == {"repos": [ENTRY], "fail_fast": True}
    assert new.startswith("repos:  # none yet\n")


def test_a_layout_that_we_cannot_edit_is_left_with_the_entry_to_paste(repo):
    step = planned(repo, "repos: [{repo: meta, hooks: [{id: identity}]}]\n")

    assert (step.state, step.apply) == ("skipped", None)
    assert yaml.safe_load(step.detail.partition("`repos`: ")[2]) == ENTRY


def test_the_strict_hook_counts_as_there(repo):
    assert planned(repo, USUAL.replace("identity", "interlore-strict")).state == "present"


@pytest.mark.parametrize("text", ["repos: [\n", "", "repos: none\n"])
def test_a_broken_config_is_named(repo, text):
    with pytest.raises(BadFileError, match=CONFIG):
        planned(repo, text)
