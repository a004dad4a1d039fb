"""YAML and JSON files as plain data, with the line of every value."""

from providergen.document.mappings import dig, merged
from providergen.document.place import Document, Place, pointer_steps, pointer_to, value_at
from providergen.document.reading import parse, read, read_bytes

__all__ = [
    "Document",
    "Place",
    "dig",
    "merged",
    "parse",
    "pointer_steps",
    "pointer_to",
    "read",
    "read_bytes",
    "value_at",
]
