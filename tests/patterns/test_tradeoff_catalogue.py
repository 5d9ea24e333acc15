import json

import pytest

from interlore_ci.model.document import Place
from interlore_ci.model.errors import BadFileError
from interlore_ci.patterns import load_catalogue
from interlore_ci.patterns.candidates import AxisVotes
from interlore_ci.patterns.catalogue import built_in_axes
from interlore_ci.patterns.cue_index import CueIndex
from interlore_ci.patterns.forms import WORDS, forms
from interlore_ci.patterns.votes import read_leans
from interlore_ci.patterns.written import PrincipleCoverage, read_written_poles
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import sentences
from tests.support.patterns import CATALOGUE, baseline_of, decided, proposals_of

AXES = list(built_in_axes())
POLES = [(axis, side, pole) for axis in AXES for side, pole in enumerate(axis.poles)]


def team_axis(**changes):
    poles = [
        {"name": "pipelines", "cues": ["CI/CD job", "runner + deploy"], "principle": "Deploy from a pipeline."},
        {"name": "laptops", "cues": ["from a laptop", "手動で配備"], "principle": "Deploy from any laptop."},
    ]
    return {"axis": "who deploys", "section": "Releases", "poles": poles} | changes


def test_there_are_over_a_hundred_distinct_axes():
    assert len(CATALOGUE.axes) == len(AXES) > 100
    assert len({pole.name for _, _, pole in POLES}) == len(POLES)
    assert all(axis.topics for axis in AXES)


def test_each_pole_has_cues_and_one_sentence():
    for _, _, pole in POLES:
        assert pole.cues, pole.name
        assert len(sentences(pole.principle)) == 1, pole.name
        assert pole.principle[0].isupper() and pole.principle.endswith(".") and len(pole.principle) < 120, pole.name


def test_each_cue_matches_its_own_first_spelling():
    sets = word_lists(WORDS)
    for cue in (cue for _, _, pole in POLES for cue in (*pole.cues, *pole.hints)):
        names = [word.rstrip("?").split("/")[0] for word in cue.partition(" ! ")[0].split()]
        example = " ".join(sets[name[1:]][0] if name[0] == "@" else name for name in names)
        assert list(CueIndex([cue], sets, set()).find(forms(example))), cue


def test_no_cue_serves_both_poles():
    for axis in AXES:
        first, second = ({*pole.cues, *pole.hints} for pole in axis.poles)
        assert not first & second, axis.name


def test_no_principle_or_preference_votes_against_its_own_pole():
    wrong = [
        text
        for axis, side, pole in POLES
        for text in (pole.principle, f"We chose {pole.name} over {axis.poles[1 - side].name}.")
        for lean in read_leans(text, CATALOGUE)
        if lean.axis == axis.name and lean.side != side
    ]
    assert not wrong


def test_an_accepted_principle_is_recognised_and_never_passes_for_its_opposite():
    places = [Place("docs/plans/a.md", 1, 1, "")]
    wrong = []
    for side in (0, 1):
        baseline = baseline_of("\n".join(f"- {axis.poles[side].principle}" for axis in AXES))
        written = PrincipleCoverage(baseline, read_written_poles(baseline, CATALOGUE, ()), ())
        for axis in AXES:
            candidate = AxisVotes(axis, ([], []), "catalogue")
            own, other = (written.relation(candidate, one, places) for one in (side, 1 - side))
            text = axis.poles[side].principle
            if own.type != "conforming" or (other.type == "conforming" and other.principle.excerpt == text):
                wrong.append(text)
    assert not wrong


@pytest.mark.parametrize(
    ("statements", "text"),
    [
        (["A CI/CD job ships it.", "The runner does each deploy."], "Deploy from a pipeline."),
        (["Ship it from a laptop.", "本番には手動で配備する。"], "Deploy from any laptop."),
    ],
)
def test_a_team_adds_an_axis(statements, text):
    (pattern,) = proposals_of(decided(*statements), catalogue=load_catalogue([team_axis()]))
    assert (pattern.tradeoff_axis, pattern.proposed_text, pattern.proposed_section) == ("who deploys", text, "Releases")


def test_a_slash_in_a_teams_cue_is_no_alternative():
    assert not read_leans("A CD job ships it.", load_catalogue([team_axis()]))


def test_a_teams_axis_replaces_the_built_in_one_of_that_name():
    assert read_leans("Hooks fail open.", CATALOGUE)
    assert not read_leans("Hooks fail open.", load_catalogue([team_axis(axis="fail open vs fail closed")]))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"axis": "--"}, "`axis` must hold a word"),
        ({"poles": team_axis()["poles"][:1] * 2}, "different names"),
        ({"poles": [{"name": "a", "principle": "?", "cues": ["x"]}] * 2}, "`principle`"),
        ({"poles": [{"name": "a", "principle": "A.", "cues": ["..."]}] * 2}, "`cues`"),
    ],
)
def test_an_axis_that_fits_the_schema_but_is_of_no_use_names_its_entry(changes, cause):
    with pytest.raises(BadFileError, match=f"config.yaml: entry 2 of `tradeoffs`: .*{cause}"):
        load_catalogue([team_axis(), team_axis(**changes)])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"poles": team_axis()["poles"][:1]}, "poles"),
        ({"poles": [{"name": "a", "cues": ["x"]}] * 2}, "principle"),
    ],
)
def test_the_schema_refuses_an_axis_of_the_wrong_shape(repo, changes, cause):
    repo.write({".interlore/config.yaml": json.dumps({"tradeoffs": [team_axis(**changes)]})})
    error = repo.run("scan", code=2).stderr
    assert "config.yaml" in error and "tradeoffs" in error and cause in error
