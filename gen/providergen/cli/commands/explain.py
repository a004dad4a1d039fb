"""providergen explain"""

import os

import click

from providergen.cli import options


@click.command()
@click.argument(
    "arguments", nargs=-1, metavar="[SPEC] RESOURCE[.ATTRIBUTE]", type=click.Path(readable=False)
)
@options.config
@click.option(
    "--guesses", is_flag=True, help="List the guesses, riskiest first. RESOURCE is then optional."
)
@click.option(
    "--write", is_flag=True, help="With --guesses, add the guessed flags to the config to check."
)
@options.name
@options.overlays
@options.allow_remote_refs
def explain(
    arguments: tuple[str, ...],
    config: str | None,
    guesses: bool,
    write: bool,
    name: str | None,
    overlays: tuple[str, ...],
    allow_remote_refs: bool,
) -> None:
    """Show why an attribute has its flags, and the config lines that would change them.

    A data source is data.NAME, an ephemeral resource ephemeral.NAME, and an action action.NAME.
    """
    from providergen.explain.guesses import guess_list
    from providergen.explain.pinning import pin_guesses
    from providergen.explain.reasons import explanation
    from providergen.pipeline import build

    spec, subject = _split(arguments, config)
    if subject is None and not guesses:
        raise click.UsageError(
            "Name a resource or an attribute, such as router.name, or pass --guesses."
        )
    if write and not (guesses and config):
        raise click.UsageError("--write adds guesses to a config, so it needs --guesses and -c.")
    built = build(spec, config, name, overlays=overlays, allow_remote_refs=allow_remote_refs)
    if subject and not guesses:
        click.echo(explanation(built, subject))
    else:
        click.echo((pin_guesses if write else guess_list)(built, subject))


def _split(arguments: tuple[str, ...], config: str | None) -> tuple[str | None, str | None]:
    if len(arguments) > 2:
        raise click.UsageError(f"Got unexpected extra argument ({arguments[2]})")
    is_file = list(map(os.path.isfile, arguments))
    if is_file == [False, True]:
        raise click.UsageError("The spec comes first, then the resource.")
    if len(arguments) != 1:
        return (arguments[0], arguments[1]) if arguments else (None, None)
    (only,) = arguments
    is_spec = config is None or "/" in only or is_file[0]
    return (only, None) if is_spec else (None, only)
