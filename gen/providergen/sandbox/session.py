"""What the resources of one run share."""

from providergen.model import Resource
from providergen.sandbox.caller import Caller
from providergen.sandbox.inventory import Inventory
from providergen.sandbox.journal import Journal
from providergen.values.samples.inventor import Inventor


class Session:
    def __init__(self, caller: Caller, journal: Journal, max_calls: int) -> None:
        self.caller, self.journal, self.max_calls = caller, journal, max_calls
        self.inventor = Inventor()
        self.inventory = Inventory(caller)
        self.descriptions: dict[str, Resource] = {}
        """The latest of each resource, to clean up with."""
