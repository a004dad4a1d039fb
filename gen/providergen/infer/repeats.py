"""An object that only a read returns has the same members wherever it is, so they are made once.

A large spec repeats a few such objects, as a user or a repository, thousands of times.
"""

from collections.abc import Hashable

from providergen.infer.context import KnownMember
from providergen.infer.evidence import Question
from providergen.infer.fields import Field
from providergen.infer.rules.secrets import depends_on_holder
from providergen.model import Type
from providergen.spec import Mark


def repeat_key(holder: Field) -> Hashable:
    """What its members follow from. None if its place, the config or a release has a say."""
    subject = holder.subject
    if holder.is_settable or holder.shape.objects.keys() != {"read"} or holder.calls:
        return None
    if subject.released or subject.has_inputs_from_read:
        return None
    if any(len(binding.members) > 1 for binding in subject.bindings):
        return None
    if any(field.override_at for field in (holder, *holder.ancestors)):
        return None
    declared = holder.shape.objects["read"].properties
    return holder.answers[Question.SETTER].strength, *declared.values()


def remember_members(holder: Field, key: Hashable) -> None:
    """Unless one is left out, or would be in another place."""
    if len(holder.members) != len(holder.shape.objects["read"].properties):
        return
    if not any(field.marked(Mark.IGNORED) or field.facts for field in holder.members):
        holder.subject.context.known_members[key] = list(map(_known, holder.members))


def _known(field: Field) -> KnownMember:
    # The field's own shape may have been cut short in this place.
    shape = field.subject.context.shape_of(("read", field.sides["read"].schema))
    is_settled = not shape.objects and shape.type is not Type.JSON and not depends_on_holder(field)
    return KnownMember(field.name, field.sides["read"], shape, field.answers if is_settled else {})


def repeated_members(holder: Field, key: Hashable) -> list[Field] | None:
    """Those whose answers may differ here have none yet."""
    known = holder.subject.context.known_members.get(key)
    if known is None:
        return None
    fields = []
    for name, read, shape, answers in known:
        field = Field(holder.subject, holder, read.key, read.at, shape, {"read": read}, name=name)
        if not field.facts:
            field.answers.update(answers)
        fields.append(field)
    return fields
