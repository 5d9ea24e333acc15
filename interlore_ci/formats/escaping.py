"""Makes words from documents harmless: they cannot mention, link, inject HTML or issue a workflow command."""

import re

BREAK = "\u200b"  # a zero-width space: the text reads the same, and nothing parses it

# Compiled on first use, since the hook mostly prints nothing.
_INVISIBLE = "[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
# Code spans do not stop these: e-mail replies are parsed as plain text, and our markers are read from the source.
_ACTIVE_IN_CODE = r"(?<=@)(?=\w)|(?<=<)(?=!--)|(?<=--)(?=>)"
_AUTOLINK = r"(?i)(?<=#)(?=\d)|(?<=gh-)(?=\d)|(?<=:)(?=//|\w)|(?<=www)(?=\.)"
_MARKUP = r"[\\`*_\[\]<>&|~$]|^[-+#=/]|(?<=\d)[.)](?= |$)"


def escape_terminal(text: str) -> str:
    """One line that is safe in a terminal and in the log of a CI job."""
    return _without_commands(" ".join(_visible(text).split()))


def printable(text: str) -> str:
    """Lines that are safe in a terminal and in the log of a CI job, with their indentation."""
    return "\n".join(_without_commands(_visible(line)) for line in text.splitlines())


def _visible(text: str) -> str:
    return text if text.isprintable() else re.sub(_INVISIBLE, "", text)


def _without_commands(line: str) -> str:
    """Breaks both forms of a workflow command."""
    if line.startswith("::"):
        line = f":{BREAK}{line[1:]}"
    return line.replace("##[", f"#{BREAK}#[")


def code_span(text: str, in_table: bool = False) -> str:
    """A Markdown code span, for quotes and paths."""
    text = re.sub(_ACTIVE_IN_CODE, BREAK, escape_terminal(text))
    if in_table:
        text = text.replace("\\|", f"\\{BREAK}|").replace("|", "\\|")
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if fence != "`" or not text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def escape_markdown(text: str) -> str:
    """One line of Markdown prose that shows `text` as it is; also safe in a table cell or a heading."""
    return re.sub(_MARKUP, r"\\\g<0>", escape_title(text))


def escape_title(text: str) -> str:
    """For titles and commit subjects, where GitHub links mentions and numbers but shows backslashes."""
    return re.sub(_AUTOLINK, BREAK, re.sub(_ACTIVE_IN_CODE, BREAK, escape_terminal(text)))
