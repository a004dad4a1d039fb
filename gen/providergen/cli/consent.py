"""The options of a command that creates objects on a real server."""

from urllib.parse import urlsplit

import click

yes = click.option("--yes", is_flag=True, help="Do not ask before creating objects.")
dry_run = click.option(
    "--dry-run", is_flag=True, help="List what would be created, and call nothing."
)
clean = click.option("--clean", is_flag=True, help="Only delete what an earlier run has left.")
rate = click.option(
    "--rate",
    type=click.FloatRange(min=0.01, max=10_000),
    default=20,
    show_default=True,
    metavar="N",
    help="The most calls in a second.",
)


def checked_endpoint(_: click.Context, __: click.Parameter, url: str | None) -> str | None:
    """The callback of an --endpoint option."""
    if url is None:
        return None
    try:
        parts = urlsplit(url)
        is_url = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_url = False
    if not is_url or not url.isprintable():
        raise click.BadParameter("expected a URL such as https://sandbox.example.com/v1.")
    if "@" in parts.netloc or parts.query:
        raise click.BadParameter("give credentials in the provider's variables, not in the URL.")
    return url
