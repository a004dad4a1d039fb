"""providergen generate"""

import gc
import shlex
from pathlib import Path

import click

from providergen.cli import options
from providergen.cli.printing import print_warnings
from providergen.findings import printable
from providergen.urls import storable

_USUAL_CONFIG = "providergen.yaml"


@click.command()
@options.spec
@options.config
@click.option(
    "-o",
    "--out",
    type=click.Path(),
    metavar="DIR",
    help="The output folder. By default the config's `out`, or else out.",
)
@options.name
@click.option(
    "--target",
    "targets",
    multiple=True,
    metavar="TARGET",
    help="Write only this: model, listing, terraform, pulumi, or the extras openapi and python. "
    "May be repeated.",
)
@options.overlays
@options.allow_remote_refs
@click.option("--check", is_flag=True, help="Write nothing; exit with status 1 if DIR is stale.")
@click.option("--strict", is_flag=True, help="Exit with status 1 while any flag is a guess.")
@click.option("-v", "--verbose", is_flag=True, help="Show every warning.")
def generate(
    spec: str | None,
    config: str | None,
    out: str | None,
    name: str | None,
    targets: tuple[str, ...],
    overlays: tuple[str, ...],
    allow_remote_refs: bool,
    check: bool,
    strict: bool,
    verbose: bool,
) -> None:
    """Write the provider for SPEC, a file or a URL."""
    # Almost all that this command builds is needed until it ends, so collecting only costs time.
    gc.set_threshold(5_000_000)

    from providergen import pipeline
    from providergen.cli.generate_summary import staleness, summary
    from providergen.emit import TARGETS
    from providergen.explain.guesses import guesses_in

    if config is None and Path(_USUAL_CONFIG).is_file():
        click.echo(f"note: {_USUAL_CONFIG} is not used without -c {_USUAL_CONFIG}.", err=True)
    done = pipeline.generate(
        spec,
        out,
        config,
        name,
        targets=targets or TARGETS,
        overlays=overlays,
        allow_remote_refs=allow_remote_refs,
        check=check,
    )
    out = done.build.config.out if out is None else out
    print_warnings(done.build.warnings, verbose)
    plugin, engine = (Path(out, module, "go.mod") for module in ("pulumi", "terraform"))
    if "pulumi" in targets and plugin.is_file() and not engine.is_file():
        click.echo("note: to build the Pulumi plugin, add --target terraform.", err=True)
    given = [spec and storable(spec), config and "-c", config]
    given += [word for path in overlays for word in ("--overlay", path)]
    explain = shlex.join(["providergen", "explain", *filter(None, given), "--guesses"])
    click.echo(staleness(done, out) if check else summary(done, out, explain))
    guessed = len(guesses_in(done.build.model)) if strict else 0
    if guessed:
        advice = f"`{printable(explain)}` has the config lines that settle them."
        click.echo(f"--strict fails while guesses remain ({guessed}). {advice}", err=True)
    changes = done.changes
    if guessed or (check and (changes.created or changes.changed or changes.removed)):
        raise click.exceptions.Exit(1)
