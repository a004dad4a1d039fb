"""providergen verify"""

from pathlib import Path

import click

from providergen.cli import options
from providergen.cli.printing import print_findings


@click.command()
@click.argument("folder", default="out", metavar="[DIR]", type=click.Path(readable=False))
@click.option(
    "--spec", type=click.Path(readable=False), metavar="SPEC", help="The spec, a file or a URL."
)
@options.config
@options.overlays
@options.allow_remote_refs
@click.option(
    "--resource", "names", multiple=True, metavar="NAME", help="Verify only this. May be repeated."
)
def verify(
    folder: str,
    spec: str | None,
    config: str | None,
    overlays: tuple[str, ...],
    allow_remote_refs: bool,
    names: tuple[str, ...],
) -> None:
    """Run the provider in DIR (default: out) through create, update, import and destroy.

    It runs under OpenTofu, against a stand-in API on loopback that is built from the spec. Without
    --spec and -c, they are looked for in the working folder and beside DIR.
    """
    from providergen.report.verify.table import verification
    from providergen.verify import running

    trials = running.verify(
        Path(folder), spec, config, overlays, allow_remote_refs, names, print_findings
    )
    click.echo(verification(trials))
    if any(trial.failed for trial in trials):
        raise click.exceptions.Exit(1)
