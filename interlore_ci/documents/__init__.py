"""Bytes to blocks, kind, status, date and work item. Pure. The hooks load this file first, so it imports nothing."""

# The syntax of each file type. documents/markup rewrites the others as Markdown. `files` in .pre-commit-hooks.yaml
# repeats the extensions, and a test compares the two.
FILE_TYPES = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdx": "markdown",
    ".rst": "restructured",
    ".adoc": "asciidoc",
    ".asciidoc": "asciidoc",
}
EXTENSIONS = tuple(FILE_TYPES)


def may_be_document(path: str) -> bool:
    """False for the many files that need no further look."""
    return path.lower().endswith((*EXTENSIONS, ".txt"))
