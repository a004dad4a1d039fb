"""The items of one array in a JSON file that may be larger than memory."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ijson

from providergen.findings import unusable

_DEEPEST = 1_000
_LEVELS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_ESCAPES = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(?P<half>ud[89a-f]..))", re.IGNORECASE)
_LONGEST_ESCAPE = 12


def json_items(path: str, array: str) -> Iterator[Any]:
    """`array` is a dotted path. Fractions are Decimals. ValueError if the file is not JSON."""
    try:
        with Path(path).open("rb") as file:
            text = io.TextIOWrapper(file, json.detect_encoding(file.peek(4)))
            events = _not_too_deep(ijson.basic_parse(_Utf8(text), buf_size=1 << 20), path)
            yield from ijson.items(ijson.parse(events), f"{array}.item")
    except OSError as error:
        raise unusable("unreadable", f"cannot read this file: {error.strerror}.", path) from error
    except (ijson.JSONError, ArithmeticError):
        raise ValueError from None  # ijson's message quotes the file.


class _Utf8:
    """ijson refuses half a surrogate pair, which is how some tools write binary content."""

    def __init__(self, text: io.TextIOWrapper) -> None:
        self._text = text

    def read(self, size: int) -> bytes:
        chunks = [self._text.read(size)]
        while "\\" in chunks[-1][-_LONGEST_ESCAPE:]:
            chunks.append(self._text.read(4096))
        whole = "".join(chunks)
        return _ESCAPES.sub(lambda found: "?" if found["half"] else found[0], whole).encode()


def _not_too_deep(events: Iterator[tuple[str, Any]], path: str) -> Iterator[tuple[str, Any]]:
    """ijson keeps the whole path of each level, so its memory grows with the depth squared."""
    depth = 0
    for event in events:
        depth += _LEVELS.get(event[0], 0)
        if depth > _DEEPEST:
            raise unusable("limit", f"this is nested over {_DEEPEST:,} levels deep.", path)
        yield event
