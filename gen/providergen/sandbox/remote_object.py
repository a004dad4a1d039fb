"""An object that a run has made on the server."""

from dataclasses import dataclass, field
from typing import NamedTuple

from providergen.observations.records import WirePath
from providergen.sandbox.caller import Reply
from providergen.sandbox.inputs import Picks
from providergen.sandbox.journal import JournalEntry
from providergen.values.samples.nesting import Values


class FoundId(NamedTuple):
    value: str | int
    place: WirePath = ()
    """Where the create's answer has it, if it does."""


@dataclass(eq=False, repr=False)
class RemoteObject:
    entry: JournalEntry
    picks: Picks
    sent: Values
    address: Values
    """What the delete needs, which includes the identity."""
    read: Reply = field(default_factory=Reply)
    calls: tuple[str, ...] = ()
    """Its last write, and the read after that."""
    found_id: FoundId | None = None
    """Its id, if the engine did not find that."""
    job_settings: Values = field(default_factory=dict)
    """How to follow the job that made it, where the engine did not know."""
    stored: Reply = field(default_factory=Reply)
    """If a provider's own steps made it, the reply to the last one."""

    @property
    def shown(self) -> Values:
        return self.read.state or {}

    @property
    def names(self) -> list[str]:
        return [str(value) for value in self.entry.address.values()]
