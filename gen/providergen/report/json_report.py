"""Findings for scripts: `--format json`."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from providergen.findings import Finding


def json_report(findings: Iterable[Finding], **more: Any) -> str:
    return json.dumps({"findings": list(map(_members, findings)), **more}, indent=2)


def _members(finding: Finding) -> dict[str, Any]:
    """A field that does not apply is left out."""
    members = asdict(finding)
    members |= members.pop("details")
    return {name: value for name, value in members.items() if value not in (None, "", ())}
