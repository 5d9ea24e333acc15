import json

import pytest

from interlore_ci.model.errors import BadFileError
from interlore_ci.model.principle import Rule
from interlore_ci.repo.rules_file import parse_rules

HEAD = "version: 1\nrules:\n  - path: PHILOSOPHY.md\n    quotes: [Small steps.]\n"
WHOLE = f"""{HEAD}    triggers:
      - [[migration, cutover], [big-bang]]
    unless: [pre-release]
    violations: [Do a big-bang migration.]
    allowed: [Migrate one table.]
    paths: ["docs/**"]
"""
RULE = Rule(
    "PHILOSOPHY.md",
    ("Small steps.",),
    ((("migration", "cutover"), ("big-bang",)),),
    ("pre-release",),
    ("Do a big-bang migration.",),
    ("Migrate one table.",),
    ("docs/**",),
)


@pytest.mark.parametrize(
    "data",
    [
        WHOLE.encode(),
        WHOLE.replace("\n", "\r\n").encode("utf-8-sig"),
        WHOLE.replace("path: ", "path: ./").encode(),
        json.dumps({"version": 1, "rules": [{k: v for k, v in RULE._asdict().items() if v}]}).encode(),
    ],
)
def test_a_whole_rule(data):
    assert parse_rules(data) == (RULE,)


def test_a_single_text_stands_for_a_list_of_one():
    (rule,) = parse_rules(f"{HEAD}    triggers: [cron, [[flag, 404], day]]\n    unless: demo\n".encode())
    assert (rule.triggers, rule.unless) == (((("cron",),), (("flag", "404"), ("day",))), ("demo",))


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "version: 1\n", "version: 1\nrules:\n", "rules: []\n"])
def test_no_rules(text):
    assert parse_rules(text.encode()) == ()


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("version: 2\n", 1, "reads version 1"),
        ("- a\n", 1, "expected a mapping"),
        ("version: 1\nrules: yes\n", 2, "must be a list"),
        (HEAD, 3, "needs 'triggers'"),
        (f"{HEAD}    trigers: [cron]\n", 5, "the nearest known one is 'triggers'"),
        (f"{HEAD}    triggers: cron\n", 5, "a list of groups"),
        (f"{HEAD}    triggers:\n      - [[a]]\n      - [a, b]\n", 7, "for either phrase"),
        (f"{HEAD}    triggers:\n      - [[a], []]\n", 6, "never match"),
        (f"{HEAD}    triggers:\n      - [[[a]]]\n", 6, "too deeply"),
        (f"{HEAD}    triggers:\n      - [[no]]\n", 6, "in quotes"),
        (f"{HEAD}    triggers:\n      - [['++']]\n", 6, "no word to match"),
        (f"{HEAD}    triggers: [cron]\n    violations:\n      - Decision: use cron\n", 7, "in quotes"),
        (f"{HEAD}    triggers: [cron]\n    allowed: ['']\n", 6, "empty"),
        (f"{HEAD}\ttriggers: [cron]\n", 5, "tab"),
    ],
)
def test_a_broken_file_names_its_line(text, line, cause):
    with pytest.raises(BadFileError, match=cause) as error:
        parse_rules(text.encode())
    assert (error.value.path, error.value.line) == (".interlore/rules.yaml", line)
