"""An object that takes one update after another."""

from providergen.model import Resource
from providergen.sandbox.answers import Refusal
from providergen.sandbox.inputs import Picks
from providergen.sandbox.prober import Prober


class UpdatedObject:
    def __init__(self, prober: Prober) -> None:
        self._prober = prober
        self.remote = prober.working_object({})

    def update(self, changes: Picks, described: Resource | None = None) -> Refusal | None:
        """A change after which it cannot be read counts as refused, and a new object follows."""
        refusal = self._prober.sandbox.update(self.remote, changes, described)
        if not refusal and self.remote.read.error:
            refusal = Refusal(0, "", self.remote.calls)
            self.remote = self._prober.working_object({})
        return refusal
