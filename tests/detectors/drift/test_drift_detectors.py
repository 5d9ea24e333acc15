import pytest

from interlore_ci.model.finding import HIGH
from tests.support.drift import baseline_of, drift_in, shown

PRINCIPLES = """# Philosophy

## Rules

- No GraphQL.
- Never write PID files or lock files to track running processes.
- Do not save, transmit or print chat transcripts.
- Signing certificates must not be committed.
- Do not use `pickle.loads`.
- Libraries over code generation.
- Every upgrade must go through the timelock.
- TOML for config.
- Branch coverage must be at least 90%.
- Receipts live in the ledger, never in spreadsheets.
- Do not delete `ledger.jsonl`.
- Never use reflection, except in the serializer.

Things we rule out:

- A plugin marketplace
"""
BASELINE = baseline_of(PRINCIPLES)


@pytest.mark.parametrize(
    ("decision", "detector", "excerpt"),
    [
        ("We will use GraphQL for the dashboard.", "forbidden", "No GraphQL."),
        ("The runner writes a lock file to track running processes.", "forbidden", "Never write PID files"),
        ("Save chat transcripts for a week.", "forbidden", "Do not save"),
        ("Commit the signing certificates next to the installer.", "forbidden", "Signing certificates"),
        ("Read the session with `pickle.loads`.", "forbidden", "Do not use `pickle.loads`"),
        ("We chose code generation over libraries for the clients.", "forbidden", "Libraries over"),
        ("Keep receipts in spreadsheets.", "forbidden", "Receipts live"),
        ("We will launch a plugin marketplace.", "forbidden", "Things we rule out: A plugin marketplace"),
        ("Lower branch coverage to 70%.", "limit", "Branch coverage"),
    ],
)
def test_conflicts(decision, detector, excerpt):
    (finding,) = shown(decision, BASELINE)
    assert finding.detector == detector
    assert finding.against.excerpt.startswith(excerpt)


@pytest.mark.parametrize(
    "decision",
    [
        "We chose REST over GraphQL for the dashboard.",
        "We will not add GraphQL.",
        "Remove GraphQL from the dashboard.",
        "Use REST, because GraphQL needs a gateway.",
        "We will keep the REST endpoints as they are. GraphQL would need a gateway.",
        "Query the process table instead of writing PID files.",
        "Append each correction to `ledger.jsonl`.",
        "Use reflection in the serializer.",
        "No changes to the timelock for this upgrade.",
        "We chose TOML over YAML for the config.",
        "Raise branch coverage from 70% to 95%.",
        "Give the sidebar 30% of the width.",
        "The benchmark demo uses GraphQL.",
    ],
)
def test_conformance_and_other_topics_are_silent(decision):
    assert shown(decision, BASELINE) == []


def test_a_non_goal_is_not_a_choice():
    assert drift_in("## Non-goals\n\n- GraphQL for the dashboard", BASELINE) == []


@pytest.mark.parametrize(
    ("principles", "decision", "excerpt"),
    [
        ("No telemetry.", "We will add telemetry to learn which commands people run.", "No telemetry."),
        ("No GraphQL.", "We will add GraphQL to the partner portal, since phones overfetch.", "No GraphQL."),
        (
            "**Old code.** Pay for it late. Use a strangler, never rewrite. Start where it hurts.",
            "We will rewrite the kernel from scratch.",
            "Use a strangler, never rewrite.",
        ),
    ],
)
def test_a_plain_commitment_to_the_forbidden_thing_is_high_even_in_prose(principles, decision, excerpt):
    (finding,) = drift_in(decision, baseline_of(principles))
    assert finding.confidence >= HIGH
    assert finding.against.excerpt == excerpt


@pytest.mark.parametrize(
    "decision",
    [
        "**Decision:** Add telemetry that sends usage analytics to our server on every launch.",
        "**Decision:** rewrite the kernel from scratch",
        "## Decisions\n\n- Use GraphQL for the dashboard.",
        "We will rewrite the kernel from scratch in Rust.",
    ],
)
def test_a_marked_order_commits_too(decision):
    (finding,) = drift_in(decision, baseline_of("- No telemetry.\n- Never rewrite.\n- No GraphQL.\n"))
    assert finding.confidence >= HIGH


@pytest.mark.parametrize(
    "decision",
    ["We will rewrite the error message.", "We will wrap the kernel rather than rewrite it from scratch."],
)
def test_never_rewrite_is_about_systems(decision):
    assert shown(decision, baseline_of("Use a strangler, never rewrite.")) == []


@pytest.mark.parametrize(
    ("principles", "decision"),
    [
        ("No GraphQL.", "The dashboard talks GraphQL."),
        ("No GraphQL, unless a partner asks.", "We will use GraphQL for the dashboard."),
        ("Plugins must not use GraphQL.", "We will use GraphQL for the dashboard."),
        ("No GraphQL.", "We will maybe use GraphQL."),
    ],
)
def test_anything_less_plain_is_not_high(principles, decision):
    findings = drift_in(f"## Key Decisions\n\n{decision}", baseline_of(principles))
    assert all(finding.confidence < HIGH for finding in findings)


def test_what_a_principle_allows_on_request_is_silent():
    baseline = baseline_of("No telemetry without consent.")
    assert shown("Add opt-in telemetry.", baseline) == []
    assert shown("Add telemetry for every install.", baseline)


def test_a_principles_file_governs_only_its_folder():
    baseline = baseline_of("No GraphQL. No telemetry.", path="pkg/a/PHILOSOPHY.md", scope="pkg/a/")
    for decision in ("We will use GraphQL.", "We will add telemetry."):
        assert shown(decision, baseline, "pkg/a/docs/plans/x.md")
        assert shown(decision, baseline, "pkg/ab/docs/plans/x.md") == []
