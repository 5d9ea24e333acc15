"""Some editors save an accent as a character of its own."""

from types import SimpleNamespace
from unicodedata import normalize

from interlore_ci.documents import reader

PLAN = "docs/plans/usage.md"
TEXT = "# Usage\n\n**Decision:** We will add telemetry to the résumé page of Caféno rather than the naïve log.\n"
PRINCIPLES = "# Principles\n\n- No telemetry.\n- Never rewrite the café kernel.\n"
RULES = """\
version: 1
rules:
  - path: PHILOSOPHY.md
    quotes: [Never rewrite the café kernel.]
    triggers: [[[new core]]]
"""


def test_both_forms_give_the_same_findings(repo):
    repo.commit({"PHILOSOPHY.md": PRINCIPLES})
    repo.write({PLAN: TEXT})
    composed = repo.shown("check", PLAN)
    repo.write({PLAN: normalize("NFD", repo.read(PLAN))})
    assert composed and repo.shown("check", PLAN) == composed


def test_a_rule_saved_in_that_form_still_finds_its_principle(repo):
    repo.commit({"PHILOSOPHY.md": normalize("NFD", PRINCIPLES), ".interlore/rules.yaml": normalize("NFD", RULES)})
    repo.write({PLAN: "# Core\n\n**Decision:** We will write a new core.\n"})
    assert repo.shown("check", PLAN)


def test_an_answer_to_a_finding_that_was_read_in_that_form_still_holds(repo, monkeypatch, tmp_path):
    repo.commit({"PHILOSOPHY.md": PRINCIPLES, PLAN: normalize("NFD", TEXT)})
    [composed] = repo.shown("check", PLAN)
    with monkeypatch.context() as patched:
        patched.setattr(reader, "unicodedata", SimpleNamespace(normalize=lambda form, text: text))
        repo.commit({PLAN: repo.read(PLAN) + "\n"})
        answered = repo.run("reject", f"{PLAN}:3", "Agreed", "--cache-dir", tmp_path / "earlier")
    repo.commit({PLAN: repo.read(PLAN) + "\n"})
    assert composed["id"] not in answered.stdout and not repo.shown("check", PLAN)
