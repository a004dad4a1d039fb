"""The config's constraints between attributes."""

from collections.abc import Sequence

from providergen.config.resource_keys import ConstraintEntry
from providergen.document import Place
from providergen.findings import suggestion
from providergen.infer.fields import Field
from providergen.infer.overrides import field_at
from providergen.model import Constraint, Type
from providergen.values.leaves import as_text


def constraints_of(root: Field, entries: list[ConstraintEntry], at: Place) -> list[Constraint]:
    found = (_constraint(root, entry, at.child(index)) for index, entry in enumerate(entries))
    return list(filter(None, found))


def _constraint(root: Field, entry: ConstraintEntry, at: Place) -> Constraint | None:
    ((rule, paths),) = entry.rules.items()
    places = [(path, at.child(rule, index)) for index, path in enumerate(paths)]
    places += [(path, at.child("when", path)) for path in entry.when]
    fields = list(filter(None, (_input(root, path, place) for path, place in places)))
    if len(fields) < len(places):
        return None
    scope = next(a for a in fields[0].ancestors if all(a in f.ancestors for f in fields))
    for field in fields:
        between = field.ancestors[: field.ancestors.index(scope)]
        if many := next((above for above in between if above.shape.type.is_collection), None):
            message = f"{field.path} is in each element of {many.path}, so the constraint's "
            raise at.error("config", message + "other attributes must be there too.")
    names = [field.path.removeprefix(f"{scope.path}.") for field in fields]
    conditions = zip(names[len(paths) :], fields[len(paths) :], entry.when.items(), strict=True)
    when = {name: _values(f, v, at.child("when", path)) for name, f, (path, v) in conditions}
    return Constraint(rule, tuple(names[: len(paths)]), scope.path, when)


def _input(root: Field, path: str, at: Place) -> Field | None:
    field = field_at(root, path, at)
    if field and not field.is_settable:
        raise at.error("config", f"{field.path} is computed, so no configuration can set it.")
    return field


def _values(field: Field, values: Sequence[bool | int | str], at: Place) -> tuple[str, ...]:
    if field.shape.type not in (Type.STRING, Type.INTEGER, Type.BOOLEAN):
        message = f"when needs a string, integer or boolean, and {field.path} is of type"
        raise at.error("config", f"{message} {field.shape.type}.")
    texts = tuple(map(as_text, values))
    known = [as_text(value) for value in field.shape.schema.enum]
    if stray := next((text for text in texts if known and text not in known), None):
        raise at.error("config", f'{field.path} is never "{stray}".{suggestion(stray, known)}')
    return texts
