import pytest

from interlore_ci.model.finding import HIGH
from tests.support.records import NEW, OLD, record, shown

POSTGRES = {OLD: record("Use PostgreSQL for storage")}
PLAN = "docs/plans/2026-03-01-orders.md"


def plan(decision, heading="Key Decisions"):
    return f"# Orders\n\n## {heading}\n\n- {decision}\n"


def test_giving_up_the_standing_choice_is_high_and_quotes_both_decisions():
    [finding] = shown(POSTGRES, record("Use MongoDB", "We will use MongoDB instead of PostgreSQL."))
    assert (finding.type, finding.detector, finding.exception) == ("reversal", "reversal-outright", "")
    assert finding.confidence >= HIGH
    assert finding.place == (NEW, 13, 13, "We will use MongoDB instead of PostgreSQL.")
    assert finding.against == (OLD, 13, 13, "We will use PostgreSQL for storage.")
    assert '"Use PostgreSQL for storage"' in finding.summary
    assert "mongodb" in finding.signature.chosen
    assert "postgresql" in finding.signature.against


@pytest.mark.parametrize(
    ("old", "new", "signal"),
    [
        ("Use PostgreSQL for storage", "Use flat files for storage", "another choice for the same purpose"),
        ("Use PostgreSQL for storage", "Migrate from Postgres to MongoDB", "gives up what the record chose"),
        ("Use Bullet to find slow queries", "Remove the Bullet gem", "gives up what the record chose"),
        ("Stop using GraphQL", "Use GraphQL", "takes what the record ruled out"),
        ("Use Java 17", "Use Java 21", "takes another version"),
        ("Use PostgreSQL", "Use MongoDB", "takes another database"),
        ("Use RabbitMQ 4", "Adopt Apache Kafka", "takes another message broker"),
    ],
)
def test_contradictions_in_a_log_of_two(old, new, signal):
    [finding] = shown({OLD: record(old)}, record(new))
    assert finding.signals[0] == signal


def test_two_choices_for_one_purpose_may_coexist_so_that_is_not_high():
    [finding] = shown(POSTGRES, record("Use MongoDB for storage"))
    assert finding.confidence < HIGH


@pytest.mark.parametrize(
    "title",
    [
        "Use PostgreSQL for the job queue",
        "Use PostgreSQL instead of MongoDB",
        "Use Redis for sessions",
        "Use Redis instead of PostgreSQL for rate limits",
        "Use React for the front end",
        "Drop PostgreSQL triggers",
        "Back up the PostgreSQL storage every night",
    ],
)
def test_neighbours_in_a_log_of_two_are_not_shown(title):
    assert shown(POSTGRES, record(title)) == []


def test_another_technology_of_the_same_kind_needs_no_shared_topic_and_is_not_high():
    old = record("Database", "We will use PostgreSQL for all persistent data.")
    [finding] = shown({OLD: old}, record("Document store", "We will use MongoDB for all persistent data."))
    assert finding.signals[0] == "takes another database"
    assert finding.confidence < HIGH


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Use PostgreSQL for orders", "Use MongoDB for telemetry"),
        ("Use Kafka", "Use Apache Kafka"),
        ("Use PostgreSQL", "Use Kafka"),
        ("Use PostgreSQL views", "Use MongoDB"),
        ("Use PostgreSQL", "Import the supplier's MongoDB dump"),
    ],
)
def test_technologies_that_do_not_compete_are_not_shown(old, new):
    assert shown({OLD: record(old)}, record(new)) == []


def test_removing_what_a_record_is_named_for_is_high():
    old = record("Nightly export to the warehouse", "A job copies all orders to the warehouse in a nightly export.")
    new = record("Remove the nightly export", context="The nightly export to the warehouse has no readers.")
    [finding] = shown({OLD: old}, new)
    assert finding.confidence >= HIGH


@pytest.mark.parametrize(
    "decision",
    [
        "We will use MongoDB instead of PostgreSQL.",
        "**MongoDB, not PostgreSQL, for storage.** Orders have no fixed shape.",
        "Replace Postgres with MongoDB for order storage.",
    ],
)
def test_a_plan_that_gives_up_the_standing_choice_is_shown_but_not_high(decision):
    [finding] = shown(POSTGRES, plan(decision), PLAN)
    assert finding.against.path == OLD
    assert finding.confidence < HIGH


@pytest.mark.parametrize(
    "text",
    [
        plan("Use MongoDB for storage."),
        plan("Use PostgreSQL rather than MongoDB."),
        plan("Replace PostgreSQL with MongoDB.", "Non-goals"),
        plan("We will not replace PostgreSQL."),
    ],
)
def test_a_plan_must_contradict_the_record_in_so_many_words(text):
    assert shown(POSTGRES, text, PLAN) == []


def test_another_purpose_is_no_reversal():
    assert shown(POSTGRES, plan("Use Redis instead of PostgreSQL for rate limits."), PLAN) == []


def test_dropping_a_name_that_a_decision_is_built_on_overturns_it():
    old = record("Serve the API from one worker", "The worker serves the API on Express routes.")
    [finding] = shown({OLD: old}, record("Drop Express"))
    assert finding.against.path == OLD


def test_a_record_on_the_same_topic_is_no_reversal():
    old = record("Feed polling", "A worker polls the supplier feed every minute.")
    assert shown({OLD: old}, record("Feed alerts", "A worker polls the supplier feed and alerts buyers.")) == []


@pytest.mark.parametrize(
    "ban",
    [
        "No Redux.",
        "We will not use Redux.",
        "Redux is not allowed.",
        "Components keep their own state. Do not use Redux.",
        "We will use Zustand instead of Redux.",
    ],
)
@pytest.mark.parametrize("path", [PLAN, NEW])
def test_a_ban_binds_plans_and_records(ban, path):
    [finding] = shown({OLD: record("State", ban)}, record("Cart", "We will use Redux."), path)
    assert "Redux" in finding.against.excerpt


@pytest.mark.parametrize(
    ("line", "breaks"),
    [
        ("- [ ] T012 [P] Install Redux", True),
        ("- **FR-001**: The system MUST use Redux for the cart.", True),
        ("**Primary Dependencies**: React, Redux", True),
        ("- [ ] Remove Redux", False),
        ("- [ ] Add a lint rule against Redux", False),
        ("- The system MUST NOT use Redux.", False),
        ("**Primary Dependencies**: React, no Redux", False),
        ("**Replaces**: Redux", False),
    ],
)
def test_a_ban_binds_tasks_requirements_and_fields(line, breaks):
    found = shown({OLD: record("State", "No Redux.")}, f"# Cart\n\n## Work\n\n{line}\n", PLAN)
    assert bool(found) is breaks


@pytest.mark.parametrize(
    ("ban", "decision"),
    [
        ("No Redis for sessions.", "We will use Redis for rate limits."),
        ("We will use cookies instead of Redis for sessions.", "We will use Redis for rate limits."),
        ("We will use cookies. No migration.", "We will add a migration."),
        ("No Redis cluster is needed yet.", "We will use Redis."),
    ],
)
def test_a_ban_reaches_no_further_than_its_words(ban, decision):
    assert shown({OLD: record("Sessions", ban)}, plan(decision), PLAN) == []
