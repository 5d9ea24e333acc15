"""Turns a badge that gives a record's status into a `Status:` field."""

import re
from urllib.parse import unquote_plus

from interlore_ci.documents.labels import metadata_words
from interlore_ci.text.words import letter_runs

_IMAGE = re.compile(r"!\[([^\[\]\n]{0,100})\](?:\(([^()\s]{1,300})[^()\n]{0,100}\)|\[([^\[\]\n]{0,60})\])")
_IMAGE_TAG = re.compile(r"<img [^<>\n]{1,500}>")


def with_badges_as_text(text: str) -> str:
    """Every line keeps its number."""
    addresses = dict(re.findall(r"(?m)^\[([^\[\]\n]{1,60})\]: +(\S+)", text))
    text = _IMAGE.sub(lambda image: _field(image[1], image[2] or addresses.get(image[3], "")) or image[0], text)
    return _IMAGE_TAG.sub(lambda tag: _field(_attribute("alt", tag[0]), _attribute("src", tag[0])) or tag[0], text)


def _attribute(name: str, tag: str) -> str:
    found = re.search(rf"""\b{name}=["']([^"']*)""", tag)
    if found:
        return found[1]
    return ""


def _field(description: str, address: str) -> str:
    """What the picture shows is in its address. Its description may be stale, so it comes second."""
    shown = re.search(r"/badge/([^?]+)[-/]|\?(.*label=.*)", unquote_plus(address))
    drawn = ""
    if shown:
        drawn = shown[1] or " ".join(re.findall(r"\b(?:label|message)=([^&]*)", shown[2]))
    for text in (drawn, description):
        words = letter_runs(text)
        if words[:1] in (["adr"], ["decision"]):
            del words[0]
        is_labelled = len(words) > 1 and words[0] in metadata_words("status labels")
        if is_labelled and (drawn or len(words) == 2):
            return f"**Status:** {' '.join(words[1:])} "
        if len(words) == 1 and words[0] in metadata_words("plain statuses"):
            return f"**Status:** {words[0]} "
    return ""
