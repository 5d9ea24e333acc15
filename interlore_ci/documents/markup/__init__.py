"""reStructuredText, AsciiDoc and dialects of Markdown, rewritten as plain Markdown for the one block reader."""

from interlore_ci.documents.markdown import markdown_blocks
from interlore_ci.documents.markup.asciidoc import AsciiDoc
from interlore_ci.documents.markup.dialects import Dialects
from interlore_ci.documents.markup.restructured import Restructured
from interlore_ci.documents.markup.rewriter import Rewriter
from interlore_ci.model.document import Block

_REWRITERS: dict[str, type[Rewriter]] = {"asciidoc": AsciiDoc, "markdown": Dialects, "restructured": Restructured}


def markup_blocks(text: str, syntax: str) -> list[Block]:
    """Blocks with the line numbers of `text`."""
    written = _REWRITERS[syntax](text).rewrite()
    blocks = markdown_blocks("\n".join(line.markdown for line in written))
    found = []
    for block in blocks:
        first, last = written[block.line - 1].first, written[block.end_line - 1].last
        found.append(block._replace(line=first, end_line=max(first, last)))
    return found
