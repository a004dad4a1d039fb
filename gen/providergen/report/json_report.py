"""Findings for scripts: `--format json`."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from providergen.findings import Finding


def json_report(findings: Iterable[Finding], **more: Any) -> str:
    """A subclass's own fields are included, and a field that does not apply is left out."""
    listed = [{k: v for k, v in asdict(f).items() if v not in (None, "", ())} for f in findings]
    return json.dumps({"findings": listed, **more}, indent=2)
