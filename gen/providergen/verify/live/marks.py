"""Made-up texts begin with the run's random prefix, so they can be told in any response."""

import json
import re
from typing import Any

from providergen.values.samples.inventor import Inventor


def marks_in(value: Any, prefix: str) -> set[str]:
    """A map's key counts too, unless its value is blank, which is how some APIs remove it."""
    if isinstance(value, dict):
        value = [[key, member] for key, member in value.items() if member not in (None, "")]
    if isinstance(value, list):
        return {mark for element in value for mark in marks_in(element, prefix)}
    return set(re.findall(rf"{prefix}[a-z0-9]+", str(value).lower()))


def renewed(value: Any, inventor: Inventor) -> Any:
    """The same value with other marks."""
    return json.loads(inventor.renewed(json.dumps(value)))
