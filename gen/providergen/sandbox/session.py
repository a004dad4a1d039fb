"""What one thread of a run works with."""

from providergen.model import Resource
from providergen.sandbox.caller import Caller
from providergen.sandbox.engine_process import EngineProcess
from providergen.sandbox.inventory import Inventory
from providergen.sandbox.journal import Journal, JournalEntry
from providergen.values.samples.inventor import Inventor


class Session:
    def __init__(
        self, engine: EngineProcess, journal: Journal, max_calls: int, prefix: str = ""
    ) -> None:
        self.caller, self.journal, self.max_calls = Caller(engine), journal, max_calls
        self.inventor = Inventor(prefix)
        self.inventory = Inventory(self.caller, self.inventor.prefix)
        self.descriptions: dict[str, Resource] = {}
        """The latest of each resource, to clean up with."""

    @property
    def entries(self) -> list[JournalEntry]:
        """Its own objects."""
        return [entry for entry in self.journal.entries if entry.prefix == self.inventor.prefix]

    def forked(self, letter: str) -> "Session":
        """For another thread. Its names have one letter more, so it takes no other thread's
        objects for its own, while this session takes them all."""
        prefix = self.inventor.prefix + letter
        return Session(self.caller.engine, self.journal, self.max_calls, prefix)

    def join(self, fork: "Session") -> None:
        """Takes on the clean-up after a thread that has ended."""
        self.descriptions |= fork.descriptions
        for key, collection in fork.inventory.collections.items():
            known = self.inventory.collections.get(key)
            if known and known.before == []:
                collection.before = []
            # Unless the first list had items, the thread may know better where to find them.
            if known is None or not known.before:
                self.inventory.collections[key] = collection
