"""The spec as one OpenAPI 3 document in which no object schema serves both directions."""

import json
from collections.abc import Iterator

from providergen.infer import Inference
from providergen.naming import pascal
from providergen.spec.bundle import bundle
from providergen.split.copies import HOME, Copies, Copy, Json, Use, alike
from providergen.split.outputs import outputs_by_operation

_REQUEST, _RESPONSE = Use("Request"), Use("Response")


def role_split(inference: Inference) -> Json:
    document = bundle(inference.context.graph.api)
    schemas: dict[str, Json] = document["components"].get("schemas", {})
    owners = {op: c.name for c in inference.resources for op in c.lifecycle.operations.values()}
    requests = {
        (operation.path, operation.method.lower()): Use("Request", outputs, owners[operation])
        for operation, outputs in outputs_by_operation(inference).items()
    }
    copies = Copies(schemas)
    for path, item in document["paths"].items():
        for method, operation in item.items():
            for holder, use in _holders(operation, requests.get((path, method), _REQUEST)):
                if "schema" in holder:
                    holder["schema"] = copies.rewritten(holder["schema"], use)
    made = copies.finish()
    kinds: dict[Copy, object] = {
        c: (c.source, copies.has_members(c.source) and c.use.side) for c in made
    }
    groups = alike(made, kinds)
    names = _names(groups)
    document["components"]["schemas"] = dict(sorted((names[g[0]], g[0].schema) for g in groups))
    result: Json = json.loads(json.dumps(document, default=lambda copy: HOME + names[copy]))
    return result


def _holders(operation: Json, request: Use) -> Iterator[tuple[Json, Use]]:
    yield from ((parameter, _REQUEST) for parameter in operation.get("parameters", ()))
    yield from ((m, request) for m in operation.get("requestBody", {}).get("content", {}).values())
    for response in operation["responses"].values():
        yield from ((media, _RESPONSE) for media in response.get("content", {}).values())


def _names(groups: list[list[Copy]]) -> dict[Copy, str]:
    """A schema with one copy keeps its name. Others gain a side and, if need be, a resource."""
    by_source: dict[str, list[list[Copy]]] = {}
    for group in groups:
        by_source.setdefault(group[0].source, []).append(group)
    names: dict[Copy, str] = {}
    taken = {source.lower() for source, found in by_source.items() if len(found) == 1}
    # Shorter names last, so that the split of `Order` never takes the name of `OrderRequest`.
    for source in sorted(by_source, key=lambda name: (-len(name), name)):
        found = by_source[source]
        for group in found:
            name = source if len(found) == 1 else _free(_wanted(group, found, taken), taken)
            names |= dict.fromkeys(group, name)
    return names


def _wanted(group: list[Copy], siblings: list[list[Copy]], taken: set[str]) -> str:
    source, side = group[0].source, group[0].use.side
    rivals = [sibling for sibling in siblings if sibling[0].use.side == side]
    name = source if source.endswith(side) or len(rivals) == len(siblings) else source + side
    if group is min(rivals, key=_nearest) and (name.lower() not in taken or side == "Response"):
        return name
    return f"{name}For{pascal(_nearest(group)[-1] or 'others')}"


def _nearest(group: list[Copy]) -> tuple[bool, int, str]:
    """The copy nearest to a resource's own request has the best claim to the plain name."""
    return min((not copy.use.owner, copy.use.depth, copy.use.owner) for copy in group)


def _free(wanted: str, taken: set[str]) -> str:
    name, number = wanted, 1
    while name.lower() in taken:
        number += 1
        name = f"{wanted}{number}"
    taken.add(name.lower())
    return name
