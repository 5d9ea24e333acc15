import pytest

from tests.support.drift import baseline_of


def texts(source, **where):
    return [principle.text for principle in baseline_of(source, **where).principles]


def test_every_form_that_a_principle_takes():
    source = """# Philosophy

Quill is a note-taking tool.

## IV. No hidden state

**Small parts.** Each module does one thing.

- Every write MUST be atomic.

| Area | Rule |
| --- | --- |
| Logs | Plain lines |
"""
    assert texts(source) == [
        "No hidden state",
        "Small parts. Each module does one thing.",
        "Every write MUST be atomic.",
        "Logs | Plain lines",
    ]


@pytest.mark.parametrize(
    "source",
    [
        "## Governance\n\nAmendments must never be merged by their author.",
        "## 7. Amendment process\n\n- Every change must raise the version.",
        "<!-- Never edit this by hand -->",
        "```\nnever run this\n```",
        "- `make test` - runs the suite",
        "### [PRINCIPLE_1_NAME]\n\n[PRINCIPLE_1_DESCRIPTION]",
        "**Version**: 1.0.0 | **Ratified**: 2026-01-05",
        "## Testing",
        "## What we never do",
    ],
)
def test_what_is_not_a_principle(source):
    assert texts(f"# Constitution\n\n## Scope\n\n{source}\n") == []


def test_a_rule_whose_heading_starts_like_a_skipped_section_is_kept():
    assert texts("# P\n\n## License keys are never checked online\n") == ["License keys are never checked online"]


def test_a_file_of_one_sentence():
    assert texts("No telemetry.\n") == ["No telemetry."]


def test_an_agents_file_gives_its_rules_and_not_its_tour():
    source = """# Agents

## Layout

- The parser lives in `src/parse`.
- Never edit `src/gen`.

## Conventions

- Errors carry their cause.
"""
    assert texts(source, path="AGENTS.md") == ["Never edit `src/gen`.", "Errors carry their cause."]


@pytest.mark.parametrize(
    ("source", "negative"),
    [
        ("Things we rule out:\n\n- A plugin store", True),
        ("## Non-goals\n\n- A plugin store", True),
        ("## What Quill is not\n\n- A plugin store", True),
        ("We will never ship:\n\n- A plugin store", True),
        ("- ❌ A plugin store", True),
        ("## Anti-patterns\n\n- ✅ A plugin store", False),
        ("## Anti-patterns\n\nInstead:\n\n- A plugin store", False),
        ("## Goals and non-goals\n\n- A plugin store", False),
        ("## Never surprise users\n\n- A plugin store", False),
    ],
)
def test_polarity_comes_from_the_parent(source, negative):
    assert baseline_of(f"# P\n\n{source}\n").principles[-1].negative is negative


@pytest.mark.parametrize(
    ("source", "exception"),
    [
        ("Never panic. Prototypes may panic.", "Prototypes may panic."),
        ("Never panic, except in prototypes.", "Never panic, except in prototypes."),
        ("Never panic.\n\nException: prototypes.", "Exception: prototypes."),
    ],
)
def test_exceptions(source, exception):
    assert baseline_of(source).principles[0].exceptions == (exception,)


def test_may_not_is_no_exception():
    assert baseline_of("Stay calm. Libraries may not panic.").principles[0].exceptions == ()


def test_a_restatement_names_its_original_and_the_opposite_stance_is_none():
    source = "- No GraphQL gateway.\n- Logs are plain.\n- Never add a GraphQL gateway.\n- Use a GraphQL gateway.\n"
    assert [p.restates for p in baseline_of(source).principles] == ["", "", "No GraphQL gateway.", ""]


def test_sections_are_listed_by_file():
    assert baseline_of("# P\n\n## Storage\n\nKeep files.\n").sections == {"PHILOSOPHY.md": ("P", "Storage")}
