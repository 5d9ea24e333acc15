import pickle

import pytest

from interlore_ci.detectors.drift import find_drift
from interlore_ci.ladder.identity import same_finding
from interlore_ci.model.document import Decision, Document, Place, Stance
from interlore_ci.model.finding import MODERATE
from tests.support.drift import PLAN, baseline_of, drift_in, rule_for, shown

RESTATED = "# P\n\n- No GraphQL gateway.\n- Logs are plain.\n- Never run a GraphQL gateway at the edge.\n"
DECISION = "We will add a GraphQL gateway for the dashboard."


def test_a_restated_principle_gives_one_finding_that_says_what_it_is():
    (finding,) = drift_in(DECISION, baseline_of(RESTATED))
    assert (finding.type, finding.place[:3], finding.against[:3]) == ("drift", (PLAN, 3, 3), ("PHILOSOPHY.md", 3, 3))
    assert finding.work_keys == ("sync",)
    assert "No GraphQL gateway." in finding.summary
    assert "plain commitment" in finding.signals
    assert not finding.security


def test_the_signature_survives_a_new_rule():
    rule = rule_for("Never run a GraphQL gateway at the edge.", (("graphql",),), violations=("Talk to GraphQL.",))
    decision = "The dashboard talks to a GraphQL gateway."
    (before,), (after,) = (shown(decision, baseline_of(RESTATED, rules)) for rules in ((), (rule,)))
    assert (before.detector, after.detector) == ("forbidden", "rule")
    assert before.signature == after.signature


def test_the_signature_survives_rewording_and_a_new_reason():
    baseline = baseline_of(RESTATED)
    (first,) = shown(f"{DECISION[:-1]}, because mobile clients overfetch badly on slow hotel links.", baseline)
    (second,) = shown("The dashboard gets a GraphQL gateway, since typed schemas document themselves.", baseline)
    assert same_finding(second.signature, first.signature)


def decision_of(text, **fields):
    return Decision(Place(PLAN, 1, 1, text), text, Stance((text,), ()), **fields)


def test_the_authors_exception_is_carried_over():
    decision = decision_of(DECISION, exception="a partner requires it")
    (finding,) = find_drift(Document(PLAN, "plan"), [decision], [], baseline_of(RESTATED))
    assert finding.exception == "a partner requires it"


def test_breaking_a_security_principle_is_marked():
    (finding,) = shown("We will commit the API key to the repository.", baseline_of("Never commit secrets."))
    assert finding.security


def test_a_near_miss_is_listed_but_not_shown():
    rule = rule_for("Logs are plain.", (("protobuf",),), unless=("audit trail",))
    (finding,) = drift_in("We will write the audit trail as protobuf.", baseline_of(RESTATED, [rule]))
    assert finding.confidence < MODERATE
    assert "the rule's exception" in finding.signals


@pytest.mark.parametrize("text", ["", "—", "the", "no", "drop", "(" * 5000, "no GraphQL or " * 5000, "不使用遥测"])
def test_odd_text_on_either_side_is_no_conflict(text):
    baseline = baseline_of(f"- {text}\n- Never {text}.\n- Logs are plain.\n")
    findings = find_drift(Document(PLAN, "plan"), [decision_of(text)], [], baseline_of(RESTATED))
    findings += find_drift(Document(PLAN, "plan"), [decision_of("Sort by name.")], [], baseline)
    assert [finding for finding in findings if finding.confidence >= MODERATE] == []


def test_a_baseline_from_the_index_finds_the_same():
    baseline = baseline_of(RESTATED + "- No telemetry.\n")
    body = f"{DECISION}\n\nWe will add telemetry."
    assert drift_in(body, pickle.loads(pickle.dumps(baseline))) == drift_in(body, baseline) != []
