"""Brings the output folder up to date."""

from providergen.writer.folder import MANIFEST, Changes, compare, write

__all__ = ["MANIFEST", "Changes", "compare", "write"]
