"""Bytes to text, as people's editors really save it."""

from interlore_ci.model.errors import UnreadableDocumentError

_NOT_TEXT = "it is a binary file, or text that is not UTF-8, Windows-1252, or UTF-16 with a byte order mark"


def decode(data: bytes) -> str:
    """The text with LF line ends and no byte order mark."""
    text = data.decode(detect_encoding(data), "replace").removeprefix("\ufeff")
    if "\0" in text[:2000]:
        raise UnreadableDocumentError(_NOT_TEXT)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def detect_encoding(data: bytes) -> str:
    """The name of the codec. Raises UnreadableDocumentError if none fits."""
    from charset_normalizer import from_bytes

    # With its default arguments the library misreads 2% of UTF-8 documents.
    match = from_bytes(
        data,
        cp_isolation=["ascii", "utf_8", "utf_16", "utf_32", "cp1252"],
        threshold=10,
        preemptive_behaviour=False,
        steps=1,
        chunk_size=8,
    ).best()
    if match is not None and match.encoding != "cp1252":
        return match.encoding
    if _is_damaged_utf8(data):
        return "utf_8"
    if match is None:
        raise UnreadableDocumentError(_NOT_TEXT)
    return match.encoding


def _is_damaged_utf8(data: bytes) -> bool:
    """Whether sound UTF-8 outweighs the stray bytes. The library gives up on UTF-8 at the first stray byte."""
    text = data.decode("utf-8", "replace")
    stray_bytes = text.count("\ufffd") - data.count("\ufffd".encode())
    return len(data) - len(text) >= stray_bytes
