"""What `probe` and `verify --endpoint` do first: ask for consent, and clean up after a run."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import click

from providergen.cli.printing import print_findings
from providergen.findings import printable, unusable
from providergen.observations.records import Record
from providergen.sandbox import report
from providergen.sandbox.journal import Journal
from providergen.sandbox.plan import Plan
from providergen.sandbox.run import SandboxRun, connected


@dataclass(frozen=True)
class SandboxFlow:
    plan: Plan
    journal: Journal
    endpoint: str
    yes: bool
    dry_run: bool
    clean: bool

    @property
    def intentions(self) -> list[str]:
        return report.intentions(self.plan, self.journal, self.clean)

    def describe(self) -> None:
        click.echo(report.dry_run(self._warning(), self.intentions, self.plan, self.clean))

    def exit_if_no_call_is_wanted(self) -> None:
        if self.dry_run or (self.clean and not self.intentions):
            self.describe()
            raise click.exceptions.Exit(0)

    @contextmanager
    def started(
        self, records: dict[str, Record], rate: float, max_calls: int
    ) -> Iterator[SandboxRun]:
        """With --clean, the command ends here."""
        self._ask_for_consent()
        journal = self.journal
        try:
            with connected(self.plan, journal, self.endpoint, rate, max_calls) as run:
                found, left = len(journal.entries), run.clean(records)
                if found:
                    click.echo(report.cleaned(found - len(left)), err=not self.clean)
                if not self.clean:
                    yield run
                    return
        except (KeyboardInterrupt, SystemExit):
            print_findings(report.interrupted(journal))
            raise
        print_findings(left)
        raise click.exceptions.Exit(1 if left else 0)

    def _warning(self) -> str:
        listed = "".join(f"\n  {printable(line)}" for line in self.intentions)
        return (
            f"This creates, changes and deletes objects at {self.endpoint}:{listed}\n"
            "They may cost money, and the API may send mail about them. Use a sandbox account."
        )

    def _ask_for_consent(self) -> None:
        click.echo(self._warning(), err=True)
        if self.yes:
            return
        if not sys.stdin.isatty():
            raise unusable("usage", "there is no terminal to ask on. Pass --yes to go ahead.")
        if not click.confirm("Go ahead?", err=True):
            raise unusable("usage", "nothing was called.")
