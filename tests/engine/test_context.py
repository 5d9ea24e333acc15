"""`context`, and `check` on drafts."""

import json

import pytest

from tests.support.drifting import DECISION, DRIFTING, PLAN, PRINCIPLES
from tests.support.judge import verdict


def record(title, status, decision):
    return f"# {title}\n\n## Status\n\n{status}\n\n## Decision\n\n{decision}\n"


@pytest.fixture
def project(repo):
    repo.commit(
        PRINCIPLES
        | {
            "docs/adr/0001-search.md": record("Search with SQLite", "Accepted", "We will search notes with SQLite."),
            "docs/adr/0002-elastic.md": record("Elasticsearch", "Rejected", "We will search with Elasticsearch."),
            "docs/adr/0003-fonts.md": record("Fonts", "Accepted", "We will bundle one typeface."),
            "docs/adr/0004-grep.md": record("Search by grep", "Superseded by 0001", "We will search with grep."),
            "web/AGENTS.md": "# Web\n\nNever:\n\n- use jQuery for the widgets\n",
            "web/widget.js": "export function widget() {}\n",
        }
    )
    return repo


def paths(project, kind, *args, **options):
    return [rule["path"] for rule in project.json("context", *args, **options)["rules"] if rule["kind"] == kind]


def test_a_topic_gets_the_standing_and_the_rejected_records_on_it(project):
    topic = ("--about", "move search to Elasticsearch")

    assert paths(project, "standing", *topic) == ["docs/adr/0001-search.md"]
    assert paths(project, "rejected", *topic) == ["docs/adr/0002-elastic.md"]


def test_the_nearest_principle_comes_first(project):
    assert "kernel" in project.json("context", "-", stdin=DRIFTING)["rules"][0]["excerpt"]


def test_a_source_file_gets_the_rules_of_its_folder_with_their_introduction(project):
    assert "> web/AGENTS.md:5: Never: use jQuery for the widgets" in project.run("context", "web/widget.js").stdout
    assert "web/AGENTS.md" not in paths(project, "principle", "--about", "widgets")
    assert "web/AGENTS.md" in paths(project, "principle", "--about", "widgets", "--as", "web/new.js")


def test_it_stays_within_9000_characters(project):
    rules = "".join(f"- Never keep search result number {number} in a cache for long.\n" for number in range(900))
    project.write({"PHILOSOPHY.md": f"# Principles\n\n{rules}"})

    assert 7000 < len(project.run("context", "--about", "cache search results with Elasticsearch").stdout) <= 9000


def test_a_draft_is_checked_from_standard_input_or_from_elsewhere(project, tmp_path):
    (tmp_path / "idea.md").write_text(DRIFTING)

    (piped,) = project.shown("check", "-", stdin=DRIFTING)
    (outside,) = project.shown("check", str(tmp_path / "idea.md"))
    (placed,) = project.shown("check", "-", "--as", PLAN, stdin=DRIFTING)

    assert [each["path"] for each in (piped, outside, placed)] == ["standard input", str(tmp_path / "idea.md"), PLAN]
    assert (piped["line"], piped["excerpt"]) == (6, DECISION)
    assert project.git("status", "--porcelain") == ""
    project.run("check", "-", "--fail-on", "digest", stdin=DRIFTING, code=1)


def test_a_draft_is_reviewed_through_prompt_and_reply(project, tmp_path):
    draft = "# Speed\n\n- [ ] Start the core afresh in a new language\n"
    reply = tmp_path / "reply.json"
    reply.write_text(json.dumps(verdict("Start the core afresh", "Never rewrite the kernel")))

    assert "Never rewrite the kernel." in project.run("check", "-", "--prompt", stdin=draft).stdout
    assert [f["detector"] for f in project.shown("check", "-", "--reply", str(reply), stdin=draft)] == ["judge"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "-", "PHILOSOPHY.md"], "checked alone"),
        (["check", "-", "--reply", "-"], "cannot both"),
        (["check", "-", "--as", "../x.md"], "inside"),
        (["context", "missing.md"], "no such file"),
        (["context", "docs"], "cannot be read"),
    ],
)
def test_bad_usage_names_its_cause(project, arguments, cause):
    assert cause in project.run(*arguments, code=2).stderr


def test_a_draft_that_is_too_long_is_refused(project):
    assert "standard input" in project.run("context", "-", stdin="word " * 1_000_000, code=2).stderr


def test_a_reply_may_quote_a_rule_that_the_request_left_out(project):
    notes = "".join(f"The core starts service number {number} in a new language each day.\n\n" for number in range(900))
    project.write({"AGENTS.md": f"# Notes\n\n{notes}Scratch files live under the temporary folder.\n"})
    project.write({PLAN: "# Speed\n\n- [ ] Start the core afresh in a new language\n"})
    reply = json.dumps(verdict("Start the core afresh", "Scratch files live under"))

    assert "Scratch files" not in project.run("check", PLAN, "--prompt").stdout
    assert [f["against"]["path"] for f in project.shown("check", PLAN, "--reply", "-", stdin=reply)] == ["AGENTS.md"]
