"""The templates, in which a value that is not given is an error."""

import sys
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any
from zlib import crc32

import jinja2
from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket

from providergen.version import VERSION


def templates(folder: str, **options: Any) -> Environment:
    options |= {"trim_blocks": True, "lstrip_blocks": True}
    return Environment(
        loader=PackageLoader("providergen.templates", folder),
        undefined=StrictUndefined,
        auto_reload=False,
        bytecode_cache=_Bytecode(options),
        **options,
    )


def without_dotted_keys(environment: Environment) -> Environment:
    """`a.b` is then never `a["b"]`, which spares a call for each of a large provider's values."""
    environment.getattr = getattr  # type: ignore[method-assign, assignment]
    return environment


class _Bytecode(FileSystemBytecodeCache):
    """Compiled templates, kept with Python's own bytecode and under the same settings.

    Jinja checks the template's text and Python's version. The name covers the rest.
    """

    def __init__(self, options: dict[str, Any]) -> None:
        compiled_by = crc32(repr((VERSION, jinja2.__version__, options)).encode())
        folder = Path(cache_from_source(__file__)).parent
        super().__init__(str(folder), f"%s.{compiled_by:x}.j2c")

    def load_bytecode(self, bucket: Bucket) -> None:
        # A damaged file can fail in any way, and the template is then compiled again.
        with suppress(Exception):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        if not sys.dont_write_bytecode:
            with suppress(OSError):
                Path(self.directory).mkdir(parents=True, exist_ok=True)
                super().dump_bytecode(bucket)
