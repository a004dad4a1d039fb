"""providergen probe"""

from pathlib import Path

import click

from providergen import progress
from providergen.cli import consent, options
from providergen.cli.printing import print_findings


@click.command()
@options.spec
@options.config
@click.option(
    "--endpoint",
    required=True,
    metavar="URL",
    callback=consent.checked_endpoint,
    help="The API of a sandbox account. Nothing else is called.",
)
@click.option(
    "-o",
    "--out",
    required=True,
    type=click.Path(dir_okay=False),
    metavar="FILE",
    help="The file of observations to write. What it has on other resources is kept.",
)
@consent.yes
@click.option(
    "--resource",
    "names",
    multiple=True,
    metavar="NAME",
    help="Only this resource, even if it is a singleton or has no delete. May be repeated.",
)
@consent.dry_run
@consent.clean
@click.option(
    "--max-calls",
    type=click.IntRange(min=1),
    default=2000,
    show_default=True,
    metavar="N",
    help="Start no experiment on a resource after this many calls for it.",
)
@consent.rate
@options.overlays
@options.allow_remote_refs
@click.pass_context
def probe(
    ctx: click.Context,
    spec: str | None,
    config: str | None,
    endpoint: str,
    out: str,
    yes: bool,
    names: tuple[str, ...],
    dry_run: bool,
    clean: bool,
    max_calls: int,
    rate: float,
    overlays: tuple[str, ...],
    allow_remote_refs: bool,
) -> None:
    """Find out by experiment what the API requires, fills in, ignores and changes.

    It creates, changes and deletes objects of its own, with the credentials in the provider's
    variables. FILE holds names of fields and no value, so it is safe to commit.
    """
    from providergen.cli.sandbox_flow import SandboxFlow
    from providergen.config import load_config
    from providergen.pipeline import open_spec
    from providergen.probe.outcomes import probe_resource
    from providergen.probe.report import progress_line, report
    from providergen.sandbox.plan import Plan
    from providergen.sandbox.run import journal_of
    from providergen.traffic.store import Store
    from providergen.writer.lock import reserved

    if not dry_run:
        ctx.with_resource(reserved(Path(out)))
    store, journal = Store(Path(out)), journal_of(Path(out), endpoint)
    loaded = load_config(config)
    plan = Plan(open_spec(spec, loaded, overlays, allow_remote_refs), loaded, names)
    flow = SandboxFlow(plan, journal, endpoint, yes, dry_run, clean)
    flow.exit_if_no_call_is_wanted()
    if not flow.intentions:
        flow.describe()
        ctx.exit(1)
    outcomes = []
    with flow.started(store.records, rate, max_calls) as run:
        run.take_inventory()
        for name in progress.counting("Probing", plan.order):
            earlier = dict(store.records)
            outcomes.append(probe_resource(run, name))
            if store.records != earlier:
                store.save()
            with progress.doing(""):
                click.echo(progress_line(outcomes[-1]), err=True)
        left = run.finish()
    click.echo(report(plan, store, outcomes))
    print_findings(left)
    ctx.exit(1 if left or any(outcome.fault for outcome in outcomes) else 0)
