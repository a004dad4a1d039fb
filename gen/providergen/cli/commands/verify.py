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
@click.option(
    "--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True
)
def verify(
    folder: str,
    spec: str | None,
    config: str | None,
    overlays: tuple[str, ...],
    allow_remote_refs: bool,
    names: tuple[str, ...],
    form: str,
) -> None:
    """Run the provider in DIR (default: out) through create, update, import and destroy.

    It runs under OpenTofu, against a stand-in API on loopback that is built from the spec. Without
    --spec and -c, they are looked for in the working folder and beside DIR.
    """
    from providergen.report.verify.results import as_json, failed
    from providergen.report.verify.table import verification
    from providergen.verify.output import open_output
    from providergen.verify.stand_in.running import against_stand_in
    from providergen.verify.trials import Run

    output = open_output(
        Path(folder), spec, config, overlays, allow_remote_refs, names, print_findings
    )
    run = Run(against_stand_in(output))
    click.echo(as_json(run) if form == "json" else verification(run))
    if failed(run):
        raise click.exceptions.Exit(1)
