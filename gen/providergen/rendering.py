"""The templates, in which a value that is not given is an error."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def templates(folder: str, **options: Any) -> Environment:
    return Environment(
        loader=PackageLoader("providergen.templates", folder),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        # There are no constants to fold, and looking for them is a tenth of compiling.
        optimized=False,
        **options,
    )
