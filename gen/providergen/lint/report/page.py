"""The lint report as one HTML page that loads nothing."""

import hashlib
from base64 import b64encode
from collections import Counter
from functools import cache, partial
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from providergen.findings import printable
from providergen.lint import Lint
from providergen.lint.report.excerpts import excerpts_of, source_lines
from providergen.lint.report.picture import picture
from providergen.lint.report.summary import Summary
from providergen.lint.rule import Problem
from providergen.lint.run import source_of
from providergen.model import Attribute, walk
from providergen.rendering import templates
from providergen.report.phrases import counted


class Row(NamedTuple):
    path: str
    attribute: Attribute
    source: str
    reason: str


def page(result: Lint) -> str:
    environment = templates("lint", autoescape=True)
    environment.filters |= {"prose": _prose, "counted": counted, "printable": printable}
    style, script = (environment.get_template(f"page.{kind}.j2").render() for kind in ("css", "js"))
    lines_of = cache(partial(source_lines, result.build.documents))
    findings = [
        (f, excerpts_of(f, problems[0], lines_of), _resources(problems))
        for f in result.findings
        for problems in [[result.problems[cause] for cause in result.causes[f]]]
    ]
    counts = Counter(name for _, _, names in findings for name in names)
    roots = {root.subject.name: root for root in result.spec.roots}
    resources: list[dict[str, Any]] = [
        {
            "name": resource.name,
            "operations": roots[resource.name].subject.lifecycle.operations,
            "picture": picture(result.spec, roots[resource.name]),
            "rows": _rows(resource.attributes),
            "sources": Counter(source_of(a) for _, a in walk(resource.attributes)),
            "findings": counts[resource.name],
        }
        for resource in sorted(result.build.model.resources, key=lambda r: -counts[r.name])
    ]
    return environment.get_template("page.html.j2").render(
        summary=Summary(result),
        findings=findings,
        resources=resources,
        style=Markup(style),
        script=Markup(script),
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _resources(problems: list[Problem]) -> list[str]:
    return sorted({field.subject.name for problem in problems for field in problem.affected})


def _rows(attributes: tuple[Attribute, ...], prefix: str = "") -> list[Row]:
    """A computed object is one row, since all its members are computed with it."""
    rows = []
    for attribute in attributes:
        heard = [r for r in attribute.reasons if r.about == "flag" and not r.overruled]
        winners = {reason.claim: reason.message for reason in reversed(heard)}
        reason = " ".join(dict.fromkeys(reversed(winners.values())))
        rows.append(Row(prefix + attribute.name, attribute, source_of(attribute), reason))
        if attribute.flag.is_settable:
            rows += _rows(attribute.attributes, f"{prefix}{attribute.name}.")
    return rows


def _prose(text: str) -> Markup:
    """What stands between backticks is code."""
    pieces = enumerate(text.split("`"))
    return Markup("").join(
        Markup("<code>{}</code>").format(p) if n % 2 else escape(p) for n, p in pieces
    )
