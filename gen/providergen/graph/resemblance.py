"""Whether two operations carry the same kind of object, by the names of its fields."""

from providergen.graph import lists, payloads
from providergen.graph.intent import says_create
from providergen.graph.lifecycle import Lifecycle
from providergen.spec import SpecOperation

# The share of their fields that two bodies must have in common to be taken for one thing: less
# where something else, such as a link or the path, already says so.
LIKENESS_WITH_OTHER_EVIDENCE = 0.5
LIKENESS_OF_READ = 0.7
LIKENESS_OF_UPDATE = 0.8


def is_alike(lifecycle: Lifecycle, update: SpecOperation) -> bool:
    other = Lifecycle(update)
    mine = {p.schema.identity for p in (lifecycle.returned, lifecycle.created) if p}
    is_shared = any(p.schema.identity in mine for p in (other.reply, other.created) if p)
    if not other.created or not lifecycle.created:
        return is_shared
    return payloads.likeness(lifecycle.created.names, other.created.names) >= (
        LIKENESS_WITH_OTHER_EVIDENCE if is_shared else LIKENESS_OF_UPDATE
    )


def takes_the_same(create: SpecOperation, other: SpecOperation) -> bool:
    mine, theirs = Lifecycle(create).created, Lifecycle(other).created
    if not mine or not theirs:
        return says_create(create) and not theirs
    return payloads.likeness(mine.names - {"id"}, theirs.names) >= LIKENESS_WITH_OTHER_EVIDENCE


def returns_the_same(create: SpecOperation, other: SpecOperation) -> bool:
    mine, theirs = Lifecycle(create).reply, Lifecycle(other).reply
    if not mine or not theirs:
        return True
    return len(mine.names & theirs.names) >= LIKENESS_OF_READ * len(mine.names | theirs.names)


def resemblance(create: SpecOperation, read: SpecOperation) -> float:
    made, stored = Lifecycle(create), Lifecycle(read=read).stored
    mine = made.reply or made.created
    if lists.is_list(create) and not (mine and mine.array) and not says_create(create):
        return 0  # It answers one request with many, as a search does.
    if not mine or not stored or stored.array:
        return 0
    if mine.schema.identity == stored.schema.identity:
        return 2
    return payloads.likeness(mine.names, stored.names)
