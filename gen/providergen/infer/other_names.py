"""Inputs that no read shows under their own name, though one shows the same value under another."""

from providergen.infer.fields import Field
from providergen.naming import ID_WORDS, fold, singular, snake, words
from providergen.spec import Kind, Mark, Property, Schema
from providergen.vocabulary.descriptions import SAYS_IDS

# Each field by its key, with its declaration in each step.
Declared = dict[tuple[str, ...], dict[str, Property]]


def join_with_outputs(declared: Declared, root: Field) -> None:
    """`archive` is the read's `archived`, and `team_id` is read from `team.id`."""
    in_use = _names_in_use(root)
    outputs = {
        fold(key[0]): sides["read"]
        for key, sides in declared.items()
        if len(key) == 1 and "read" in sides and sides.keys() <= {"read", "reply"}
    }
    for key, sides in list(declared.items()):
        sent = next(iter(sides.values()))
        if len(key) > 1 or not sides.keys() <= {"create", "update"} or sent.marked(Mark.WRITE_ONLY):
            continue
        inner = _id_in_its_object(sent, outputs)
        same = next((outputs[name] for name in _names_as_output(sent) if name in outputs), None)
        are_kept_apart = same and {fold(sent.name), fold(same.name)} <= in_use
        if inner:
            sides["read"] = inner
        elif same and is_same_kind(sent.schema, same.schema) and not are_kept_apart:
            declared[same.key] = declared.pop(key) | declared[same.key]
            del outputs[fold(same.name)]


def _names_in_use(root: Field) -> set[str]:
    """Folded. Two fields that the last release or the config has stay two."""
    names = [attribute.wire_name or "" for attribute in root.released_members]
    entry = root.subject.context.config.settings.resources.get(root.subject.name)
    if entry:
        names += [*entry.schema_.ignores, *entry.schema_.attributes.overrides]
    return set(map(fold, names))


def is_same_kind(sent: Schema, shown: Schema) -> bool:
    """Where an input names something, the read may have that whole object under the same name."""
    if sent.kinds != shown.kinds or len(sent.kinds) > 1:
        return False
    return not sent.element or not shown.element or sent.element.kinds == shown.element.kinds


def _id_in_its_object(sent: Property, outputs: dict[str, Property]) -> Property | None:
    said = words(sent.name)
    holder = outputs.get("".join(said[:-1]))
    if not holder or said[-1] not in ID_WORDS or holder.schema.kind is not Kind.OBJECT:
        return None
    member = holder.schema.member(said[-1])
    if not member or not sent.schema.kind.is_scalar or not is_same_kind(sent.schema, member.schema):
        return None
    return member._replace(key=(*holder.key, *member.key), required=None)


def _names_as_output(sent: Property) -> list[str]:
    """Folded. A switch is shown as done, and what is described as an id is shown as one."""
    name = fold(sent.name)
    if sent.schema.kind is Kind.BOOLEAN:
        done = name.removesuffix("e") + "ed"
        return [done, f"is{done}", f"is{name}"]
    if not SAYS_IDS.search(sent.schema.description) or " or " in sent.schema.description:
        return []
    is_list = sent.schema.kind is Kind.ARRAY
    return [fold(singular(snake(sent.name))) + "ids" if is_list else f"{name}id"]
