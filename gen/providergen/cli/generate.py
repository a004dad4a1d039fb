"""providergen generate"""

import click

from providergen.cli import options
from providergen.cli.printing import print_warnings


@click.command()
@options.spec
@options.config
@click.option(
    "-o",
    "--out",
    default="out",
    show_default=True,
    type=click.Path(),
    metavar="DIR",
    help="The output folder.",
)
@options.name
@click.option(
    "--target",
    "targets",
    multiple=True,
    metavar="TARGET",
    help="Write only this: model, listing, terraform or pulumi. May be repeated.",
)
@options.overlays
@options.allow_remote_refs
@click.option("--strict", is_flag=True, help="Exit with status 1 while any decision is a guess.")
@click.option("-v", "--verbose", is_flag=True, help="Show every warning.")
def generate(
    spec: str | None,
    config: str | None,
    out: str,
    name: str | None,
    targets: tuple[str, ...],
    overlays: tuple[str, ...],
    allow_remote_refs: bool,
    strict: bool,
    verbose: bool,
) -> None:
    """Write the provider for SPEC, a file or a URL."""
    from providergen import pipeline
    from providergen.emit import TARGETS
    from providergen.report.guesses import guesses_in
    from providergen.report.summary import summary

    done = pipeline.generate(
        spec,
        out,
        config,
        name,
        targets=targets or TARGETS,
        overlays=overlays,
        allow_remote_refs=allow_remote_refs,
    )
    print_warnings(done.build.warnings, verbose)
    click.echo(summary(done, out))
    if strict and guesses_in(done.build.model):
        click.echo("--strict fails until the config settles every guess.", err=True)
        raise click.exceptions.Exit(1)
