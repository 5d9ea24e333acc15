"""Seeded property tests over the whole way from bytes to decisions."""

import textwrap

from hypothesis import given, settings
from hypothesis import strategies as st

from interlore_ci.documents.decisions import extract_facts
from interlore_ci.documents.reader import read_document
from interlore_ci.model.errors import UnreadableDocumentError

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=300)
PIECES = [
    *("\n", "\n\n", " ", "    ", "\t", "# ", "### ", "- ", "1. ", "- [ ] ", "> ", "|", "|-|-|\n", "**", "`", "```\n"),
    *(
        "---\n",
        "+++\n",
        "====\n",
        "|===\n",
        "+--+\n",
        ".. ",
        "::",
        ":a: ",
        "* - ",
        "//",
        "{",
        "[",
        "](x)",
        "~~",
        "<br>",
    ),
    *(
        "Decision",
        "Key Decisions",
        "Status",
        "Date",
        "Options",
        "Alternatives",
        "Non-goals",
        "Option A",
        ": ",
        ". ",
        "?",
    ),
    *("We will use X, not Y", "Superseded by 2", "Supersedes", "Exception: ", "<!-- interlore: exception", "-->"),
    *("Alignment:", "2024-02-30", "<<<<<<< a\n", "\n>>>>>>> b\n", "決定", "é", "²", "\u2028", "\x0c"),
]
SENTENCES = [
    "We will keep `one queue` for all jobs.",
    "Today cron starts them, e.g. at night.",
    "**Push, not poll.**",
    "Use [a file](a.md) rather than a broker, because it is small.",
    "**Decision:** Option B.",
    "Deliberate exception: it is only a pilot.",
]


@SEEDED
@given(
    st.lists(st.sampled_from(PIECES), max_size=60).map(lambda pieces: "".join(pieces).encode()) | st.binary(),
    st.sampled_from(["docs/adr/1.md", "docs/plans/a.md", "a.rst", "a.adoc"]),
)
def test_no_document_raises_and_places_lie_within_it(data, path):
    try:
        facts = extract_facts(read_document(path, data))
    except UnreadableDocumentError:
        return
    for found in (*facts.decisions, *facts.remarks):
        assert 1 <= found.place.line <= found.place.end_line <= data.count(b"\n") + data.count(b"\r") + 1


@SEEDED
@given(
    st.sampled_from(["Key Decisions", "Design", "Non-goals"]),
    st.sampled_from(["", "- "]),
    st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=4),
    st.integers(12, 80),
)
def test_rewrapping_changes_no_decision(heading, bullet, sentences, width):
    def read(paragraph):
        decisions = extract_facts(read_document("a.md", f"## {heading}\n\n{paragraph}\n".encode())).decisions
        return [(decision.text, decision.stance, decision.exception) for decision in decisions]

    wrapped = textwrap.fill(
        " ".join(sentences), width, initial_indent=bullet, subsequent_indent=" " * len(bullet), break_long_words=False
    )
    assert read(wrapped) == read(bullet + "  ".join(sentences))
