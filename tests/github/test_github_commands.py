import pytest

from interlore_ci.github.commands import SlashCommand, read_commands
from interlore_ci.github.items import Account, Comment
from interlore_ci.github.runner import annotation, output_lines
from interlore_ci.model.document import Place

LINE = "/interlore reject 1a2b3c4d"


def commands(body):
    return read_commands(Comment(1, 1, Account("maintainer"), body, "2026-01-01T00:00:00Z", edited=False))


@pytest.mark.parametrize(
    "body",
    [
        f"{LINE} not our case",
        f"Thanks.\r\n{LINE}   not our case\r\nBye",
        f"> {LINE}\n\n /interlore Reject `1A2B3C4D`: not our case",
        f"```\ncode\n```\n{LINE} not our case",
        f"Use `<pre>` there.\n\n{LINE} not our case",
    ],
)
def test_a_command_is_a_line_of_its_own(body):
    assert commands(body) == [SlashCommand("reject", "1a2b3c4d", "not our case")]


@pytest.mark.parametrize(
    "body",
    [
        f"You could say {LINE}",
        f"> {LINE}",
        f"> You wrote:\n{LINE}",
        f"`{LINE}`",
        f"``try\n{LINE}\nthere``",
        f"```\n{LINE}\n```",
        f"~~~\n{LINE}",
        f"    {LINE}",
        f"- {LINE}",
        f"~~{LINE}~~",
        f"<!--\n{LINE}\n-->",
        f"<blockquote>\n\n{LINE}\n\n</blockquote>",
        f"<code>{LINE}</code>",
        "/interlore-ci reject 1a2b3c4d",
    ],
)
def test_quoted_or_shown_commands_are_not_given(body):
    assert commands(body) == []


def test_a_misspelt_command_is_read_but_not_valid():
    assert [command.is_valid for command in commands("/interlore\n/interlore waive\n/interlore wave 1a")] == [False] * 3


def test_nothing_escapes_from_an_annotation_or_an_output():
    line = annotation("warning", "a: b", "100%\n::error::x ##[group]", Place("a,b\n::c.md", 1, 2, ""))
    assert line == "::warning file=a%2Cb%0A%3A%3Ac.md,line=1,endLine=2,title=a%3A b::100%25 ::error::x #\u200b#[group]"
    assert output_lines({"json": "a\nrung=draft"}) == "json=arung=draft\n"
