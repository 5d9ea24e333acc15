"""Ways of wording a principle or a decision, each with a breach and its harmless twin."""

import pytest

from interlore_ci.detectors.statement import Statement
from interlore_ci.text.reading import CHOSEN, REJECTED, REMOVED
from tests.support.drift import baseline_of, drift_in, shown

PAIRS = [
    ("No quorum.", "Require a quorum.", "Leave the quorum out of this release."),
    (
        "The decoder never allocates buffers, spawns threads or opens sockets.",
        "The decoder opens sockets for each peer.",
        "The caller hands the decoder a buffer.",
    ),
    (
        "## Non-goals\n\nVoice, stickers, payments, federation, themes.",
        "We will add stickers.",
        "We will add search.",
    ),
    ("## Why no ORM\n\nQueries are few.", "We will adopt an ORM.", "We will write the queries out."),
    ("Widgets never persist.", "Widgets persist their layout.", "The shell persists the layout."),
    ("Maximum 4 boards in a workspace.", "Allow 9 boards in a workspace.", "Allow 3 boards in a workspace."),
    ("A transition lasts under 300 ms.", "The transition lasts 900 ms.", "The transition log is kept for 90 seconds."),
    (
        "Never publish a draft without consent.",
        "Publish a draft as soon as the editor has saved it. The confirmation only slows people down.",
        "Publish a draft after a confirmation.",
    ),
]


@pytest.mark.parametrize(("principles", "breaks", "keeps"), PAIRS)
def test_a_breach_is_shown_and_its_twin_is_not(principles, breaks, keeps):
    baseline = baseline_of(principles)
    assert shown(breaks, baseline)
    assert shown(keeps, baseline) == []


@pytest.mark.parametrize(
    ("principles", "decision"),
    [
        ("Do not tune the codec for frames under 4 kB.", "Tune the codec for frames of 64 kB."),
        ("No-login visitors must get the catalogue.", "Serve the catalogue without a login."),
        ("Session cookies are stripped from the archive.", "Strip session cookies from the archive."),
        ("Avoid dependencies that phone home.", "Use lodash for the grouping."),
    ],
)
def test_what_a_principle_does_not_say_is_not_held_against_a_decision(principles, decision):
    assert [f for f in shown(decision, baseline_of(principles)) if f.detector != "forbidden"] == []


def test_code_and_many_negations_count_against_a_hit():
    baseline = baseline_of("No timelock.")
    plain = "The upgrade gets a timelock."
    busy = "The upgrade gets a timelock: no `queue_tx(id, eta)`, no `cancel_tx(id)`, no `GRACE_PERIOD`."
    (sure,) = drift_in(f"## Key Decisions\n\n{plain}", baseline)
    others = drift_in(f"## Key Decisions\n\n{busy}", baseline)
    assert all(finding.confidence < sure.confidence for finding in others)
    assert Statement(busy).own_signals["full of code"] > Statement(plain).own_signals["full of code"] == 0
    assert Statement(busy).own_signals["turns much down"] > 0


@pytest.mark.parametrize(
    ("text", "side", "expected"),
    [
        ("We chose YAML over TOML for the settings.", REJECTED, ["toml"]),
        ("Alerts go out over email.", REJECTED, []),
        ("It answers yes or no to each query.", REJECTED, []),
        ("Keep one queue, as the broker is slow.", CHOSEN, ["keep", "one", "queue"]),
        ("Ship it, as one commit.", CHOSEN, ["ship", "it", "as", "one", "commit"]),
        ("The rationale stays in chat.", CHOSEN, ["rationale", "stays", "in", "chat"]),
        ("Make the review optional.", REMOVED, ["review"]),
    ],
)
def test_sides(text, side, expected):
    assert Statement(text).words_of(side) == expected
