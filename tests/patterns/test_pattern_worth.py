"""What makes a pattern worth proposing, without a judge."""

import json

import pytest

from interlore_ci.model.finding import HIGH, MODERATE
from interlore_ci.patterns.catalogue import built_in_axes
from interlore_ci.text.word_lists import word_lists
from tests.support.patterns import decided, patterns_of, proposals_of

PARTS = ("importer", "mailer", "indexer", "exporter", "scheduler", "uploader")


def test_every_truism_is_a_pole():
    marked = {pole.name for axis in built_in_axes() for pole in axis.poles if pole.truism}
    assert marked == set(word_lists("patterns/truisms")["truisms"])


def test_a_truism_stays_in_the_digest_below_what_is_particular():
    general = [f"The {part} is idempotent." for part in PARTS]
    particular = [f"The {part} fails open." for part in PARTS[:2]]
    first, second = proposals_of(decided(*general, *particular))
    assert (first.chosen_pole, second.chosen_pole) == ("fail open", "idempotent operations")
    assert MODERATE <= second.confidence < min(first.confidence, HIGH)


@pytest.mark.parametrize(
    ("sentence", "votes"),
    [
        ("Failing open in the {} is dangerous.", False),
        ("Failing open in the {} caused the outage.", False),
        ("The {} fails open, because stopping the build is worse.", True),
        ("The {} fails open when its input is wrong.", True),
    ],
)
def test_text_that_condemns_a_thing_is_no_evidence_for_it(sentence, votes):
    poles = [pattern.chosen_pole for pattern in patterns_of(decided(*map(sentence.format, PARTS[:3])))]
    assert ("fail open" in poles) is votes


def test_a_copied_paragraph_is_one_piece_of_evidence():
    paragraph = "The mailer fails open, so that an order is still taken on a day on which no receipt can be sent."
    [pattern] = [one for one in patterns_of(decided(paragraph, paragraph)) if one.chosen_pole == "fail open"]
    assert [evidence.place.path for evidence in pattern.evidence] == ["docs/plans/feature-0.md"]


@pytest.mark.parametrize("file", ["AGENTS.md", "CLAUDE.md"])
def test_what_an_agents_file_describes_is_not_novel(repo, file):
    repo.commit({f"docs/plans/{part}.md": f"# {part}\n\n**Decision:** The {part} fails open.\n" for part in PARTS})
    repo.commit({file: "# Notes\n\n## Overview\n\nThe workers in this service fail open.\n"})
    [pattern] = json.loads(repo.run("scan", "--format", "json").stdout)["patterns"]
    assert (pattern["type"], pattern["philosophy_match"]["path"]) == ("conforming", file)


def test_a_report_of_one_day_is_no_rule():
    assert proposals_of(decided("All open questions go to the design channel.") * 3)
    assert not proposals_of(decided("All open questions were settled on 2026-05-06.") * 3)


def test_a_few_cues_among_very_many_decisions_are_no_proposal():
    few = decided("Hooks fail open.", "The importer fails open.", "Metrics fail open.")
    others = decided(*(f"Shelf {n} holds crate {n * 7}." for n in range(1500)))
    assert proposals_of(few)
    assert "fail open" not in [pattern.chosen_pole for pattern in proposals_of(few + others)]
