import pytest

from interlore_ci.portfolio.pyro.habits import analyse
from interlore_ci.portfolio.pyro.history import Activity, Autopsy, Project, PyroHistory, Theme
from interlore_ci.portfolio.pyro.narrative import narrate
from interlore_ci.portfolio.pyro.themes import rank_themes

TODAY = "2026-06-01"


def test_ties_go_to_more_projects_then_the_latest_then_the_name():
    themes = [
        Theme("one-project", "", 4, ("a",), "2026-05-01"),
        Theme("older", "", 2, ("a", "b"), "2026-01-01"),
        Theme("zebra", "", 2, ("a", "b"), "2026-02-01"),
        Theme("aardvark", "", 2, ("a", "b"), "2026-02-01"),
    ]
    assert [theme.theme for theme in rank_themes(themes)] == ["aardvark", "zebra", "older", "one-project"]


def test_a_project_listed_twice_counts_once():
    [theme] = rank_themes([Theme("t", "", 5, ("Tide Clock", "tide-clock"))])
    assert (theme.projects, theme.cumulative) == (("Tide Clock",), 5)


@pytest.mark.parametrize(("others", "recurring"), [(("b",), ["t"]), (("b", "c"), [])])
def test_under_three_projects_every_theme_is_listed(others, recurring):
    history = PyroHistory((Theme("t", "", 3, ("a",)),), autopsies=tuple(map(Autopsy, others)))
    assert [theme.theme for theme in analyse(history, TODAY).recurring] == recurring


@pytest.mark.parametrize("lines", [500, 501])
def test_a_large_index_lists_its_dormant_themes(lines):
    themes = (Theme("ninety", "", 3, ("a",), "2026-03-03"), Theme("ninety-one", "", 3, ("a",), "2026-03-02"))
    notices = narrate(analyse(PyroHistory(themes, index_lines=lines), TODAY)).notices
    assert [notice.endswith("fast: ninety-one.") for notice in notices] == ([True] if lines == 501 else [])


def test_correlations_need_both_outcomes():
    shipped = (Project("a", "active", 4), Project("b", "active", 6), Project("c", "active", 3))
    assert analyse(PyroHistory(projects=shipped), TODAY).correlations is None
    found = analyse(PyroHistory(projects=(*shipped, Project("d", "composted", 5))), TODAY).correlations
    assert (found.shipped.projects, found.abandoned.projects) == (("a", "b"), ("d",))


def test_a_revived_project_keeps_its_own_phase():
    history = PyroHistory(projects=(Project("a", "active", 5),), autopsies=(Autopsy("a", "drift", 1),))
    assert analyse(history, TODAY).abandonment.average_completion == (85, 1)


@pytest.mark.parametrize(
    ("shipped", "abandoned", "limit"), [(20, 21, True), (20, 20, False), (None, 50, False), (20, None, False)]
)
def test_a_scope_limit_is_given_only_where_sizes_support_it(shipped, abandoned, limit):
    projects = (Project("a", "active", 4, Activity(shipped)), Project("b", "shelved", 1, Activity(abandoned)))
    first = narrate(analyse(PyroHistory((Theme("maps", "", 3, ("a",)),), projects), TODAY)).takeaways[0]
    assert "ships if it is about maps (1 of 1 shipped)" in first
    assert ("commits" in first, "within 20 commits" in first) == (limit, limit)


@pytest.mark.parametrize(("abandoned", "said"), [(3, True), (4, False)])
def test_without_a_theme_that_ships_intensity_is_the_advice(abandoned, said):
    themes = (Theme("maps", "", 4, ("a", "b")), Theme("fonts", "", abandoned, ("b",)))
    projects = (Project("a", "active", 4), Project("b", "shelved", 1))
    first = narrate(analyse(PyroHistory(themes, projects), TODAY)).takeaways[0]
    assert ("ships if it is about a theme of intensity 4 (" in first) is said
