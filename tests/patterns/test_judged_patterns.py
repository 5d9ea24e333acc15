"""Patterns that a scripted judge names, through the command line."""

import json
import re
import shutil

import pytest

from tests.support.judge import ScriptedJudge, completion

LEDGER = {
    "refunds": "Refunds are posted through the till ledger by the clerk service.",
    "vouchers": "Voucher balances come from the till ledger each morning.",
    "tips": "Staff tips get their own rows in the till ledger.",
}
POLES = ("money moves through the till ledger", "each feature keeps its own totals")
AXIS = " vs ".join(POLES)
PRINCIPLE = "Post every movement of money to the till ledger."
ANSWERS = ".git/interlore/verdicts/tradeoffs.json"


def documents(decisions):
    return {f"docs/plans/{name}.md": f"# {name}\n\n**Decision:** {text}\n" for name, text in decisions.items()}


class Model:
    """Puts each decision that mentions the till ledger on one side."""

    def __init__(self):
        self.poles, self.quote, self.knows_ids, self.review = POLES, "the till ledger", True, {}
        self.side = "a"

    def __call__(self, request):
        return completion(self.answer(request["messages"][0]["content"]))

    def answer(self, prompt):
        name = re.search(r'"request": "(\w+)"', prompt)
        if not name:
            return {"verdicts": []}
        if "CHOICES TO REVIEW" in prompt:
            review = {"evidence_quote": "the till ledger", "principle": PRINCIPLE, "worth": "particular"} | self.review
            return {"request": name[1], "reviews": [review | {"id": id} for id in re.findall(r"=== (T\w+):", prompt)]}
        known = self.knows_ids and re.search(rf"(T\d+).* a: {POLES[0]}", prompt)
        entry = {"id": known[1] if known else "N1", "a": self.poles[0], "b": self.poles[1]}
        if "CANDIDATES" in prompt:
            return {"request": name[1], "tradeoffs": [entry]}
        numbers = re.findall(r"^(\d+) \|.*till ledger", prompt, re.MULTILINE)
        sides = [{"n": int(number), "side": entry["id"] + self.side, "quote": self.quote} for number in numbers]
        return {"request": name[1], "tradeoffs": [] if known else [entry], "sides": sides}


@pytest.fixture
def model():
    return Model()


@pytest.fixture
def judge(model):
    with ScriptedJudge() as server:
        server.replies = [model]
        yield server


@pytest.fixture
def shop(repo):
    repo.commit(documents(LEDGER))
    return repo


def scan(repo, *flags, **env):
    return json.loads(repo.run("scan", "--format", "json", *flags, **env).stdout)


def proposed(result):
    return [one for one in result["findings"] if one["type"] == "emerging" and one["rung"] != "silent"]


def test_a_named_tradeoff_is_proposed_and_shown_again_with_no_call(shop, judge):
    first = shop.run("scan", "--format", "json", **judge.env)
    assert "3 new statements takes about 3 requests" in first.stderr
    [pattern] = json.loads(first.stdout)["patterns"]
    assert (pattern["tradeoff_axis"], pattern["proposed_text"], pattern["unique_decisions"]) == (AXIS, PRINCIPLE, 3)
    assert scan(shop, **judge.env)["patterns"] == scan(shop)["patterns"] == [pattern]
    assert len(judge.requests) == 3
    assert scan(shop, "--no-judge", **judge.env)["patterns"] == []


def test_a_later_scan_sends_only_the_new_decision_and_keeps_the_id(shop, judge, model):
    [before] = proposed(scan(shop, **judge.env))
    shop.commit(documents({"float": "The cash float is counted against the till ledger."}))
    model.poles = ("other words", "for the same")
    result = scan(shop, **judge.env)
    [prompt] = judge.prompts[3:]
    assert "cash float" in prompt and "Refunds" not in prompt
    assert ([one["id"] for one in proposed(result)], result["patterns"][0]["unique_decisions"]) == ([before["id"]], 4)


def test_a_fresh_clone_keeps_the_name_that_was_proposed(shop, judge, model):
    [before] = proposed(scan(shop, **judge.env))
    shutil.rmtree((shop.root / ANSWERS).parent)
    model.poles = ("other words", "for the same")
    assert [one["id"] for one in proposed(scan(shop, **judge.env))] == [before["id"]]


def test_a_named_tradeoff_is_offered_for_every_decision(shop, judge):
    scan(shop, **judge.env)
    naming, sorting, _ = judge.prompts
    assert POLES[0] not in naming
    assert f"T1 | a: {POLES[0]} | b: {POLES[1]}" in sorting


def test_a_non_goal_is_sent_as_one(shop, judge):
    shop.commit({"docs/plans/cards.md": "# Cards\n\n## Non-goals\n\n- Storing card numbers on the till\n"})
    scan(shop, **judge.env)
    assert "| (non-goal) Storing card numbers" in judge.prompts[1]


def test_a_main_point_is_cited_before_a_non_goal(shop, judge):
    shop.commit(
        {"docs/plans/a-cards.md": "# Cards\n\n## Non-goals\n\n- Totals that are kept outside the till ledger\n"}
    )
    [pattern] = scan(shop, **judge.env)["patterns"]
    assert [one["path"] for one in pattern["evidence"]].index("docs/plans/a-cards.md") == 3


def test_weak_evidence_is_left_out_where_there_is_plenty_of_clear_evidence(shop, judge):
    stalls = {f"stall{n}": f"Stall {n} posts its takings to the till ledger at dusk." for n in range(40)}
    non_goal = "# Cards\n\n## Non-goals\n\n- Totals that are kept outside the till ledger\n"
    shop.commit(documents(stalls) | {"docs/plans/cards.md": non_goal})
    pattern = scan(shop, **judge.env)["patterns"][0]
    cited = {one["path"] for one in pattern["evidence"]}
    assert cited == set(documents(stalls | LEDGER))


CARDS = "# Cards\n\n## Design\n\nCard payments reach the till ledger with the key {key}.\n"


def test_a_statement_that_is_no_decision_is_read_and_can_be_answered(shop, judge):
    key = "ghp_" + "a1B2c3D4e5" * 4
    shop.commit({"docs/plans/cards.md": CARDS.format(key=key)})
    result = scan(shop, **judge.env)
    assert result["counts"]["decisions"] == 3
    assert result["patterns"][0]["evidence"][-1]["path"] == "docs/plans/cards.md"
    assert key not in json.dumps([result, judge.prompts])
    assert scan(shop)["patterns"] == result["patterns"]
    assert proposed(result)[0]["id"] in shop.run("explain", "docs/plans/cards.md:5").stdout


def test_further_statements_never_take_the_room_of_decisions(shop, judge):
    shop.commit({"docs/plans/cards.md": CARDS.format(key="of the day")})
    env = judge.env | {"INTERLORE_JUDGE_CONTEXT": "100", "INTERLORE_JUDGE_MAX_CALLS": "3"}
    for _ in range(3):
        scan(shop, **env)
    asked = "".join(prompt for prompt in judge.prompts if prompt.startswith("Sort"))
    assert all(text in asked for text in LEDGER.values())
    assert "Card payments" not in asked


def test_cues_lift_a_pattern_that_the_judge_has_not_sorted(shop, judge, model):
    shop.commit(documents({"lights": "Shop lights fail open.", "doors": "The door counter fails open."}))
    model.review = {"worth": "none"}
    assert [pattern["chosen_pole"] for pattern in scan(shop, **judge.env)["patterns"]] == ["fail open", POLES[0]]


def test_a_tradeoff_named_again_the_other_way_round_counts_on_the_right_side(shop, judge, model):
    scan(shop, **judge.env)
    shop.commit(documents({"float": "The cash float is counted against the till ledger."}))
    model.poles, model.knows_ids, model.side = POLES[::-1], False, "b"
    [pattern] = scan(shop, **judge.env)["patterns"]
    assert (pattern["chosen_pole"], pattern["unique_decisions"]) == (POLES[0], 4)


def test_a_side_that_does_not_exist_is_no_evidence(shop, judge, model):
    model.side = "c"
    assert scan(shop, **judge.env)["patterns"] == []


def test_stored_answers_with_no_naming_need_none(shop, judge):
    before = scan(shop, **judge.env)["patterns"]
    stored = json.loads((shop.root / ANSWERS).read_text())
    del stored["has_names"]
    (shop.root / ANSWERS).write_text(json.dumps(stored))
    assert scan(shop, **judge.env)["patterns"] == before
    shop.commit(documents({"float": "The cash float is counted against the till ledger."}))
    assert "CANDIDATES" not in shop.run("scan", "--prompt").stdout


def test_an_invented_quote_is_no_evidence(shop, judge, model):
    model.quote = "words that nobody wrote"
    assert scan(shop, **judge.env)["patterns"] == []


@pytest.mark.parametrize(
    "review", [{"worth": "none"}, {"evidence_quote": "invented words"}, {"principle": "See https://example.com."}]
)
def test_nothing_is_proposed_without_a_sound_review(shop, judge, model, review):
    model.review = review
    result = scan(shop, **judge.env)
    assert (len(result["patterns"]), proposed(result)) == (1, [])


@pytest.mark.parametrize(("quote", "kind"), [("one book of account", "conforming"), ("invented words", "emerging")])
def test_what_the_agents_file_says_is_not_novel(shop, judge, model, quote, kind):
    shop.commit({"AGENTS.md": "# Agents\n\n## Design\n\nThe shop has one book of account.\n"})
    model.review = {"already_said": quote}
    assert [pattern["type"] for pattern in scan(shop, **judge.env)["patterns"]] == [kind]


def test_a_rejected_pattern_does_not_come_back_in_other_words(shop, judge, model):
    [finding] = proposed(scan(shop, **judge.env))
    assert shop.run("reject", finding["id"], "--reason", "Not a rule.").returncode == 0
    shutil.rmtree((shop.root / ANSWERS).parent)
    model.poles, model.knows_ids = ("one book of account", "many books"), False
    assert proposed(scan(shop, **judge.env)) == []
    assert f"(rejected) | a: {POLES[0]}" in judge.prompts[3]


def test_two_batches_that_name_one_tradeoff_are_joined(shop, judge):
    names = iter([POLES, POLES, ("one book of account", "many books")])

    def reply(request):
        model, prompt = Model(), request["messages"][0]["content"]
        if "CHOICES TO REVIEW" in prompt:
            model.review = {"same_as": "T1a"}
        else:
            model.poles, model.knows_ids = next(names), False
        return completion(model.answer(prompt))

    judge.replies = [reply]
    scan(shop, **judge.env)
    shop.commit(documents({name: f"The {name} is summed from the till ledger." for name in ("float", "tax")}))
    [pattern] = scan(shop, **judge.env)["patterns"]
    assert (pattern["tradeoff_axis"], pattern["unique_decisions"]) == (AXIS, 5)
    scan(shop, **judge.env)
    assert len(judge.requests) == 5


def test_the_cap_leaves_the_rest_for_the_next_run(shop, judge):
    filler = {f"stall-{n}": f"Stall {n} opens when its keeper has unlocked shutter {n} at dawn." for n in range(12)}
    shop.commit(documents(filler))
    env = judge.env | {"INTERLORE_JUDGE_CONTEXT": "400", "INTERLORE_JUDGE_MAX_CALLS": "2"}
    assert "wait for the next run" in shop.run("scan", **env).stderr
    assert len(judge.requests) == 2
    for _ in range(3):
        result = scan(shop, **env)
    assert result["patterns"][0]["proposed_text"] == PRINCIPLE
    assert sum(bool(re.search(r"\d \| .*Stall 7 opens", prompt)) for prompt in judge.prompts) == 1


def test_an_excluded_document_is_never_sent(shop, judge):
    shop.commit({".interlore/config.yaml": "judge_exclude: [docs/plans/tips.md]\n"})
    assert scan(shop, **judge.env)["patterns"][0]["unique_decisions"] == 2
    assert not any("tips" in prompt for prompt in judge.prompts)


def test_any_model_can_answer_by_prompt_and_reply(shop, model, tmp_path):
    file = tmp_path / "reply.json"
    for _ in range(3):
        file.write_text(json.dumps(model.answer(shop.run("scan", "--prompt").stdout)))
        result = scan(shop, "--reply", str(file))
    assert [pattern["proposed_text"] for pattern in result["patterns"]] == [PRINCIPLE]
    assert shop.run("scan", "--prompt").stdout == ""
    shop.commit(documents({"float": "The cash float is counted against the till ledger."}))
    stale = shop.run("scan", "--reply", str(file), code=2)
    assert "does not answer" in stale.stderr


def test_a_reply_that_is_not_json_is_refused_with_its_line(shop, tmp_path):
    file = tmp_path / "reply.json"
    file.write_text('{"request": "x",\n "tradeoffs": [1 2]}')
    assert "line 2" in shop.run("scan", "--reply", str(file), code=2).stderr


def test_a_damaged_file_of_answers_is_named(shop, judge):
    scan(shop, **judge.env)
    (shop.root / ANSWERS).write_text('{"read": {"k": [{"axis": "a", "side": 7, "quote": ""}]}}')
    result = shop.run("scan")
    assert result.returncode == 0 and "tradeoffs.json" in result.stderr


def test_comparing_projects_asks_the_judge_too(shop, judge):
    shop.run("patterns", ".", **judge.env)
    assert scan(shop, "--dry-run")["patterns"][0]["tradeoff_axis"] == AXIS
