import pytest

from interlore_ci.detectors.reversals.choices import Choice, name_key, other_version, read_choice, same_name
from interlore_ci.text.words import terms


@pytest.mark.parametrize(
    ("sentence", "taken", "given_up", "purpose"),
    [
        ("Use Redis for sessions", "Redis", "", "sessions"),
        ("We have decided to adopt the Vitest framework.", "Vitest", "", ""),
        ("For sessions, we will use Valkey rather than Redis.", "Valkey", "Redis", "sessions"),
        ("Use Valkey, not Redis", "Valkey", "Redis", ""),
        ("Replace `redis` with `valkey` as the cache", "Valkey", "Redis", "cache"),
        ("Migrate from Jenkins to GitHub Actions", "GitHub Actions", "Jenkins", ""),
        ("We will not use GraphQL.", "", "GraphQL", ""),
        ('Chosen option: "Kafka", because it keeps order', "Kafka", "", ""),
        ("Use Bash, Go and Python for scripts", "Bash Go Python", "", "scripts"),
        ("Use Redis and keep the keys short", "Redis", "", ""),
    ],
)
def test_named_choices(sentence, taken, given_up, purpose):
    assert read_choice(sentence)[:3] == tuple(tuple(terms(part)) for part in (taken, given_up, purpose))


@pytest.mark.parametrize(
    "sentence",
    ["", ",", "For", "Use", "Other teams use Redis", "If we use Redis", "Use option 2", "Remove Redis's eviction hook"],
)
def test_reports_conditions_and_pointers_name_nothing(sentence):
    assert read_choice(sentence) == Choice()


def test_the_numbers_of_options_are_no_name():
    assert read_choice("Chosen option: 3, i.e. a sandbox for each job").taken == ()


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("Postgres", "PostgreSQL 16", True),
        ("Mongo", "MongoDB", True),
        ("Java", "JavaScript", False),
        ("Java 17", "Java 21", False),
        ("Redis", "Redis streams", False),
        ("", "", False),
    ],
)
def test_same_name(a, b, same):
    assert same_name(terms(a), terms(b)) is same
    assert not same or name_key(terms(a)) == name_key(terms(b))


def test_another_version_needs_two_versions():
    assert other_version(terms("Java 17"), terms("Java 21"))
    assert not other_version(terms("Java"), terms("Java 21"))
