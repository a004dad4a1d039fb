"""The command line. A command imports what it needs only when it runs."""

import gc
from pkgutil import iter_modules, resolve_name
from typing import Any

import click

from providergen.cli import commands
from providergen.cli.printing import print_findings
from providergen.findings import InputError
from providergen.version import VERSION


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        # A run builds millions of objects and frees almost none, so collecting often only costs.
        gc.set_threshold(500_000)
        try:
            return super().invoke(ctx)
        except InputError as error:
            print_findings(error.findings)
            ctx.exit(2)


@click.group(
    cls=_Commands,
    commands=[
        resolve_name(f"{commands.__name__}.{module.name}:{module.name}")
        for module in iter_modules(commands.__path__)
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION, prog_name="providergen")
def main() -> None:
    """Terraform and Pulumi schemas from a vendor's API spec, with a reason for every flag."""
