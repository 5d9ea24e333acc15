import pytest

from interlore_ci.lore.curation.taxonomy import domains, is_security, lesson_type
from tests.support.lore import entry, read


def noted(title, learning, action="Look at it again next time."):
    (found,) = read(entry(title, learning, action), ".agents/builder.md").entries
    return found


@pytest.mark.parametrize(
    ("learning", "expected"),
    [
        ("The reset token was written to the request log.", True),
        ("The return address allowed an open redirect.", True),
        ("The parser skips an empty token. The log then has gaps.", False),
    ],
)
def test_a_weakness_is_security_whoever_notes_it(learning, expected):
    assert is_security(noted("Signing in", learning)) is expected


@pytest.mark.parametrize(
    ("title", "learning", "expected"),
    [
        ("Avoid copying the list", "Each copy holds every row twice.", "ANTI"),
        ("Rejected: one big query", "Reviewers found it hard to follow.", "FAILURE"),
        ("One query", "It reduced the wait by half.", "SUCCESS"),
        ("One query", "It is quick, at the cost of memory.", "TRADEOFF"),
        ("One query", "The rows come back in any order.", "HEURISTIC"),
    ],
)
def test_the_type_of_a_lesson(title, learning, expected):
    assert lesson_type(noted(title, learning)) == expected


def test_words_outweigh_the_agents_usual_domain():
    assert domains([noted("Icon button", "The spinner hid the label of the button.")]) == ("UX",)


@pytest.mark.parametrize(("agent", "domain"), [("qa", "TEST"), ("refactor", "DESIGN"), ("accessibility", "UX")])
def test_an_agent_named_after_its_job_hints_at_the_domain(agent, domain):
    entries = read(entry("Odd totals", "Two sums came out apart.", "Look again."), f".agents/{agent}.md").entries
    assert domains(entries) == (domain,)
