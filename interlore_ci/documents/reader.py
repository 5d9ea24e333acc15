"""Bytes to a parsed document."""

import re
import unicodedata
from functools import lru_cache

from interlore_ci.documents.discovery import is_template_or_index, syntax_of
from interlore_ci.documents.encoding import decode
from interlore_ci.documents.front_matter import split_front_matter
from interlore_ci.documents.markdown import markdown_blocks
from interlore_ci.documents.metadata import describe
from interlore_ci.model.document import Block, Document, Notice, ParsedDocument
from interlore_ci.model.errors import UnreadableDocumentError
from interlore_ci.text.secrets import mask_secrets

MAX_DOCUMENT_BYTES = 2 * 1024 * 1024
_LFS_POINTER = "version https://git-lfs.github.com/spec/"
# How a line starts that plain Markdown would misread: a callout, an admonition, a toggle, a tab, or HTML.
_DIALECT = re.compile(
    r"\n *+(?:!!!|\?\?\?|:::|/// ?\w+(?: \||\n)|=== \"|> ?\\?\[!|\{% ?hint|<(?:[A-Z]|a[sc]|d[eil]|ta|h\d|[uo]l|p>|bl)"
    r"|[-*] .{0,20}ecisions?.{0,3}\n\n {4})"
)
_BADGES_END = 1500  # characters from the top


@lru_cache(maxsize=1)
def document_text(data: bytes) -> str:
    """The text, with LF line ends, composed accents and credentials masked. UnreadableDocumentError names the cause."""
    if len(data) > MAX_DOCUMENT_BYTES:
        raise UnreadableDocumentError("it is larger than the limit of 2 MB")
    text = unicodedata.normalize("NFC", decode(data))
    if text.startswith(_LFS_POINTER):
        raise UnreadableDocumentError("it is a Git LFS pointer, not the document; keep documents out of LFS")
    return mask_secrets(text)


@lru_cache(maxsize=1)  # the agent's hook reads one document as an edit, and again as a draft
def read_document(path: str, data: bytes) -> ParsedDocument:
    """Raises UnreadableDocumentError, as `document_text` does."""
    text = document_text(data)
    if path.endswith(("openspec/config.yaml", "openspec/config.yml")):
        from interlore_ci.documents.openspec import config_blocks

        return ParsedDocument(Document(path, "other"), tuple(config_blocks(text)))
    fields, body, front_matter_problem = split_front_matter(text)
    blocks = _blocks(path, body)
    problems = [front_matter_problem]
    line = _conflict_line(body, blocks)
    if line:
        problems.append(f"it holds merge conflict markers from line {line}; both sides were read")
        blocks = _blocks(path, re.sub(r"(?m)^(?:[<|>]{7}(?: .*)?|={7})$", "", body))
    document, metadata_problems = describe(path, fields, blocks)
    warnings = tuple(Notice(path, problem) for problem in (*problems, *metadata_problems) if problem)
    return ParsedDocument(document, tuple(blocks), warnings)


def _blocks(path: str, text: str) -> list[Block]:
    syntax = syntax_of(path)
    top = text[:_BADGES_END]
    if ("![" in top or "<img " in top) and not is_template_or_index(path):
        from interlore_ci.documents.badges import with_badges_as_text

        text = with_badges_as_text(top) + text[_BADGES_END:]
    if syntax == "markdown" and not _DIALECT.search(f"\n{text}"):
        return markdown_blocks(text)
    from interlore_ci.documents.markup import markup_blocks

    return markup_blocks(text, syntax)


def _conflict_line(text: str, blocks: list[Block]) -> int | None:
    """Where the first merge conflict starts, unless the document only shows one in a code block."""
    if "\n>>>>>>> " not in text:
        return None
    shown: set[int] = set()
    for block in blocks:
        if block.kind == "code":
            shown.update(range(block.line, block.end_line + 1))
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith("<<<<<<< ") and number not in shown:
            return number
    return None
