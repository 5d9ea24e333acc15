"""Reads `Label: value`."""

LONGEST_LABEL = 60
_MOST_LABEL_WORDS = 6


def split_label(text: str, most_words: int = _MOST_LABEL_WORDS) -> tuple[str, str]:
    """The label and the value of "Status: Accepted". A text that has no label gives ("", text).

    A label is a few words before a colon, not counting a remark in brackets. The colon in a URL, in a time of day,
    in a code span or after a whole sentence ends no label.
    """
    label, colon, rest = text[:LONGEST_LABEL].partition(":")
    if not colon or rest[:1] not in ("", " "):
        return "", text
    name = label
    if label.endswith(")"):
        name = label.partition(" (")[0]
    inside_code = label.count("`") % 2 == 1
    if name.count(" ") >= most_words or inside_code or ". " in label[3:]:
        return "", text
    return label, text[len(label) + 1 :].strip()


def label_of(text: str) -> str:
    """The label that the text starts with, or ""."""
    return split_label(text)[0]
