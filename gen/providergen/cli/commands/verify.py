"""providergen verify"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from providergen.cli import consent, options
from providergen.cli.printing import print_findings

if TYPE_CHECKING:
    from providergen.verify.output import Output
    from providergen.verify.trials import Verification


@click.command()
@click.argument("folder", required=False, metavar="[DIR]", type=click.Path(readable=False))
@click.option(
    "--spec", type=click.Path(readable=False), metavar="SPEC", help="The spec, a file or a URL."
)
@options.config
@options.overlays
@options.allow_remote_refs
@click.option(
    "--resource",
    "names",
    multiple=True,
    metavar="NAME",
    help="Only this resource, even if it is a singleton or has no delete. May be repeated.",
)
@click.option(
    "--endpoint",
    metavar="URL",
    callback=consent.checked_endpoint,
    help="The API of a sandbox account, in place of the stand-in. Nothing else is called.",
)
@consent.yes
@consent.dry_run
@consent.clean
@consent.rate
@click.option(
    "--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True
)
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning", "never"]),
    default="error",
    show_default=True,
    help="Exit with status 1 on a finding of this severity or worse.",
)
@click.pass_context
def verify(
    ctx: click.Context,
    folder: str | None,
    spec: str | None,
    config: str | None,
    overlays: tuple[str, ...],
    allow_remote_refs: bool,
    names: tuple[str, ...],
    endpoint: str | None,
    yes: bool,
    dry_run: bool,
    clean: bool,
    rate: float,
    form: str,
    fail_on: str,
) -> None:
    """Run the provider in DIR through each resource's life, under OpenTofu.

    It calls a stand-in API on loopback that is built from the spec or, with --endpoint, a real
    server, with the credentials in the provider's variables. Without --spec and -c, they are looked
    for in the working folder and beside DIR. By default DIR is the config's `out`, or else out.
    """
    from providergen.config import load_config
    from providergen.report.failing import fails
    from providergen.verify.output import open_output
    from providergen.verify.report.results import as_json, findings_of
    from providergen.verify.report.table import verification
    from providergen.verify.stand_in.rounds import against_stand_in
    from providergen.verify.trials import Verification

    if not endpoint and (dry_run or clean):
        raise click.UsageError("--dry-run and --clean need --endpoint.")
    folder = load_config(config).out if folder is None else folder
    output = open_output(
        Path(folder), spec, config, overlays, allow_remote_refs, names, print_findings
    )
    if not endpoint:
        run = Verification(against_stand_in(output))
    else:
        run = _on_a_server(output, endpoint, bool(names), yes, dry_run, clean, rate)
    click.echo(as_json(run) if form == "json" else verification(run))
    ctx.exit(1 if fails((finding.severity for finding in findings_of(run)), fail_on) else 0)


def _on_a_server(
    output: "Output",
    endpoint: str,
    is_named: bool,
    yes: bool,
    dry_run: bool,
    clean: bool,
    rate: float,
) -> "Verification":
    from providergen.cli.sandbox_flow import SandboxFlow
    from providergen.sandbox.journal import Journal
    from providergen.verify.live import verification
    from providergen.writer.lock import reserved

    file = output.folder / "verify.journal"
    if not dry_run:
        click.get_current_context().with_resource(reserved(file))
    plan = verification.plan_for(output, is_named)
    flow = SandboxFlow(plan, Journal(file, endpoint), endpoint, yes, dry_run, clean)
    flow.exit_if_no_call_is_wanted()
    if not flow.intentions:
        return verification.with_nothing_to_try(plan, endpoint)
    with flow.started({}, rate, verification.CALLS_TO_REHEARSE) as run:
        return verification.LiveVerification(output, run, rate).verify(endpoint)
