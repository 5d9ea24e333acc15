import pytest

from interlore_ci.text.stance import read_stance


@pytest.mark.parametrize(
    ("text", "chosen", "rejected"),
    [
        ("SQLite, not Postgres.", ["SQLite"], ["Postgres"]),
        ("Composition over inheritance", ["Composition"], ["inheritance"]),
        ("We chose a small shared helper library over copies", ["We chose a small shared helper library"], ["copies"]),
        ("We prefer YAML to JSON", ["We prefer YAML"], ["JSON"]),
        ("Rather than polling, subscribe to events", ["subscribe to events"], ["polling"]),
        ("Use a queue instead of cron", ["Use a queue"], ["cron"]),
        ("Replace Redis with SQLite", ["SQLite"], ["Redis"]),
        ("Move from Travis to Buildkite", ["Buildkite"], ["Travis"]),
        ("Drop cron in favour of timers", ["timers"], ["Drop cron"]),
        ("Telemetry is forbidden", [], ["Telemetry"]),
        ("No telemetry, ads or tracking; logs stay local", ["logs stay local"], ["telemetry, ads or tracking"]),
        ("No cache, we read the file", ["we read the file"], ["cache"]),
        ("We don’t cache because it goes stale", ["We", "it goes stale"], ["cache"]),
        ("Never merge without review", [], ["merge without review"]),
        ("Never add `# type: ignore` comments", [], ["add # type: ignore comments"]),
        ("Use timers (not cron) on the host", ["Use timers", "on the host"], ["cron"]),
    ],
)
def test_sides(text, chosen, rejected):
    assert read_stance(text) == (tuple(chosen), tuple(rejected))


@pytest.mark.parametrize(
    "text",
    ["Send JSON over HTTP", "Not only fast", "Wait no more than a second", "We prefer to wait", "Pass `--no-cache`"],
)
def test_what_only_looks_like_a_rejection(text):
    assert read_stance(text) == ((text.replace("`", ""),), ())


def test_under_a_negative_parent_the_thing_is_rejected_and_its_reasons_choose_nothing():
    assert read_stance("A plugin API. It would double the surface.", negative=True) == ((), ("A plugin API",))


def test_a_negative_parent_does_not_turn_a_negation_back():
    assert read_stance("No plugin API", negative=True) == ((), ("plugin API",))


@pytest.mark.parametrize("text", ["", "  ", "—", "(((", "not", "replace with"])
def test_text_without_a_phrase(text):
    assert read_stance(text).rejected == ()
