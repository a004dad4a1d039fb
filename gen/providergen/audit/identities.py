"""What a config needs to take over the identities and look-ups of a published provider."""

from typing import Any

from providergen.audit.published import Member
from providergen.model import Flag, Resource


def adopted_identity(theirs: Member, ours: Resource) -> dict[str, Any]:
    """Terraform lets a provider convert a stored identity only if its own has a higher version.
    The names stay too where they can, so that users' import blocks keep working."""
    if theirs.identity_version is None:
        return {}
    entry: dict[str, Any] = {"version": theirs.identity_version + 1}
    usable = {
        attribute.name
        for attribute in ours.attributes
        if attribute.type.is_scalar and not attribute.sensitive and not attribute.write_only_for
    }
    parts = {name: name for name in theirs.identity_names if name in usable}
    unmatched = [name for name in theirs.identity_names if name not in parts]
    lacking = [path for path in ours.identity if path not in parts]
    if len(unmatched) == len(lacking) == 1 and lacking[0] in usable:
        parts[unmatched.pop()] = lacking.pop()
    if parts and not unmatched and not lacking:
        scope = ours.list_operation.addressed_by if ours.list_operation else []
        further = {path: path for path in scope if path in usable and path not in parts.values()}
        entry["attributes"] = further | parts
    return {"identity_schema": entry}


def adopted_lookup(theirs: Member, ours: Resource, keys: dict[str, str]) -> dict[str, Any]:
    """A data source that required its id goes on doing so. `keys` has our own name for each
    attribute that has been given theirs."""
    required = {member.name for member in theirs.members if member.flag is Flag.REQUIRED}
    required |= {keys.get(name, name) for name in required}
    return {"match_by": []} if ours.lookup_name and required & set(ours.lookup_id) else {}
