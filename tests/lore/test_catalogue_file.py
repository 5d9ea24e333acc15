import re

import pytest

from interlore_ci.lore.catalogue.lesson_writer import prose
from interlore_ci.lore.catalogue.reader import parse_catalogue
from interlore_ci.lore.catalogue.writer import catalogue_text
from interlore_ci.lore.values import Archived, Interval, Link
from interlore_ci.model.errors import BadFileError
from tests.support.lore import CATALOG, TODAY
from tests.support.repo import PROJECT

RELEASED = (PROJECT / "tests/fixtures/release-0.1" / CATALOG).read_bytes()


def without_memory(text):
    return re.sub(r"(?s)<!-- interlore lore .*?-->", "", text)


def test_the_catalogue_of_release_0_1_opens_whole():
    file = parse_catalogue(CATALOG, RELEASED)
    lessons = {lesson.id: lesson for lesson in file.catalogue.lessons}
    assert (len(lessons), len(file.catalogue.seen)) == (7, 9)
    pooling, incident = lessons["APP-HEURISTIC-001"], lessons["INFRA-FAILURE-001"]
    assert (pooling.level, pooling.held, pooling.agents) == ("PATTERN", True, ("Gear", "Bolt"))
    assert (pooling.evidence[0].path, pooling.evidence[0].key) == (".agents/gear.md", "266d1e7c")
    assert (incident.question, incident.evidence[0].incident.severity) == ("Is renewal automatic now?", "SEV-2")
    assert incident.evidence[0].validity == (Interval("2026-01-12"),)
    assert lessons["PERF-ANTI-001"].related == (Link("contradicts", "PERF-HEURISTIC-001"),)
    assert lessons["APP-HEURISTIC-002"].archived == Archived("2026-06-15", "Reminders were retired.")
    rewritten = catalogue_text(file, file.catalogue, file.updated)
    assert without_memory(rewritten) == without_memory(RELEASED.decode())
    assert parse_catalogue(CATALOG, rewritten.encode()).catalogue == file.catalogue


def test_the_manuals_example_and_a_bare_archive_note_are_a_catalogue():
    manual = (PROJECT / "docs/lore.md").read_text(encoding="utf-8")
    example = re.search(r"```md\n(# METAPATTERNS.*?)```", manual, re.DOTALL)[1]
    note = "### APP-ANTI-007: Old advice (Archived: 2025-01-01)\n\n**Reason:** Gone.\n"
    file = parse_catalogue(CATALOG, f"{example}\n## Archive\n\n{note}".encode())
    assert [(lesson.id, len(lesson.evidence)) for lesson in file.catalogue.active] == [("PERF-HEURISTIC-001", 1)]
    text = catalogue_text(file, file.catalogue, TODAY)
    assert text.endswith(note)
    assert "issued: APP-ANTI-007 PERF-HEURISTIC-001" in text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_encodings_read_the_same(encoding):
    saved = RELEASED.decode().replace("\n", "\r\n").encode(encoding)
    assert parse_catalogue(CATALOG, saved).catalogue == parse_catalogue(CATALOG, RELEASED).catalogue


def test_bytes_that_a_rewrite_would_lose_are_an_error():
    with pytest.raises(BadFileError, match=r"METAPATTERNS\.md:3: .* not text"):
        parse_catalogue(CATALOG, RELEASED.replace(b"Lessons from", b"Lessons \xff from"))


def test_code_can_be_copied_from_the_catalogue_and_a_name_in_prose_stays_no_mention():
    assert prose("Ask @ops about `@cache`.") == "Ask @\u200bops about `@cache`."
