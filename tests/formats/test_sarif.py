import json

from interlore_ci.formats.sarif import findings_sarif
from interlore_ci.model.document import Notice, Place
from interlore_ci.model.finding import Candidate, Cause, Finding, Signature

CANDIDATE = Candidate(
    type="drift",
    detector="rule",
    place=Place("docs/plans/café plan.md", 4, 5, "Rewrite the parser."),
    against=Place("PHILOSOPHY.md", 9, 9, "Never rewrite."),
    confidence=0.9,
    signature=Signature("drift", ("rewrit",), (), ("never",)),
    summary="It chooses a rewrite.",
    missing_proof="that the principle covers the parser",
)
FINDING = Finding(CANDIDATE, "0a1b2c3d", "issue", "digest", Cause.HIGH_CONFIDENCE)


def results(*findings):
    return findings_sarif(findings, [])["runs"][0]["results"]


def test_a_result_cites_both_places_and_keeps_its_id():
    (result,) = results(FINDING)

    cited = result["locations"][0]["physicalLocation"]
    assert cited["artifactLocation"]["uri"] == "docs/plans/caf%C3%A9%20plan.md"
    assert cited["region"] == {"startLine": 4, "endLine": 5, "snippet": {"text": "Rewrite the parser."}}
    assert result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 9
    assert 'PHILOSOPHY.md:9 says: "Never rewrite."' in result["message"]["text"]
    assert result["partialFingerprints"] == {"interloreFinding/v1": "0a1b2c3d", "primaryLocationLineHash": "0a1b2c3d:1"}
    assert result["message"]["text"].endswith("](1).")


def test_only_confident_conflicts_are_warnings_and_silent_findings_are_left_out():
    pattern = FINDING._replace(candidate=CANDIDATE._replace(type="emerging", against=None))

    shown = results(FINDING, FINDING._replace(level="digest"), pattern, FINDING._replace(level="silent", rung="silent"))

    assert [result["level"] for result in shown] == ["warning", "note", "note"]


def test_quoted_text_makes_no_link_or_placeholder():
    (result,) = results(
        FINDING._replace(candidate=CANDIDATE._replace(summary="Use [this](https://example.com) for {0}."))
    )

    assert result["message"]["text"].startswith(r"Use \[this\](https://example.com) for {{0}}.")


def test_security_text_is_withheld():
    assert "rewrite" not in json.dumps(results(FINDING._replace(candidate=CANDIDATE._replace(security=True)))).lower()


def test_warnings_become_notifications():
    run = findings_sarif([], [Notice("a.md", "binary file"), Notice("", "shallow clone")])["runs"][0]

    notifications = run["invocations"][0]["toolExecutionNotifications"]
    assert [(n["message"]["text"], len(n["locations"])) for n in notifications] == [
        ("binary file", 1),
        ("shallow clone", 0),
    ]
