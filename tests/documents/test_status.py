import pytest

from interlore_ci.documents.reader import read_document


def record(text, path="docs/adr/0002-queue.md"):
    return read_document(path, f"{text}\n\n## Context\n\nJobs pile up.\n".encode()).document


@pytest.mark.parametrize(
    "layout",
    [
        "# Queue\n\n## Status\n\n{}",
        "---\nstatus: {}\n---\n# Queue",
        '+++\nstatus = "{}"\n+++\n# Queue',
        "# Queue\n\n**Status:** {}",
        "# Queue\n\n**Status**:\t{}",
        "# Queue\n\n**Date:** 2024-03-15 | **Status:** {}",
        "# Queue\n\nDate: 2024-03-15\nSTATUS: {}",
        "# Queue\n\nDate: 2024-03-15 Status: {}",
        "# Queue\n\n* Status: {}",
        "# Queue\n\n## Status: {}",
        "# Queue\n\n| Field | Value |\n|-|-|\n| Status | {} |",
        "# Queue\n\n| Status | Date |\n|-|-|\n| {} | 2024-03-15 |",
        "# Queue\n\n## Status\n\n![{}](https://example.com/badge/status.svg)",
        "---\ntags: [queues, {}]\n---\n# Queue",
        "# [{}] Queue",
        "# Queue\n\n## Status (revised)\n\n{}",
        "# Queue\n\nStatus as of 2024-03-15: {}",
        "# Queue\n\n<table>\n<tr><td> Status </td><td> {} </td></tr>\n<tr><td> Date </td><td> 2024 </td></tr></table>",
    ],
)
@pytest.mark.parametrize("status", ["Accepted", "Superseded"])
def test_layouts(layout, status):
    assert record(layout.format(status)).status == status.lower()


@pytest.mark.parametrize(
    ("value", "status"),
    [
        ("✅ Accepted", "accepted"),
        ("Accepted (by vote) & implemented", "accepted"),
        ("Accepted. The old queue is\nsuperseded by this record.", "accepted"),
        ("Accepted, and the old format is now\nsuperseded.", "accepted"),
        ("Accepted. ADR 1 is superseded by ADR 2.", "accepted"),
        ("Accepted\n\nSupersedes [1. Cron](0001-cron.md)", "accepted"),
        ("superseded-in-part", "accepted"),
        ("Accepted\n\nPartially superseded by ADR 9", "accepted"),
        ("Proposed 2024-01-02\n\nAccepted 2024-02-03", "accepted"),
        ("Accepted\n\nSuperceded by [9. Streams](0009-streams.md)", "superseded"),
        ("Implemented. Superseded by ADR-009.", "superseded"),
        ("~~Accepted~~ Deprecated", "deprecated"),
        ("moot", "deprecated"),
        ("Withdrawn", "rejected"),
        ("Not accepted", "rejected"),
        ("Not yet approved", "proposed"),
        ("In review", "proposed"),
        ("on hold", "proposed"),
        ("Proposed | Accepted | Rejected | Superseded", "unknown"),
        ("Accepted [Proposed, Accepted, Rejected, Superseded]", "accepted"),
        ("No longer relevant", "deprecated"),
        ("Ready for implementation", "proposed"),
        ("Purple", "unknown"),
    ],
)
def test_wordings(value, status):
    assert record(f"# Queue\n\n## Status\n\n{value}").status == status


def test_a_notice_or_field_elsewhere_ends_an_accepted_record():
    assert record("# Queue\n\n> This ADR has been superseded by ADR 9.\n\nStatus: Accepted").status == "superseded"
    assert record("---\nstatus: accepted\nsuperseded_by: 0009\n---\n# Queue").status == "superseded"
    assert record("---\nstatus: accepted\nsuperseded_by: none\n---\n# Queue").status == "accepted"


def test_the_folder_gives_a_status_only_where_the_record_has_none():
    assert record("# Queue", "adr/rejected/0002-queue.md").status == "rejected"
    assert record("# Queue\n\nStatus: Accepted", "adr/proposed/0002-queue.md").status == "accepted"


def test_an_example_in_code_is_no_status():
    assert record("# Queue\n\n```\nstatus: rejected\n```").status == "unknown"


@pytest.mark.parametrize(
    ("text", "supersedes"),
    [
        ("## Status\n\nAccepted\n\nSupercedes [1. Cron](0001-cron.md#top)", ("0001-cron.md", "1")),
        ("**Supersedes:** ADR-0001", ("ADR-0001",)),
        ("This ADR supersedes ADR 1 and ADR 3.", ("ADR 1", "ADR 3")),
        ("**Supersedes:** none", ()),
        ("## Status\n\nSuperceded by [9. Streams](0009-streams.md)", ()),
        ("## Status\n\nAccepted. ADR 9 supersedes ADR 1.", ()),
        ("This ADR supersedes some aspects of ADR 1.", ()),
        ("Status: Accepted; supersedes ADR-0001 Decisions 2 and 3", ()),
        ("Supersedes decision 2 of ADR-0001.", ()),
        ("Supersedes ADR-0001 §3.", ()),
        ("Supersedes ADR-0001, D2.", ()),
        ("Supersedes ADR-0001 (the backup clause).", ()),
        ("Supersedes ADR-0001's retry limit.", ()),
        ("Supersedes ADR-0001 for uploads.", ()),
        ("Supersedes the retry limit from ADR-0006 (which ADR-0033 relaxed).", ()),
        ("Supersedes ADR-0006 (which ADR-0033 relaxed).", ("ADR-0006",)),
        ("Supersedes ADR-0006, which ADR-0033 relaxed.", ("ADR-0006",)),
        ("Supersedes ADR-0006 and builds on ADR-0033.", ("ADR-0006",)),
        ("Supersedes ADR-0006 and ADR-0033 section 2.", ("ADR-0006",)),
        ("Supersedes ADR-0006: Use cron for jobs", ("ADR-0006",)),
    ],
)
def test_what_a_record_replaces(text, supersedes):
    assert record(f"# Queue\n\n{text}").supersedes == supersedes


@pytest.mark.parametrize(
    "text",
    [
        "**Status**: Accepted, **SHIPPED**\n**Date**: 2024-03-15",
        "Created date: 2024-03-15",
        "<table>\n<tr><td> Status </td><td> Draft </td></tr>\n<tr><td> Created </td><td> 2024-03-15 </td></tr></table>",
    ],
)
def test_the_date_beside_a_status(text):
    assert record(f"# Queue\n\n{text}").date == "2024-03-15"


@pytest.mark.parametrize(
    "text",
    [
        "- Status: accepted\n- Superseded by: none",
        "- Status: accepted\n- Superseded by:",
        "- Status: accepted\n- **Superseded by:** —",
        "- Status: accepted\n- Superseded by: (not yet)",
        "- Status: accepted\n- Superseded by: ADR-NNNN",
        "## Status\n\nAccepted\n\nSuperseded by: N/A",
        "## Status\n\n- [ ] Proposed\n- [x] Accepted\n- [ ] Superseded by ADR 9",
        "Status: [ ] Proposed [x] Accepted [ ] Superseded",
        "Status: ☐ Proposed ☑ Accepted ☐ Superseded",
        "Status: Accepted. Decision 2 is superseded by ADR 9.",
        "Status: Accepted; §3 superseded by ADR 9",
        "Status: Superseded by ADR 9 (section 3 only)",
        "- Status: accepted\n- Superseded by: ADR 9 (in part)",
    ],
)
def test_a_record_that_is_not_superseded_whole_stands(text):
    assert record(f"# Queue\n\n{text}").status == "accepted"


@pytest.mark.parametrize(
    "text",
    [
        "## Status\n\n- [ ] Accepted\n- [x] Superseded",
        "Status: Superseded by [ADR 9: Split the page in sections](9.md)",
    ],
)
def test_a_ticked_box_or_a_named_successor_ends_a_record(text):
    assert record(f"# Queue\n\n{text}").status == "superseded"


@pytest.mark.parametrize(
    ("opening", "status"),
    [
        ("> **Superseded — do not follow.** ADR-005 took its place.", "superseded"),
        ("> ⚠️ **DEPRECATED**: this record is kept for history.", "deprecated"),
        ("**This decision was withdrawn in March.**", "rejected"),
        ("_This ADR no longer applies._", "deprecated"),
        ("> [!WARNING]\n> This ADR is obsolete.", "deprecated"),
        ('!!! warning "Superseded"\n\n    See ADR 9.', "superseded"),
        (":::danger Superseded by ADR 9\nDo not follow.\n:::", "superseded"),
        ("**DEPRECATED** in favour of ADR 5", "deprecated"),
        ("> **Superseded** See ADR 5", "superseded"),
        ("> **Withdrawn** (2025-03-01): we stay on cron.", "rejected"),
        ("## ⚠️ Superseded\n\nSee ADR 5.", "superseded"),
        ("![][b]\n\n[b]: https://img.example.com/badge/ADR-rejected-red?style=flat-square", "rejected"),
        ("## Status\n\nRejected (2025-01), Accepted (2026-02)", "accepted"),
        ("Status: Accepted\n\nSuperseded by: ADR-0000", "accepted"),
        ("!!! deprecated", "deprecated"),
        ("Status: Accepted\n\n**Rejected:** Redis, which needs a server.", "accepted"),
        ("Status: Accepted\n\nDeprecated endpoints stay for a year.", "accepted"),
        ("Status: Accepted\n\n> **Superseded in part.** See ADR 9.", "accepted"),
        ("![status-rejected](https://img.example.com/badge/status-rejected-red.svg)", "rejected"),
        ("[![Status](https://img.example.com/badge/Status-Superseded%20by%20ADR--9-red)](9.md)", "superseded"),
        ("![Accepted](https://img.example.com/static/v1?label=status&message=deprecated)", "deprecated"),
        ('<img alt="Status: rejected" src="status.svg">', "rejected"),
        ("![Rejected requests by hour](chart.png)", "unknown"),
        ("## Status\n\n- [ ] Proposed\n- [x] Accepted\n- [ ] Superseded", "accepted"),
        ("Status: [x] Proposed [x] Accepted [ ] Rejected", "accepted"),
        ("Status: ⬜ Rejected ✅ Accepted", "accepted"),
        ("## Status\n\nRejected 2025-01-03\n\nAccepted 2026-02-01", "accepted"),
        ("## Status\n\nRejected 2025-01-03\nAccepted 2026-02-01", "accepted"),
        ("## Status\n\n- 2026-02-01: Accepted\n- 2025-01-03: Rejected", "accepted"),
        ("## Status\n\n- 2026-02-01: Deprecated\n- 2025-01-03: Accepted", "deprecated"),
        (
            "## Status history\n\n| Date | Status |\n|-|-|\n| 2025-01-03 | Rejected |\n| 2026-02-01 | Accepted |",
            "accepted",
        ),
        ("## Status\n\nAccepted 2025-01-03\n\nSuperseded by ADR 9", "superseded"),
        ("Status: Proposed → Rejected → Accepted", "accepted"),
        ("Status: Rejected, then accepted", "accepted"),
        ("**Status:** Substituída por ADR-005", "superseded"),
        ("**Status:** Substitui\u0301da por ADR-005", "superseded"),
        ("**Status:** Parcialmente substituída por ADR-005", "accepted"),
        ("## Situação\n\nRejeitada", "rejected"),
        ("Status: Não aprovado", "rejected"),
        ("Status: Aceita\n\nSubstituída por: nenhuma", "accepted"),
        ("## Status {#status}\n\nSuperseded", "superseded"),
        ("Status: Accepted\n\n- Superseded by: N/A", "accepted"),
        ("Status: Accepted\n\n- Superseded by:", "accepted"),
        ("Status: Accepted\n\n- **Superseded by:** —", "accepted"),
        ("Status: Accepted\n\n- Superseded by: {link to the new record}", "accepted"),
        ("Status: Accepted\n\n## Superseded by\n\nThis record has not been replaced.", "accepted"),
    ],
)
def test_notices_badges_boxes_histories_and_languages(opening, status):
    assert record(f"# Queue\n\n{opening}").status == status


@pytest.mark.parametrize(
    "header",
    [
        '{\n  "title": "Queue",\n  "extra": {"a": 1},\n  "status": "superseded"\n}',
        '{"status": "superseded"}',
        '{\n  "status": "superseded",\n}',
        ';;;\n"status": "superseded"\n;;;',
        '---json\n{"status": "superseded"}\n---',
        '---\n{\n  "status": "superseded"\n}\n---',
    ],
)
def test_json_front_matter(header):
    parsed = read_document("docs/adr/0002-queue.md", f"{header}\n\n# Queue\n".encode())
    assert parsed.document.status == "superseded"
    assert [block.line for block in parsed.blocks] == [header.count("\n") + 3]


@pytest.mark.parametrize(("value", "count"), [("Purple", 1), ("Accepted", 0), ("TBD", 0), ("Proposed | Accepted", 0)])
def test_a_status_that_cannot_be_read_is_named_in_a_warning(value, count):
    warnings = read_document("docs/adr/0002-queue.md", f"# Queue\n\nStatus: {value}\n".encode()).warnings
    assert [f"'{value}'" in warning.message for warning in warnings] == [True] * count
