import json
import re

import pytest
import yaml

from interlore_ci.model.principle import Rule
from interlore_ci.repo.rules_file import parse_rules, parse_skipped
from interlore_ci.rules.writer import edit_rules
from tests.support.judge import completion
from tests.support.texts import PHILOSOPHY, plan

FILE = ".interlore/rules.yaml"
BUNDLE = "We will bundle a whole quarter of features into one grand launch."
SMALL_RELEASES = {
    "triggers": [[["release", "launch"], ["bundle", "grand", "once a year"]]],
    "violations": [BUNDLE, "We release once a year."],
    "allowed": ["We release each fix on its own."],
}


def reply_to(prompt, **changes):
    labels = re.findall(r'^(P[0-9a-f]{5}) "(.*)"$', prompt, re.MULTILINE)
    rules = [{"principles": [name], **SMALL_RELEASES, **changes} for name, text in labels if "release" in text]
    return {"rules": rules, "skipped": [name for name, text in labels if "release" not in text]}


def paste(project, *flags, code=0, **changes):
    reply = reply_to(project.run("rules", "prompt").stdout, **changes)
    text = f"Here you are:\n```json\n{json.dumps(reply, indent=1)}\n```\nAnything else?"
    return project.run("rules", "import", *flags, stdin=text, code=code).stdout


def test_one_paste_gives_rules_that_find_drift(project):
    project.stage({"docs/plans/launch.md": plan(BUNDLE)})
    assert project.shown() == [] and "Principles with no rule: 3 of 3" in project.run("status").stdout
    assert "Added 1 rule to .interlore/rules.yaml; 2 need none." in paste(project)
    project.stage({})
    (finding,) = project.shown()
    assert (finding["detector"], finding["against"]["line"]) == ("rule", 10)
    assert "1 rule in force: 0 failing, 0 noisy; 0 stale; 0 principles" in project.run("rules", "check").stdout
    assert "no rule" not in project.run("status").stdout and project.run("rules", "prompt").stdout == ""


def test_compile_asks_only_about_new_and_changed_principles_and_keeps_edits(project, judge):
    judge.replies = [lambda request: completion(reply_to(request["messages"][0]["content"]))]
    project.run("rules", "compile", **judge.env)
    edited = project.read(FILE).replace("grand", "grand, mega", 1).replace("rules:\n", "rules:\n  # ours\n")
    project.write({FILE: edited})
    project.run("rules", "compile", **judge.env)
    assert len(judge.requests) == 1 and project.read(FILE) == edited
    project.write({"PHILOSOPHY.md": PHILOSOPHY + "- Never announce a release on a Friday.\n"})
    project.run("rules", "compile", **judge.env)
    assert len(re.findall("^P[0-9a-f]{5} ", judge.prompts[1], re.MULTILINE)) == 1
    assert project.read(FILE).startswith(edited.partition("skipped:")[0])
    assert len(yaml.safe_load(project.read(FILE))["rules"]) == 2


def test_compile_without_a_judge_says_what_to_do(project):
    assert "interlore rules prompt" in project.run("rules", "compile", code=2).stderr


def test_a_stale_rule_is_named_and_removed_only_on_request(project):
    paste(project)
    project.write({"PHILOSOPHY.md": PHILOSOPHY.replace("Keep every release small.", "Never release without notes.")})
    assert "stale: the principles no longer say" in project.run("rules", "check", code=1).stdout
    assert "Stale rules, which are off: 1" in project.run("status").stdout
    assert "once a year" in project.run("rules", "prompt").stdout
    assert "removed 1 stale" in paste(project, "--prune")
    assert [rule.quotes for rule in parse_rules(project.read(FILE).encode())] == [("Never release without notes.",)]


def test_check_names_failing_and_noisy_rules(project):
    paste(project, violations=[BUNDLE, "We ship all of it at Christmas."])
    assert "misses its violation" in project.run("rules", "check", code=1).stdout
    project.write({f"docs/plans/{name}.md": plan(BUNDLE) for name in ("app", "site", "api")})
    assert not project.json("rules", "check", code=1)["rules"][0]["noisy"]
    project.write({"docs/plans/desktop.md": plan(BUNDLE)})
    assert "noisy: the rule for PHILOSOPHY.md:10" in project.run("rules", "check", code=1).stdout


def test_a_failing_rule_is_mended_unless_a_person_got_there_first(project):
    christmas = "We ship all of it at Christmas."
    paste(project, violations=[BUNDLE, christmas])
    prompt = project.run("rules", "prompt", "--mend").stdout
    assert f'"misses": ["{christmas}"]' in prompt
    mended = {"replaces": re.search(r"R[0-9a-f]{5}", prompt)[0], **SMALL_RELEASES}
    failing = project.read(FILE)
    project.write({FILE: failing.replace("grand,", "grand, mega,")})
    project.run("rules", "import", stdin=json.dumps({"rules": [mended]}), code=2)
    project.write({FILE: failing})
    project.run("rules", "import", stdin=json.dumps({"rules": [mended]}))
    assert "1 rule in force: 0 failing" in project.run("rules", "check").stdout


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"triggers": []}, "a rule needs 'triggers'"),
        ({"principles": ["P00000"]}, "names no principle"),
        ({"quotes": ["Words that nobody wrote down here."], "path": "PHILOSOPHY.md"}, "quotes are not in"),
        ({"violations": ["Paint it blue."]}, "fires on none of its own violations"),
    ],
)
def test_an_unsound_rule_is_not_added(project, changes, cause):
    assert cause in paste(project, **changes)
    assert parse_rules(project.read(FILE).encode()) == ()


def test_a_reply_that_was_cut_off_changes_nothing(project):
    error = project.run("rules", "import", stdin='{"rules": [{"principles": ["P1', code=2).stderr
    assert "standard input" in error and "cut off" in error and not (project.root / FILE).exists()


def test_a_reply_may_be_a_rules_file(project):
    rule = {"path": "PHILOSOPHY.md", "quotes": ["Keep every release small."], **SMALL_RELEASES}
    project.write({"reply.yaml": yaml.safe_dump({"version": 1, "rules": [rule]})})
    assert project.json("rules", "import", "reply.yaml")["added"] == 1
    assert "has a rule already" in project.run("rules", "import", "reply.yaml", code=2).stdout


OLD = Rule("P.md", ("Old.",), ((("a",),),))
NEW = Rule("P.md", ("No: 'yes' #1", "[x]"), ((("no", "a, b"), ("1.10",)), (("c",),)), ("on",), ("v",), ("w",))


@pytest.mark.parametrize(
    "before",
    [
        "# note\nrules:\n- path: P.md\n  quotes: [Old.]\n  triggers: [[[a]]]  # note\n\n# note\nversion: 1",
        "# note\r\nskipped: []\r\nrules:\r\n    - {path: P.md, quotes: [Old.], triggers: [a]}\r\n",
        '{"version": 1, "rules": [{"path": "P.md", "quotes": ["Old."], "triggers": [[["a"]]]}]}',
    ],
)
def test_editing_keeps_rules_and_comments_in_any_layout(before):
    after = edit_rules(before.encode(), [NEW], ["Be kind: always."], ())
    assert parse_rules(after) == (OLD, NEW) and parse_skipped(after) == ("Be kind: always.",)
    assert after.count(b"# note") == before.count("# note")
    assert parse_rules(edit_rules(after, [], [], {0})) == (NEW,)


COMMENTED = """\
version: 1
rules:
  # above 0
  - path: P.md
    quotes: [Zero.]
    triggers: [[[a]]]

  # above 1
  - path: P.md
    quotes: [One.]
    triggers:
      - - [b]
  # above 2
  - path: P.md
    triggers: [c]
    quotes:
      - Two.

# above skipped
skipped:
  - Be kind.
"""


@pytest.mark.parametrize("added", [[], [NEW]])
@pytest.mark.parametrize("dropped", [(), (0,), (1,), (2,), (0, 1), (1, 2), (0, 2), (0, 1, 2)])
def test_a_comment_stays_above_the_entry_that_it_was_written_for(dropped, added):
    after = edit_rules(COMMENTED.encode(), added, [], dropped).decode()
    kept = [number for number in range(3) if number not in dropped]
    before = parse_rules(COMMENTED.encode())
    assert list(parse_rules(after.encode())) == [before[number] for number in kept] + added
    assert after.count("# above") == 4 and "# above skipped\nskipped:" in after
    for number in kept:
        assert f"  # above {number}\n  - path: P.md" in after
    if not dropped and not added:
        assert after == COMMENTED
