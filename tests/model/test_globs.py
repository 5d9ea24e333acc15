import pytest

from interlore_ci.model.config import matches


@pytest.mark.parametrize(
    ("glob", "inside", "outside"),
    [
        ("docs/*.md", "docs/a.md", "docs/old/a.md"),
        ("**/*.md", "a.md", "a.rst"),
        ("*/**/*.md", "a/b/c.md", "c.md"),
        ("docs/**.md", "docs/a/b.md", "docs/a/b.rst"),
        ("./docs/", "docs/a/b.md", "docs2/a.md"),
        ("docs/**", "docs/a/b.md", "a/docs/b.md"),
        ("docs\\plans", "docs/plans/a.md", "docs/a.md"),
        ("adr/[0-9]?-*.md", "adr/01-a.md", "adr/a1-a.md"),
        ("[!a]*.md", "b.md", "a.md"),
        ("c++ (old)/a.md", "c++ (old)/a.md", "c (old)/a.md"),
    ],
)
def test_globs(glob, inside, outside):
    assert matches(inside, (glob,)) and not matches(outside, (glob,))
