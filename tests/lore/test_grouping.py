import pytest

from interlore_ci.lore.grouping.clusters import ClusterItem, synthesize
from interlore_ci.lore.grouping.opposition import Position, contradicts
from interlore_ci.lore.grouping.similarity import SAME, VARIANT, WEIGHTS, Comparison, LessonText, entry_text, similarity
from interlore_ci.lore.grouping.terms import code_names
from interlore_ci.text.word_lists import BASE, load_weights
from tests.support.lore import ROUNDING, entry, pooling, read


def text(shared, name):
    """Two of these overlap by `shared` hundredths."""
    terms = [f"same{n}" for n in range(shared)] + [f"{name}{n}" for n in range(100 - shared)]
    return ClusterItem(LessonText(dict.fromkeys(terms, 1)), Position(""))


def compared(*journal):
    return Comparison([entry_text(each) for each in read("".join(journal)).entries])


def status_line(place, attribute):
    return entry(
        f"Screen readers miss the {place}",
        f"The {place} changes on the page, and a screen reader user hears nothing of it.",
        f"Give the element `{attribute}`.",
    )


def test_the_bounds_of_the_scale():
    scale = load_weights(WEIGHTS, "scale")
    assert [similarity([scale[bound]]) for bound in ("50", "80")] == [VARIANT, SAME]


@pytest.mark.parametrize(("shared", "groups", "relations"), [(30, 1, 0), (16, 2, 1), (5, 2, 0)])
def test_cluster_variant_or_new_candidate(shared, groups, relations):
    result = synthesize([], [text(shared, "a"), text(shared, "b")])
    assert (len(result.groups), len(result.relations)) == (groups, relations)


def test_known_lessons_gain_members_but_never_merge():
    result = synthesize([[text(90, "a")], [text(95, "b")]], [text(95, "c")])
    assert [(group.lesson, group.members) for group in result.groups] == [(0, []), (1, [0])]


def test_a_rewording_is_the_same_lesson_and_another_topic_is_not():
    reworded = entry(
        "Reuse the HTTP session",
        "Every request did its own TLS handshake, because no connection was kept alive.",
        "Share a pooled session across requests.",
    )
    comparison = compared(pooling("crawler"), reworded, ROUNDING)
    assert similarity([comparison.odds(0, 1)]) >= SAME
    assert similarity([comparison.odds(0, 2)]) < VARIANT


def test_the_scale_runs_from_0_to_100_and_rises_with_the_odds():
    scores = [similarity([odds]) for odds in (-99, -4, -1.5, 3, 99)]
    assert (scores[0], scores[-1]) == (0, 100)
    assert scores == sorted(set(scores))


def test_advising_other_code_on_one_topic_counts_against_a_pair():
    comparison = compared(
        status_line("basket total", "aria-live"),
        status_line("upload state", "aria-live"),
        status_line("folded menu", "aria-expanded"),
    )
    assert [comparison.signals(0, other)["advises the same code"] for other in (1, 2)] == [1, 0]
    assert comparison.odds(0, 1) > comparison.odds(0, 2)


def test_the_place_in_a_title_is_no_part_of_its_subject():
    assert compared(pooling("crawler"), pooling("mailer")).signals(0, 1)["same subject"] == pytest.approx(1)


def test_the_point_is_what_both_the_advice_and_the_learning_name():
    polling = entry("Idle traffic", "Polling kept the radio awake.", "Replace polling with a push channel.")
    named = entry("Flat battery", "Polling every second drains a phone.", "Wait for the server to call.")
    comparison = compared(polling, named, ROUNDING)
    assert comparison.signals(0, 1)["same point"] > comparison.signals(0, 2)["same point"] == 0


def test_an_overlap_that_every_neighbour_has_does_not_make_one_lesson():
    crowd = [text(31, f"entry{number}x") for number in range(6)]
    assert len(synthesize([], crowd[:2]).groups) == 1
    assert len(synthesize([], crowd).groups) == 6


def test_code_names_are_joined_words_but_not_file_names():
    said = "Call Math.max, read_csv or useMemo in table.tsx, e.g. with aria-live. Then stop."
    assert code_names(said) == {"math.max", "read_csv", "usememo", "aria-live"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Always cache avatar thumbnails.", "Never cache avatar thumbnails."),
        ("Use websockets instead of polling.", "Use polling instead of websockets."),
        ("Prefer broadcasting over loops.", "Avoid broadcasting; write a loop."),
        ("Enable retries for uploads.", "Disable retries for uploads."),
    ],
)
def test_opposite_advice(first, second):
    assert contradicts(Position(first), Position(second))
    assert contradicts(Position(second), Position(first))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Never cache avatar thumbnails.", "Do not cache avatar thumbnails."),
        ("Use websockets instead of polling.", "Use websockets to spare the polling."),
        ("Use a bounded queue, not a queue.", "Use a queue for mail."),
        ("Enable retries for uploads.", "Disable telemetry in tests."),
        ("Use 4 workers instead of 8.", "Start 8 workers."),
    ],
)
def test_compatible_advice(first, second):
    assert not contradicts(Position(first), Position(second))


def test_advising_what_the_other_blames():
    blaming = Position("Load the logo eagerly.", "Setting `defer=true` on the logo delays the first paint.")
    assert contradicts(blaming, Position("Always add `defer=true` to images."))
    assert not contradicts(blaming, Position("Never add `defer=true` to images."))


def test_a_lesson_learned_hundreds_of_times_is_one_group():
    (group,) = synthesize([], [text(60, f"entry{number}x") for number in range(200)]).groups
    assert sorted(group.members) == list(range(200))


def test_each_signal_has_a_fitted_weight():
    fitted = set(load_weights(WEIGHTS))
    assert {BASE, *compared(pooling("crawler"), pooling("mailer")).signals(0, 1)} == fitted
