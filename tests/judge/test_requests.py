"""What the judge is sent."""

import threading

from interlore_ci.judge.naming import read_naming
from tests.support.judge import completion, verdict
from tests.support.texts import POSTGRES, plan, record

PLAN = "docs/plans/release.md"
TASKS = (
    "# Release\n\n## Tasks\n\n- [ ] Tidy the menu\n- [ ] Hold all work for one grand launch\n\n```sh\nmake ship\n```\n"
)


def test_a_document_with_no_decision_is_sent_whole_with_its_changes_marked(project, judge):
    project.commit({PLAN: TASKS})
    project.stage({PLAN: TASKS.replace("the menu", "the toolbar")})
    judge.replies = [completion(verdict("one grand launch", "Keep every release small"))]
    assert project.shown(**judge.env) == []  # the quote is not in a changed line
    (prompt,) = judge.prompts
    assert "+ - [ ] Tidy the toolbar\n| - [ ] Hold all work" in prompt and "| make ship" in prompt


def test_text_that_was_only_rewrapped_or_moved_is_not_sent(project, judge):
    project.commit({PLAN: TASKS})
    project.git("mv", PLAN, "docs/plans/launch.md")
    project.stage({"docs/plans/launch.md": TASKS.replace("all work ", "all work\n  ")})
    project.run("check", **judge.env)
    assert judge.requests == []


def test_what_does_not_fit_is_split_and_never_cut(project, judge):
    rules = [f"Principle {number} is about gardening." for number in range(40)]
    steps = [f"Step {number} waters the lawn." for number in range(60)]
    project.commit({"PHILOSOPHY.md": "# Philosophy\n\n" + "\n\n".join(rules)})
    project.stage({PLAN: "# Plan\n\n" + "\n\n".join(steps)})
    project.run("check", **judge.env, INTERLORE_JUDGE_CONTEXT="700")
    assert len(judge.prompts) > 3
    for rule in rules:
        assert all(any(rule in prompt and step in prompt for prompt in judge.prompts) for step in steps)


def test_long_instructions_keep_every_rule_and_the_nearest_of_the_rest(repo, judge):
    tour = "".join(f"The folder number{n} holds the sources of module{n} and its fixtures.\n\n" for n in range(900))
    repo.commit({"AGENTS.md": f"# Agents\n\n{tour}Launches happen weekly.\n\nNever:\n\n- Fork the kernel\n"})
    repo.stage({PLAN: TASKS})
    repo.run("check", **judge.env)
    (prompt,) = judge.prompts
    assert "Launches happen weekly." in prompt and "| Never:\n| - Fork the kernel" in prompt and len(prompt) < 35_000


def test_one_section_on_another_topic_finds_its_record(repo, judge):
    filler = " ".join(["The lawn is watered at dawn and mown on Fridays."] * 30)
    gardens = {
        f"docs/adr/{n:04}-lawn.md": record(f"Lawn {n}", f"We will mow lawn {n}.", context=filler) for n in range(2, 80)
    }
    repo.commit({"docs/adr/0001-postgres.md": POSTGRES, **gardens})
    storage = "Order storage moves to one spreadsheet, which clerks edit by hand during quiet evenings."
    repo.stage({PLAN: f"# Lawns\n\n## Mowing\n\n{filler}\n\n## Orders\n\n{storage}\n"})
    repo.run("check", **judge.env)
    (prompt,) = judge.prompts
    assert "| We will use PostgreSQL for order storage." in prompt and len(prompt) < 50_000


def test_a_folders_rules_bind_a_plan_that_names_its_files(project, judge):
    project.commit({"web/AGENTS.md": "# Web\n\n- Never inline styles.\n", "api/AGENTS.md": "# API\n\n- Never page.\n"})
    project.stage({PLAN: plan("Change `web/src/menu.ts`.")})
    project.run("check", **judge.env)
    assert "Never inline styles" in judge.prompts[0] and "Never page" not in judge.prompts[0]


def test_credentials_are_masked_and_excluded_files_are_never_sent(project, judge):
    project.commit(
        {
            ".interlore/config.yaml": "judge_exclude: ['**/*secret*', docs/plans/release-design.md]",
            "docs/adr/0001-secret.md": record("Buy Initech", "We will buy Initech before one grand launch."),
            "docs/plans/release-design.md": "# Release\n\nInitech says to keep every release small.\n",
        }
    )
    url = "postgres://admin:s3cr3tPassw0rd@db.example.com/app"
    project.stage(
        {PLAN: TASKS + f"\nConnect to {url}\n", "docs/plans/secret.md": plan("We will add telemetry at Initech.")}
    )
    judge.replies = [completion(verdict("one grand launch", "Keep every release small"))]
    assert {finding["detector"] == "judge" for finding in project.shown(**judge.env)} == {True, False}
    assert len(judge.prompts) == 2 and "db.example.com" in judge.prompts[0]
    assert not any(word in prompt for word in ("s3cr3t", "Initech") for prompt in judge.prompts)


def test_a_branch_that_adds_to_judge_exclude_is_obeyed_and_named(project, judge):
    project.git("checkout", "-qb", "topic")
    project.commit({".interlore/config.yaml": f"judge_exclude: [{PLAN}]", PLAN: TASKS})
    assert f"judge_exclude gains {PLAN}" in project.run("check", "--base", "main", **judge.env).stderr
    assert judge.requests == []


def test_the_second_request_holds_what_a_sibling_says_of_the_rule(project, judge):
    project.commit(
        {"docs/prds/release.md": "# Release\n\nWe cannot keep this release small: the law changes at once.\n"}
    )
    project.stage({PLAN: TASKS})
    judge.replies = [completion(verdict("one grand launch", "Keep every release small"))]
    project.run("check", **judge.env)
    assert "the law changes at once" in judge.prompts[1]


def test_it_works_in_any_language(repo, judge):
    repo.commit({"PRINCIPLES.md": "# 原則\n\n- 利用データは収集しない。\n"})
    repo.stage({PLAN: "# 計画\n\n起動のたびに利用状況をサーバーへ送信する。\n"})
    judge.replies = [completion(verdict("利用状況をサーバーへ送信", "データは収集しない"))]
    assert [(finding["line"], finding["against"]["line"]) for finding in repo.shown(**judge.env)] == [(3, 3)]


def test_requests_run_at_once_and_many_are_announced(project, judge):
    project.stage({f"docs/plans/{number}.md": plan(f"Ship part {number}.") for number in range(12)})
    together = threading.Barrier(6, timeout=30)

    def reply(request):
        together.wait()
        return completion({"verdicts": []})

    judge.replies = [reply]
    assert project.run("check", **judge.env).stderr == "interlore: sending 12 requests to the judge\n"
    assert len(judge.requests) == 12


def test_the_deadline_ends_the_run_with_one_line(project, judge):
    project.stage({f"docs/plans/{number}.md": plan(f"Ship part {number}.") for number in range(8)})
    judge.replies = [lambda request: threading.Event().wait(20)]
    (line,) = project.run("check", **judge.env, INTERLORE_JUDGE_DEADLINE="1").stderr.splitlines()
    assert "not done in 1 s" in line and len(judge.requests) == 6


def test_ollama_gets_fewer_calls_at_once_unless_told_otherwise():
    def parallel(**environ):
        return read_naming(environ, {}).limits().parallel

    assert parallel(INTERLORE_JUDGE="ollama:m") < parallel(INTERLORE_JUDGE="claude")
    assert parallel(INTERLORE_JUDGE="ollama:m", INTERLORE_JUDGE_PARALLEL="9") == 9
