"""`interlore patterns` on a Pyro Kit folder. The expected figures are worked out here, from tests/support/pyro.py."""

import json
import re
from itertools import combinations

import pytest

from interlore_ci.cli.main import main
from tests.support.pyro import FILES, pyro_folder


@pytest.fixture
def patterns(tmp_path, capsys):
    def run(files, *flags):
        folder = pyro_folder(tmp_path / "pyro", files)
        assert main(["patterns", "--pyro", str(folder), *flags]) == 0
        return capsys.readouterr().out

    return run


def test_the_figures_equal_those_worked_out_separately(patterns):
    found = json.loads(patterns(FILES, "--format", "json"))

    # Six are registered, and kite has only an autopsy. The two entries for maps are one theme.
    assert (found["projects_tracked"], found["fascination_themes"], found["autopsies_available"]) == (7, 4, 3)
    assert [(theme["theme"], theme["cumulative"]) for theme in found["recurring_themes"]] == [
        ("local-tools", 5 * 3),
        ("generative-sound", 4 * 3),
        ("maps", 3 * 2),
    ]
    assert found["deepest_fascination"]["projects"] == ["tide-clock", "seed-bank", "loom"]
    # drone and loom died at phases 2 and 3, whatever the registry says; chime's phase 6 says nothing.
    assert found["abandonment"] == {
        "average_completion": {"mean": (85 + 70 + 55 + 40 + 55 + 100) / 6, "n": 6},
        "abandoned_completion": {"mean": (40 + 55) / 2, "n": 2},
        "unreliable": ["chime"],
        "causes": {"scope-creep": 2, "technical-wall": 1},
        "shipped": 2,
        "abandoned": 3,
        "in_progress": 1,
        "without_autopsy": ["chime"],
    }
    shipped, abandoned = found["correlations"]["shipped"], found["correlations"]["abandoned"]
    assert shipped["intensity"] == {"mean": ((5 + 3) / 2 + 5) / 2, "n": 2}
    assert abandoned["intensity"] == {"mean": round((4 + (5 + 4 + 1) / 3 + 4) / 3, 2), "n": 3}
    assert (shipped["phase"], abandoned["phase"]) == ({"mean": 4.5, "n": 2}, {"mean": 2.5, "n": 2})
    assert (shipped["commits"], abandoned["commits"]) == ({"mean": None, "n": 0}, {"mean": (40 + 90) / 2, "n": 2})
    assert abandoned["days"] == {"mean": (30 + 61) / 2, "n": 2}


def test_the_page_has_the_layout_of_the_spec(patterns):
    lines = patterns(FILES).splitlines()
    assert [line for line in lines if line.startswith("#")] == [
        "# Pattern Analysis",
        "## 1. Recurring Themes",
        "## 2. Abandonment Patterns",
        "## 3. Completion Correlations",
        "## 4. Deepest Fascination",
        "## Takeaways",
    ]
    assert {
        "**Projects tracked:** 7",
        "| maps | 3 | atlas, tide-clock | 6 |",
        "**Average completion:** 68% (n=6); abandoned projects only: 48% (n=2)",
        "**Most common cause:** scope-creep (2 of 3)",
        "**Ship rate:** 2 shipped, 3 shelved/composted, 1 in progress",
        "- Fascination intensity is higher in shipped projects: 4.5 on average (n=2) against 3.8 (n=3).",
        "- Size in commits is unavailable for a comparison (shipped n=0, abandoned n=2).",
        "> **This is what you keep building toward: local-tools.**",
        "- Going by your record, your next project ships if it is about local-tools (2 of 3 shipped).",
        "- Plan for scope-creep from the start: it is the cause in 2 of 3 autopsies. "
        'Your lesson from loom: "Weave one pattern before ten."',
    } <= set(lines)


def test_every_claim_shows_its_n(patterns):
    found = json.loads(patterns(FILES, "--format", "json"))
    sentences = [*found["takeaways"], *(text for part in found["narrative"].values() for text in part)]
    uncounted = [text for text in sentences if not re.search(r"n=\d|\d of \d", text)]
    assert len(sentences) > 20
    assert [text.partition(",")[0] for text in uncounted] == ["Project type is unavailable"]


@pytest.mark.parametrize("kept", [kept for size in range(3) for kept in combinations("fpa", size)], ids="".join)
def test_it_works_with_any_file_missing_and_writes_nothing(patterns, tmp_path, kept):
    files = {name: text for name, text in FILES.items() if name[0] in kept}
    page = patterns(files)

    assert ("No fascination index found" in page) == ("f" not in kept)
    assert ("The project registry is missing" in page) == ("p" not in kept)
    assert ("| scope-creep | 2 |" in page) == ("a" in kept)
    assert ("2 shipped, 3 shelved" in page) == ("p" in kept)
    assert json.loads(patterns(files, "--format", "json"))["baseline"] == (not kept)
    folder = tmp_path / "pyro"
    left = {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in folder.rglob("*.*")}
    assert left == files


def test_one_project_is_a_baseline(patterns):
    index = '---\nentries:\n  - {theme: "a|b\\e[2J", intensity: low, projects: [kite]}\n---\n'
    page = patterns({"fascination-index.md": index})
    assert "> Baseline analysis with 1 project(s)." in page
    assert "| a\\|b[2J | 1 | kite | 1 |" in page
    assert "The themes above are your starting points." in page
    assert "Need 2+ with different outcomes." in page


def test_an_empty_index_says_so(patterns):
    assert "Your fascination index is empty." in patterns({"fascination-index.md": "---\nentries: []\n---\n"})


def test_the_default_folder_is_in_the_home_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    assert main(["patterns"]) == 0
    assert "interlore patterns REPO" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []

    pyro_folder(tmp_path / ".pyro")
    assert main(["patterns"]) == 0
    assert "**Projects tracked:** 7" in capsys.readouterr().out
