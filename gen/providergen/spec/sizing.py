"""Adds up a spec's files without parsing them, since parsing up to the limit takes far longer."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from providergen import limits
from providergen.findings import unusable

# Relative references only: the others are refused, or downloaded under the same allowance.
_FILE_REF = re.compile(rb"""\$ref["']?\s*:\s*["']?([^\s"'#/\\:,}][^\n"'#:,}]*)""")


def check_total_size(locations: list[str]) -> None:
    """Counts these local files and all that they refer to."""
    waiting, total = list(dict.fromkeys(map(os.path.normpath, locations))), 0
    seen = set(waiting)
    while waiting and len(seen) <= limits.FILES:
        location = waiting.pop()
        if not os.path.isfile(location) or not os.access(location, os.R_OK):  # noqa: PTH113
            continue
        total += Path(location).stat().st_size
        if total > limits.TOTAL_BYTES:
            raise unusable("limit", limits.too_large(), location)
        names = {unquote(name.strip()) for name in _FILE_REF.findall(Path(location).read_bytes())}
        relative = (name for name in names if not Path(name).is_absolute())
        found = {os.path.normpath(Path(location).parent / name) for name in relative}
        waiting += sorted(found - seen)
        seen |= found
