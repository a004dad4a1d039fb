"""YAML and JSON files as plain data, with the line of every value."""

from providergen.document.place import Document, Place, dig, pointer_steps
from providergen.document.reading import parse, read, read_bytes

__all__ = ["Document", "Place", "dig", "parse", "pointer_steps", "read", "read_bytes"]
