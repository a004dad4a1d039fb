"""Actions and ephemeral resources that a config could turn on, as comments."""

import json
from collections.abc import Iterator

from providergen.explain.snippets import key
from providergen.findings import printable
from providergen.graph.actions import possible_actions
from providergen.model import Flag, Resource
from providergen.pipeline import Build


def suggested_sections(built: Build) -> Iterator[str]:
    secrets = [resource for resource in built.model.resources if _hands_out_a_secret(resource)]
    if secrets:
        yield ""
        yield "# These hand out a secret. As an ephemeral resource, one is made for each plan and"
        yield "# apply and then deleted, so the secret never reaches state."
        yield "# ephemeral_resources:"
        yield from (f"#   {key(resource.name)}: {{}}" for resource in secrets)
    updates = {str(u) for r in built.model.resources for u in r.updates}
    actions = possible_actions(built.context().discovery)
    actions = {name: call for name, call in actions.items() if str(call) not in updates}
    if actions:
        yield ""
        yield "# These could be actions, which users run with `terraform apply -invoke`."
        yield "# actions:"
    for name, operation in actions.items():
        call = f"{{path: {json.dumps(operation.path)}, method: {operation.method}}}"
        yield printable(f"#   {key(name)}: {{invoke: {call}}}")


def _hands_out_a_secret(resource: Resource) -> bool:
    has_secret = any(a.sensitive and a.flag is Flag.COMPUTED for a in resource.attributes)
    return has_secret and resource.operations.get("delete") is not None
