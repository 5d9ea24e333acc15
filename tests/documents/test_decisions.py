import pytest

from interlore_ci.documents.decisions import extract_facts
from interlore_ci.documents.decisions.prose import THRESHOLD
from interlore_ci.documents.reader import read_document


def facts(text, path="docs/plans/jobs.md"):
    return extract_facts(read_document(path, f"# Jobs\n\n{text}\n".encode()))


def texts(text, path="docs/plans/jobs.md"):
    return [decision.text for decision in facts(text, path).decisions]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Key Decisions\n\n- **Push, not poll.** It is faster.\n  - A detail.", ["Push, not poll. It is faster."]),
        ("## Key Decisions\n\nWorkers read the file. It is small.", ["Workers read the file. It is small."]),
        (
            "## Key Decisions\n\n- Risk scores stay local: they are private.",
            ["Risk scores stay local: they are private."],
        ),
        ("## Decisions\n\n### D1: Test with real git\n\nMocks drift.", ["Test with real git. Mocks drift."]),
        ("## Decisions\n\n### Use one queue\n\n**Rationale:** Two drift apart.", ["Use one queue"]),
        ("## Decisions\n\n### Redis or files?\n\nFiles on disk.", ["Files on disk."]),
        ("## Decision 2: One queue\n\nAll jobs share it.", ["One queue. All jobs share it."]),
        ("**Decision:** One queue.", ["One queue."]),
        ("**Decision**: One queue.\n**Rationale**: Two drift apart.", ["One queue."]),
        ("**Decision 2 — One queue.** It is small.", ["Decision 2 — One queue. It is small."]),
        ("**Decision: One queue**", ["One queue"]),
        ("**Key decisions:**\n- One queue\n- Two workers", ["One queue", "Two workers"]),
        ("| Topic | Decision |\n|-|-|\n| Jobs | One queue |\n| Logs | TBD |", ["Jobs. One queue"]),
        ("## Decision Outcome\n\nChosen option: one queue, as it is small.", ["one queue, as it is small."]),
        ("## Decision\n\nWe will:\n\n- run one queue\n- drop cron", ["run one queue", "drop cron"]),
        ("## Decision\n\nJobs go to two queues:\n\n- fast\n- slow", ["Jobs go to two queues: fast; slow"]),
        ("## Open Questions\n\n- How many queues? Decision: one queue.", ["one queue."]),
        ("## Clarifications\n\n### Monday\n\n- Q: How many queues? → A: One queue", ["One queue"]),
        ("**Decision**\n\nOne queue.\n\n**Consequences**\n\nJobs wait longer.", ["One queue."]),
        ("## Decisions\n\n**One queue**\n\nIt is small.\n\nIt is known.", ["One queue. It is small."]),
        ("## Decisions\n\nThe review settled these:\n\n- One queue\n- Two workers", ["One queue", "Two workers"]),
        ("## Decisions\n\n- **Two queues**:\n  - fast\n  - slow", ["Two queues: fast; slow"]),
        ("## Design\n\n### D1: One queue\n\nAll jobs share it.", ["One queue. All jobs share it."]),
        ("## Approaches\n\n- **One queue (chosen)**\n- **Cron**", ["One queue (chosen)"]),
        ("## Approaches\n\n### Option A: Queue ✅\n\n### Option B: Cron", ["Option A: Queue ✅"]),
        ("## Why a queue rather than cron?\n\nCron drifts.", ["a queue rather than cron. Cron drifts."]),
        ("## Open Questions\n\n### Resolved During Planning\n\n- Queues: one.", ["Queues: one."]),
        ("**Q: How many queues?**\nA: One queue", ["One queue"]),
        ("| Violation | Why | Simpler Alternative Rejected |\n|-|-|-|\n| A broker | load | Cron |", ["A broker. load"]),
        ("## Decision\n\nOption 4: one queue.", ["Option 4: one queue."]),
        ("## 技術選定\n\n**決定**: キューは一つ", ["キューは一つ"]),
        ("## Open questions\n\n1. How many queues? **Resolved 2026-01-05**: one queue.", ["one queue."]),
        ("## Key Decisions\n\n- **Context size:** one file.", ["Context size: one file."]),
        (
            "## Notes\n\n**One queue (chosen):**\n\n- It is small\n\n- It is known",
            ["One queue (chosen): It is small; It is known"],
        ),
        ("## Decisions\n\n### Task 2: Write the worker\n\nIt reads the queue.", []),
        ("## Notes\n\nAlternative: Cron. Rejected as too slow.", ["Cron. Rejected as too slow."]),
    ],
)
def test_marked_decisions(text, expected):
    assert texts(text) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "We will rewrite the kernel from scratch.",
        "We chose ULIDs for record ids.",
        "Use a queue rather than cron.",
        "No new dependencies.",
    ],
)
@pytest.mark.parametrize("heading", ["", "## Design", "## Task 3: Workers"])
def test_an_outright_sentence_needs_no_mark(heading, sentence):
    assert texts(f"{heading}\n\n{sentence}") == [sentence]


def test_prose_is_scored_by_named_signals():
    (decision,) = facts("## Solution\n\nStore each job as a file, because a broker would add a service.").decisions
    assert {"opens with a choice", "reason", "opens approach"} <= set(decision.signals)
    assert THRESHOLD <= decision.strength <= 1


def test_a_place_leaves_out_the_lines_that_set_the_scene():
    (decision,) = facts("Cron starts\nthe jobs.\nWe will move them\nto a queue.").decisions
    assert decision.place[1:] == (5, 6, "We will move them to a queue.")


@pytest.mark.parametrize(
    "text",
    [
        "## Problem\n\nThe handler is never called, so jobs pile up.",
        "## Flags\n\n- `--retries` defaults to 3",
        "```\nDecision: We will use cron.\n```",
        "<!-- We will use cron. -->",
        "## Options\n\n### Option A: cron\n\nWe will need a host.\n\nPros:\n- Simple, and no new service",
        "## Open Questions\n\n- Should we use a queue instead of cron?",
        "## Task 1\n\n- [ ] Use the helper instead of the loop\n- Run the tests",
        "## Decision Drivers\n\n- Jobs must survive a restart",
        "## Decision Matrix\n\n| Option | Cost |\n|-|-|\n| Cron | low |",
        "## Key Decisions Needed\n\n- The number of queues",
        "## Key Decisions\n\nNone.",
        "## Decision\n\n{describe the decision}",
        "**Conflict/Risk:** None",
        "The principles say:\n\n> We will never rewrite the kernel.",
        "**Resolved:** 10:49 UTC",
        "## Governing decisions\n\nADR 4 and ADR 7.",
        "## Deliverables\n\n### D1: The worker\n\nIt reads the queue.",
        "## Why did the job not run?\n\nThe disk was full.",
        "## Task 1\n\nCheck that the text matches the decision: one queue.",
        "## Design\n\nWhether the worker will use the queue by default is yet to be determined.",
        "## Design\n\nFor example, a worker will use the queue rather than the disk, and will never wait.",
        "## Risks\n\nWe will need a bigger disk.",
        "### Scenario: A late job is rejected\n\n- WHEN a job is late\n- THEN it fails",
        "## Acceptance criteria\n\n### D2: The worker\n\nIt reads the queue.",
        "## ✅ Benefits\n\n- Jobs start sooner",
        "| Problem | Resolution |\n|-|-|\n| Slow start | Fixed in the second release |",
        "## Alternatives\n\n- What is the impact of not doing this? Jobs stay slow.",
        "## Key Decisions\n\nThe following points came out of the review.",
        "## Summary\n\nWe currently use one queue for all jobs. It is hard to see which job was late.",
        "## Why\n\nThere is no retry. A failed job stays failed.",
        "## Decisions\n\n**Current:** Cron runs jobs instead of a queue, because it was simpler.",
    ],
)
def test_not_decisions(text):
    assert texts(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "## Non-goals\n\n- Remote workers",
        "## Goals / Non-Goals\n\n**Goals:**\n- Fast jobs\n\n**Non-Goals:**\n- Remote workers",
        "## Alternatives considered\n\n- **Remote workers.** They cost too much.",
        "## Alternatives\n\n### Remote workers\n\nThey cost too much.",
        "## Rejected: Remote workers\n\nThey cost too much.",
        "| Alternative | Why not |\n|-|-|\n| Remote workers | They cost too much |",
    ],
)
def test_what_is_turned_down_is_rejected_not_chosen(text):
    (decision,) = facts(text).decisions
    assert (decision.stance.chosen, decision.stance.rejected[0]) == ((), "Remote workers")


def test_a_tables_alternatives_column_is_rejected():
    (decision,) = facts("| Decision | Alternatives |\n|-|-|\n| One queue | Cron |").decisions
    assert decision.stance == (("One queue",), ("Cron",))


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ("### Option A: Nightly cron\n\n### Option B: Shared queue", "Option B"),
        ("## Options\n\n- **A)** Nightly cron\n- **B)** Shared queue", "B"),
        ("## Considered Options\n\n1. Nightly cron\n2. Shared queue", "option 2"),
        ("### Option B: Old idea\n\n### Option B: Shared queue", "Option B"),
    ],
)
def test_an_option_is_resolved_to_its_text(options, name):
    (decision,) = facts(f"{options}\n\n## Outcome\n\n**Decision:** {name}.").decisions
    assert "Shared queue" in " ".join(decision.stance.chosen)
    assert decision.place.excerpt == f"Decision: {name}."


def test_the_winner_among_the_alternatives_is_not_rejected():
    text = "## Alternatives\n\n- Option A: nightly cron\n- Option B: shared queue\n\n## Decision\n\nOption B."
    assert texts(text) == ["Option A: nightly cron", "Option B (shared queue)."]


def test_an_alternative_that_the_decision_restates_is_not_rejected():
    text = "## Alternatives\n\n- Nightly cron\n- A shared queue\n\n## Outcome\n\n"
    assert texts(f"{text}**Decision:** Shared queues, not nightly cron.") == [
        "Nightly cron",
        "Shared queues, not nightly cron.",
    ]


def test_a_proposal_is_a_decision_even_in_the_motivation():
    text = "## Motivation\n\nJobs pile up.\n\nThis RFC proposes a second queue for slow jobs."
    assert texts(text) == ["This RFC proposes a second queue for slow jobs."]


@pytest.mark.parametrize(
    "text",
    [
        "To avoid a second service, results are stored only on the local disk, and no database is used.",
        "The worker does **not** retry: a failed job fails loudly rather than blocking the queue.",
        "We are dropping the cache and reading the file on each request instead.",
    ],
)
def test_a_choice_in_plain_design_prose(text):
    assert texts(f"## Design\n\nEach job has a name and an owner.\n\n{text}\n\nThe log shows both.") == [
        text.replace("**", "")
    ]


def test_a_review_counts_only_explicit_decisions_and_a_journal_none():
    text = "We will use cron.\n\n**Recommendation:** Two queues.\n\n**Decision:** One queue."
    assert len(texts(text)) == 3
    assert texts(text, ".claude/flux-drive-output/fd-jobs.md") == ["One queue."]
    assert texts(text, ".jules/bolt.md") == []


@pytest.mark.parametrize(
    "marked",
    [
        "- Rewrite the parser. Deliberate exception: it is 80 lines.",
        "- Rewrite the parser.\n  **Deliberate exception:** it is 80 lines.",
        "- Rewrite the parser.\n  - Exception to rule 4.2: it is 80 lines.",
        "- Rewrite the parser.\n\n**Exception to the rewrite rule:** it is 80 lines.\n",
        "- Rewrite the parser. <!-- interlore: exception it is 80 lines. -->",
        "- Rewrite the parser.\n<!-- interlore: exception it is 80 lines. -->",
        "\n<!-- interlore: exception it is 80 lines. -->\n- Rewrite the parser.",
    ],
)
def test_an_exception_belongs_to_the_decision_beside_it(marked):
    decisions = facts(f"## Decisions\n\n- Keep the lexer.\n{marked}\n- Keep the printer.").decisions
    assert [(decision.text, decision.exception) for decision in decisions] == [
        ("Keep the lexer.", ""),
        ("Rewrite the parser.", "it is 80 lines."),
        ("Keep the printer.", ""),
    ]


@pytest.mark.parametrize(
    "rest",
    [
        "## Errors\n\nDeliberate exception: a timeout.",
        "Deliberate exception: none",
        "Exception: a timeout is retried.",
        "**Exception:** debug builds.",
        "Exception handling: a timeout is retried.",
        "`<!-- interlore: exception REASON -->` marks one.",
    ],
)
def test_not_exceptions(rest):
    assert facts(f"**Decision:** Rewrite the parser.\n\n{rest}").decisions[0].exception == ""


def test_remarks():
    text = (
        "**Alignment:** Keeps data local.\n**Conflict/Risk:** Adds a\nservice.\n\n"
        "Conflict/Risk: None.\n\nText alignment: left.\n\n## Conflict / Risk\n\nIt needs the network."
    )
    assert [
        (remark.place.line, remark.place.end_line, remark.text, remark.conflict) for remark in facts(text).remarks
    ] == [
        (3, 3, "Keeps data local.", False),
        (4, 5, "Adds a service.", True),
        (13, 13, "It needs the network.", True),
    ]


def test_ten_thousand_decisions_and_a_line_of_a_megabyte():
    many = facts("## Decisions\n\n" + "".join(f"- Use queue {n}.\n" for n in range(10_000))).decisions
    assert (len(many), many[-1].place.line) == (10_000, 10_004)
    (long,) = facts("## Decisions\n\n" + "Use a queue, not cron. " * 45_000).decisions
    assert long.text.count("Use a queue") == 45_000


@pytest.mark.parametrize(
    "included", ["- In scope: a retry queue.", "In scope:\n\n- A retry queue.", "### In v1\n\n- A retry queue."]
)
def test_what_is_in_scope_is_no_non_goal(included):
    assert texts(f"## Scope Boundaries\n\n{included}\n\n### Out of scope\n\n- A dashboard.") == ["A dashboard."]


@pytest.mark.parametrize("lead", ["What does it cost?", "Hosts that run it today:"])
def test_a_list_about_something_else_holds_no_alternatives(lead):
    assert texts(f"## Alternatives\n\n{lead}\n\n- Two small machines.") == []
    assert texts("## Alternatives\n\nWe considered the following:\n\n- Two small machines.") == ["Two small machines."]


def test_a_winner_may_be_marked_after_its_bold_name():
    assert texts("## Approaches\n\n1. **Cron** — simple.\n2. **One queue** (chosen) — ordered.") == [
        "One queue (chosen) — ordered."
    ]


def test_the_same_words_are_less_likely_a_decision_in_a_report():
    text = "We will keep one queue rather than two."
    plan, audit = (facts(text, f"docs/plans/{name}.md").decisions[0].strength for name in ("jobs", "jobs-audit"))
    assert plan > audit


def test_each_of_several_chosen_options_is_a_decision():
    listed = "## Decision Outcome\n\nChosen options:\n\n- **Option A: One queue.**\n- **Option C: Two workers.**"
    assert texts(listed, "docs/adr/0001-jobs.md") == ["Option A: One queue.", "Option C: Two workers."]


def test_deferred_decisions_are_not_made():
    assert texts("## Strategic Decisions (Deferred)\n\n- A second queue.") == []
