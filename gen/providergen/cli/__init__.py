"""The command line. A command imports what it needs only when it runs."""

import atexit
import gc
import io
import os
import signal
import sys
from contextlib import nullcontext
from pkgutil import iter_modules, resolve_name
from typing import Any, cast

import click

from providergen.cli import commands
from providergen.cli.printing import print_findings
from providergen.cli.status_line import status_line
from providergen.findings import InputError, unusable
from providergen.urls import with_urls_shown
from providergen.version import VERSION


class _Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        # What the console cannot show is escaped, as Python already does on standard error.
        cast(io.TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        # A run builds millions of objects and frees almost none, so collecting often only costs.
        gc.set_threshold(500_000)
        atexit.register(gc.freeze)
        # Ending by an exception lets a run undo a half-made change, and stop what it started.
        usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        ctx.call_on_close(lambda: signal.signal(signal.SIGTERM, usual))
        ctx.color = False if os.environ.get("NO_COLOR") else None
        shows_progress = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        try:
            with status_line() if shows_progress else nullcontext():
                return super().invoke(ctx)
        except InputError as error:
            print_findings(error.findings)
            ctx.exit(2)
        except click.UsageError as error:
            if "://" not in error.message:
                raise
            raise click.UsageError(with_urls_shown(error.format_message()), error.ctx) from None
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(128 + signal.SIGINT)
        except MemoryError:
            print_findings(unusable("system", "not enough memory for this input.").findings)
            ctx.exit(2)
        except BrokenPipeError:
            raise  # click ends quietly.
        except OSError as error:
            print_findings(
                unusable("system", f"{error.strerror or error}.", error.filename).findings
            )
            # What could not be printed would be tried again at exit, with a traceback.
            sys.stdout = io.StringIO()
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
