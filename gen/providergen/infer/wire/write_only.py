"""For a secret that must stay out of state, a write-only attribute beside the usual one."""

from collections.abc import Iterator
from dataclasses import replace

from providergen.infer.blocks import is_in_set
from providergen.infer.fields import Field, descendants
from providergen.infer.uploads import is_upload
from providergen.model import Attribute, Checks, Constraint, Flag, Tolerance, Type
from providergen.model.attribute import SETTING
from providergen.naming import fold


def with_write_only(field: Field, attribute: Attribute) -> tuple[Attribute, ...]:
    if not field.override or not field.override.write_only:
        return (attribute,)
    _check(field)
    usual = replace(attribute, flag=Flag.OPTIONAL, default=None, stable=False)
    secret = replace(
        usual,
        name=f"{usual.name}_wo",
        wire_name=None,
        wire_names={},
        wire_parents=(),
        pulumi_name=None,
        sensitive=True,
        replace=False,
        carried_by=(),
        in_every_update=False,
        on_change=None,
        echo=Tolerance(),
        read_path=(),
        clear=(),
        former_names=(),
        write_only_for=usual.name,
        reasons=tuple(reason for reason in usual.reasons if reason.claim != SETTING),
        description=f"Like `{usual.name}`, but never stored in a plan or in state.",
    )
    version = replace(
        secret,
        name=f"{secret.name}_version",
        type=Type.INTEGER,
        checks=Checks(),
        sensitive=False,
        replace=usual.replace,
        write_only_for=None,
        description=f"Change this number to send `{secret.name}` again.",
    )
    return usual, secret, version


def write_only_constraints(root: Field) -> Iterator[Constraint]:
    for field in descendants(root):
        if field.override and field.override.write_only and field.parent:
            rule = "exactly_one_of" if field.flag is Flag.REQUIRED else "conflicts"
            secret, scope = f"{field.name}_wo", field.parent.path
            yield Constraint(rule, (field.name, secret), scope)
            yield Constraint("required_together", (secret, f"{secret}_version"), scope)


def _check(field: Field) -> None:
    siblings = {fold(member.name) for member in field.ancestors[0].members}
    is_in_computed = any(above.flag.is_computed for above in field.ancestors)
    if not field.subject.lifecycle.create or not field.is_settable or field.binding:
        cause = "it is not an input in a resource's body"
    elif field.shape.type is not Type.STRING:
        cause = "it is not a string"
    elif is_upload(field):
        cause = f"it is an upload, whose content {field.name}_path keeps out of state"
    elif field.is_in_collection or is_in_set(field) or is_in_computed:
        cause = "it is inside a collection or a computed object"
    elif siblings & {fold(f"{field.name}_wo"), fold(f"{field.name}_wo_version")}:
        cause = f"{field.name}_wo or {field.name}_wo_version exists already"
    else:
        return
    raise field.config_error(f"{field.path} cannot be write-only: {cause}.", "write_only")
