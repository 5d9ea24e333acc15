import pytest

from tests.support.lore import CATALOG, POSTMORTEM, catalogued, edit, lore, lore_json

DOCUMENT = "docs/architecture.md"
CALLS = "service:checkout →calls→ api:payments"
GLOSSARY = "| Concept | Definition | Aliases | Category | Audience |\n|--|--|--|--|--|\n"


def diagram(arrow):
    return f"```mermaid\nflowchart TD\n  {arrow}\n```"


def proposed(repo, text):
    repo.write({DOCUMENT: text})
    return [proposal["edge"] for proposal in lore_json(repo, "graph")["proposals"]]


@pytest.mark.parametrize(
    ("text", "edge"),
    [
        ("The checkout service calls the payments API.", CALLS),
        ("Service `checkout` also invokes the `payments` endpoint to charge cards.", CALLS),
        (f"- `{CALLS}`", CALLS),
        ("service:checkout -> calls -> api:payments", CALLS),
        ("| From | Relation | To |\n|--|--|--|\n| checkout service | calls | api:payments |", CALLS),
        ("| Service | Calls |\n|--|--|\n| checkout | payments API |", CALLS),
        ("```mermaid\ngraph LR\n  A[checkout service] -->|calls| B(payments API)\n```", CALLS),
        (diagram('A[checkout] -->|"HTTP POST<br/>card"| B["payments API<br/>(v2)"]'), CALLS),
        (diagram("checkout -->|Write orders| B[(ledger)]"), "service:checkout →writes→ database:ledger"),
        (diagram("checkout -.->|query| B[Postgres]"), "service:checkout →reads→ database:Postgres"),
        (diagram("U[End user] -->|HTTPS| checkout"), "persona:End user →calls→ service:checkout"),
        ("The scheduler emits `job.done` at the end.", "service:scheduler →publishes→ event:job.done"),
        ("`Cart` depends on `Prices`.", "module:Cart →depends_on→ module:Prices"),
        ("The orders table is owned by the billing team.", "owner:billing →owns→ table:orders"),
        ("The mail service reads the `smtp` secret.", "service:mail →reads_secret→ secret:smtp"),
        ("The mail service is governed by ADR-7.", "service:mail →governed_by→ adr:ADR-7"),
    ],
)
def test_stated_relations_become_proposals(repo, text, edge):
    assert proposed(repo, text) == [edge]


@pytest.mark.parametrize(
    "text",
    [
        "The checkout service never calls the payments API.",
        "The checkout service does not depend on the payments API.",
        "If the checkout service calls the payments API, it waits.",
        "The new service calls the same API.",
        "`foo` calls `bar`.",
        "`--all` depends on `--force`.",
        diagram("A{Signed in?} -->|request| B[checkout]"),
        diagram("A[checkout] -->|on failure| B[refund]"),
        "| Service | Owner |\n|--|--|\n| checkout | Alice |",
        "---\nstatus: superseded\n---\nThe checkout service calls the payments API.",
    ],
)
def test_what_is_not_stated_is_not_an_edge(repo, text):
    assert proposed(repo, text) == []


def test_a_bare_name_takes_the_type_that_another_statement_gives(repo):
    text = "The checkout service calls the payments API. `checkout` writes to the orders table."
    assert proposed(repo, text) == [CALLS, "service:checkout →writes→ table:orders"]


def test_people_accept_edges_and_the_tool_only_proposes(repo):
    catalogued(repo, {"postmortems/checkout.md": POSTMORTEM, DOCUMENT: "The checkout service calls the payments API."})
    assert f"- `{CALLS}`" in lore(repo, "graph").stdout
    assert CALLS not in repo.read(CATALOG)
    edit(repo, "## Index", f"## Graph\n\n- `{CALLS}`\n\n## Index")
    lore(repo)
    assert lore_json(repo, "graph")["proposals"] == []
    repo.write({DOCUMENT: "Checkout is gone."})
    graph = lore_json(repo, "graph")
    assert graph["proposals"] == [{"action": "remove", "edge": CALLS}]
    triple = {edge["relation"] for edge in graph["edges"] if edge["status"] == "recorded"}
    assert triple == {"caused_by", "had_impact", "led_to", "remedied_by"}


def test_mermaid_escapes_labels_and_dots_proposals(repo):
    repo.write({DOCUMENT: 'The `a"<b>` service calls the payments API.'})
    assert lore(repo, "graph", "--format", "mermaid").stdout.splitlines() == [
        "flowchart LR",
        '    n0["api: payments"]',
        '    n1["service: a#34;#60;b#62;"]',
        "    n1 -.->|calls| n0",
    ]


@pytest.mark.parametrize(
    ("rows", "flags"),
    [
        ("| Order | A paid basket | | | |", []),
        ("| Voucher | A discount code | | | |", ["orphan"]),
        ("| Voucher | A discount code | order | | |", []),
        ("| Order | A paid basket | | | |\n| Orders | The sequence of rows | | | |", ["collision"]),
        ("| Order | A paid basket | | | |\n| Sort | The sequence of rows | order | | |", ["collision"]),
        ("| Order | A paid basket | | | sales |\n| Order | The sequence of rows | | | search |", []),
        ("| Order | A paid basket | | entity | |\n| Order | The basket, paid | | process | |", ["category error"]),
        ("| Checkout | Takes payments | | queue | |", ["category error"]),
    ],
)
def test_the_concept_audit(repo, rows, flags):
    repo.write(
        {"docs/glossary.md": GLOSSARY + rows, DOCUMENT: "For each order, the checkout service calls the tax API."}
    )
    assert [flag["kind"] for flag in lore_json(repo, "graph")["audit"]] == flags


def test_a_glossary_list_defines_concepts_and_a_wrong_target_is_flagged(repo):
    repo.write(
        {DOCUMENT: "The mail service runs on the orders table.\n\n## Glossary\n\n- **Bounce**: Returned mail.\n"}
    )
    shown = lore(repo, "graph").stdout
    assert "'Bounce' is defined, but no document uses it" in shown
    assert "the target must be environment" in shown


def test_the_text_shows_the_triples_of_postmortems(repo):
    assert "No document states a relation" in lore(repo, "graph").stdout
    repo.write({"postmortems/checkout.md": POSTMORTEM})
    assert "| had_impact  | impact:12% of orders failed." in lore(repo, "graph").stdout
