import json

import pytest

from interlore_ci.ladder.event_format import decode_event, encode_event
from interlore_ci.model.finding import Event, Signature

# As release 0.1 writes it. Every later release must read this line, and write the same one.
LINE = (
    b'{"v":1,"time":"2026-02-01T09:00:00Z","kind":"outcome","finding":"0a1b2c3d","action":"waive","detector":"rule",'
    b'"where":"comment/7","actor":"maintainer","reason":"a one-off","path":"docs/plans/a.md","work_keys":["a"],'
    b'"signature":{"type":"drift","chosen":["rewrit"],"rejected":[],"against":["never","rewrit"]},'
    b'"id":"ee3f064ff37f6f46"}'
)
EVENT = Event(
    kind="outcome",
    time="2026-02-01T09:00:00Z",
    finding="0a1b2c3d",
    action="waive",
    signature=Signature("drift", ("rewrit",), (), ("never", "rewrit")),
    detector="rule",
    where="comment/7",
    actor="maintainer",
    reason="a one-off",
    path="docs/plans/a.md",
    work_keys=("a",),
)


def test_the_first_format_is_stable():
    assert decode_event(LINE) == EVENT
    assert encode_event(EVENT) == LINE


@pytest.mark.parametrize("text", ["two\nlines\r", "決定 \u2028 é", "not utf-8 \udcff", '"\\', "\0"])
def test_any_text_stays_on_one_line_and_comes_back(text):
    event = EVENT._replace(reason=text)

    line = encode_event(event)

    assert len(line.splitlines()) == 1
    assert decode_event(line) == event
    assert json.loads(line)["id"] != json.loads(LINE)["id"]


@pytest.mark.parametrize(
    "change", [{"v": 2}, {"kind": ""}, {"time": "yesterday"}, {"time": "2026-02-01"}, {"reason": 5}, {"work_keys": "a"}]
)
def test_a_line_with_a_wrong_field_is_not_an_event(change):
    assert decode_event(json.dumps(json.loads(LINE) | change).encode()) is None


@pytest.mark.parametrize("line", [LINE[:40], b"[]", b"\xff\xfe\x00", b"[" * 100_000, b"<<<<<<< ours"], ids=len)
def test_a_damaged_line_is_not_an_event(line):
    assert decode_event(line) is None


def test_an_outcome_counts_despite_new_fields_or_a_damaged_signature():
    fields = json.loads(LINE) | {"colour": "red", "signature": {"type": "drift", "chosen": [1]}}

    assert decode_event(json.dumps(fields).encode()) == EVENT._replace(signature=None)
