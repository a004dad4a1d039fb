"""The files under docs/ and examples/, where the Terraform and OpenTofu registries look."""

import json
import re
from dataclasses import replace
from functools import cache

from jinja2 import Environment

from providergen.emit.deprecation import deprecation_message
from providergen.emit.examples import hcl, importing, markdown
from providergen.emit.examples.configuration import Configuration
from providergen.emit.examples.links import Links
from providergen.emit.examples.sections import rules, sections
from providergen.model import Attribute, Flag, Model, Resource
from providergen.naming import shortened
from providergen.rendering import templates

# Types of different kinds may share a name, and their examples a folder.
_TOPIC_ENDINGS = {"resource": "", "data": "_lookup", "ephemeral": "_ephemeral", "action": "_action"}


def emit(model: Model) -> dict[str, str]:
    if model.terraform.packages_only:
        return {}
    files, links = _provider(model), Links(model.resources)
    for resource in model.resources:
        files |= _page(model, links, resource, "resource", "resource")
        if resource.list_resource:
            files |= _list_page(model, resource)
    for source in model.data_sources:
        files |= _page(model, links, source, "data", "data-source")
    for ephemeral in model.ephemeral_resources:
        files |= _page(model, links, ephemeral, "ephemeral", "ephemeral-resource")
    for action in model.actions:
        files |= _page(model, links, action, "action", "action")
    folder = "" if model.terraform.docs_at_root else "terraform/"
    return {folder + path: text for path, text in files.items()}


def _provider(model: Model) -> dict[str, str]:
    provider = model.provider
    # With no host, Terraform and OpenTofu each use their own registry.
    address = model.terraform.address.removeprefix("registry.terraform.io/")
    source = hcl.block("required_providers", {provider.name: {"source": address}})
    required = "".join(["terraform {\n", *(f"  {line.text}\n" for line in source), "}\n"])
    wanted = set(provider.auth[0].attributes if provider.auth else ())
    if "://" not in (provider.endpoint or "") or "{" in (provider.endpoint or ""):
        wanted.add("endpoint")
    settings = Resource(name=provider.name, operations={}, attributes=provider.attributes)
    settings = replace(settings, example_text=provider.example_text)
    configuration = Configuration(provider.name, Links(()), provider.name, asked_for=wanted)
    heading = f"provider {hcl.quote(provider.name)}"
    example = f"{required}\n{_example(heading, configuration, settings, wanted)}"
    page = _render(
        "index.md.j2",
        provider=provider,
        example=example,
        sections=sections(settings.attributes, ()),
    )
    return {"docs/index.md": page, "examples/provider/provider.tf": example}


def _page(
    model: Model, links: Links, resource: Resource, keyword: str, kind: str
) -> dict[str, str]:
    type_name = f"{model.provider.name}_{resource.name}"
    is_resource = keyword == "resource"
    topic = resource.name + _TOPIC_ENDINGS[keyword]
    configuration = Configuration(model.provider.name, links, topic, creates_others=is_resource)
    heading = f'{keyword} "{type_name}" "example"'
    wanted = {"name"} if is_resource else set(resource.lookup_name)
    example = _example(heading, configuration, _found_by_name(resource), wanted)
    folder = f"examples/{kind}s/{shortened(type_name)}"
    files = {f"{folder}/{kind}.tf": example}
    command = ""
    if is_resource and resource.operations.get("read"):
        identifier = (
            resource.id_separator.join(f"<{path}>" for path in resource.identity) or resource.name
        )
        command = files[f"{folder}/import.sh"] = (
            f"terraform import {type_name}.example '{identifier}'\n"
        )
    files[f"docs/{kind}s/{shortened(resource.name)}.md"] = _render(
        "page.md.j2",
        provider=model.provider,
        resource=resource,
        type_name=type_name,
        kind=kind.replace("-", " ").title(),
        example=example,
        command=command,
        import_block=importing.import_block(type_name, resource),
        identity_parts=importing.identity_parts(resource),
        moved_block=importing.moved_block(model.provider.name, resource),
        has_timeouts=is_resource
        and all(attribute.name != "timeouts" for attribute in resource.attributes),
        sections=sections(_as_documented(resource), resource.variants),
    )
    return files


def _found_by_name(resource: Resource) -> Resource:
    """A look-up takes its id or its name, and its example shows the name."""
    if not resource.lookup_name:
        return resource
    flags = dict.fromkeys(resource.lookup_id, Flag.COMPUTED)
    flags |= dict.fromkeys(resource.lookup_name, Flag.REQUIRED)
    attributes = tuple(replace(a, flag=flags.get(a.name, a.flag)) for a in resource.attributes)
    return replace(resource, attributes=attributes)


def _as_documented(resource: Resource) -> tuple[Attribute, ...]:
    """The API does not choose a look-up's id or name where that is left out. It only reports it."""
    if not resource.lookup_name:
        return resource.attributes
    return tuple(
        replace(a, flag=Flag.OPTIONAL) if a.flag is Flag.OPTIONAL_COMPUTED else a
        for a in resource.attributes
    )


def _list_page(model: Model, resource: Resource) -> dict[str, str]:
    type_name = f"{model.provider.name}_{resource.name}"
    example = importing.list_block(model.provider.name, resource)
    page = _render(
        "list.md.j2",
        subcategory=resource.subcategory,
        provider=model.provider,
        type_name=type_name,
        example=example,
        parts=importing.list_parts(resource),
        to_fill_in=importing.to_fill_in(resource),
    )
    return {
        f"docs/list-resources/{shortened(resource.name)}.md": page,
        f"examples/list-resources/{shortened(type_name)}/list-resource.tfquery.hcl": example,
    }


def _example(
    heading: str, configuration: Configuration, resource: Resource, wanted: set[str]
) -> str:
    if resource.example_text:
        return resource.example_text.strip("\n") + "\n"
    values = configuration.values(resource, wanted)
    if heading.startswith("action ") and values:
        inside = "".join(f"  {line.text}\n" for line in hcl.block("config", values))
        body = f"{heading} {{\n{inside}}}\n"
    else:
        body = hcl.text(hcl.block(heading, values, resource.attributes))
    # A constraint may have removed the attribute that needed another resource, or a variable.
    for other, values in reversed(configuration.others):
        type_name, label = f"{configuration.provider}_{other.name}", configuration.label
        if f"{type_name}.{label}." in body:
            declared = hcl.block(f'resource "{type_name}" "{label}"', values, other.attributes)
            body = f"{hcl.text(declared)}\n{body}"
    named = set(re.findall(r"\bvar\.(\w+)", body))
    used = {name: a.sensitive for name, a in configuration.variables.items() if name in named}
    return _render("example.tf.j2", variables=used, body=body.rstrip("\n"))


def _render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = templates("docs", keep_trailing_newline=True)
    environment.filters |= {
        "prose": markdown.prose,
        "code": markdown.code,
        "fenced": markdown.fenced,
        "rules": rules,
        "deprecation": deprecation_message,
        "yaml": lambda text: json.dumps(text, ensure_ascii=False),
    }
    return environment
