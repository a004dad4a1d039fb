"""Brings the output folder up to date."""

from providergen.writer.folder import Changes, compare, write
from providergen.writer.paths import MANIFEST

__all__ = ["MANIFEST", "Changes", "compare", "write"]
