"""providergen init"""

import os
import re
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from providergen.cli import options
from providergen.cli.printing import note_credentials_left_out, print_warnings
from providergen.urls import storable

if TYPE_CHECKING:
    from providergen.init.inputs import InitInputs


def _namespace(_context: click.Context, _option: click.Parameter, typed: str | None) -> str | None:
    if typed is not None and not re.fullmatch(r"[A-Za-z0-9]+(-[A-Za-z0-9]+)*", typed):
        raise click.BadParameter("expected a GitHub account: letters, digits and inner dashes.")
    return typed


@click.command()
@options.spec
@options.config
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
@click.option(
    "--only-working",
    is_flag=True,
    help="Keep only the resources that the config's observations say work.",
)
@options.name
@options.overlays
@options.allow_remote_refs
def init(
    spec: str | None,
    config: str | None,
    out: str | None,
    repository: str | None,
    namespace: str | None,
    only_working: bool,
    name: str | None,
    overlays: tuple[str, ...],
    allow_remote_refs: bool,
) -> None:
    """Write a commented config that pins what is discovered in SPEC.

    With -c, the new config keeps all that FILE says.
    """
    from providergen.init.inputs import InitInputs

    inputs = InitInputs(spec, config, name, overlays, allow_remote_refs, only_working)
    if repository is None:
        if namespace:
            raise click.UsageError("--namespace needs --repository.")
        _config(inputs, out)
        return
    if out is not None:
        raise click.UsageError("--repository writes DIR/providergen.yaml, so it takes no -o.")
    from providergen.init.repository import write_repository

    done = write_repository(Path(repository), inputs, namespace)
    print_warnings(done.generation.build.warnings, verbose=False)
    click.echo(done.summary())


def _config(inputs: "InitInputs", out: str | None) -> None:
    from providergen.writer.single_file import save

    def from_config(path: Path, _name: str = "") -> str:
        return Path(os.path.relpath(path, Path(out).parent if out else ".")).as_posix()

    built = inputs.build(may_be_empty=True)
    spec = inputs.spec_location(built)
    written = storable(spec) if "://" in spec else from_config(Path(spec))
    keys = inputs.keys(built, written, from_config)
    if built.config.settings.out:
        keys["out"] = from_config(Path(built.config.out))
    text = inputs.config_text(built, keys, for_repository=False)
    print_warnings(built.warnings, verbose=True)
    note_credentials_left_out(spec)
    if out is None:
        click.echo(text, nl=False)
        return
    save(out, text)
    click.echo(f"Wrote {out}. Next: providergen generate -c {shlex.quote(out)}")
