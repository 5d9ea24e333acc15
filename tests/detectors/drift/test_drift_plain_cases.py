"""What a new user tries first: a few one-line principles, and a decision that breaks one or keeps it."""

import pytest

from interlore_ci.model.finding import HIGH
from tests.support.drift import baseline_of, rule_for, shown

FLAT = [
    ("We use PostgreSQL. No second database.", "Use MongoDB as a second database.", "Store the scans in PostgreSQL."),
    ("Never deploy on Fridays.", "Deploy the ticket service on Fridays.", "Deploy on Mondays and rest on Fridays."),
    ("No telemetry.", "Collect usage analytics on each launch.", "Add a check that fails on any telemetry import."),
    ("Do not use Redis.", "Cache the results in Redis.", "Migrate off Redis."),
    ("Do not use Redis.", "Introduce Redis for rate limits.", "Store the results in SQLite."),
    ("No Kubernetes.", "Run the workers in a Kubernetes cluster.", "Move the workers from Kubernetes to plain hosts."),
    ("No email.", "Notify users by email.", "Validate the email address on the form."),
    ("No plugins.", "Add a plugin system for exporters.", "Build the exporters into the core."),
    ("Never block the main thread.", "Block the main thread during a load.", "Load the file in a worker."),
    ("Use REST, not GraphQL.", "Expose a GraphQL API.", "Get rid of the GraphQL gateway."),
    ("Keep passwords out of the logs.", "Put passwords in the logs.", "Redact passwords from the logs."),
    ("Prefer polling over webhooks.", "Use webhooks rather than polling.", "Use polling rather than webhooks."),
]
IMPLIED = [
    ("Plain files over a database.", "Use a database for notes.", "Store notes as files rather than in a database."),
    ("Prefer SQLite over Postgres.", "Use Postgres for the job history.", "Use SQLite for the job history."),
]
FORMS = ["We will {low}", "**Decision:** {text}", "- {text}"]


def confidences(principle, text, form):
    baseline = baseline_of(f"# Philosophy\n\n- {principle}\n- Be kind to newcomers.\n")
    return [finding.confidence for finding in shown(form.format(text=text, low=text[0].lower() + text[1:]), baseline)]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("principle", "breaks", "keeps"), FLAT)
def test_a_flat_breach_is_high_and_its_twin_is_silent(principle, breaks, keeps, form):
    (confidence,) = confidences(principle, breaks, form)
    assert confidence >= HIGH
    assert confidences(principle, keeps, form) == []


@pytest.mark.parametrize(("principle", "breaks", "keeps"), IMPLIED)
def test_a_breach_of_what_is_only_favoured_is_moderate(principle, breaks, keeps):
    (confidence,) = confidences(principle, breaks, FORMS[0])
    assert confidence < HIGH
    assert confidences(principle, keeps, FORMS[0]) == []


def test_a_summary_line_has_the_exceptions_of_the_rule_that_it_repeats():
    baseline = baseline_of("- Never use Redis, except for rate limits or locks.\n- No Redis.\n")
    assert shown("We will use Redis for locks.", baseline) == []
    assert shown("We will use Redis for sessions.", baseline)


def test_what_follows_outside_lifts_the_ban():
    baseline = baseline_of("Do not use reflection outside the serializer.")
    assert shown("We will use reflection in the serializer.", baseline) == []
    assert shown("We will use reflection in the router.", baseline)


def test_asking_for_approval_is_no_excuse_where_it_is_the_violation():
    quote = "Workers start at once, with no confirmation."
    rule = rule_for(quote, (("worker",), ("approval",)), violations=("A worker waits for approval.",))
    (finding,) = shown("We will have each worker wait for approval.", baseline_of(quote, (rule,)))
    assert finding.detector == "rule"


def test_dropping_one_thing_in_favour_of_another_matches_a_trigger_about_dropping():
    quote = "The command line comes first."
    rule = rule_for(quote, (("retire the cli",),))
    assert shown("Retire the CLI in favour of the web app.", baseline_of(quote, (rule,)))


def test_in_a_long_file_one_word_is_high_only_where_it_is_the_very_thing_taken_up():
    padding = "".join(f"- Shelf {number} holds maps, lamps, ropes and spare tents.\n" for number in range(60))
    baseline = baseline_of(f"- No GraphQL.\n{padding}")
    (finding,) = shown("We will use GraphQL for the dashboard.", baseline)
    assert finding.confidence >= HIGH
    assert all(finding.confidence < HIGH for finding in shown("We will publish a GraphQL style guide.", baseline))
    assert all(finding.confidence < HIGH for finding in shown("We will teach the team GraphQL.", baseline))


def test_a_common_word_that_ends_a_longer_name_is_not_high():
    found = confidences("No frameworks.", "Implement a data quality validation framework.", FORMS[0])
    assert all(confidence < HIGH for confidence in found)
