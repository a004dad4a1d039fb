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
@click.option("--again", is_flag=True, help="Also probe the resources that have worked before.")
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
@click.option(
    "--jobs",
    type=click.IntRange(1, 16),
    default=4,
    show_default=True,
    metavar="N",
    help="The most resources to probe at once.",
)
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
    again: bool,
    dry_run: bool,
    clean: bool,
    max_calls: int,
    rate: float,
    jobs: int,
    overlays: tuple[str, ...],
    allow_remote_refs: bool,
) -> None:
    """Find out by experiment what the API requires, fills in, ignores and changes.

    It creates, changes and deletes objects of its own, with the credentials in the provider's
    variables. FILE holds names of fields and no value, so it is safe to commit.
    """
    from providergen.cli.sandbox_flow import SandboxFlow
    from providergen.config import load_config
    from providergen.infer.opening import open_spec
    from providergen.probe.probing import probe_all, skip_settled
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
    if not again:
        skip_settled(plan, store)
    flow = SandboxFlow(plan, journal, endpoint, yes, dry_run, clean)
    flow.exit_if_no_call_is_wanted()
    if not flow.intentions:
        flow.describe()
        ctx.exit(0 if plan.settled else 1)
    outcomes = []
    with flow.started(store.records, rate, max_calls) as run:
        for outcome in probe_all(run, store, jobs):
            outcomes.append(outcome)
            with progress.doing(""):
                click.echo(progress_line(outcome), err=True)
        left = run.finish()
    click.echo(report(plan, store, outcomes))
    print_findings(left)
    has_failed = any(outcome.is_stopped or outcome.verdict.step for outcome in outcomes)
    ctx.exit(1 if left or has_failed else 0)
