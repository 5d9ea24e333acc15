"""What is posted fits GitHub's limit, and no word of a document can act in it."""

import random
import re
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from interlore_ci.bot.markers import Marker, compose, read_marker
from interlore_ci.bot.texts import Digest, digest_text, finding_text, title
from interlore_ci.formats.escaping import BREAK, code_span, escape_markdown, escape_terminal
from interlore_ci.formats.markdown import Links, findings_markdown
from interlore_ci.model.document import Notice, Place
from interlore_ci.model.finding import Addition, Candidate, Cause, Finding, Signature
from interlore_ci.model.result import CheckResult, Counts
from tests.support.fake_github_project import PHILOSOPHY, drifting

LINKS = Links("https://git.example.com/o/r", "a" * 40, "b" * 40)
PIECES = [*"`\\|*_[]()<>!#@&~$:-=+/. \n\r1x", "``", "@name", "#12", "GH-3", "<b>", "![i](u)", "https://a.example"]
PIECES += ["www.a.example", "<!--", "-->", "##[", "::", "&#64;", "\x1b[2J", "\u202e", "1. ", "\u2028"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join).filter(escape_terminal)
ACTIVE = re.compile(r"@\w|##\[|<!--|^\s*::|[\x1b\u202e]", re.MULTILINE)


def finding(text, number=0, **changes):
    place = Place(f"docs/{text}.md", 1, 2, text)
    plain = Candidate("drift", "stance", place, place, 0.9, Signature("drift", (text,), (), ()), text, text)
    return Finding(plain._replace(**changes), f"{number:08x}", "issue", "digest", Cause.EXCEPTION, text, text)


def tokens(markdown):
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    return [token for block in blocks for token in block.children or [block]]


@given(TEXTS)
@settings(derandomize=True, deadline=None, database=None, max_examples=300)
def test_text_and_quotes_show_what_they_say_and_do_nothing(text):
    for render, kind in ((escape_markdown, "text"), (code_span, "code_inline")):
        _, token, _ = tokens(render(text))
        assert (token.type, token.content.replace(BREAK, "")) == (kind, escape_terminal(text).replace(BREAK, ""))
        assert not ACTIVE.search(token.content)
    assert not re.search(r"#\d|GH-\d|://|www\.", escape_markdown(text))
    cells = tokens(f"| a | b |\n| - | - |\n| {code_span(text, in_table=True)} | end |")
    assert [token.type for token in cells if token.content][-2:] == ["code_inline", "text"]


@pytest.mark.parametrize("rung", ["digest", "human"])
def test_every_field_of_every_post_is_inert(rung):
    text = "x`` @name #12 <img src=x> ![i](u) [l](https://a.example) <!-- m -->\n::error::##[group]"
    fields = dict.fromkeys(("needs_person", "judge_note"), text)
    full = finding(text, **fields, evidence=(finding(text).place,), addition=Addition(text, text, text))._replace(
        rung=rung
    )
    both = [full, finding(text, 1, waived_by_change=text)]
    summary = findings_markdown(CheckResult(both, Counts(), 0, [Notice(text, text)]), LINKS, steps=[text])
    for markdown in (digest_text(Digest(both), LINKS), finding_text(full, LINKS), summary):
        assert not ACTIVE.search(markdown)
        for token in tokens(markdown):
            assert token.type not in ("image", "html_block")
            assert token.type != "html_inline" or token.content in ("<sub>", "</sub>")
            assert token.type != "link_open" or token.attrs["href"].startswith(LINKS.web_url)
            assert token.type != "text" or not re.search(r"#\d|://", token.content)
    assert not ACTIVE.search(title(full))
    assert "#12" not in title(full)


def test_a_digest_puts_decisions_first_and_patterns_last():
    findings = [finding("a", 1, type="emerging"), finding("b", 2), finding("c", 3)._replace(rung="human")]
    headings = re.findall("#### ([A-Za-z ]+) ", digest_text(Digest(findings, on_pull=False), LINKS))
    assert headings == ["Needs a decision", "Drift", "Pattern"]


def test_a_finding_in_two_documents_takes_one_place_in_a_digest():
    text = digest_text(Digest([finding("prd", 1), finding("plan", 1)]), LINKS)
    assert "interlore: 1 finding" in text
    assert "Also in [`docs/plan.md:1`]" in text


def noise(seed):
    return "".join(random.Random(seed).choices("абвгдежзийклмнопрст<>`", k=1500))


def test_a_huge_digest_fits_and_counts_the_rest():
    findings = [finding(noise(number), number) for number in range(300)]
    draw = partial(digest_text, Digest(findings))
    _, body = compose(Marker("digest", findings, gone=findings), draw, LINKS)
    assert len(body) <= 65_536
    assert f"And {300 - body.count('#### ')} more findings" in body
    marker = read_marker(body)
    assert marker.findings
    assert len(marker.findings) + marker.unlisted == 300


def test_huge_evidence_fits_and_the_rest_is_counted():
    many = finding("text", evidence=tuple(finding(noise(number)).place for number in range(200)))
    _, body = compose(Marker("issue", [many]), partial(finding_text, many), LINKS)
    assert len(body) <= 65_536
    assert f"And {200 - body.count('- In ')} more." in body


def test_a_marker_counts_only_at_the_very_start():
    marker, body = compose(Marker("reply", reply_to=7), lambda _: "text", LINKS)
    assert read_marker(body).reply_to == 7
    assert read_marker(body).fingerprint == marker.fingerprint
    assert read_marker(f"> {body}") is None


@pytest.mark.parametrize("command", [("check",), ("scan", "--dry-run")])
def test_markdown_for_other_ci_systems(repo, command):
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY})
    repo.stage(drifting("kernel", "fonts", "logs"))
    markdown = repo.run(*command, "--format", "markdown").stdout
    assert "Read 3 documents, 3 decisions, 7 principles" in markdown
    assert "`PHILOSOPHY.md:5`: `Never rewrite the kernel.`" in markdown
