"""The README and the manual say what the product does. `.ci/run` itself runs the README's two scripts."""

import re
import shlex
import shutil

import pytest

from interlore_ci.repo.config import parse_config
from interlore_ci.repo.rules_file import parse_rules
from tests.support.repo import PROJECT

PAGES = [*PROJECT.glob("*.md"), PROJECT / "benchmarks/README.md", *sorted((PROJECT / "docs").glob("*.md"))]
DRIFTING = "docs/plans/usage-insights.md"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (PROJECT / page).read_text(encoding="utf-8"), re.M | re.S)


@pytest.fixture
def example(repo):
    shutil.copytree(PROJECT / "examples/notebook", repo.root, dirs_exist_ok=True)
    drifting = repo.read(DRIFTING)
    (repo.root / DRIFTING).unlink()
    repo.commit()
    repo.stage({DRIFTING: drifting})
    return repo


def test_the_digest_in_the_readme_is_real(example):
    assert example.run("check", "--hook").stdout == blocks("README.md", "text")[0]


def test_the_commands_in_the_readme_run(example):
    lines = "".join(blocks("README.md", "sh")).splitlines()
    _, *commands = (shlex.split(line, comments=True) for line in lines)
    for program, *arguments in commands:
        assert program == "interlore" and example.run(*arguments, stdin="accept\n").stdout
    assert (example.root / "interlore-report.html").exists() and (example.root / ".git/hooks/pre-commit").exists()


def test_the_examples_of_settings_load():
    assert parse_config("config.md", blocks("docs/config.md", "yaml")[0].encode()).exceptions
    assert parse_rules(blocks("docs/judge.md", "yaml")[0].encode())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings], anchor
