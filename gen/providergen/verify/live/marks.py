"""Made-up texts begin with the run's random prefix, so they can be told in any response."""

import json
import re
from typing import Any

from providergen.probe.values import Inventor


def marks_in(value: Any, prefix: str) -> set[str]:
    """A map's keys count too, and case does not."""
    return set(re.findall(rf"{prefix}[a-z0-9]+", json.dumps(value, default=str).lower()))


def renewed(value: Any, inventor: Inventor) -> Any:
    """The same value with other marks."""
    return json.loads(inventor.renewed(json.dumps(value)))
