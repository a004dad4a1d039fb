"""providergen observe"""

from pathlib import Path

import click

from providergen.cli import options
from providergen.cli.printing import print_warnings


@click.command()
@click.argument("inputs", nargs=-1, metavar="[SPEC]", type=click.Path(readable=False))
@options.config
@click.option(
    "--traffic",
    required=True,
    multiple=True,
    type=click.Path(readable=False),
    metavar="HAR...",
    help="Recordings of calls to the API.",
)
@click.option(
    "-o",
    "--out",
    required=True,
    type=click.Path(dir_okay=False),
    metavar="FILE",
    help="The file of observations to write.",
)
@options.overlays
@options.allow_remote_refs
@click.option("-v", "--verbose", is_flag=True, help="Show every warning.")
def observe(
    inputs: tuple[str, ...],
    config: str | None,
    traffic: tuple[str, ...],
    out: str,
    overlays: tuple[str, ...],
    allow_remote_refs: bool,
    verbose: bool,
) -> None:
    """Learn from recorded calls what the API fills in, ignores and changes.

    FILE holds names of fields and no recorded value, so it is safe to commit.
    """
    from providergen.traffic import observing
    from providergen.traffic.report.summary import observed_report
    from providergen.writer.lock import reserved

    # The shell turns `--traffic *.har` into one option and further arguments.
    more = [path for path in inputs if path.lower().endswith(".har")]
    specs = [path for path in inputs if path not in more]
    if len(specs) > 1:
        raise click.UsageError("name one spec, and put --traffic before each recording.")
    spec, recordings = next(iter(specs), None), [*traffic, *more]
    with reserved(Path(out)):
        seen = observing.observe(spec, config, recordings, Path(out), overlays, allow_remote_refs)
        seen.store.save()
    print_warnings((finding for finding in seen.findings if not finding.resource), verbose)
    click.echo(observed_report(seen))
