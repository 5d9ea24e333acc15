from datetime import UTC, datetime

from tests.support.lore import PLACES, ROUNDING, TODAY, catalogued, lore, lore_json, pooling
from tests.support.repo import Repo

JOURNALS = {".jules/bolt.md": "".join(map(pooling, PLACES[:3])), ".agents/builder.md": ROUNDING}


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


def test_a_change_of_routing_covers_the_lessons_that_are_filed(repo):
    catalogued(repo, JOURNALS)
    repo.write({".interlore/config.yaml": "lore:\n  routing:\n    oncall: [PERF]\n    Beacon: []\n"})
    assert recipients(repo) == ["Bolt", "Oncall"]
