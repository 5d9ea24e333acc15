"""Pages that wikis and site generators wrote are read like plain Markdown."""

import random

import pytest

from interlore_ci.documents.decisions import extract_facts
from interlore_ci.documents.reader import read_document

CHOICE = "Add telemetry that sends usage analytics to our server."
FORMS = [
    "<aside>\n💡 **Decision:** {}\n\n</aside>",
    "<aside>\n💡\n\n**Decision:** {}\n\n</aside>",
    "- **Decisions**\n\n    {}",
    "- Key decisions\n\n    Keep the lexer.\n\n    {}",
    "> [!decision]\n> {}",
    "> [!NOTE]- Decision\n>\n> {}",
    "> [!decision] What we do now\n> {}",
    "> [!IMPORTANT]\n> **Decision:** {}",
    "> [!note] Decisions\n> - Keep the lexer.\n> - {}",
    ":::info Decision\n\n{}\n\n:::",
    ":::tip[Decision]\n{}\n:::",
    '::: {{.callout-note title="Decision"}}\n{}\n:::',
    "::::note\n:::info\n**Decision:** {}\n:::\n::::",
    "!!! note\n\n    **Decision:** {}",
    '!!! note "Decision"\n    {}',
    '???+ info "Decisions"\n\n\t- {}',
    '## Decision\n\n!!! success "Outcome"\n\n    {}',
    '=== "Linux"\n\n    !!! note\n\n        **Decision:** {}',
    "/// note | Decision\n{}\n///",
    '{{% hint style="info" %}}\n**Decision:** {}\n{{% endhint %}}',
    '<Admonition type="info" title="Decision">\n    {}\n</Admonition>',
    "<details>\n<summary>Decision</summary>\n{}\n</details>",
    "<details><summary><b>Decisions</b></summary>\n\n- {}\n\n</details>",
    "<details>\n  <summary>Decision</summary>\n\n    {}\n\n</details>",
    "<table>\n<tr><th>Topic</th><th>Decision</th></tr>\n<tr><td>Usage</td><td>{}</td></tr>\n</table>",
    '<div class="table-wrap"><table><tbody><tr><th><p>Decision</p></th><td><p>{}</p></td></tr></tbody></table></div>',
    "<table>\n  <tr>\n    <td>Decision</td>\n    <td>Owner</td>\n  </tr>\n\n  <tr>\n    <td>{}</td>\n<td>Ops</table>",
    '<h2 id="a">Decision</h2>\n\n{}',
    "<h2>Decisions</h2>\n<ul>\n<li>Keep the lexer.</li>\n<li><p>{}</p></li>\n</ul>",
    "<p><strong>Decision: </strong>{}</p>",
    "## Decision {{#decision}}\n\n{}",
    "## Decision {{: #decision .wide }}\n\n{}",
    "## Decision {{/* #decision */}}\n\n{}",
]


def blocks(text):
    return read_document("docs/plans/usage.md", text.encode()).blocks


@pytest.mark.parametrize("form", FORMS)
def test_a_decision_is_reported_on_its_own_line(repo, form):
    repo.commit({"PHILOSOPHY.md": "# Principles\n\n- No telemetry.\n"})
    text = f"# Usage\n\n{form.format(CHOICE)}\n\n## Later\n\nMore.\n"
    repo.stage({"docs/plans/usage.md": text})

    (finding,) = repo.shown()

    assert finding["line"] == text.partition(CHOICE)[0].count("\n") + 1
    assert (blocks(text)[-1].line, blocks(text)[-1].text) == (text.count("\n"), "More.")


@pytest.mark.parametrize(
    "form", ["!!! note 'Decision'\n    One.", ":::note Decision\nOne.\n:::", "> [!decision]\n> One."]
)
def test_a_title_ends_with_its_box(form):
    assert [block.text for block in blocks(f"{form}\n\nTwo.")] == ["Decision: One.", "Two."]


def test_what_a_code_block_shows_stays_code():
    shown = "!!! note\n\n    One.\n<h2>Two</h2>\n:::"
    assert [(block.kind, block.text) for block in blocks(f"```\n{shown}\n```")] == [("code", shown)]


def test_a_table_of_labels_and_values_gives_its_decision():
    page = b"<table>\n<tr><th>Owner</th><td>Ops</td></tr>\n<tr><th>Decision</th><td>Use cron.</td></tr>\n</table>"
    (decision,) = extract_facts(read_document("docs/adr/0001-jobs.md", page)).decisions
    assert (decision.place.line, decision.stance.chosen[-1]) == (3, "Use cron")


def test_a_quotation_stays_one():
    assert blocks("> [!quote]\n> We will add telemetry.")[0].quoted


def test_braces_that_are_no_anchor_stay_in_a_heading():
    assert blocks("## GET /users/{id}")[0].text == "GET /users/{id}"


def test_any_mixture_gives_blocks_within_the_file():
    chance = random.Random(1)
    pieces = [line for form in FORMS for line in form.format("Words.").split("\n")] + ["```", "<![x", "<!--", "</ul>"]
    for _ in range(500):
        for block in blocks("\n".join(chance.choices(pieces, k=12))):
            assert 1 <= block.line <= block.end_line <= 12


def test_a_no_break_space_after_a_bullet_starts_an_item():
    assert [block.text for block in blocks("- One.\n-\xa0Two.\n\n1.\xa0Three.")] == ["One.", "Two.", "Three."]
