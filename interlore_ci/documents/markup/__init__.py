"""reStructuredText and AsciiDoc, rewritten line by line as Markdown so that one reader builds all blocks."""

from interlore_ci.documents.markdown import markdown_blocks
from interlore_ci.documents.markup.asciidoc import AsciiDoc
from interlore_ci.documents.markup.restructured import Restructured
from interlore_ci.documents.markup.rewriter import Rewriter
from interlore_ci.model.document import Block

_REWRITERS: dict[str, type[Rewriter]] = {"asciidoc": AsciiDoc, "restructured": Restructured}


def markup_blocks(text: str, syntax: str) -> list[Block]:
    """Blocks with the line numbers of `text`."""
    written = _REWRITERS[syntax](text).rewrite()
    blocks = markdown_blocks("\n".join(line.markdown for line in written))
    found = []
    for block in blocks:
        found.append(block._replace(line=written[block.line - 1].first, end_line=written[block.end_line - 1].last))
    return found
