"""Writes that take an array of objects, of which a resource is one."""

from providergen.graph import intent, lists, payloads
from providergen.graph.lifecycle import Lifecycle
from providergen.graph.payloads import Payload
from providergen.graph.sitemap import Sitemap
from providergen.spec import Mark, SpecOperation


def is_usable(
    write: SpecOperation, sent: Payload, listing: SpecOperation | None, noun: str
) -> bool:
    """Whether the call can write one object and leave its siblings as they are."""
    if write.method != "PUT":
        return not intent.says_whole(write)
    if not listing or not needs_siblings(write):
        return listing is not None  # The provider checks there that the others have stayed.
    listed = payloads.listed(listing.response, noun)
    members = sent.schema.properties.values()
    has_secret = any(member.marked(Mark.WRITE_ONLY) for member in members)
    return listed is not None and sent.names <= listed.names and not has_secret


def takes_one_of_many(
    sitemap: Sitemap, write: SpecOperation, sent: Payload | None, of: Lifecycle
) -> bool:
    """Whether a write takes an array, and is safe for one object."""
    return bool(sent and sent.array and is_usable(write, sent, lists.listing(sitemap, of), of.noun))


def needs_siblings(write: SpecOperation) -> bool:
    """A PUT replaces what is at its path, unless it says otherwise."""
    if intent.says_whole(write):
        return True
    return write.method == "PUT" and not intent.says_some(write)
