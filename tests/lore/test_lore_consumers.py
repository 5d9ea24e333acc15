from datetime import UTC, datetime

import pytest

from interlore_ci.engine.session import Session
from interlore_ci.lore.query import lessons_about
from interlore_ci.repo.snapshot import Snapshot
from tests.support.lore import (
    PLACES,
    POSTMORTEM,
    ROUNDING,
    TIMEZONES,
    TODAY,
    catalogued,
    edit,
    lore,
    lore_json,
    pooling,
)
from tests.support.repo import Repo

JOURNALS = {
    ".claude/agents/beacon.md": "# Beacon\n",
    ".jules/bolt.md": "".join(map(pooling, PLACES[:3])),
    ".agents/builder.md": ROUNDING,
}


def recipients(repo, *args):
    return [message["consumer"] for message in lore_json(repo, "propagate", *args)["messages"]]


def test_each_consumer_gets_a_lesson_once(repo):
    catalogued(repo, JOURNALS)
    assert recipients(repo, "--dry-run") == ["Beacon", "Bolt"]
    assert recipients(repo, "--consumer", "bolt") == ["Bolt"]
    assert "## LORE_INSIGHT: PERF-HEURISTIC-001\n\n- **To:** Beacon" in lore(repo, "propagate").stdout
    assert lore(repo, "propagate").stdout == "No message is due.\n"
    assert recipients(repo, "--again") == ["Beacon", "Bolt"]
    assert "Beacon" in lore(repo, "propagate", "--consumer", "Bacon", code=2).stderr


def test_files_keep_what_they_hold_and_get_nothing_twice(repo):
    catalogued(repo, JOURNALS)
    repo.write({"inbox/bolt.md": "Read me first.\n"})
    lore(repo, "propagate", "--output-dir", "inbox")
    repo.git("update-ref", "-d", "refs/notes/interlore")  # as after a kill between writing and recording
    lore(repo, "propagate", "--output-dir", "inbox")
    assert repo.read("inbox/bolt.md").startswith("Read me first.\n\n## LORE_INSIGHT")
    assert [repo.read(f"inbox/{name}.md").count("LORE_INSIGHT") for name in ("bolt", "beacon")] == [1, 1]


def test_a_failed_write_records_no_delivery(repo):
    catalogued(repo, JOURNALS | {"inbox": "a file"})
    lore(repo, "propagate", "--output-dir", "inbox", code=3)
    assert recipients(repo) == ["Beacon", "Bolt"]


def test_outside_git_it_says_that_messages_will_repeat(tmp_path):
    folder = Repo(tmp_path)
    folder.write(JOURNALS)
    lore(folder)
    assert "sent again" in lore(folder, "propagate").stderr


def test_the_lag_runs_from_the_commit_of_the_catalogue(repo):
    catalogued(repo, JOURNALS)
    recipients(repo)
    hours = (datetime.now(UTC) - datetime.fromisoformat(f"{TODAY}T12:00:00Z")).total_seconds() / 3600
    lag = lore_json(repo, "decay", day=None)["propagation_lag_hours"]
    assert (round(lag["value"] - hours), lag["records"], lag["alert"]) == (0, 2, True)


def test_a_query_answers_even_before_there_is_a_catalogue(repo):
    repo.commit(JOURNALS, day=TODAY)
    shown = lore(repo, "query", "what have we learned about TLS handshakes?").stdout
    assert shown.startswith("## PERF-HEURISTIC-001: Connection pooling")
    assert "Rounding" not in shown
    assert "not established guidance" in lore(repo, "query", "invoices").stdout
    assert lore(repo, "query", "kubernetes", "ingress", "request").stdout == "No lesson covers that.\n"


def test_real_queries_give_the_stale_retrieval_rate(repo):
    catalogued(repo, JOURNALS, day="2020-01-01")
    lore(repo, "query", "sockets")
    assert lore_json(repo, "decay", day=None)["stale_retrieval_rate"]["value"] is None
    assert "degraded" in lore(repo, "query", "sockets", day=None).stdout
    lore(repo, "query", "penguins", day=None)
    assert lore_json(repo, "decay", day=None)["stale_retrieval_rate"] == {"value": 50, "records": 2, "alert": True}
    assert "penguins" not in repo.git("log", "-p", "refs/notes/interlore")


def test_the_default_routing_names_only_the_agents_that_exist(repo):
    text = catalogued(repo, {".jules/bolt.md": JOURNALS[".jules/bolt.md"]})
    assert "| **Consumers** | Bolt |" in text
    edit(repo, "| Bolt |", "| Bolt, Beacon, Darwin, Ops |")
    assert recipients(repo, "--dry-run") == ["Bolt", "Ops"]
    repo.write({"skills/beacon/SKILL.md": "# Beacon\n"})
    assert recipients(repo, "--dry-run") == ["Beacon", "Bolt", "Ops"]


def test_postmortems_alone_have_no_consumer_and_are_no_orphans(repo):
    again = POSTMORTEM.replace("2026-01-12", "2026-02-12")
    catalogued(repo, {"postmortems/a.md": POSTMORTEM, "postmortems/b.md": again})
    assert "no agent that could receive" in lore(repo, "propagate").stderr
    assert lore_json(repo, "decay")["orphaned"] == {}


@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("what do we know about daylight saving?", "Naive timestamps"),
        ("have we seen time stamps go wrong", "Naive timestamps"),
        ("invoice", "Rounding money"),
        ("retired host", "Checkout returned errors"),
        ("certif", "Checkout returned errors"),
        ("infra-failure-001", "Checkout returned errors"),
    ],
)
def test_a_query_finds_a_lesson_by_any_words_of_its_entry(repo, question, title):
    catalogued(repo, JOURNALS | {".agents/scout.md": TIMEZONES, "postmortems/a.md": POSTMORTEM})
    assert lore_json(repo, "query", question)["patterns"][0]["title"] == title


def test_a_query_finds_what_is_not_filed_yet(repo):
    catalogued(repo, JOURNALS)
    repo.write({".agents/scout.md": TIMEZONES})
    assert "Naive timestamps" in lore(repo, "query", "daylight saving").stdout


def test_the_lessons_for_a_topic_or_a_draft(repo):
    def about(text):
        with Session.open(str(repo.root)) as session:
            return lessons_about(Snapshot(session, session.work_tree), text, 3)

    repo.commit(JOURNALS)
    assert about("invoices") == []
    lines = catalogued(repo, {}).splitlines()
    (place,) = about("invoices")
    assert place.excerpt == "Rounding money: Store amounts as integer cents."
    assert "Rounding money" in lines[place.line - 1]
    draft = (
        "Build a feed reader that polls forty publishers hourly, parses their articles, ranks them and mails a digest."
    )
    assert about(draft) == []
    (place,) = about(f"{draft} It opens a connection for each request; pooling can wait.")
    assert place.excerpt.startswith("Connection pooling: Always reuse")


def test_a_change_of_routing_covers_the_lessons_that_are_filed(repo):
    catalogued(repo, JOURNALS)
    repo.write({".interlore/config.yaml": "lore:\n  routing:\n    oncall: [PERF]\n    Beacon: []\n"})
    assert recipients(repo) == ["Bolt", "Oncall"]
