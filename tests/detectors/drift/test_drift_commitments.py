"""Conflicts in requirements, tasks, fields, rows, code blocks and late sentences, each with its harmless twins."""

import pytest

from interlore_ci.model.finding import MODERATE
from tests.support.drift import baseline_of, drift_in

PADDING = "".join(f"- Shelf {number} holds maps, lamps, ropes and spare tents.\n" for number in range(60))
FILLER = "The importer reads each folder in order and keeps the names that the person chose for them. "
STACK = "## Technology Stack\n\n| Part | Choice |\n| --- | --- |\n| Database | PostgreSQL |\n| HTTP | `httpx` |\n"


def shown_in(body, principles):
    return [finding for finding in drift_in(body, baseline_of(principles)) if finding.confidence >= MODERATE]


@pytest.mark.parametrize("padding", ["", PADDING])
@pytest.mark.parametrize(
    ("principle", "body"),
    [
        ("No telemetry.", "### Requirement: Usage\n\nThe system SHALL send telemetry for every command."),
        ("No telemetry.", "- **FR-003**: System MUST collect usage analytics on each launch."),
        ("No telemetry.", "#### Scenario: Start\n\n- **WHEN** it starts\n- **THEN** the CLI SHALL send telemetry"),
        ("No telemetry.", "## What Changes\n\n- Add telemetry to every command."),
        ("No telemetry.", "## What Changes\n\n- **BREAKING**: Add telemetry to every command."),
        ("No telemetry.", "## What Changes\n\n- **Metrics**: Add telemetry to every command."),
        ("No telemetry.", "## What Changes\n\nAdd telemetry to every command."),
        ("No telemetry.", "## Tasks\n\n- [ ] T004 [P] Add telemetry to the importer"),
        ("No GraphQL.", "The gateway MUST expose a GraphQL API."),
        ("Never rewrite the kernel.", "## Tasks\n\n- [ ] 1.1 Rewrite the kernel in Rust"),
        ("Do not use Redis.", "## Technical Context\n\n**Primary Dependencies**: FastAPI, Redis"),
        ("Do not use Redis.", "| Part | Tool |\n| --- | --- |\n| Storage | Redis |"),
        ("Never write PID files to track processes.", "- **PID file:** `run/app.pid`"),
        ("Branch coverage must be at least 90%.", "- **NFR-2**: Branch coverage MUST reach 70%."),
    ],
)
def test_a_commitment_to_what_is_banned_is_shown(principle, body, padding):
    (finding,) = shown_in(body, f"- {principle}\n{padding}")
    assert finding.against.excerpt == principle


@pytest.mark.parametrize(
    "body",
    [
        "The system SHALL NOT send telemetry.",
        "The system MUST work without telemetry.",
        "The system MUST never send telemetry.",
        "No command SHALL send telemetry.",
        "The system SHALL send telemetry only after the user opts in.",
        "## What Changes\n\n- Remove telemetry from every command.",
        "## Tasks\n\n- [ ] Add a check that fails on any telemetry import",
        "## Tasks\n\n- [ ] Verify that no telemetry is sent",
        "- **Telemetry**: none",
        "**Primary Dependencies**: FastAPI (no Redis)",
        "**Storage**: SQLite, which replaces Redis",
        "- **PID file:** none",
        "- **PID file:** removed",
    ],
)
def test_a_commitment_that_keeps_the_ban_is_silent(body):
    assert shown_in(body, "- No telemetry.\n- Do not use Redis.\n- Never write PID files.\n") == []


@pytest.mark.parametrize("before", [FILLER, FILLER * 6, FILLER * 100, FILLER.replace(". ", ", and ") * 10 + "so; "])
def test_the_end_of_a_long_decision_is_read(before):
    assert shown_in(f"**Decision:** {before}We will add telemetry to every command.", "No telemetry.")
    assert shown_in(f"**Decision:** {before}We will not add telemetry to any command.", "No telemetry.") == []


def test_a_commitment_carries_its_authors_exception():
    (finding,) = shown_in("- [ ] Add telemetry <!-- interlore: exception: a pilot -->", "No telemetry.")
    assert finding.exception == "a pilot"


def test_saying_no_to_what_a_principle_does_without_is_silent():
    principles = "- Settings changes MUST take effect without restart (hot reload)\n"
    assert shown_in("## Decision\n\nSave the file, and the change hot-reloads. No restart.", principles) == []


@pytest.mark.parametrize(
    ("principle", "breaks", "keeps"),
    [
        ("Never use `eval()`.", "total = eval(text)", "total = ast.literal_eval(text)"),
        ("No `print()` in production code.", "print(total)", "console.print(total)"),
        ("No `unwrap()` outside tests.", "let a = b.unwrap();", "assert!(b.unwrap());"),
        ("No `any` types.", "function run(job: any) {", "run(job); // takes: any"),
        ("Never suppress warnings (e.g., `@ts-ignore`, `# noqa`).", "run() # noqa", "say('# noqa')"),
        ("`shell=True` is forbidden.", "run(line, shell=True)", "run(line, shell=False)"),
        ("## Forbidden\n\n- `console.log` calls", "console.log(total)", "- console.log(total)"),
    ],
)
def test_banned_code_is_found_on_its_line_and_only_once(principle, breaks, keeps):
    (finding,) = shown_in(f"```\nstart()\n{breaks}\n```\n\n```\n{breaks}\n```", principle)
    assert (finding.detector, finding.place.line, finding.place.excerpt) == ("banned-code", 5, breaks)
    assert shown_in(f"```\n{keeps}\n```", principle) == []


@pytest.mark.parametrize(
    "principle",
    [
        "Never call `sleep()` inside a handler.",
        "Plugins must not call `sleep()`.",
        "Never use `sleep()`, unless a device needs it.",
        "Use `sleep()`, never a busy loop.",
    ],
)
def test_code_is_not_held_against_a_ban_that_may_not_cover_it(principle):
    assert shown_in("```\nsleep(1)\n```", principle) == []


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("- **FR-001**: System MUST replace the `httpx` dependency with `aiohttp`.", 1),
        ("- [ ] Migrate from PostgreSQL to flat files", 1),
        ("**Storage**: MongoDB", 1),
        ("The service MUST use MySQL for orders.", 1),
        ("- [ ] Replace the `httpx` timeout with a deadline", 0),
        ("- [ ] Replace `requests` with `httpx`", 0),
        ("**Storage**: Postgres", 0),
        ("**Storage**: PostgreSQL, and SQLite for drafts", 0),
        ("- [ ] Use SQLite in the tests", 0),
    ],
)
def test_leaving_a_fixed_stack(body, count):
    assert [finding.detector for finding in shown_in(body, STACK)] == ["stack"] * count


@pytest.mark.parametrize(
    ("field", "count"),
    [
        ("**Tests**: Not requested in the specification.", 1),
        ("**Testing**: Manual testing only", 1),
        ("**Tests**: No test tasks, as this only changes documentation.", 0),
        ("**Tests**: Not requested, but included for the parser.", 0),
        ("**Testing**: pytest", 0),
    ],
)
def test_a_plan_without_tests_goes_against_a_principle_that_requires_them(field, count):
    assert [finding.detector for finding in shown_in(field, "Every change includes tests.")] == ["untested"] * count
    assert shown_in(field, "Be kind.") == []
