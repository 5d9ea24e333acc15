import pytest

from interlore_ci.documents.decisions import extract_facts
from interlore_ci.documents.reader import read_document

RESTRUCTURED = """\
.. _queue:

=====
Queue
=====

:Status: Accepted
:Date: 2024-03-15
:Supersedes: `ADR 1 <0001-cron.rst>`_

Decisions
---------

#. **One queue.** Jobs go to ``main``,
   not to cron.

   * a detail

.. interlore: exception agreed for the pilot

.. code-block:: python

   decision = "We will not read this."

Notes
-----

For example::

    We will not read this either.
"""
ASCIIDOC = """\
= Queue
:status: Accepted
:date: 2024-03-15
:supersedes: xref:0001-cron.adoc[ADR 1]

== Decisions

// a comment
. *One queue.* Jobs go to `main`,
not to cron.
.. a detail

// interlore: exception agreed for the pilot

[source,python]
----
decision = "We will not read this."
----

////
We will not read this either.
////
"""


@pytest.mark.parametrize(("extension", "text", "line"), [("rst", RESTRUCTURED, 14), ("adoc", ASCIIDOC, 9)])
def test_a_record_reads_as_it_would_in_markdown(extension, text, line):
    facts = extract_facts(read_document(f"adr/0002-queue.{extension}", text.encode()))
    document, (decision,) = facts.document, facts.decisions
    assert (document.title, document.status, document.date) == ("Queue", "accepted", "2024-03-15")
    assert document.supersedes == (f"0001-cron.{extension}", "ADR 1")
    assert decision.text == "One queue. Jobs go to `main`, not to cron."
    assert (decision.place.line, decision.place.end_line) == (line, line + 1)
    assert (decision.headings, decision.exception) == (("Queue", "Decisions"), "agreed for the pilot")


@pytest.mark.parametrize(
    ("extension", "text", "line"),
    [
        (
            "rst",
            "+-------+-------+\n| Topic | Choice|\n+=======+=======+\n| Jobs  | One   |\n|       | queue |\n+---+\n",
            4,
        ),
        ("rst", "===== =========\nTopic Choice\n===== =========\nJobs  One queue\n===== =========\n", 4),
        ("rst", ".. list-table::\n\n   * - Topic\n     - Choice\n   * - Jobs\n     - One\n       queue\n", 5),
        ("adoc", '[cols="1,1"]\n|===\n|Topic |Choice\n\n|Jobs\n|One\nqueue\n|===\n', 5),
    ],
)
def test_tables(extension, text, line):
    (row,) = read_document(f"a.{extension}", text.encode()).blocks
    assert (row.columns, row.cells, row.line) == (("Topic", "Choice"), ("Jobs", "One queue"), line)


def test_a_no_break_space_is_a_space():
    (block,) = read_document("a.rst", "#.\xa0One queue.".encode()).blocks
    assert (block.kind, block.text) == ("item", "One queue.")


def test_indented_restructured_text_is_prose_not_code():
    blocks = read_document("a.rst", b"Intro.\n\n    * one\n    * two\n\n.. note::\n\n    Mind this.\n").blocks
    assert [(block.kind, block.level, block.text) for block in blocks[1:]] == [
        ("item", 1, "one"),
        ("item", 1, "two"),
        ("paragraph", 0, "Mind this."),
    ]
