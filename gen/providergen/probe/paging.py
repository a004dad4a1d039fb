"""Gets two objects into a resource's list, and asks for single pages of it."""

from dataclasses import replace
from functools import partial
from typing import Any

from providergen.model import Operation
from providergen.observations.learner import Proof
from providergen.sandbox.answers import is_call_of
from providergen.sandbox.prober import Prober
from providergen.sandbox.remote_object import RemoteObject
from providergen.traffic.paging import Pages, paging_location, paging_parameters


def find_paging(prober: Prober) -> None:
    probed, sandbox, name = prober.probed, prober.sandbox, prober.probed.name_input
    listing = probed.described.list_operation
    kinds = paging_parameters(probed.root, listing) if listing else {}
    # A second object needs a name of its own.
    if not listing or not kinds or not name or name not in prober.minimal or name.given is not None:
        return
    remote = sandbox.objects[-1] if sandbox.objects else prober.working_object({})
    fetch = partial(_first_page, prober, listing, remote)
    pages = Pages(listing, fetch)
    if len(pages.first) == 1:
        second = sandbox.create(prober.renamed(remote.picks), is_twin=True)
        if isinstance(second, RemoteObject) and not second.address:
            sandbox.abandon(second, is_made=True)
        pages = Pages(listing, fetch)
    if found := pages.paging(kinds):
        prober.results.set((), "paging", found, Proof("list", (f"{listing} 200",)))


def _first_page(
    prober: Prober, listing: Operation, remote: RemoteObject, query: dict[str, Any]
) -> Any:
    described = prober.probed.described
    parameters = listing.parameters | {name: str(value) for name, value in query.items()}
    asking = replace(listing, paging=None, parameters=parameters)
    if paging_location(listing) == "body":
        asking = replace(listing, paging=None, fields=listing.fields | query)
    if listing is described.operations["read"]:
        described = replace(described, operations=described.operations | {"read": asking})
    described = replace(described, listing=asking, wire=replace(described.wire, max_pages=1))
    calls = prober.sandbox.caller.list_all(described, remote.address).exchanges
    return next((c.body for c in calls if is_call_of(listing, c) and c.status < 300), None)
