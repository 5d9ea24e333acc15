from interlore_ci.model.document import Place
from interlore_ci.model.finding import Evidence
from interlore_ci.report.timeline import Scale


def evidence(*pairs):
    return [Evidence(Place("a.md", 1, 1, ""), item, None, day) for item, day in pairs]


def test_a_work_item_is_one_dot_on_its_first_day():
    scale = Scale(["2026-01-01", None, "2026-01-21"])
    dated = [("a", "2026-01-21"), ("a", None), ("a", "2026-01-06"), ("b", "2026-01-06"), ("c", "2026-01-21")]
    lane = scale.lane(evidence(*dated, ("d", None)))
    assert [(dot.percent, dot.work_items) for dot in lane.dots] == [(25, 2), (100, 1)]
    assert lane.dots[0].radius > lane.dots[1].radius
    assert (lane.work_items, lane.undated) == (4, 1)
    assert scale.ticks[::2] == [(0, "2026-01-01"), (50, "2026-01-11"), (100, "2026-01-21")]


def test_one_day_or_none():
    assert Scale(["2026-01-01"]).ticks == [(50, "2026-01-01")]
    assert Scale([None]).ticks == []
