"""The override that keeps a published attribute which the spec lacks."""

from providergen.audit.published import Member
from providergen.model import Flag, Resource, walk
from providergen.naming import camel


def declared_type(layers: tuple[str, ...]) -> str:
    return "(".join(layers).replace("bool", "boolean") + ")" * (len(layers) - 1)


def declaration(theirs: Member) -> dict[str, str | bool]:
    """Its members follow in overrides of their own."""
    is_one = theirs.is_block and theirs.max_items == 1
    flag = theirs.flag or Flag.OPTIONAL
    return {"declare": "object" if is_one else declared_type(theirs.layers), "flag": flag.value}


def wire_name(theirs: Member, resource: Resource) -> str:
    """A guess: its published name, in the style of most of the API's fields."""
    names = [a.wire_name for _, a in walk(resource.attributes) if a.wire_name and a.carried_by]
    humped = camel(theirs.name)
    if 2 * sum(name[:1].isupper() for name in names) > len(names):
        return humped[:1].upper() + humped[1:]
    votes = {
        theirs.name: sum("_" in name for name in names),
        humped: sum(name != name.lower() for name in names),
        theirs.name.replace("_", "-"): sum("-" in name for name in names),
    }
    return max(votes, key=lambda spelling: votes[spelling])
