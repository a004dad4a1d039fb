"""Which data sources go with a resource."""

from collections.abc import Iterable

from providergen.model.provider import Resource
from providergen.naming import singular


def companions(resources: Iterable[Resource], sources: Iterable[Resource]) -> dict[str, Resource]:
    """The resource that each data source reads or lists, by the data source's name."""
    by_name: dict[str, Resource] = {}
    by_call: dict[tuple[str, str], Resource] = {}
    for resource in resources:
        by_name[resource.name] = resource
        for call in filter(None, (resource.operations.get("read"), resource.listing)):
            by_call.setdefault((call.method, call.path), resource)
        if create := resource.operations.get("create"):
            by_call.setdefault(("GET", create.path), resource)
    found = {}
    for source in sources:
        read = source.operations.get("read")
        owner = by_name.get(source.name)
        owner = owner or (by_call.get((read.method, read.path)) if read else None)
        owner = owner or by_name.get(singular(source.name))
        if owner:
            found[source.name] = owner
    return found
