"""Makes words from documents harmless: they cannot mention, link, inject HTML or issue a workflow command."""

import re

BREAK = "\u200b"  # a zero-width space: the text reads the same, and nothing parses it

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_WORKFLOW_COMMAND = re.compile(r"(?<=#)(?=#\[)|(?<=^:)(?=:)")
# Code spans do not stop these: e-mail replies are parsed as plain text, and our markers are read from the source.
_ACTIVE_IN_CODE = re.compile(r"(?<=@)(?=\w)|(?<=<)(?=!--)|(?<=--)(?=>)")
_AUTOLINK = re.compile(r"(?<=#)(?=\d)|(?<=gh-)(?=\d)|(?<=:)(?=//|\w)|(?<=www)(?=\.)", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$]|^[-+#=/]|(?<=\d)[.)](?= |$)")


def escape_terminal(text: str) -> str:
    """One line that is safe in a terminal and in the log of a CI job."""
    return _WORKFLOW_COMMAND.sub(BREAK, " ".join(_INVISIBLE.sub("", text).split()))


def printable(text: str) -> str:
    """Lines that are safe in a terminal and in the log of a CI job, with their indentation."""
    return "\n".join(_WORKFLOW_COMMAND.sub(BREAK, _INVISIBLE.sub("", line)) for line in text.splitlines())


def code_span(text: str, in_table: bool = False) -> str:
    """A Markdown code span, for quotes and paths."""
    text = _ACTIVE_IN_CODE.sub(BREAK, escape_terminal(text))
    if in_table:
        text = text.replace("\\|", f"\\{BREAK}|").replace("|", "\\|")
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if fence != "`" or not text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def escape_markdown(text: str) -> str:
    """One line of Markdown prose that shows `text` as it is; also safe in a table cell or a heading."""
    return _MARKUP.sub(r"\\\g<0>", escape_title(text))


def escape_title(text: str) -> str:
    """For titles and commit subjects, where GitHub links mentions and numbers but shows backslashes."""
    return _AUTOLINK.sub(BREAK, _ACTIVE_IN_CODE.sub(BREAK, escape_terminal(text)))
