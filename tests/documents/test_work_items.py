from itertools import permutations

import pytest

from interlore_ci.documents.metadata import join_work_items
from interlore_ci.documents.reader import read_document


def document(path, text=""):
    return read_document(path, text.encode()).document


@pytest.mark.parametrize(
    ("text", "ticket"),
    [
        ("---\nbead: App-4nl\n---\n", "app-4nl"),
        ("# Search\n\n**Bead:** ab-x7.2.1 (F2) | **Sprint:** ab-y8\n", "ab-x7.2.1"),
        ("# Search\n\nJira: [PAY-12](https://example.com/browse/PAY-12)\n", "pay-12"),
        ("# Search\n\nIssue: https://example.com/a/b/issues/12\n", "#12"),
        ("---\nbead: none\n---\n", None),
        ("# Search\n\n**Bead:** <bead_id>\n", None),
        ("# Search\n\n**Issue:** The index is slow.\n", None),
    ],
)
def test_ticket(text, ticket):
    assert document("docs/plans/a.md", text).ticket == ticket


@pytest.mark.parametrize(
    "paths",
    [
        ("docs/brainstorms/2026-01-05-fast-search-brainstorm.md", "docs/plans/2026-01-09-Fast_Search-plan.md"),
        ("specs/001-search/spec.md", "specs/001-search/contracts/api.md"),
        ("openspec/changes/archive/2026-01-05-search/design.md", "openspec/changes/search/specs/cli/spec.md"),
    ],
)
def test_the_documents_of_one_feature_are_one_work_item(paths):
    assert len(set(join_work_items(map(document, paths)).values())) == 1


@pytest.mark.parametrize(
    "paths",
    [
        ("docs/adr/0002-queue.md", "docs/adr/0002-cache.md"),
        ("docs/adr/2024-03-15-queue.md", "docs/adr/2025-01-02-queue.md"),
        ("docs/plans/очередь.md", "docs/plans/缓存.md"),
        ("specs/001-search/plan.md", "specs/002-export/plan.md"),
    ],
)
def test_others_stay_apart(paths):
    assert len(set(join_work_items(map(document, paths)).values())) == 2


def test_tickets_and_names_chain_in_any_order():
    documents = [
        document("docs/brainstorms/search.md"),
        document("docs/prds/search.md", "Bead: zz-1"),
        document("docs/plans/indexing.md", "Bead: ZZ-1"),
    ]
    assert {item for order in permutations(documents) for item in join_work_items(order).values()} == {"zz-1"}
