"""The one set-up of Jinja."""

from collections.abc import Callable

from jinja2 import Environment, PackageLoader, StrictUndefined


def template_environment(folder: str, *, html: bool = False, **filters: Callable[..., object]) -> Environment:
    """The templates under a folder of the package, with these filters. In HTML every value is escaped."""
    environment = Environment(
        loader=PackageLoader("interlore_ci", folder),
        undefined=StrictUndefined,
        autoescape=html,
        trim_blocks=True,
        lstrip_blocks=not html,
    )
    environment.filters.update(filters)
    return environment
