import pytest

from interlore_ci.portfolio.pyro.folder import read_history
from interlore_ci.portfolio.pyro.history import Activity, Autopsy
from tests.support.pyro import FILES, INDEX, REGISTRY, autopsy, pyro_folder


@pytest.fixture
def read(tmp_path):
    return lambda files: read_history(pyro_folder(tmp_path / "pyro", files))


def messages(history):
    return [warning.message for warning in history.warnings]


def test_an_autopsy_is_read_to_its_end(read):
    history = read(FILES)
    assert history.autopsies[2] == Autopsy(
        "loom",
        "scope-creep",
        3,
        "2026-03-01",
        Activity(90, 61),
        ("generative-sound",),
        ("Weave one pattern before ten.",),
    )
    assert history.warnings == ()


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace(": ", ":\N{NO-BREAK SPACE}").encode(),
        lambda text: ("\n" + text.replace("\n", " \n")).encode(),
    ],
)
def test_files_from_other_editors_read_the_same(read, save):
    assert read({name: save(text) for name, text in FILES.items()})[:3] == read(FILES)[:3]


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("New Shiny Thing", "new-shiny-thing"),
        ("`taste_gap`", "taste-gap"),
        ("Technical Wall — the codec was closed", "technical-wall"),
        ("Moved House", "Moved House"),
        ("Drifting goals", "Drifting goals"),
    ],
)
def test_known_causes_are_normalised_and_others_kept(read, written, cause):
    assert read({"autopsies/a.md": autopsy("a", written)}).autopsies[0].cause == cause


def test_front_matter_in_an_autopsy_is_accepted(read):
    text = "---\nproject: Kite\ncause: Drift\nphase: 1\ncommits: 1,200\nfascinations: [wind, cloth]\n---\nIt flew.\n"
    assert read({"autopsies/old.md": text}).autopsies == (
        Autopsy("Kite", "drift", 1, None, Activity(1200), ("wind", "cloth")),
    )


@pytest.mark.parametrize(
    ("duration", "days"),
    [("2026-01-01 → 2026-01-11", 10), ("unknown → unknown (unknown days)", None), ("2026-02-30 → 2026-03-01", None)],
)
def test_a_duration_without_a_count_of_days(read, duration, days):
    history = read({"autopsies/a.md": f"**Date**: unknown\n**Duration**: {duration}\n**Primary cause**: drift\n"})
    assert history.autopsies == (Autopsy("a", "drift", activity=Activity(None, days)),)
    assert history.warnings == ()


@pytest.mark.parametrize(
    ("fields", "intensity", "warning"),
    [
        ("intensity: Low", 1, None),
        ("intensity: low, intensity_numeric: 5", 5, None),
        ("intensity: burning", 3, "a: intensity 'burning' is not low, medium or high; counted as 3"),
        ("intensity_numeric: 6", 5, "a: intensity_numeric 6 is outside 1-5; counted as 5"),
        ("intensity_numeric: 0", 1, "a: intensity_numeric 0 is outside 1-5; counted as 1"),
        ("intensity: low, intensity_numeric: 3.5", 1, "a: intensity_numeric '3.5' is not a whole number"),
        ("intensity: low, last_seen: 01/02/2026", 1, "a: last_seen '01/02/2026' is not a clear date"),
    ],
)
def test_bad_values_get_the_default_and_a_warning(read, fields, intensity, warning):
    history = read({"fascination-index.md": f"---\nentries:\n  - {{theme: a, {fields}}}\n---\n"})
    assert history.themes[0].intensity == intensity
    assert [message.startswith(warning) for message in messages(history)] == ([True] if warning else [])


def test_bad_registry_entries_are_named(read):
    registry = """\
projects:
  - {name: a, status: paused, phase: 7}
  - just text
  - {name: b, status: shelved, phase: 1, last_activity: 2026-02-01}
  - {name: B, status: active, phase: 0, last_activity: 2026-01-01}
"""
    history = read({"project-registry.yaml": registry})
    assert [(p.name, p.outcome, p.phase) for p in history.projects] == [
        ("a", "in-progress", None),
        ("b", "abandoned", 1),
    ]
    assert sorted(messages(history)) == [
        "B: it is registered twice; the entry with the later last_activity counts",
        "a: phase '7' is not one of 0-6; counted as 0% complete",
        "a: status 'paused' is not active, shelved or composted; counted as in progress",
        "entry 2 has no name; left out",
    ]


@pytest.mark.parametrize(
    ("index", "cause"),
    [
        (INDEX.replace("    intensity: high", "\tintensity: high", 1), "line 5: not valid YAML"),
        ("entries:\n  - theme: a\n", "'entries' must stand in front matter"),
        ("---\nentries: many\n---\n", "expected a list named 'entries'"),
        (bytes(range(256)), "it is a binary file"),
    ],
)
def test_a_broken_file_is_named_and_the_others_are_read(read, index, cause):
    history = read({"fascination-index.md": index, "project-registry.yaml": REGISTRY})
    assert (history.index_state, history.themes, len(history.projects)) == ("unreadable", (), 6)
    [warning] = history.warnings
    assert warning.path.endswith("fascination-index.md")
    assert warning.message.startswith(cause)


def test_size_and_pace_come_from_git(read, repo, tmp_path):
    for day in ("2026-01-01", "2026-01-07", "2026-01-08"):
        repo.commit({"main.c": day}, day)
    repo.commit({"part/lib.c": "x"}, "2026-01-31")
    shallow = repo.clone(tmp_path / "shallow", "--depth=1")
    paths = [repo.root, repo.root / "part", shallow.root, tmp_path, tmp_path / "gone"]
    entries = "".join(f"  - {{name: p{n}, path: '{path}', status: active, phase: 4}}\n" for n, path in enumerate(paths))
    history = read({"project-registry.yaml": f"projects:\n{entries}"})
    assert [p.activity for p in history.projects] == [Activity(4, 30, 2), Activity(1, 0, 1), *[Activity()] * 3]
