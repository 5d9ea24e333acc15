import pytest

from interlore_ci.detectors.principles import principles_without_rule
from interlore_ci.detectors.rules.binding import fires
from tests.support.drift import baseline_of, rule_for, shown

QUOTE = "Change the system in **small** steps that can each be [undone](docs/undo.md), and never all at once."
PRINCIPLES = f"# Philosophy\n\n- Logs are plain.\n- {QUOTE}\n"
BARE = rule_for(QUOTE, (("migration", "cutover"), ("big-bang", "in one commit", "flag day")), unless=("pre-release",))
TAUGHT = BARE._replace(
    violations=("Do a big-bang migration.", "Finish the cutover in one commit.", "Hold a flag day for the cutover."),
    allowed=("Revert a failed migration in one commit.", "Migrate one table at a time."),
)


@pytest.mark.parametrize("rule", [BARE, TAUGHT, TAUGHT._replace(violations=TAUGHT.violations[:1], allowed=())])
@pytest.mark.parametrize(
    ("decision", "expected"),
    [
        ("Run the migrations in one commit.", True),
        ("The billing cutover is a big bang.", True),
        ("Run the migration table by table.", False),
        ("A staged migration, not a big-bang one.", False),
        ("We will never do a big-bang migration.", False),
        ("Stage it, because a big-bang migration is risky.", False),
        ("The pre-release gets a big-bang migration.", False),
        ("Do a big-bang migration instead of waiting for a pre-release.", True),
    ],
)
def test_triggers_with_any_number_of_examples(rule, decision, expected):
    findings = shown(decision, baseline_of(PRINCIPLES, [rule]))
    assert [(f.detector, f.against.line) for f in findings] == [("rule", 4)] * expected
    assert fires(rule, decision) is expected


def test_a_hit_that_reads_like_an_allowed_example_is_silent():
    decision = "Revert the failed migration in one commit."
    assert fires(BARE, decision)
    assert not fires(TAUGHT, decision)


def test_removing_a_thing_counts_only_where_the_trigger_is_about_removing():
    assert not fires(rule_for(QUOTE, (("cron",),)), "Remove cron.")
    assert fires(rule_for(QUOTE, (("remove", "drop"), ("rollback script",))), "Remove the rollback script.")


def test_a_phrase_with_a_negation_matches_what_is_turned_down():
    rule = rule_for(QUOTE, (("no rollback",),), violations=("Ship with no rollback.",))
    assert fires(rule, "Ship without a rollback.")
    assert not fires(rule, "Ship with a rollback.")


def test_paths_limit_a_rule():
    baseline = baseline_of(PRINCIPLES, [BARE._replace(paths=("docs/adr/**",))])
    assert shown("Do a big-bang migration.", baseline, "docs/adr/0003-db.md")
    assert shown("Do a big-bang migration.", baseline, "docs/plans/db.md") == []


def test_a_rules_exception_also_holds_against_the_wording_of_its_principle():
    decision = "We will use GraphQL in the partner portal."
    rule = rule_for("No GraphQL.", (("apollo",),), unless=("partner portal",))
    assert shown(decision, baseline_of("No GraphQL."))
    assert shown(decision, baseline_of("No GraphQL.", [rule])) == []


@pytest.mark.parametrize(
    "edited",
    [
        "## Pace\n\nChange the system in small\nsteps that can each be undone,\nand never all at once.",
        "1. Change the product in small steps that can each be undone, and never all at once.",
        "- Change the system in small, safe steps that can each be undone, and never all at once. Really.",
    ],
)
def test_a_quote_is_found_again_after_a_small_edit(edited):
    baseline = baseline_of(f"# Philosophy\n\n{edited}\n", [BARE])
    assert (baseline.rules, baseline.stale, baseline.warnings) == ((BARE,), (), ())
    assert shown("Do a big-bang migration.", baseline)


@pytest.mark.parametrize(
    "edited",
    [
        "Ship whatever is ready on Friday.",
        "Change the system in small steps that can each be undone, and sometimes all at once.",
        f"<!-- {QUOTE} -->",
    ],
)
def test_a_rule_whose_quote_is_gone_or_reversed_is_stale_and_off(edited):
    baseline = baseline_of(f"# Philosophy\n\n{edited}\n", [BARE])
    assert (baseline.rules, baseline.stale) == ((), (BARE,))
    (warning,) = baseline.warnings
    assert warning.path == ".interlore/rules.yaml"
    assert "Change the system" in warning.message
    assert shown("Do a big-bang migration.", baseline) == []


def test_a_rule_follows_its_file_when_that_moves():
    (finding,) = shown("Do a big-bang migration.", baseline_of(PRINCIPLES, [BARE], path="docs/PRINCIPLES.md"))
    assert finding.against.path == "docs/PRINCIPLES.md"


def test_a_rule_stays_on_while_one_of_its_quotes_stands():
    rule = BARE._replace(quotes=("This restatement was deleted long ago.", QUOTE))
    assert baseline_of(PRINCIPLES, [rule]).rules == (rule,)


def test_principles_without_a_rule_are_given_once_each():
    baseline = baseline_of(f"{PRINCIPLES}- No telemetry.\n- Logs are always plain.\n", [BARE])
    assert [p.text for p in principles_without_rule(baseline)] == ["Logs are plain.", "No telemetry."]
