import pytest

from interlore_ci.model.document import Decision, Document, ExtractedDocument, Place, Remark, Stance
from interlore_ci.model.finding import Evidence, Pattern
from interlore_ci.model.principle import Principle, Scope
from interlore_ci.patterns import ScannedDocument
from interlore_ci.report.support import standings

INK = Principle(Place("PHILOSOPHY.md", 1, 2, ""), "Ink over pencil. Marks must outlast their maker.", "")
MAPS = Principle(Place("PHILOSOPHY.md", 4, 4, ""), "Every map shows a printed scale.", "")


def document(path="plan.md", decisions=(), remarks=()):
    decided = [Decision(Place(path, n, n, text), text, Stance((text,), ())) for n, text in enumerate(decisions, 1)]
    noted = [Remark(Place(path, n, n, text), text, conflict) for n, (text, conflict) in enumerate(remarks, 10)]
    facts = ExtractedDocument(Document(path, "plan"), tuple(decided), tuple(noted))
    return ScannedDocument(facts.document, len(decided), None, path, None, lambda: facts)


def grounds(found):
    return {one.principle: [(tie.ground, tie.place.line) for tie in one.ties] for one in found}


def test_remarks_count_for_the_principle_that_they_name():
    remarks = [
        ("Follows ink over pencil, as the ledger of a harbour office should.", False),
        ("The pocket map has no printed scale.", True),
        ("The map may be late.", True),
    ]
    found = standings([INK, MAPS], [document(remarks=remarks)], [], [])
    assert grounds(found) == {INK: [("alignment", 10)], MAPS: [("conflict", 11)]}
    assert [standing.opposing for standing in found] == [[], []]


def test_likeness_alone_is_neither_for_nor_against():
    [found] = standings([MAPS], [document(decisions=["Drop the printed scale from the map.", "Use ink."])], [], [])
    assert ([tie.place.line for tie in found.on("similar")], found.supporting, found.opposing) == ([1], [], [])


def test_a_principle_covers_only_its_folder():
    documents = [document(path, [MAPS.text]) for path in ("atlas/plan.md", "web/plan.md")]
    [found] = standings([MAPS._replace(scope=Scope("atlas/"))], documents, [], [])
    assert [tie.place.path for tie in found.ties] == ["atlas/plan.md"]


@pytest.mark.parametrize(("kind", "same", "other"), [("conforming", 1, 2), ("drift", 2, 1)])
def test_a_pattern_puts_each_pole_on_its_side_of_a_restated_principle(kind, same, other):
    again = Principle(Place("PHILOSOPHY.md", 8, 9, ""), "Use ink.", "", restates=INK.text)
    first, second = ((Evidence(Place("plan.md", line, line, ""), "", None, None),) for line in (1, 2))
    pattern = Pattern("a vs b", "a", kind, "emerging", 2, first, second, "", "", Place("PHILOSOPHY.md", 9, 9, ""))
    assert grounds(standings([INK, again], [], [pattern], [])) == {INK: [("same side", same), ("other side", other)]}
