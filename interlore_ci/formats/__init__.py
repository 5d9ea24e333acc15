"""Results as text, JSON, Markdown and SARIF."""

from importlib import import_module

from interlore_ci.model.result import CheckResult

# Each is a module here with `render(result) -> str`, and a choice of `--format` for `check` and `scan`.
SHARED_FORMATS = (
    "markdown",
    "sarif",
)


def render_shared(name: str, result: CheckResult) -> str:
    """The result in a format that others will read. No format ever sees the text of a security finding."""
    from interlore_ci.model.finding import for_public

    public = result._replace(findings=[for_public(finding) for finding in result.findings])
    return str(import_module(f"interlore_ci.formats.{name}").render(public))
