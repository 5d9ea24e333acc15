"""Which side of a decision a trigger matches, and what a rule's hit is weighed by."""

from interlore_ci.detectors.rules.binding import fires
from tests.support.drift import baseline_of, rule_for, shown

QUOTE = "Originals are kept for good."
KEEP = rule_for(
    QUOTE,
    (("original", "negative", "raw scan"), ("delete", "purge", "erase")),
    violations=("Delete the raw scan after conversion.", "Purge originals each month.", "Erase old negatives."),
    allowed=("Delete the thumbnails each month.", "Move originals to cold storage."),
)
BASELINE = baseline_of(QUOTE, [KEEP])


def test_the_topic_alone_is_not_enough():
    assert shown("We will show the raw scan beside its transcript.", BASELINE) == []
    assert shown("We will move originals to cold storage.", BASELINE) == []


def test_not_doing_the_forbidden_thing_gives_nothing_up():
    assert shown("We will not delete originals.", BASELINE) == []
    assert shown("We will never edit originals.", BASELINE) == []


def test_a_trigger_may_be_about_what_the_product_refuses():
    rule = rule_for("Any draft can be saved.", (("reject", "refuse"), ("empty draft",)))
    assert fires(rule, "The editor rejects an empty draft.")
    assert not fires(rule, "The editor has no empty draft.")


def test_the_purpose_of_a_choice_is_on_its_chosen_side():
    rule = rule_for("Settings are TOML.", (("yaml",), ("settings",)))
    assert fires(rule, "We chose YAML over TOML for the settings.")
    assert not fires(rule, "We chose TOML over YAML for the settings.")


def test_an_exception_named_only_in_a_result_excuses_nothing():
    rule = KEEP._replace(unless=("backup",))
    assert fires(rule, "We will purge originals each month, which halves the backup.")
    assert not fires(rule, "We will purge originals from the backup each month.")


def test_putting_the_thing_where_the_principle_wants_it_counts_against_a_hit():
    quote = "Tax tables belong in country packs."
    rule = rule_for(quote, (("tax table",),), violations=("Add a tax table to the core.",))
    baseline = baseline_of(quote, [rule])
    (loose,) = shown("A tax table for Norway goes in the engine.", baseline)
    placed = shown("A tax table for Norway goes in a country pack.", baseline)
    assert all(finding.confidence < loose.confidence for finding in placed)
