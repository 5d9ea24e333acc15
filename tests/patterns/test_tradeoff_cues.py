import pytest

from interlore_ci.patterns.cue_index import CueIndex
from interlore_ci.patterns.forms import BARRIER, form_set, forms
from interlore_ci.patterns.votes import read_leans
from tests.support.patterns import CATALOGUE


def poles(sentence, negative=False):
    return {CATALOGUE.axes[lean.axis].poles[lean.side].name for lean in read_leans(sentence, CATALOGUE, negative)}


@pytest.mark.parametrize(
    ("cue", "matching", "other"),
    [
        ("fail open", "It failed-open", "If it fails, open a ticket"),
        ("red/light-blue car", "a light blue car", "a blue car"),
        ("use a? cache", "use caches", "use the cache"),
        ("@colour car", "green cars", "fast cars"),
        ("pin .. version", "pin the base image version", "pin it and then go and read the version"),
        ("use .. cache", "use a small cache", "use files over a cache"),
        ("lock + file", "the file has a lock", "the table has a lock"),
        ("lock + not .. file", "lock the row of the big table, not a file", "lock the file, not the row"),
        ("lock ! door", "lock the row", "lock the door"),
        ("language | go", "Language: Go", "languages go stale"),
    ],
)
def test_how_a_cue_is_written(cue, matching, other):
    index = CueIndex(["something else", cue], {"colour": ["red", "green"]}, {"over"})
    assert [number for number, _ in index.find(forms(matching))] == [1]
    assert not list(index.find(forms(other)))


@pytest.mark.parametrize("text", ["Café → “fail-open”, naïve", "手動で配備 (CI/CD) – ok", "Plain: a|b; c - d"])
def test_the_quick_test_sees_the_same_words_as_the_full_one(text):
    assert form_set(text) == {BARRIER, *forms(text)}


def test_inflections_are_one_word_and_derivations_are_not():
    assert forms("configured containers locally") == forms("configures container local")
    for word, derived in [("configure", "configurable"), ("stated", "stateful"), ("local", "localization")]:
        assert forms(word) != forms(derived)


@pytest.mark.parametrize(
    ("sentence", "pole"),
    [
        ("The gate fails closed.", "fail closed"),
        ("The gate must never fail open.", "fail closed"),
        ("Fail open, not fail closed.", "fail open"),
        ("Rather than fail open, the gate refuses.", "fail closed"),
        ("We chose polling over webhooks.", "polling"),
        ("We chose webhooks over polling.", "push updates"),
        ("No new dependencies.", "few dependencies"),
        ("A test run replaces the human gate.", "autonomous action"),
        ("We manage the cluster ourselves rather than using EKS.", "self-hosting"),
        ("No backward compatibility.", "clean break"),
        ("The script is replaced by thin wrappers.", "thin adapters"),
        ("Start with `BEGIN IMMEDIATE`.", "locking"),
        ("Append each result to `runs/results.jsonl`.", "plain files"),
        ("The server refuses to start.", "fail closed"),
        ("We use `sqlite` here.", "embedded database (SQLite)"),
        ("Passwords are masked in the support archive.", "redact what leaves"),
        ("The importer validates every row before it writes one.", "check before acting"),
        ("Each refusal carries a stable error code.", "stable error codes"),
        ("Find the imports with a regex instead of a parser.", "simple heuristics"),
        ("Find the imports with a parser instead of a regex.", "a full parser"),
        ("Names need an exact match, never a similar one.", "exact matching"),
        ("Each printer advertises the paper sizes that it supports.", "advertised capabilities"),
        ("Between two devices, the last write wins.", "last write wins"),
        ("Only a hash of each invitation is stored.", "hash stored tokens"),
        ("Every bundled font has a permissive licence.", "permissive licences"),
        ("The board keeps the last known times while offline.", "keep the last good state"),
        ("Backward compatibility for tickets can be dropped.", "clean break"),
        ("Backward compatibility is not required.", "clean break"),
        ("The pricing helpers stay internal.", "small public surface"),
        ("Keep the pricing helpers private.", "small public surface"),
        ("Never modify the user's notes.", "leave user content alone"),
        ("Receipts go to an immutable ledger.", "append-only history"),
        ("The renderer gets an immutable snapshot of the map.", "a snapshot at the time"),
    ],
)
def test_a_vote_follows_the_stance(sentence, pole):
    assert poles(sentence) == {pole}


@pytest.mark.parametrize(
    "sentence",
    [
        "It can fail open or fail closed.",
        "See `docs/fail-open.md` and https://example.com/fail-open for more.",
        "The limit is stated in the configuration.",
        "Test it locally.",
        "Step 5 has no dependency on step 1.",
        "Check the type field.",
        "Run `begin immediate.sh` first.",
        "The timetable keeps one internal counter.",
        "Never touch the user's running processes.",
        "Reading the fares is capability-gated.",
    ],
)
def test_no_vote(sentence):
    assert not poles(sentence)


def test_a_non_goal_counts_for_the_other_pole_unless_it_is_already_negative():
    assert poles("Backward compatibility", negative=True) == {"clean break"}
    assert poles("No new dependencies", negative=True) == {"few dependencies"}


def test_a_contrast_says_more_than_a_cue_and_a_quotation_less():
    texts = ["Fail open, not fail closed.", "Hooks fail open.", 'The old name was "fail open".']
    contrast, plain, quoted = (read_leans(text, CATALOGUE)[0].clarity for text in texts)
    assert contrast > plain > quoted
