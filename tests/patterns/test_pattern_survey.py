import pytest

from interlore_ci.model.finding import HIGH, MODERATE, Addition
from interlore_ci.patterns import find_patterns, pattern_finding
from tests.support.patterns import BACKGROUND, CATALOGUE, baseline_of, decided, patterns_of, proposals_of, surveyed

FEATURES = ["billing", "search", "export", "import", "login", "mail", "sync", "backup"]


def each(statement, count=3):
    return decided(*(statement.format(feature) for feature in FEATURES[:count]))


OPEN = each("The {} hook fails open.")
CLOSED = each("The {} gate fails closed.")


@pytest.mark.parametrize(
    ("statement", "source", "words"),
    [
        ("The {} hook fails open.", "catalogue", "Fail open"),
        ("Fail open.", "catalogue", "Fail open"),
        ("SQLite over Postgres for {}.", "catalogue", "SQLite"),
        ("We chose Redis over Memcached for {}.", "stated", "Prefer Redis over Memcached."),
        ("We will use Kafka for {}.", "repeated", "Use Kafka"),
        ("All {} amounts are stored in whole cents.", "repeated", "amounts are stored in whole cents."),
    ],
)
def test_three_plans_over_a_month_give_one_draft(statement, source, words):
    (pattern,) = patterns_of(each(statement))
    finding = pattern_finding(pattern, "PRINCIPLES.md")
    assert (pattern.classification, pattern.unique_decisions, pattern.source) == ("established", 3, source)
    assert words in pattern.proposed_text
    assert finding.confidence >= HIGH
    assert finding.addition == Addition("PRINCIPLES.md", "New Section", pattern.proposed_text)
    assert len({finding.place.path, *(place.path for place in finding.evidence)}) == 3


@pytest.mark.parametrize(("bodies", "days_apart"), [(OPEN[:2], 30), (OPEN, 6)])
def test_two_work_items_or_a_short_burst_are_proposed_but_not_drafted(bodies, days_apart):
    (pattern,) = patterns_of(bodies, days_apart=days_apart)
    finding = pattern_finding(pattern, "PHILOSOPHY.md")
    assert pattern.classification == "emerging"
    assert MODERATE <= finding.confidence < HIGH and finding.addition is None


def test_one_work_item_is_nascent_however_many_documents_it_has():
    (pattern,) = patterns_of(OPEN, work_item="one")
    assert (pattern.classification, pattern.unique_decisions, len(pattern.evidence)) == ("nascent", 1, 3)
    assert pattern_finding(pattern, "PHILOSOPHY.md").confidence < MODERATE


def test_without_dates_nothing_is_established():
    documents = [surveyed(body, number)._replace(date=None) for number, body in enumerate(OPEN)]
    assert find_patterns(documents, baseline_of(""), CATALOGUE)[0].classification == "emerging"


def test_passing_mentions_are_listed_and_not_proposed():
    (pattern,) = patterns_of([f"{BACKGROUND}\n\n## Task 1\n\n- [ ] Fail-open {name} path" for name in FEATURES])
    assert pattern.unique_decisions == 8 and pattern.confidence < MODERATE


def test_every_work_item_is_counted_and_only_a_short_list_cites_a_document_twice():
    def survey(count):
        tasks = "- [ ] Fail-open path {0}\n- [ ] Fail-open test {0}"
        (pattern,) = patterns_of([f"{BACKGROUND}\n\n## Task 1\n\n{tasks.format(number)}" for number in range(count)])
        return pattern.unique_decisions, len(pattern.evidence)

    assert [survey(5), survey(50)] == [(5, 10), (50, 50)]


def test_a_few_decisions_outrank_any_number_of_mentions():
    mentions = [f"{BACKGROUND}\n\n## Task 1\n\n- [ ] Append-only log {number}" for number in range(80)]
    assert patterns_of(mentions + each("The {} hook fails open.", 5))[0].chosen_pole == "fail open"


def test_both_poles_recurring_is_one_tension():
    leading, lesser = patterns_of(each("The {} hook fails open.", 4) + CLOSED[:2])
    assert (leading.chosen_pole, lesser.chosen_pole) == ("fail open", "fail closed")
    assert leading.confidence >= MODERATE > lesser.confidence
    assert '"fail closed"' in leading.proposed_text and leading.opposed == lesser.evidence
    assert pattern_finding(leading, "PHILOSOPHY.md").addition is None


def test_one_exception_in_five_still_allows_a_draft():
    (pattern,) = proposals_of(each("The {} hook fails open.", 4) + CLOSED[:1])
    assert "fail closed" not in pattern.proposed_text
    assert pattern_finding(pattern, "PHILOSOPHY.md").addition


def test_a_stated_axis_keeps_its_name_whichever_side_leads():
    (tabs,), (spaces,) = (
        proposals_of(each(f"Use {one} for {{}}.")) for one in ("tabs over spaces", "spaces over tabs")
    )
    assert tabs.tradeoff_axis == spaces.tradeoff_axis
    assert (tabs.chosen_pole, spaces.chosen_pole) == ("tabs", "spaces")


def test_opposite_decisions_in_the_same_words_are_not_one_choice():
    rule = "{} write the nightly billing report totals to stdout."
    assert proposals_of(decided(rule.format("Always"), rule.format("Always")))
    assert not proposals_of(decided(rule.format("Always"), rule.format("Never")))


@pytest.mark.parametrize("line", ["Follow the existing conventions.", "Always ask the release manager."])
def test_a_template_line_is_no_pattern(line):
    bodies = [f"## Key decisions\n\n- {line}\n- Call it {name}." for name in FEATURES]
    assert proposals_of(bodies[:3])
    assert not [pattern for pattern in patterns_of(bodies) if pattern.unique_decisions > 1]


def test_a_documents_only_decision_is_no_template_line():
    (pattern,) = proposals_of(decided("Hooks fail open.") * 8)
    assert pattern.unique_decisions == 8


def test_the_clearest_evidence_and_the_strongest_pattern_come_first():
    bodies = [
        *each("Writes to {} are append-only.", 2),
        *OPEN,
        *decided("Fail open, not fail closed.", "No telemetry."),
    ]
    patterns = patterns_of(bodies)
    assert [pattern.unique_decisions for pattern in patterns] == [4, 2, 1]
    assert "not fail closed" in patterns[0].evidence[0].place.excerpt


def test_the_order_of_the_documents_does_not_matter():
    documents = [surveyed(body, number, days_apart=0) for number, body in enumerate(OPEN + CLOSED)]
    forward, backward = (find_patterns(order, baseline_of(""), CATALOGUE) for order in (documents, documents[::-1]))
    assert forward == backward
