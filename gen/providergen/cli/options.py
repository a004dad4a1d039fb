"""The arguments that several commands share."""

import click

spec = click.argument("spec", required=False, type=click.Path(readable=False))
config = click.option(
    "-c", "--config", type=click.Path(readable=False), metavar="FILE", help="The config."
)
name = click.option(
    "--name", metavar="NAME", help="The provider's name, which prefixes its resources."
)
overlays = click.option(
    "--overlay",
    "overlays",
    multiple=True,
    type=click.Path(readable=False),
    metavar="FILE",
    help="An OpenAPI Overlay to apply to the spec. May be repeated.",
)
allow_remote_refs = click.option(
    "--allow-remote-refs", is_flag=True, help="Follow $refs to hosts other than the spec's own."
)
form = click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "markdown"]),
    default="text",
    show_default=True,
)
