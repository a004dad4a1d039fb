"""A resource's identity, list resource and former names, and why it has them."""

from collections.abc import Iterator

from providergen.model import Resource
from providergen.pipeline import Build


def importing_lines(built: Build, resource: Resource) -> Iterator[str]:
    values = {
        "identity_schema": _identity(resource),
        "list_resource": str(resource.list_resource).lower(),
        "former_names": ", ".join(resource.former_names),
    }
    reasons = [reason for reason in resource.reasons if reason.about in values]
    if reasons:
        yield from ("", "For imports")
    for reason in reasons:
        file, line = built.position(reason)
        yield f"  {reason.about}: {values[reason.about]}"
        yield f"    {reason.message} {file}:{line}"


def _identity(resource: Resource) -> str:
    schema = resource.identity_schema
    if not schema:
        return "none"
    parts = (
        name if name == path else f"{name} = {path}" for name, path in schema.attributes.items()
    )
    return f"{', '.join(parts) or 'a constant'} (version {schema.version})"
