"""providergen diff"""

import re

import click

from providergen.cli import options
from providergen.cli.printing import print_findings


def _version(
    _context: click.Context, _option: click.Parameter, typed: str | None
) -> tuple[int, int, int] | None:
    if typed is None:
        return None
    found = re.fullmatch(r"v?(\d{1,9})\.(\d{1,9})\.(\d{1,9})", typed)
    if not found:
        raise click.BadParameter("expected a version such as 1.4.2.")
    return int(found[1]), int(found[2]), int(found[3])


@click.command()
@click.argument("old")
@click.argument("new")
@options.config
@options.name
@options.overlays
@options.allow_remote_refs
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "markdown", "changelog"]),
    default="text",
    show_default=True,
)
@click.option(
    "--released",
    metavar="VERSION",
    callback=_version,
    help="OLD's version, from which the report works out the next.",
)
@click.option(
    "--changelog",
    type=click.Path(dir_okay=False),
    metavar="FILE",
    help="Also add the changes to the unreleased version in this changelog.",
)
def diff(
    old: str,
    new: str,
    config: str | None,
    name: str | None,
    overlays: tuple[str, ...],
    allow_remote_refs: bool,
    form: str,
    released: tuple[int, int, int] | None,
    changelog: str | None,
) -> None:
    """Say what changes for the provider's users between OLD and NEW.

    Each is a spec, an output folder or a model.json, on disk or at a git revision, as in
    main:out. Exits with status 1 on a breaking change that the config does not accept.
    """
    from providergen.config import load_config
    from providergen.diff.comparison import compare
    from providergen.diff.report.changelog import add_to_changelog, diff_changelog
    from providergen.diff.report.markdown import diff_markdown
    from providergen.diff.report.text import diff_json, diff_text

    comparison = compare(old, new, load_config(config), name, allow_remote_refs, overlays)
    print_findings(comparison.warnings)
    if changelog:
        add_to_changelog(changelog, comparison)
    if form == "changelog":
        click.echo(diff_changelog(comparison))
    else:
        report = {"text": diff_text, "json": diff_json, "markdown": diff_markdown}[form]
        click.echo(report(comparison, released))
    if comparison.blocking:
        raise click.exceptions.Exit(1)
