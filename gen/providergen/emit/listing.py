"""schema.txt, which a reviewer reads. No line depends on another, so that diffs stay small."""

import json

from providergen.findings import printable
from providergen.model import Attribute, Model, Resource, unread_inputs, walk


def emit(model: Model) -> dict[str, str]:
    provider = model.provider
    sections = [
        _section(f"provider {provider.name}", "provider:", provider.attributes),
        *(_section(_header("resource", r), f"{r.name}.", r.attributes) for r in model.resources),
        *(
            _section(_header("data", d), f"data:{d.name}.", d.attributes)
            for d in model.data_sources
        ),
    ]
    return {"schema.txt": "\n".join(sections)}


def _section(header: str, prefix: str, attributes: tuple[Attribute, ...]) -> str:
    unread = set(unread_inputs(attributes, prefix))
    lines = [
        f"# {header}",
        *(_line(path, a, path in unread) for path, a in walk(attributes, prefix)),
    ]
    return "".join(printable(line) + "\n" for line in lines)


def _header(kind: str, resource: Resource) -> str:
    operations = (
        f"{role} {operation.method} {operation.path}"
        for role in ("create", "read", "update", "delete")
        if (operation := resource.operations.get(role))
    )
    return f"{kind} {resource.name}: {', '.join(operations)}".removesuffix(": ")


def _line(path: str, attribute: Attribute, is_unread: bool) -> str:
    facts = [path, attribute.type_name, attribute.flag]
    if attribute.block:
        facts.append("block")
    if attribute.wrapped_in:
        facts.append(f"wrapped_in={attribute.wrapped_in}")
    if attribute.replace:
        facts.append("replace")
    if attribute.sensitive:
        facts.append("sensitive")
    if is_unread:
        facts.append("not_read_back")
    if attribute.default is not None:
        facts.append(f"default={json.dumps(attribute.default, ensure_ascii=False)}")
    if attribute.guesses:
        facts.append(f"guessed={','.join(attribute.guesses)}")
    return "  ".join(facts)
