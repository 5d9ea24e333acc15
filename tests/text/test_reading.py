import pytest

from interlore_ci.text.reading import (
    CHOSEN,
    CONDITION,
    DETAIL,
    REASON,
    REJECTED,
    REMOVED,
    STATEMENT,
    Reading,
    pattern_of,
)
from interlore_ci.text.word_lists import word_lists


def span_of(text, word):
    reading = Reading(text)
    return reading.span_at[reading.words.index(word)]


@pytest.mark.parametrize(
    ("text", "side"),
    [
        ("Add a cache", CHOSEN),
        ("Do not add a cache", REJECTED),
        ("Out of scope: a cache", REJECTED),
        ("Remove the cache", REMOVED),
        ("The cache is disabled", REMOVED),
        ("Remove old rows from the cache", CHOSEN),
        ("One code block cache", CHOSEN),
    ],
)
def test_side(text, side):
    assert span_of(text, "cache").side == side


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("Add a cache", STATEMENT),
        ("Faster reads. Add a cache.", STATEMENT),
        ("Read the file once, so the cache stays warm", DETAIL),
        ("If the cache is cold, read the file", CONDITION),
        ("If it is cold, fill the cache", STATEMENT),
        ("Read the file because a cache goes stale", REASON),
        ("We read the file. A cache would go stale.", REASON),
    ],
)
def test_role(text, role):
    assert span_of(text, "cache").role == role


def test_synonyms_share_a_sense_and_a_kind_is_found_under_its_general_word():
    assert Reading("usage statistics").terms() == Reading("telemetry").terms()
    assert Reading("Report crashes to Sentry").find("~telemetry")
    assert not Reading("telemetry").find("sentri")


def test_no_phrase_is_in_two_lines_of_synonyms():
    lines = [set(map(pattern_of, line.split(", "))) for line in word_lists("text/senses")["synonyms"]]
    assert sum(map(len, lines)) == len(set().union(*lines))
