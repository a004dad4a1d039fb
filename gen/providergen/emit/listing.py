"""schema.txt, which a reviewer reads. Nothing is aligned or counted, so that diffs stay small."""

import json
from collections.abc import Hashable, Iterator

from providergen.emit.reuse import once_each
from providergen.findings import printable
from providergen.model import Attribute, Model, Resource, unread_inputs, walk
from providergen.model.companions import companions
from providergen.model.sections import TYPE_KINDS, TypeKind

_LEGEND = """\
# Each line has an attribute, its type, who sets it, and whichever of these apply:
#   replace        A change replaces the resource.
#   sensitive      Plans and errors hide the value.
#   file           It is uploaded as a file.
#   not_read_back  No read shows the value, so a change made elsewhere goes unseen.
#   guessed        The spec does not settle these facts. `providergen explain` says why.
#   members_as     A data source shows the same members as this attribute of its resource.
"""


def emit(model: Model) -> dict[str, str]:
    provider = model.provider
    owners = companions(model.resources, model.data_sources)
    sections = [[f"# provider {provider.name}", *_lines("provider:", provider.attributes)]]
    for resource in model.resources:
        lines = _lines(f"{resource.name}.", resource.attributes)
        sections.append([*_header("resource", resource), *lines])
    for source in model.data_sources:
        lines = _lines(f"data:{source.name}.", source.attributes, owners.get(source.name))
        sections.append([*_header("data", source), *lines])
    for section in ("ephemeral_resources", "actions"):
        kind = TYPE_KINDS[section]
        word = kind.prefix.rstrip(".")
        for stateless in getattr(model, section):
            lines = (
                _line(*a, False) for a in walk(stateless.attributes, f"{word}:{stateless.name}.")
            )
            sections.append([*_header(word, stateless, kind), *lines])
    texts = ("".join(printable(line) + "\n" for line in section) for section in sections)
    return {"schema.txt": "\n".join([_LEGEND, *texts])}


def _header(word: str, resource: Resource, kind: TypeKind | None = None) -> Iterator[str]:
    yield f"# {word} {resource.name}"
    for role in ("create", "read", "update", "delete"):
        if operation := resource.operations.get(role):
            yield f"#   {kind.key_of(role) if kind else role} {operation}"


def _lines(
    prefix: str, attributes: tuple[Attribute, ...], owner: Resource | None = None
) -> Iterator[str]:
    """What repeats an object of `owner` takes one line, so that a change to it is read once."""
    unread = set(unread_inputs(attributes, prefix))
    objects: dict[str, list[tuple[str, Attribute]]] = {}
    if owner:
        for path, attribute in walk(owner.attributes, f"{owner.name}."):
            if attribute.attributes:
                objects.setdefault(attribute.name, []).append((path, attribute))

    def of_members(prefix: str, members: tuple[Attribute, ...]) -> Iterator[str]:
        for member in members:
            path = prefix + member.name
            line = _line(path, member, path in unread)
            original = _repeated(member, objects.get(member.name, []))
            if original:
                yield f"{line}  members_as={original}"
            else:
                yield line
                if member.attributes:
                    yield from of_members(f"{path}.", member.attributes)

    return of_members(prefix, attributes)


def _repeated(output: Attribute, namesakes: list[tuple[str, Attribute]]) -> str | None:
    if not namesakes or any(attribute.flag.is_settable for _, attribute in walk([output])):
        return None
    outline = _outline(output)
    alike = (path for path, other in namesakes if _outline(other) == outline)
    return min(alike, key=lambda path: path.count("."), default=None)


def _outline(holder: Attribute) -> Hashable:
    return tuple((a.name, a.type_name, a.sensitive, _outline(a)) for a in holder.attributes)


def _line(path: str, attribute: Attribute, is_unread: bool) -> str:
    return f"{path}  {_facts(attribute, is_unread) if is_unread else _read_facts(attribute)}"


@once_each
def _read_facts(attribute: Attribute) -> str:
    return _facts(attribute, is_unread=False)


def _facts(attribute: Attribute, is_unread: bool) -> str:
    facts = [attribute.type_name, attribute.flag]
    if attribute.block:
        facts.append("block")
    if attribute.wrapped_in:
        facts.append(f"wrapped_in={attribute.wrapped_in}")
    if attribute.replace:
        facts.append("replace")
    if attribute.sensitive:
        facts.append("sensitive")
    if attribute.upload:
        facts.append("file")
    if attribute.deprecated:
        facts.append("deprecated")
    if is_unread:
        facts.append("not_read_back")
    if attribute.default is not None:
        facts.append(f"default={json.dumps(attribute.default, ensure_ascii=False)}")
    if attribute.guesses:
        facts.append("guessed=" + ",".join(_guess(attribute, about) for about in attribute.guesses))
    return "  ".join(facts)


def _guess(attribute: Attribute, about: str) -> str:
    """The answer that was guessed, since the question's name reads as a yes."""
    if about == "flag":
        return attribute.flag
    if about == "sensitive":
        return "sensitive" if attribute.sensitive else "not_sensitive"
    if attribute.replace:
        return "replace"
    return "no_replace" if attribute.on_change else "updates_in_place"
