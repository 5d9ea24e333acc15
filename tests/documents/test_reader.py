import pytest

from interlore_ci.documents.reader import MAX_DOCUMENT_BYTES, read_document
from interlore_ci.model.errors import UnreadableDocumentError

TEXT = "---\nstatus: accepted\n---\n# Café\n\n- We don’t poll —\n  we push.\n"
CONFLICT = "<<<<<<< HEAD\nUse a queue.\n=======\nUse cron.\n>>>>>>> topic\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end_gives_the_clean_result(encoding, line_end):
    clean = read_document("a.md", TEXT.encode())
    assert (clean.document.status, clean.blocks[1].text) == ("accepted", "We don’t poll — we push.")
    assert read_document("a.md", TEXT.replace("\n", line_end).encode(encoding)) == clean


def test_one_stray_byte_does_not_garble_a_utf8_file():
    assert read_document("a.md", "# Café déjà\n\n".encode() + b"x\xff").document.title == "Café déjà"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        pytest.param(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary", id="binary"),
        pytest.param(TEXT.encode("utf-16-le"), "UTF-16 with a byte order mark", id="utf-16-le without a mark"),
        pytest.param(TEXT.encode("utf-16-be"), "UTF-16 with a byte order mark", id="utf-16-be without a mark"),
        pytest.param(b"version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 9\n", "LFS pointer", id="lfs"),
        pytest.param(b"a" * (MAX_DOCUMENT_BYTES + 1), "2 MB", id="large"),
        pytest.param(b">" * 100_000, "nested more than 50", id="quotes"),
        pytest.param(b"- " * 100_000 + b"x", "nested more than 50", id="lists"),
    ],
)
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(UnreadableDocumentError, match=cause):
        read_document("a.md", data)


def test_both_sides_of_a_merge_conflict_are_read_with_a_warning():
    parsed = read_document("a.md", f"# Jobs\n\n{CONFLICT}".encode())
    assert [(block.kind, block.line, block.text) for block in parsed.blocks[1:]] == [
        ("paragraph", 4, "Use a queue."),
        ("paragraph", 6, "Use cron."),
    ]
    assert "merge conflict markers from line 3" in parsed.warnings[0].message


def test_a_conflict_shown_in_a_code_block_is_no_conflict():
    assert read_document("a.md", f"```\n{CONFLICT}```\n".encode()).warnings == ()
