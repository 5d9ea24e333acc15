import subprocess

import pytest

from interlore_ci.documents.markdown import markdown_blocks
from interlore_ci.lore.catalogue.reader import parse_catalogue
from tests.support.lore import (
    CATALOG,
    PLACES,
    POSTMORTEM,
    ROUNDING,
    TIMEZONES,
    TODAY,
    catalogued,
    edit,
    entry,
    interlore,
    lore,
    lore_json,
    pooling,
)
from tests.support.repo import Repo

JOURNALS = {".jules/bolt.md": pooling("crawler") + pooling("mailer"), ".agents/builder.md": ROUNDING}


def by_id(repo, **options):
    return {pattern["id"]: pattern for pattern in lore_json(repo, "extract", **options)["patterns"]}


def states(repo):
    return [lesson.freshness for lesson in parse_catalogue(CATALOG, repo.read(CATALOG).encode()).catalogue.lessons]


def test_extract_cites_headings_dates_them_by_git_and_writes_nothing(repo):
    repo.commit({".jules/bolt.md": pooling("crawler")}, day="2026-01-05")
    repo.commit(
        {".jules/bolt.md": pooling("mailer") + pooling("crawler"), "copy/.Jules/bolt.md": pooling("mailer")},
        "2026-02-07",
    )
    (pattern,) = by_id(repo).values()
    cited = [(each["line"], each["date"], each["copy"]) for each in pattern["evidence"]]
    assert cited == [(5, "2026-01-05", False), (1, "2026-02-07", False), (1, "2026-02-07", True)]
    assert (pattern["confidence"], pattern["instances"]) == ("EMERGING", 2)
    assert by_id(repo, day="2026-02-06")[pattern["id"]]["instances"] == 1
    assert repo.git("status", "--porcelain") == ""


def test_a_postmortem_gives_a_triple_with_its_times(repo):
    catalogued(repo, {"PM2026-001 - Checkout.md": POSTMORTEM})
    incident = by_id(repo, day="2026-04-01")["INFRA-FAILURE-001"]["evidence"][0]["incident"]
    assert (incident["observed"], incident["ingested"], incident["severity"]) == ("2026-01-12", TODAY, "SEV-2")
    assert incident["validity"] == [{"t_valid": "2026-01-12", "t_invalid": None}]


def test_the_layout_and_a_second_run(repo):
    text = catalogued(repo, JOURNALS)
    assert [line for line in text.splitlines() if line.startswith(("# ", "## "))] == [
        "# METAPATTERNS",
        "## PERF-HEURISTIC-001: Connection pooling",
        "## Seen once",
        "## Index",
        "## Archive",
    ]
    assert "Confidence distribution: FOUNDATIONAL 0, ESTABLISHED 0, PATTERN 0, EMERGING 1, ANECDOTE 1" in text
    assert "is up to date" in lore(repo, "curate", day="2026-03-30").stdout
    assert repo.read(CATALOG) == text
    lore(repo, day="2026-03-31")
    assert "- CURRENT: PERF-HEURISTIC-001" in repo.read(CATALOG)
    line = "- **APP-HEURISTIC-001: Rounding money** — Store amounts as integer cents. — Builder (2026-03-01), "
    assert f"\n{line}`.agents/builder.md`, CURRENT <!-- " in repo.read(CATALOG)


@pytest.mark.parametrize("args", [("--dry-run",), ("curate", "--dry-run"), ("--dry-run", "curate")])
def test_a_dry_run_shows_the_diff_that_a_run_makes(repo, args):
    old = catalogued(repo, JOURNALS)
    repo.commit({".agents/builder.md": ROUNDING + TIMEZONES}, day=TODAY)
    diff = lore(repo, *args).stdout
    assert repo.read(CATALOG) == old
    subprocess.run(["git", "apply"], cwd=repo.root, input=diff.encode(), check=True)
    assert "Naive timestamps" in repo.read(CATALOG)
    assert not lore_json(repo)["changed"]


def test_peoples_edits_survive_new_evidence(repo):
    catalogued(repo, JOURNALS)
    edits = {
        "# METAPATTERNS": "# METAPATTERNS of the shop\n\nRead these on your first day.",
        ": Connection pooling\n": ": Share *one* session\n",
        "| **Consumers** | Bolt |": "| **Consumers** | Ops |\n| **Ticket** | OPS-7 |",
        "**Implication:** Always reuse": "**Why we care:** Cost\n\n```\n## code\n```\n\n**Implication:** Reuse",
        "## Seen once": "## Notes\n\nOur own section.\n\n---\n\n## Seen once\n\nTake these with care.",
        "as integer cents.": "in cents. Always.",
        "## Index": "## Index\n\nSorted by the tool.",
    }
    for old, new in edits.items():
        edit(repo, old, new)
    repo.commit({".jules/bolt.md": JOURNALS[".jules/bolt.md"] + pooling("gateway")}, day="2026-03-02")
    lore(repo, day="2026-03-02")
    text = repo.read(CATALOG)
    assert [new for new in edits.values() if new not in text] == []
    assert "PATTERN (3 instances)" in text
    assert not lore_json(repo, day="2026-03-02")["changed"]


def test_what_a_person_deleted_stays_deleted_and_its_id_is_not_used_again(repo):
    text = catalogued(repo, JOURNALS)
    edit(repo, text[text.index("- **APP-HEURISTIC-001") : text.index("## Index")], "")
    edit(repo, next(line for line in text.splitlines(keepends=True) if line.startswith("2. Bolt")), "")
    repo.write({".agents/builder.md": ROUNDING + TIMEZONES})
    lore(repo)
    found = {name: (pattern["title"], pattern["confidence"]) for name, pattern in by_id(repo).items()}
    assert found == {
        "PERF-HEURISTIC-001": ("Connection pooling", "ANECDOTE"),
        "APP-HEURISTIC-002": ("Naive timestamps", "ANECDOTE"),
    }


def test_windows_line_ends_and_the_byte_order_mark_stay(repo):
    repo.write({CATALOG: "\ufeff" + catalogued(repo, JOURNALS).replace("\n", "\r\n")})
    assert not lore_json(repo)["changed"]
    repo.write({".agents/scout.md": TIMEZONES})
    lore(repo)
    data = (repo.root / CATALOG).read_bytes()
    assert data.startswith(b"\xef\xbb\xbf#")
    assert b"Naive" in data
    assert data.count(b"\n") == data.count(b"\r\n")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("# METAPATTERNS", "# Shopping list", "must start with"),
        ("| **Type** | HEURISTIC |", "| **Type** | HUNCH |", "use one of SUCCESS"),
        ("| **Created** | 2026-03-01 |", "| **Created** | 2026-02-30 |", "not a date"),
        ("## PERF-HEURISTIC-001:", "## PERF-HEURISTIC-1:", "DOMAIN-TYPE-NNN"),
        ("**APP-HEURISTIC-001:", "**PERF-HEURISTIC-001:", "there twice"),
        ("— Builder (2026-03-01)", "— Builder", "seen once must read"),
        ("2. Bolt (2026-03-01)", "2. Bolt", "evidence must read"),
        ("## Index", "<<<<<<< HEAD", "merge conflict"),
        ("## Index", "```", "never closed"),
        ("<!-- interlore lore 2:", "<!-- interlore lore 3:", "newer release"),
    ],
)
def test_a_damaged_catalogue_is_an_error_with_its_line_and_is_left_alone(repo, old, new, cause):
    text = catalogued(repo, JOURNALS)
    edit(repo, old, new)
    damaged = repo.read(CATALOG)
    repo.write({".agents/scout.md": TIMEZONES})
    error = lore(repo, code=2).stderr
    assert f"{CATALOG}:{text[: text.index(old)].count(chr(10)) + 1}: " in error
    assert cause in error
    assert repo.read(CATALOG) == damaged


def test_a_catalogue_cut_off_inside_a_lesson_is_an_error(repo):
    text = catalogued(repo, JOURNALS)
    repo.write({CATALOG: text[: text.index("| **Freshness**")]})
    assert "has no row" in lore(repo, code=2).stderr


def test_journal_text_is_inert_and_reads_back(repo):
    title = r"Pipes \| and &lt;img src=x&gt; (Archived: 2026-01-01)"
    nasty = entry(title, r"See \[this\](x) and `<!-- deadbeef -->` in #12 (`x.md`)", r"Use \*\*Evidence:\*\* `a|b`.")
    text = catalogued(repo, {".agents/scout (2).md": nasty})
    assert not any(block.links for block in markdown_blocks(text))
    assert not any(active in text for active in (" <img", "<!-- deadbeef", "#12"))
    (pattern,) = by_id(repo).values()
    assert (pattern["implication"], pattern["archived"]) == ("Use **Evidence:** `a|b`.", None)
    assert not lore_json(repo)["changed"]


def test_a_shallow_clone_changes_no_state_and_a_full_one_corrects_its_dates(repo, tmp_path):
    catalogued(repo, JOURNALS)
    future = pooling("gateway").replace("2024-05-22", "2031-01-01")
    repo.commit({".jules/bolt.md": JOURNALS[".jules/bolt.md"] + future}, day="2026-04-01")
    shallow = repo.clone(tmp_path / "shallow", "--depth=1")
    assert "shallow clone" in lore(shallow, day="2027-01-01").stderr
    assert "3. Bolt (2027-01-01, as stated)" in shallow.read(CATALOG)
    assert states(shallow) == ["FRESH", "FRESH"]
    shallow.git("fetch", "-q", "--unshallow")
    lore(shallow, day="2027-01-01")
    assert "3. Bolt (2026-04-01):" in shallow.read(CATALOG)
    assert states(shallow) == ["STALE", "STALE"]


def test_it_works_outside_git(tmp_path):
    folder = Repo(tmp_path)
    folder.write(JOURNALS)
    assert "no git history" in lore(folder).stderr
    assert "Bolt (2024-05-22, as stated)" in folder.read(CATALOG)
    assert not lore_json(folder)["changed"]
    assert "no git history" not in interlore(folder, "scan", "--dry-run").stderr


def test_nothing_to_read_makes_no_file_and_says_where_it_looked(repo):
    repo.commit({".jules/bolt.md": b"\x89PNG\0\0\1\2", "postmortems/empty.md": "# Title\n"})
    done = lore(repo)
    assert ".agents/" in done.stdout
    assert all(path in done.stderr for path in (".jules/bolt.md", "postmortems/empty.md"))
    assert not (repo.root / CATALOG).exists()


def test_its_own_journal_is_written_on_request_and_never_harvested(repo):
    repo.commit(JOURNALS, day=TODAY)
    lore(repo, "--journal")
    lore(repo, "--journal")
    assert repo.read(".agents/lore.md").count(f"## {TODAY} - ") == 1
    assert repo.read(".agents/PROJECT.md").endswith(
        f"| {TODAY} | Lore | curate | {CATALOG} | 2 registered, 0 reinforced; instances: 3 |\n"
    )
    assert len(by_id(repo)) == 2


def test_config_moves_the_catalogue_names_sources_and_is_checked(repo):
    config = "lore:\n  catalog: docs/LESSONS.md\n  sources: [notes]\n  multipliers:\n    APP: 2\n"
    repo.commit({".interlore/config.yaml": config, "notes/a.md": ROUNDING, "notes/b.md": POSTMORTEM, **JOURNALS})
    assert lore_json(repo)["registered"] == ["APP-HEURISTIC-001", "INFRA-FAILURE-001"]
    assert "Rounding money" in repo.read("docs/LESSONS.md")
    assert by_id(repo)["APP-HEURISTIC-001"]["expected_validity_days"] == 360
    edit(repo, "APP: 2", "APPS: 2", ".interlore/config.yaml")
    assert "config.yaml:5: lore.multipliers.APPS" in lore(repo, code=2).stderr
    assert "not a date" in lore(repo, day="01/02/2026", code=2).stderr


def test_a_postmortem_with_front_matter_and_no_title_heading(repo):
    text = (
        "---\ntitle: Orders locked\ndate: 2026-01-12\nseverity: SEV1\nauthors: [Zorvan Quill]\n"
        "time_to_resolve: 47 minutes\n---\n## What happened\n\nZorvan Quill ran a migration on order_lines.\n\n"
        "## Why did it happen?\n\nIt took a lock without a timeout.\n\n## How we fixed it\n\nStopped the migration.\n\n"
        "## What we learned\n\nAlways set a lock timeout.\n"
    )
    told = "** — Always set a lock timeout. **What went wrong:** It took a lock without a timeout. — Triage"
    assert told in catalogued(repo, {"postmortems/orders.md": text})
    catalogue = catalogued(repo, {"postmortems/again.md": text.replace("2026-01-12", "2026-02-12")})
    for line in (
        "**Pattern:** A team member ran a migration on order_lines.",
        "- Cause: It took a lock without a timeout.",
        "- Remedy: Stopped the migration.",
        "- Severity: SEV1",
        "- Time to resolve: 47 minutes",
        "**Implication:** Always set a lock timeout.",
    ):
        assert line in catalogue


def test_lessons_with_one_holder_are_reported_by_holder(repo):
    repo.commit({".jules/bolt.md": "".join(map(pooling, PLACES[:3]))}, day=TODAY)
    assert "| Bolt   | 1       | PERF-HEURISTIC-001 |" in lore(repo, "extract").stdout
