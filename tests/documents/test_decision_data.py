import json

import pytest

from benchmarks.fit_decisions import Example, examples_in, families, fit, read_examples
from interlore_ci.documents.decisions.prose import cues_in, signal_weights, verb_signals
from interlore_ci.documents.reader import read_document
from interlore_ci.text.word_lists import package_text
from interlore_ci.text.words import words_and_marks

LINES = package_text("documents/decisions/cues.txt").splitlines()
EXAMPLES = [(line[1:-1], LINES[number - 1][2:]) for number, line in enumerate(LINES) if line.startswith("[")]


@pytest.mark.parametrize(("signal", "example"), EXAMPLES)
def test_each_signal_fires_on_its_own_example(signal, example):
    assert signal in cues_in(example)


def test_words_in_code_spans_and_inside_other_words_are_no_cues():
    assert cues_in("Call `we will` on the willow") == ["opens with a chore"]


def test_fitting_sets_borderline_text_apart_and_leaves_out_what_a_mark_already_finds():
    text = b"Use one queue.\n\nJobs pile up.\n\nLogs stay local.\n\n**Decision:** Two workers.\n"
    examples = list(examples_in(read_document("a.md", text), decisions=[(1, 1), (7, 7)], borderline=[(5, 5)]))
    assert [example.is_decision for example in examples] == [True, False, None]


def test_fitting_weighs_a_signal_by_what_it_predicts():
    weights = fit([Example(["for", "idle"], True), Example(["against", "idle"], False)] * 20)
    assert weights["for"] > 1 and weights["against"] < -1 and abs(weights["idle"]) < 0.1


def test_borderline_text_lends_its_signals_some_weight():
    weights = fit([Example(["clear"], True), Example(["near"], None), Example(["far"], False)] * 20)
    assert weights["clear"] > weights["near"] > 0 > weights["far"]


def test_a_signal_without_examples_takes_its_familys_weight():
    weights = fit([Example(["contrast"], True), Example(["hedge"], False)] * 20)
    assert weights["contrast"] > weights["antithesis"] > 0 > weights["wish"] > weights["hedge"]


def test_no_deciding_word_counts_against_a_decision():
    deciding = [signal for signal, family in families().items() if family == "deciding words"]
    assert min(signal_weights().get(signal, 0) for signal in deciding) >= 0


def test_held_out_documents_are_not_fitted(tmp_path):
    (tmp_path / "labels").mkdir()
    (tmp_path / "corpus" / "a+b").mkdir(parents=True)
    (tmp_path / "corpus" / "a+b" / "a.md").write_text("Use one queue.")
    row = {"corpus": "a+b", "path": "a.md", "decisions": [[1, 1]], "borderline": []}
    rows = [json.dumps(row | {"split": split}) for split in ("dev", "held-out")]
    (tmp_path / "labels" / "decisions.jsonl").write_text("\n".join(rows))
    assert len(list(read_examples(tmp_path))) == 1


@pytest.mark.parametrize(
    ("text", "signals"),
    [
        ("We are therefore dropping the cache.", {"we are choosing"}),
        ("We deliberately kept the cache.", {"we are choosing"}),
        ("We introduce a cache.", {"we are changing"}),
        ("Results will only be stored on disk.", {"it will be choosing"}),
        ("The worker should expose a port.", {"it will be changing"}),
        ("We created a diagram.", set()),
        ("We currently use cron.", set()),
        ("If we drop the cache, reads slow down.", set()),
        ("We could drop the cache.", set()),
        ("Use cron.", set()),
    ],
)
def test_a_verb_counts_by_who_is_said_to_do_it(text, signals):
    assert verb_signals(words_and_marks(text)) == signals
