import json

import jsonschema
import pytest
import yaml

from interlore_ci.model.config import Config, Exemption
from interlore_ci.model.errors import BadFileError
from interlore_ci.repo.config import parse_config
from interlore_ci.text.word_lists import package_text
from tests.support.texts import PHILOSOPHY, TELEMETRY, plan

FULL = """\
version: 1
sources: ["notes/**/*.md"]
principles: handbook/café.md
exclude: [notes/old]
judge_exclude: notes/hr
standing: [accepted, proposed]
issues_per_week: 1
exceptions:
  - {paths: [notes/labs], reason: experiments}
"""
SCHEMA = json.loads(package_text("repo/config.schema.json"))


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_setting_however_it_is_saved(codec):
    exceptions = (Exemption(("notes/labs",), "experiments"),)
    expected = Config(
        ("notes/**/*.md",),
        ("handbook/café.md",),
        ("notes/old",),
        ("notes/hr",),
        ("accepted", "proposed"),
        exceptions,
        1,
    )
    assert parse_config("c.yaml", FULL.replace("\n", "\r\n").encode(codec)) == expected


@pytest.mark.parametrize(
    "typed",
    [
        FULL.replace("\n  - ", "\n\t- "),
        FULL.replace(": ", ":\xa0"),
        FULL.replace("sources", "Sources").replace("accepted", "ACCEPTED"),
        FULL.replace(": 1", ': "1"'),
        f"```yaml\n{FULL}```\n",
    ],
    ids=["tabs", "no-break spaces", "letter case", "quoted numbers", "fenced"],
)
def test_however_it_is_typed(typed):
    assert parse_config("c.yaml", typed.encode()) == parse_config("c.yaml", FULL.encode())


def test_a_config_under_the_other_extension_is_a_warning(repo):
    repo.stage({".interlore/config.yml": FULL})
    assert "rename it to .interlore/config.yaml" in repo.run("check").stderr


def test_an_empty_file_and_an_empty_key_mean_the_defaults():
    assert parse_config("c.yaml", b"# nothing\n") == parse_config("c.yaml", b"sources:\n") == Config()
    assert parse_config("c.yaml", b"principles: []").principles == ()


def test_the_published_schema_agrees_with_the_reader():
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    jsonschema.validate(yaml.safe_load(FULL), SCHEMA)
    assert set(SCHEMA["properties"]) - {"version"} == set(Config._fields)


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 9))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("exclude: []\nsorces: []", "c.yaml:2: unknown key 'sorces'; the nearest known one is 'sources'"),
        ("sorces:", "c.yaml:1: unknown key 'sorces'"),
        ("lore:\n  multipliers:\n    a: 1\n    a.b: x", "c.yaml:4: lore.multipliers.a.b must be a number"),
        ("exclude: ' '", "c.yaml:1: exclude must not be empty"),
        ("lore:\n  catlog: x", "c.yaml:2: unknown key 'lore.catlog'; the nearest known one is 'catalog'"),
        ("sources:\n  - a\n  - 3", "c.yaml:3: an entry of sources must be text"),
        ("issues_per_week: yes", "c.yaml:1: issues_per_week must be a whole number"),
        ("issues_per_week: -1", "must be at least 0"),
        ("exceptions:\n  - paths: [a]", "c.yaml:2: an entry of exceptions needs 'reason'"),
        ("Sources:\n\t- a\n\t- 3", "c.yaml:3: an entry of sources must be text"),
        ("sources:\n  - **/*.md", "c.yaml:2: not valid YAML: a value that starts with * needs quotes"),
        ("sources: [a]\nsources: [b]", "c.yaml:2: not valid YAML: the key 'sources' is there twice"),
        ("sources: !!python/object/apply:os.getcwd []", "c.yaml:1: not valid YAML"),
        ("sources: " + "[" * 50_000, "nest"),
        ("sources: " + "[" * 40 + "]" * 40, "nested more than 40 levels"),
        (ALIAS_BOMB, "aliases expand"),
        ("sources: &a [*a]", "aliases expand"),
    ],
    ids=lambda value: value[:24],
)
def test_a_broken_config_names_the_line_and_the_cause(content, message):
    with pytest.raises(BadFileError) as error:
        parse_config("c.yaml", content.encode())
    assert message in str(error.value)


def test_the_config_replaces_and_narrows_discovery(repo):
    documents = ("notes/a/b.md", "notes/old/c.md", "notes/template.md", "docs/plans/d.md")
    repo.stage({".interlore/config.yaml": FULL, "handbook/café.md": PHILOSOPHY})
    repo.stage(dict.fromkeys(documents, plan(TELEMETRY)))
    assert [(f["path"], f["against"]["path"]) for f in repo.shown()] == [("notes/a/b.md", "handbook/café.md")]


def test_a_broken_config_stops_a_command_but_never_a_commit(repo):
    repo.stage({".interlore/config.yaml": "sorces: []", "docs/plans/a.md": plan(TELEMETRY)})
    for command in ("check", "scan", "decisions"):
        assert ".interlore/config.yaml:1: unknown key" in repo.run(command, code=2).stderr
    assert len(repo.run("check", "--hook").stderr.splitlines()) == 1


def test_a_principles_file_that_is_not_there_is_a_warning(repo):
    repo.stage({".interlore/config.yaml": "principles: [TENETS.md]", "docs/plans/a.md": plan(TELEMETRY)})
    assert [warning["path"] for warning in repo.json("check")["warnings"]] == ["TENETS.md"]
