"""The command line. A command imports what it needs only when it runs."""

from typing import Any

import click

from providergen.cli.explain import explain
from providergen.cli.generate import generate
from providergen.cli.init import init
from providergen.cli.printing import print_findings
from providergen.findings import InputError
from providergen.version import VERSION


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            print_findings(error.findings)
            ctx.exit(2)


@click.group(
    cls=_Commands,
    commands=[generate, init, explain],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION, prog_name="providergen")
def main() -> None:
    """Terraform and Pulumi schemas from a vendor's API spec, with a reason for every flag."""
