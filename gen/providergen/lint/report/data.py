"""The lint report for programs: JSON and SARIF 2.1.0."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from providergen.lint import RULES, Lint, LintFinding, Rule
from providergen.lint.run import flag_sources
from providergen.report.json_report import json_report
from providergen.version import VERSION

Json = dict[str, Any]
_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_RELATED = 20


def as_json(result: Lint) -> str:
    return (
        json_report(result.findings, flags=flag_sources(result.build), in_baseline=result.known)
        + "\n"
    )


def sarif(result: Lint) -> str:
    rules = [_descriptor(RULES[name]) for name in sorted(RULES)]
    # Code scanning shows a result at one line and follows it over time, so repeats stay apart.
    run = {
        "tool": {"driver": {"name": "providergen", "version": VERSION, "rules": rules}},
        "results": [_result(finding) for finding in result.reported],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _descriptor(rule: Rule) -> Json:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.title},
        "fullDescription": {"text": rule.consequence},
        "help": {"text": rule.consequence, "markdown": rule.explanation},
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(finding: LintFinding) -> Json:
    identity = json.dumps([finding.rule, finding.pointer]).encode()
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": _message(f"{finding.message} {finding.fix}"),
        "locations": [_location(finding.file or "", finding.line or 1)],
        "relatedLocations": [
            {"id": number, "message": _message(part.name)} | _location(part.file, part.line)
            for number, part in enumerate(finding.parts[:_RELATED], 1)
        ],
        "partialFingerprints": {"place/v1": hashlib.sha256(identity).hexdigest()},
        "properties": {"affects": finding.affects},
    }


def _message(text: str) -> Json:
    """In SARIF, brackets make a link and braces a placeholder."""
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")}


def _location(file: str, line: int) -> Json:
    return {
        "physicalLocation": {"artifactLocation": {"uri": _uri(file)}, "region": {"startLine": line}}
    }


def _uri(file: str) -> str:
    """Code scanning matches a file by its path from the working folder."""
    if "://" in file:
        # Code scanning refuses a whole upload for one location whose scheme is not `file`.
        url = urlsplit(file)
        return quote(f"{url.hostname}{url.path}", safe="%/")
    path, here = Path(file).resolve(), Path.cwd().resolve()
    if path.is_relative_to(here):
        return quote(path.relative_to(here).as_posix(), errors="surrogateescape")
    return path.as_uri()
