"""The field that a dotted path in the config names."""

from providergen.document import Place
from providergen.findings import suggestion
from providergen.infer.fields import Field
from providergen.naming import fold


def field_at(root: Field, path: str, at: Place) -> Field | None:
    """A path that matches nothing is recorded, as an override that matches nothing is."""
    holder = root
    for step in path.split("."):
        spellings = {fold(member.wire_name): member for member in holder.members}
        spellings |= {fold(member.name): member for member in holder.members}
        if fold(step) not in spellings:
            where = f"{root.subject.name}.{holder.path}".rstrip(".")
            hint = suggestion(step, (member.name for member in holder.members))
            message = f'"{path}" matches nothing: {where} has no attribute "{step}".{hint}'
            root.subject.context.unmatched += at.error("config", message).findings
            return None
        holder = spellings[fold(step)]
    return holder
