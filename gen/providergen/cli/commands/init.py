"""providergen init"""

import os
import re
import shlex
from pathlib import Path

import click

from providergen.cli import options
from providergen.cli.printing import note_credentials_left_out, print_warnings
from providergen.urls import storable


def _namespace(_context: click.Context, _option: click.Parameter, typed: str | None) -> str | None:
    if typed is not None and not re.fullmatch(r"[A-Za-z0-9]+(-[A-Za-z0-9]+)*", typed):
        raise click.BadParameter("expected a GitHub account: letters, digits and inner dashes.")
    return typed


@click.command()
@click.argument("spec", type=click.Path(readable=False))
@click.option(
    "-o",
    "--out",
    type=click.Path(),
    metavar="FILE",
    help="Write the config to this new file, not to standard output.",
)
@click.option(
    "--repository",
    type=click.Path(file_okay=False),
    metavar="DIR",
    help="Write a repository that is ready to release. Files that exist there are kept.",
)
@click.option(
    "--namespace",
    metavar="ACCOUNT",
    callback=_namespace,
    help="The GitHub account that will hold the repository. By default, the provider's name.",
)
@options.name
@options.overlays
@options.allow_remote_refs
def init(
    spec: str,
    out: str | None,
    repository: str | None,
    namespace: str | None,
    name: str | None,
    overlays: tuple[str, ...],
    allow_remote_refs: bool,
) -> None:
    """Write a commented config that pins what is discovered in SPEC."""
    if repository is None:
        if namespace:
            raise click.UsageError("--namespace needs --repository.")
        _config(spec, out, name, overlays, allow_remote_refs)
        return
    if out is not None:
        raise click.UsageError("--repository writes DIR/providergen.yaml, so it takes no -o.")
    from providergen.init.repository import write_repository

    done = write_repository(Path(repository), spec, name, namespace, overlays, allow_remote_refs)
    print_warnings(done.generation.build.warnings, verbose=False)
    click.echo(done.summary())


def _config(
    spec: str, out: str | None, name: str | None, overlays: tuple[str, ...], allow_remote_refs: bool
) -> None:
    from providergen.config import load_config
    from providergen.infer import infer
    from providergen.init.starter_config import starter_config
    from providergen.pipeline import open_spec, warnings_of
    from providergen.writer.single_file import save

    def from_config(location: str) -> str:
        if "://" in location:
            return storable(location)
        return Path(os.path.relpath(location, Path(out).parent if out else ".")).as_posix()

    empty = load_config(None)
    inference = infer(open_spec(spec, empty, overlays, allow_remote_refs), empty, name)
    text = starter_config(inference, from_config(spec), [from_config(path) for path in overlays])
    print_warnings(warnings_of(inference), verbose=True)
    note_credentials_left_out(spec)
    if out is None:
        click.echo(text, nl=False)
        return
    save(out, text)
    click.echo(f"Wrote {out}. Next: providergen generate -c {shlex.quote(out)}")
