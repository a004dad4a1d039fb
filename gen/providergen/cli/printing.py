"""Warnings and errors on standard error."""

from collections import Counter
from collections.abc import Iterable

import click

from providergen.findings import Finding, Severity
from providergen.urls import storable

_SHOWN_PER_RULE = 3


def print_findings(findings: Iterable[Finding]) -> None:
    for finding in findings:
        colour = "red" if finding.severity is Severity.ERROR else "yellow"
        click.echo(f"{click.style(finding.severity, fg=colour)}: {finding}", err=True)


def print_warnings(warnings: Iterable[Finding], verbose: bool) -> None:
    """A large spec repeats one kind of warning so often that it would bury the others."""
    seen = Counter[str]()
    for warning in warnings:
        seen[warning.rule] += 1
        if verbose or seen[warning.rule] <= _SHOWN_PER_RULE:
            print_findings([warning])
    hidden = [f"{n - _SHOWN_PER_RULE} {rule}" for rule, n in seen.items() if n > _SHOWN_PER_RULE]
    if hidden and not verbose:
        click.echo(f"More warnings, which --verbose shows: {', '.join(hidden)}.", err=True)


def note_credentials_left_out(spec: str | None) -> None:
    """For a command that names the spec in a config."""
    if spec and storable(spec) != spec:
        click.echo(
            "note: the config has the spec's URL without what may be a credential. If the server "
            "needs that, set PROVIDERGEN_SPEC_AUTH, or pass the whole URL as SPEC.",
            err=True,
        )
