import pytest

from interlore_ci.patterns.sentences import FIRM
from interlore_ci.patterns.stated import read_contrasts, read_product
from tests.support.patterns import BACKGROUND, surveyed


def votes(body, **options):
    return surveyed(body, **options).choices.votes


@pytest.mark.parametrize(
    "body",
    [
        "## Options\n\n- Hooks fail open.",
        "## Pros and cons\n\n- Hooks fail open.",
        "## Open questions\n\n- Hooks fail open.",
        "## Context\n\nHooks fail open.",
        "## Approach\n\nShould hooks fail open?",
        f"{BACKGROUND}\n\n## Approach\n\nHooks could fail open.",
        "```\nHooks fail open.\n```",
        "<!-- Hooks fail open. -->",
        "> Hooks fail open.",
    ],
)
def test_what_chooses_nothing_does_not_vote(body):
    assert not votes(body)


def test_a_decision_outweighs_a_design_and_that_a_task():
    headings = ["Key decisions", "Approach", "Task 3"]
    decision, design, task = (votes(f"{BACKGROUND}\n\n## {name}\n\n- Fail-open hooks.")[0].weight for name in headings)
    assert decision > design > task


@pytest.mark.parametrize(("status", "count"), [("Accepted", 1), ("Superseded by ADR 9", 0), ("Rejected", 0)])
def test_a_records_title_votes_while_it_stands(status, count):
    body = f"# 3. Use SQLite\n\n## Status\n\n{status}\n\n{BACKGROUND}\n"
    assert len(votes(body, path="docs/adr/0003-storage.md")) == count


def test_only_the_decisions_of_a_review_vote():
    path = ".claude/flux-drive-output/fd-safety.md"
    assert not votes("Hooks must fail open.", path=path)
    assert votes("**Decision:** Hooks fail open.", path=path)


def test_a_document_cites_its_three_best_blocks_for_a_pole():
    tasks = "\n".join(f"- Wire fail-open path {number}. Test the fail-open path." for number in range(5))
    found = votes(f"{BACKGROUND}\n\n## Task 1\n\n{tasks}\n\n**Decision:** Hooks fail open.")
    assert found[0].place.excerpt == "Decision: Hooks fail open."
    assert len({vote.place.line for vote in found}) == len(found) == 3


def test_an_option_that_is_turned_down_is_no_firm_vote_for_what_it_offers():
    found = votes(f"{BACKGROUND}\n\n## Alternatives considered\n\n- Our own mailer, with no new dependency — rejected.")
    assert all(vote.weight < FIRM for vote in found)


def test_the_excerpt_shows_the_words_that_voted_and_the_place_is_their_lines():
    opening = "The job reads\n" + "one more of the many long lines\n" * 20
    (vote,) = votes(f"**Decision:** {opening}and then the hook must fail open.\nNothing else is to change here.")
    assert vote.place.excerpt.startswith("…") and vote.place.excerpt.endswith("must fail open.")
    assert 20 < vote.place.line <= vote.place.end_line == 24


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("We chose Redis over Memcached for the cache.", [("Redis", "Memcached")]),
        ("Use tabs rather than spaces.", [("tabs", "spaces")]),
        ("We preferred YAML to JSON.", [("YAML", "JSON")]),
        ("Kotlin, not Java.", [("Kotlin", "Java")]),
        ("The cache is not shared.", []),
        ("Send JSON over HTTP.", []),
    ],
)
def test_stated_contrasts(sentence, expected):
    assert list(read_contrasts(sentence)) == expected


def test_a_named_product_is_a_choice_and_a_plain_noun_is_not():
    assert list(read_product("We will use Apache Kafka for events.")) == [("Apache Kafka", "")]
    assert not list(read_product("We will use queues for events."))
