FILES = {
    "PHILOSOPHY.md": "# Philosophy\n\n- No telemetry.\n",
    "web/CLAUDE.md": "@style.md\n",
    "web/style.md": "# Style\n\n- Never use GraphQL.\n",
    "docs/adr/0001-store.md": "# Store\n\nStatus: Accepted\n\n## Decision\n\nWe will use PostgreSQL.\n",
    "docs/adr/0002-queue.md": "# Queue\n\nStatus: Rejected\n\n## Decision\n\nWe will use Kafka.\n",
}


def test_everything_that_binds_is_listed_with_its_file_and_scope(repo):
    repo.commit(FILES)
    assert repo.run("principles").stdout.split("\n\n") == [
        'PHILOSOPHY.md governs the whole repository:\n  PHILOSOPHY.md:3: "No telemetry."',
        "web/CLAUDE.md governs web/**:\n  Nothing in it binds without a judge.",
        'web/style.md, brought in by web/CLAUDE.md, governs web/**:\n  web/style.md:3: "Never use GraphQL."',
        'Standing records:\n  docs/adr/0001-store.md:7: "We will use PostgreSQL."',
        "2 principles in 3 files, and 1 standing record.\n",
    ]


def test_the_list_as_json(repo):
    repo.commit(FILES)
    listed = repo.json("principles")
    assert listed["files"][2] == {
        "path": "web/style.md",
        "role": "instructions",
        "scope": ["web/**"],
        "imported_by": "web/CLAUDE.md",
        "principles": [{"path": "web/style.md", "line": 3, "end_line": 3, "excerpt": "Never use GraphQL."}],
    }
    assert [record["path"] for record in listed["records"]] == ["docs/adr/0001-store.md"]


def test_where_nothing_binds_it_says_how_to_start(repo):
    assert "Write PHILOSOPHY.md" in repo.run("principles").stdout
