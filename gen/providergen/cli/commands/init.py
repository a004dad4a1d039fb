"""providergen init"""

import os
import shlex
from pathlib import Path

import click

from providergen.cli import options
from providergen.cli.printing import print_warnings


@click.command()
@click.argument("spec", type=click.Path(readable=False))
@click.option(
    "-o",
    "--out",
    type=click.Path(),
    metavar="FILE",
    help="Write the config to this new file, not to standard output.",
)
@options.name
@options.overlays
@options.allow_remote_refs
def init(
    spec: str, out: str | None, name: str | None, overlays: tuple[str, ...], allow_remote_refs: bool
) -> None:
    """Write a commented config that pins what is discovered in SPEC."""
    from providergen.config import load_config
    from providergen.infer import infer
    from providergen.pipeline import open_spec, warnings_of
    from providergen.report.init.starter_config import starter_config
    from providergen.report.saving import save_new

    def from_config(location: str) -> str:
        if "://" in location:
            return location
        return Path(os.path.relpath(location, Path(out).parent if out else ".")).as_posix()

    empty = load_config(None)
    inference = infer(open_spec(spec, empty, overlays, allow_remote_refs), empty, name)
    text = starter_config(inference, from_config(spec), [from_config(path) for path in overlays])
    print_warnings(warnings_of(inference), verbose=True)
    if out is None:
        click.echo(text, nl=False)
        return
    save_new(out, text)
    click.echo(f"Wrote {out}. Next: providergen generate -c {shlex.quote(out)}")
