import pytest

from interlore_ci.model.finding import MODERATE
from interlore_ci.patterns import find_patterns, pattern_finding
from tests.support.patterns import CATALOGUE, baseline_of, decided, patterns_of, proposals_of, surveyed

OPEN = decided("The mail hook fails open.", "The sync hook fails open.", "The backup hook fails open.")
REDIS = decided("We chose Redis over Memcached for mail.", "Use Redis instead of Memcached for sync.")


@pytest.mark.parametrize(
    ("bodies", "principles", "expected"),
    [
        (OPEN, "- Everything must degrade gracefully.", "conforming"),
        (OPEN, "- Gates must fail closed.\n- Hooks must fail open.", "conforming"),
        (OPEN, "- Everything must fail closed.", "drift"),
        (OPEN, "- Never fail open.", "drift"),
        (OPEN, "Never:\n\n- Fail open on an error.", "drift"),
        (REDIS, "- Always prefer Redis over Memcached.", "conforming"),
        (REDIS, "- Prefer Memcached over Redis.", "drift"),
    ],
)
def test_a_pattern_that_a_principle_covers_is_no_proposal(bodies, principles, expected):
    (pattern,) = patterns_of(bodies, principles)
    finding = pattern_finding(pattern, "PHILOSOPHY.md")
    assert (pattern.type, pattern.philosophy_match.path) == (expected, "PHILOSOPHY.md")
    assert finding.confidence < MODERATE and finding.addition is None


def test_a_hedged_principle_is_no_drift_but_nothing_is_proposed_against_it():
    (pattern,) = patterns_of(OPEN, "- Checks should usually fail closed.")
    assert pattern.type == "emerging" and pattern.confidence < MODERATE


def test_text_that_would_fail_the_drift_check_is_not_proposed():
    bodies = decided("We will use Kafka for mail.", "We will use Kafka for sync.")
    assert proposals_of(bodies, "- Never use RabbitMQ.")
    assert not proposals_of(bodies, "- Never use Kafka.")


@pytest.mark.parametrize(
    "bodies",
    [OPEN, REDIS, OPEN + decided("Login fails closed.", "Billing fails closed."), decided("Always log in UTC.") * 2],
)
def test_an_accepted_proposal_is_not_proposed_again(bodies):
    (proposal,) = proposals_of(bodies)
    assert {pattern.type for pattern in patterns_of(bodies, proposal.proposed_text)} <= {"conforming", "emerging"}
    assert not proposals_of(bodies, proposal.proposed_text)


@pytest.mark.parametrize(("folder", "expected"), [("pkg/a/", "drift"), ("pkg/b/", "emerging")])
def test_a_principle_governs_only_its_folder(folder, expected):
    documents = [surveyed(body, n, path=f"{folder}docs/plans/{n}.md") for n, body in enumerate(OPEN)]
    baseline = baseline_of("- Never fail open.", "pkg/a/PHILOSOPHY.md", "pkg/a/")
    assert find_patterns(documents, baseline, CATALOGUE)[0].type == expected


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        (["Naming", "Error handling"], "Error handling"),
        (["Availability", "2. System reliability"], "2. System reliability"),
        (["Naming", "Spelling errors"], "New Section"),
        (["Naming", "Design principles"], "Design principles"),
        (["Design principles", "Errors"], "Errors"),
    ],
)
def test_the_section_is_the_heading_on_the_same_subject(headings, expected):
    principles = "\n\n".join(f"## {heading}\n\n- Names must be short." for heading in headings)
    assert proposals_of(OPEN, principles)[0].proposed_section == expected


def test_a_principles_bold_lead_names_a_subject_of_its_section():
    principles = "## Taste\n\n- Names must be short.\n\n## Craft\n\n- **Failure.** Every outage must have an owner."
    assert proposals_of(OPEN, principles)[0].proposed_section == "Craft"


def test_nothing_is_proposed_against_a_maxim_late_in_a_principle():
    bodies = decided("Mail stays backward compatible.", "Sync stays backward compatible.")
    assert proposals_of(bodies, "- **Pace.** We must ship weekly.")
    assert not proposals_of(bodies, "- **Pace.** We must ship weekly. Version 0 makes no stability promise.")


def test_a_pattern_whose_evidence_is_drift_is_drift():
    bodies = decided("We will rewrite the kernel from scratch.") * 2
    assert proposals_of(bodies, "- Never use RabbitMQ.")
    assert [pattern.type for pattern in patterns_of(bodies, "- Never rewrite the kernel.")] == ["drift"]


def test_a_passing_cue_deep_in_a_principle_is_no_match():
    aside = "Years ago a linter that some of our hooks called used to fail open on the build machine."
    (pattern,) = patterns_of(OPEN, f"- **Names must be short.** Always count the letters. {aside}")
    assert (pattern.type, pattern.philosophy_match) == ("emerging", None)
