import subprocess
import sys

import pytest

from interlore_ci.documents.front_matter import split_front_matter
from interlore_ci.documents.reader import read_document


def test_values_stay_as_typed_and_lines_keep_their_numbers():
    fields, body, problem = split_front_matter(
        "---\nid: 0010\ncontent: x\non: yes\n1: one\nTags:\n  - a\n  - 'b'\ntitle: \"A: b\" # why\n---\nBody\n"
    )
    assert fields == {"id": "0010", "content": "x", "on": "yes", "1": "one", "tags": "a, b", "title": "A: b"}
    assert (body.split("\n").index("Body"), problem) == (10, "")


def test_yaml_syntax_is_read_by_the_yaml_parser():
    fields = split_front_matter("---\ntitle: >\n  Two\n  lines\nmeta:\n  status: draft\ncontent: x\n---\n").fields
    assert fields == {"title": "Two lines", "status": "draft", "content": "x"}


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("title: Queues: a history", "front matter on line 3"),
        ("date: {{date}}", "front matter on line 3"),
        ("date: 2026-02-30", "'2026-02-30' is not a date"),
        ("status: rejected", "'status' is there twice"),
        ("x: " + "{a: " * 60, "nested more than"),
    ],
)
def test_a_bad_field_is_a_warning_and_the_rest_is_kept(line, warning):
    parsed = read_document("docs/adr/1.md", f"---\nstatus: accepted\n{line}\n---\nBody text.\n".encode())
    assert (parsed.document.status, parsed.document.date) == ("accepted", None)
    assert [block.text for block in parsed.blocks] == ["Body text."]
    assert [(notice.path, warning in notice.message) for notice in parsed.warnings] == [("docs/adr/1.md", True)]


@pytest.mark.parametrize("prose", ["We keep one queue.", "Note: we keep one queue.", "- one queue", "One\ntwo\nk: v"])
def test_prose_between_two_rules_is_body_text(prose):
    text = f"---\n{prose}\n\n---\n"
    assert split_front_matter(text) == ({}, text, "")


def test_a_document_without_front_matter_does_not_load_yaml():
    script = (
        "import sys; from interlore_ci.documents.reader import read_document;"
        "print(read_document('a.md', b'Bead: x-1\\n').document.ticket, 'yaml' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "x-1 False\n"


@pytest.mark.parametrize("line", ["globs: *.ts, {a,b}.py", "ticket: #12", "title: It's #12", "replaces: [One](1.md)"])
def test_values_that_people_leave_unquoted_are_read_whole(line):
    key, value = line.split(": ")
    assert split_front_matter(f"---\n{line}\n---\n") == ({key: value}, "\n\n\n", "")


def test_toml_front_matter():
    assert split_front_matter('+++\ntitle = "A"\ndate = 2026-01-05\n+++\n').fields == {
        "title": "A",
        "date": "2026-01-05",
    }
