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
    from providergen.config import load_config
    from providergen.pipeline import open_spec
    from providergen.probe import report as probe_report
    from providergen.probe import running
    from providergen.traffic.store import Store
    from providergen.writer.lock import reserved

    if not dry_run:
        ctx.with_resource(reserved(Path(out)))
    store, journal = Store(Path(out)), running.journal_of(Path(out), endpoint)
    loaded = load_config(config)
    plan = running.Plan(open_spec(spec, loaded, overlays, allow_remote_refs), loaded, names)
    intentions = probe_report.intentions(None if clean else plan, journal)
    if dry_run or not intentions:
        click.echo(
            probe_report.dry_run(consent.warning(endpoint, intentions), intentions, plan, clean)
        )
        ctx.exit(0 if dry_run or clean else 1)
    consent.agree(endpoint, intentions, yes)
    outcomes = []
    try:
        with running.connected(plan, store.records, journal, endpoint, rate, max_calls) as run:
            found, left = len(journal.entries), run.clean()
            if found:
                click.echo(probe_report.cleaned(found - len(left)), err=not clean)
            if not clean:
                run.take_inventory()
            for name in progress.counting("Probing", [] if clean else plan.order):
                earlier = dict(store.records)
                outcomes.append(run.probe(name))
                if store.records != earlier:
                    store.save()
                with progress.doing(""):
                    click.echo(probe_report.progress_line(outcomes[-1]), err=True)
            left = left if clean else run.finish()
    except (KeyboardInterrupt, SystemExit):
        print_findings(probe_report.interrupted(journal))
        raise
    if not clean:
        click.echo(probe_report.report(plan, store, outcomes))
    print_findings(left)
    ctx.exit(1 if left or any(outcome.fault for outcome in outcomes) else 0)
