"""The files under docs/ and examples/, where the Terraform and OpenTofu registries look."""

import json
from functools import cache

from jinja2 import Environment

from providergen.emit.examples import hcl, markdown
from providergen.emit.examples.samples import Sampler
from providergen.emit.examples.sections import sections
from providergen.model import Attribute, Model, Resource
from providergen.naming import shortened
from providergen.rendering import templates


def emit(model: Model) -> dict[str, str]:
    if model.terraform.packages_only:
        return {}
    files = _provider(model)
    for resource in model.resources:
        files |= _page(model, resource, "resource", "resource")
    for source in model.data_sources:
        files |= _page(model, source, "data", "data-source")
    return {f"terraform/{path}": text for path, text in files.items()}


def _provider(model: Model) -> dict[str, str]:
    provider = model.provider
    source = hcl.block("required_providers", {provider.name: {"source": model.terraform.address}})
    required = "".join(["terraform {\n", *(f"  {line.text}\n" for line in source), "}\n"])
    wanted = set(provider.auth[0].attributes if provider.auth else ())
    if "://" not in (provider.endpoint or "") or "{" in (provider.endpoint or ""):
        wanted.add("endpoint")
    settings = Resource(name=provider.name, operations={}, attributes=provider.attributes)
    example = f"{required}\n{_example(f'provider {hcl.quote(provider.name)}', settings, wanted)}"
    page = _render(
        "index.md.j2",
        provider=provider,
        example=example,
        sections=sections(settings.attributes, ()),
    )
    return {"docs/index.md": page, "examples/provider/provider.tf": example}


def _page(model: Model, resource: Resource, keyword: str, kind: str) -> dict[str, str]:
    type_name = f"{model.provider.name}_{resource.name}"
    wanted = {"name"} if keyword == "resource" else set()
    example = _example(f'{keyword} "{type_name}" "example"', resource, wanted)
    folder = f"examples/{kind}s/{shortened(type_name)}"
    files = {f"{folder}/{kind}.tf": example}
    command = ""
    if keyword == "resource" and resource.operations.get("read"):
        identifier = "/".join(f"<{path}>" for path in resource.identity) or resource.name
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
        has_timeouts=keyword == "resource"
        and not model.provider.schemas_only
        and all(attribute.name != "timeouts" for attribute in resource.attributes),
        sections=sections(resource.attributes, resource.variants),
    )
    return files


def _example(heading: str, resource: Resource, wanted: set[str]) -> str:
    variables: dict[str, Attribute] = {}

    def variable(path: str, attribute: Attribute) -> hcl.Variable:
        name = f"{resource.name}_{path}".replace(".", "_").replace("-", "_")
        variables[name] = attribute
        return hcl.Variable(name)

    sampler = Sampler(wanted=frozenset(wanted), placeholder=variable)
    values = sampler.sample(resource.attributes, resource.variants, resource.constraints)
    body = hcl.text(hcl.block(heading, values))
    used = {name: a.sensitive for name, a in variables.items() if f"var.{name}" in body}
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
        "yaml": lambda text: json.dumps(text, ensure_ascii=False),
    }
    return environment
