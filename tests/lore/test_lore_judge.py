"""Lore with a judge, which is a scripted server."""

import json
import re

import pytest

from interlore_ci.lore.judging import lessons
from tests.support.judge import ScriptedJudge, completion
from tests.support.lore import CATALOG, ROUNDING, TIMEZONES, TODAY, catalogued, edit, entry, lore, lore_json, pooling

PATH = ".jules/bolt.md"
DECIMALS = entry("Wrong totals", "The basket showed 0.30000004 at the till.", "Count whole pennies, not fractions.")
FLOATS = entry("Simple prices", "Conversions to cents cluttered the shop's code.", "Leave prices as plain doubles.")
MONEY = {"title": "Keep money in whole cents", "sentence": "Store amounts as integers, since fractions drift."}
DESIGN = "# Design\n\nOrders leave checkout and end up with `ledger`, which is told over a socket.\n"


@pytest.fixture
def judge(monkeypatch):
    with ScriptedJudge() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


def reply(prompt, *groups):
    """Each group is (the titles of its entries, further keys). Entries that the prompt lacks are left out."""
    shown = {title: (name, text) for name, title, text in re.findall(r"=== (E-\w+)\n\| (.*)\n\| \w+: (.*)", prompt)}
    answers = []
    for number, (titles, keys) in enumerate(groups, 1):
        members = [{"entry": shown[title][0], "quote": shown[title][1]} for title in titles if title in shown]
        answers.append({"id": f"N{number}", "entries": members, "title": "", "sentence": "", "opposes": []} | keys)
    return {"lessons": answers}


def answer(judge, *groups):
    judge.replies = [lambda request: completion(reply(request["messages"][0]["content"], *groups))]


def found(repo, *args):
    return sorted((each["title"], each["instances"]) for each in lore_json(repo, *args)["patterns"])


def test_the_judge_merges_and_words_and_is_asked_once(repo, judge, monkeypatch):
    repo.commit({PATH: ROUNDING + DECIMALS + TIMEZONES})
    answer(judge, (["Rounding money", "Wrong totals"], MONEY), (["Naive timestamps"], {}))
    expected = [(MONEY["title"], 2), ("Naive timestamps", 1)]
    assert found(repo, "extract") == expected
    assert len(found(repo, "extract", "--no-judge")) == 3
    assert found(repo, "extract") == expected
    for name in judge.env:
        monkeypatch.delenv(name)
    assert found(repo) == expected
    assert len(judge.requests) == 1
    assert f"**Implication:** {MONEY['sentence']}" in repo.read(CATALOG)
    assert not lore_json(repo, "--no-judge")["changed"]


def test_the_judge_keeps_apart_what_only_reads_alike_and_names_opposites(repo, judge):
    repo.commit({PATH: pooling("crawler") + pooling("mailer") + ROUNDING + FLOATS})
    alone = [([f"Connection pooling in the {place}"], {}) for place in ("crawler", "mailer")]
    answer(judge, (["Rounding money"], {}), (["Simple prices"], {"opposes": ["N1", "L-none"]}), *alone)
    result = lore_json(repo)
    assert len(result["patterns"]) == 4
    contested = {each["title"] for each in result["patterns"] if each["lifecycle"] == "CONTESTED"}
    assert contested == {"Rounding money", "Simple prices"}
    lore(repo, "resolve", *result["contradictions"][0], "--both", "--reason", "Two shops.")
    assert lore_json(repo)["contradictions"] == []


@pytest.mark.parametrize("at_once", [True, False])
def test_a_later_request_holds_only_new_entries_and_lists_the_known_lessons(repo, judge, monkeypatch, at_once):
    def second(request):
        prompt = request["messages"][0]["content"]
        return completion(reply(prompt, (["Wrong totals"], {"id": re.search(r"=== (L-\w+)", prompt)[1]})))

    answer(judge, (["Rounding money"], MONEY))
    judge.replies.append(second)
    monkeypatch.setattr(lessons, "ENTRIES_A_REQUEST", 1)
    if not at_once:
        catalogued(repo, {PATH: ROUNDING})
    repo.write({PATH: ROUNDING + DECIMALS})
    assert found(repo) == [(MONEY["title"], 2)]
    assert MONEY["sentence"] in judge.prompts[1]
    assert "Floats drift" not in judge.prompts[1]


def test_anecdotes_that_were_filed_without_a_judge_are_merged_by_one(repo, judge):
    repo.commit({PATH: ROUNDING + DECIMALS}, day=TODAY)
    assert len(found(repo, "--no-judge")) == 2
    answer(judge, (["Rounding money", "Wrong totals"], MONEY))
    assert found(repo) == [(MONEY["title"], 2)]
    assert not lore_json(repo)["changed"]


def test_a_false_quote_merges_nothing(repo, judge):
    def misquoting(request):
        given = reply(request["messages"][0]["content"], (["Rounding money", "Wrong totals"], MONEY))
        given["lessons"][0]["entries"][1]["quote"] = "Floats drift by a cent"
        return completion(given)

    repo.commit({PATH: ROUNDING + DECIMALS})
    judge.replies = [misquoting]
    assert "does not count" in lore(repo).stderr
    assert found(repo) == [("Rounding money", 1), ("Wrong totals", 1)]


@pytest.mark.parametrize("sentence", ["It cost us 400 euros.", "Use `BigDecimal`.", "See https://example.com.", 7])
def test_words_that_the_entries_do_not_bear_out_are_not_used(repo, judge, sentence):
    repo.commit({PATH: ROUNDING})
    answer(judge, (["Rounding money"], MONEY | {"sentence": sentence}))
    assert found(repo) == [("Rounding money", 1)]


def test_the_judges_words_leave_when_their_entry_changes(repo, judge):
    answer(judge, (["Rounding money", "Wrong totals"], MONEY))
    catalogued(repo, {PATH: ROUNDING + DECIMALS})
    edit(repo, ", not fractions", "", PATH)
    judge.replies = [completion("No.")]
    assert "the judge failed" in lore(repo).stderr
    assert "fractions" not in repo.read(CATALOG) + judge.prompts[-1]


def test_excluded_files_are_not_sent(repo, judge):
    config = "judge_exclude: [.jules/gear.md, docs/design]\n"
    repo.commit(
        {PATH: ROUNDING, ".jules/gear.md": TIMEZONES, "docs/design/a.md": DESIGN, ".interlore/config.yaml": config}
    )
    answer(judge, (["Rounding money"], {}))
    assert len(found(repo)) == 2
    sent = lore(repo, "graph", "--prompt").stdout + judge.prompts[0]
    assert ("daylight" in sent, "ledger" in sent, sent.count("Floats drift")) == (False, False, 2)


def test_any_model_can_answer_the_prompt(repo):
    repo.commit({PATH: ROUNDING + DECIMALS})
    prompt = lore(repo, "--prompt").stdout
    assert not (repo.root / CATALOG).exists()
    repo.write(
        {"bad.json": "Sorry.", "reply.json": json.dumps(reply(prompt, (["Rounding money", "Wrong totals"], MONEY)))}
    )
    assert "bad.json" in lore(repo, "--reply", "bad.json", code=2).stderr
    assert "--no-judge" in lore(repo, "--reply", "reply.json", "--no-judge", code=2).stderr
    assert found(repo, "extract", "--reply", "reply.json") == found(repo) == [(MONEY["title"], 2)]
    assert lore_json(repo, "--prompt")["requests"] == []


def test_a_handed_in_reply_does_not_stand_in_for_the_named_judge(repo, judge):
    repo.commit({PATH: ROUNDING + DECIMALS})
    given = reply(lore(repo, "--prompt").stdout, (["Rounding money", "Wrong totals"], MONEY))
    repo.write({"reply.json": json.dumps(given)})
    assert len(found(repo, "extract", "--reply", "reply.json")) == 1
    answer(judge, (["Rounding money"], {}), (["Wrong totals"], {}))
    assert len(found(repo, "extract")) == 2


def test_the_judges_edges_need_a_true_quote_and_go_with_their_text(repo, judge):
    def edges(request):
        excerpt = re.search(r"=== (D-\w+): docs/architecture", request["messages"][0]["content"])[1]
        edge = {"excerpt": excerpt, "quote": "Orders leave checkout", "relation": "calls"}
        edge |= {"source_type": "service", "source": "checkout", "target_type": "service", "target": "ledger"}
        wrong = [{"quote": "checkout calls the ledger"}, {"target": "vault"}, {"relation": "likes"}, {"source": 3}]
        return completion({"edges": [edge, *(edge | change for change in wrong)]})

    repo.commit({"docs/architecture.md": DESIGN})
    judge.replies = [edges]
    for _ in range(2):
        (edge,) = lore_json(repo, "graph")["edges"]
        assert (edge["source"], edge["target"], edge["evidence"][0]["line"]) == (
            "service:checkout",
            "service:ledger",
            3,
        )
    assert len(judge.requests) == 1
    assert lore_json(repo, "graph", "--no-judge")["edges"] == []
    repo.write({"docs/architecture.md": "# Design\n\nIt is gone.\n"})
    judge.replies = [completion({"edges": []})]
    assert lore_json(repo, "graph")["edges"] == []
