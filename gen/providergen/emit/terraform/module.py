"""Which files the Go module has."""

from functools import cache
from types import SimpleNamespace

from jinja2 import Environment

from providergen.emit.go_requirements import with_requirements
from providergen.emit.terraform import descriptions, packages, plain_go, schemas, syntax
from providergen.emit.terraform.framework import (
    ACTION,
    DATA_SOURCE,
    EPHEMERAL,
    IMPORTS,
    RESOURCE,
    STANDARD_IMPORTS,
)
from providergen.emit.terraform.layout import go_file
from providergen.emit.terraform.literals import inline, literal, struct_fields
from providergen.emit.terraform.structs import structs
from providergen.model import Model, Resource, walk
from providergen.rendering import templates, without_dotted_keys

_SCHEMA_SUPPORT = ("constraint", "decimal", "replace", "variant")
# Go starts a compiler for each package, and that costs more than most data sources' code. So their
# schemas share one, and a data source's own package, with its models, is compiled only for a hook.
_DATA_SOURCES = "internal/datasources"


def emit(model: Model) -> dict[str, str]:
    """The text of each file, by its path under the output folder."""
    root = model.terraform.import_path
    provider = packages.of_provider(model.provider)
    resources = [packages.of_resource(RESOURCE, r, model.provider) for r in model.resources]
    sources = [packages.of_resource(DATA_SOURCE, d, model.provider) for d in model.data_sources]
    if not model.terraform.packages_only:
        sources = [source._replace(shared_folder=_DATA_SOURCES) for source in sources]
    stateless = [
        *(packages.of_resource(EPHEMERAL, e, model.provider) for e in model.ephemeral_resources),
        *(packages.of_resource(ACTION, a, model.provider) for a in model.actions),
    ]
    types = [*resources, *sources, *stateless]

    files: dict[str, str] = {}
    for package in (provider, *types):
        files |= _schema_package(package, root)

    module = model.terraform
    if module.packages_only and not module.with_engine:
        needed = tuple(
            f"{name}/"
            for name in _SCHEMA_SUPPORT
            if any(f'\n\t"{root}/{name}"\n' in text for text in files.values())
        )
        support = plain_go.package_files(root)
        files |= {path: text for path, text in support.items() if path.startswith(needed)}
    else:
        files |= plain_go.package_files(root) | _descriptions(model, provider, types)
        if model.provider.cloud_control:
            files |= plain_go.package_files(root, "cloudcontrol")
        files |= _library(root) if module.packages_only else _program(model, provider)
    return {f"terraform/{path}": files[path] for path in sorted(files)}


def _descriptions(
    model: Model, provider: packages.Package, types: list[packages.Package]
) -> dict[str, str]:
    root, files = model.terraform.import_path, {}
    things = model.resources + model.data_sources + model.ephemeral_resources + model.actions
    served = []
    for package, thing in zip(types, things, strict=True):
        described = descriptions.described(thing)
        source = _render("description.go.j2", package=package, **described)
        files[f"internal/provider/{package.name}_gen.go"] = go_file(
            source, _imports(root, "internal/api", "internal/engine"), lays_out=True
        )
        plans_like_sdk = package.kind is RESOURCE and _plans_like_sdk(model, thing)
        served.append(SimpleNamespace(**described, package=package, plans_like_sdk=plans_like_sdk))
    definition = _render(
        "provider.go.j2",
        package=provider,
        provider=model.provider,
        auth=[inline(struct_fields(auth)) for auth in model.provider.auth],
        servers=literal(model.provider.servers),
        aliases=literal(model.provider.aliases),
        usual=descriptions.usual_wire(),
        types=types,
    )
    files["internal/provider/provider_gen.go"] = go_file(
        definition,
        _imports(root, "internal/api", "internal/cloudcontrol", "internal/engine"),
        lays_out=True,
    )
    # Apart from the descriptions, so that the Pulumi plugin links nothing of Terraform's.
    folders = (package.schema_folder for package in types)
    files["internal/server/server_gen.go"] = go_file(
        _render("server.go.j2", package=provider, types=served),
        {"tfprotov6": IMPORTS["tfprotov6"]},
        _imports(root, "internal/provider", "internal/serve", provider.name, *folders),
        lays_out=True,
    )
    return files


def _plans_like_sdk(model: Model, resource: Resource) -> bool:
    spelt = (a.block or a.wrapped_in for _, a in walk(resource.attributes))
    return model.terraform.inherits_state or any(spelt)


def _program(model: Model, provider: packages.Package) -> dict[str, str]:
    root = model.terraform.import_path
    source = _render("main.go.j2", provider=provider, address=model.terraform.address)
    main = go_file(source, STANDARD_IMPORTS, IMPORTS, _imports(root, "internal/server"))
    files = plain_go.module_files(root)
    if model.provider.cloud_control:
        files = with_requirements(
            files, plain_go.module_files(root, "cloudcontrol"), is_direct=True
        )
    return files | {"main.go": main}


def _library(root: str) -> dict[str, str]:
    imports = _imports(root, "internal/server", "internal/serve")
    return {"generated/generated_gen.go": go_file(_render("generated.go.j2"), IMPORTS, imports)}


def _schema_package(package: packages.Package, root: str) -> dict[str, str]:
    schema = _render("schema.go.j2", package=package, members=schemas.members(package))
    models = _render("model.go.j2", package=package, structs=structs(package))
    imports = STANDARD_IMPORTS, package.kind.imports, _imports(root, *_SCHEMA_SUPPORT)
    return {
        package.schema_file: go_file(schema, *imports, lays_out=True),
        f"{package.name}/model_gen.go": go_file(models, *imports),
    }


def _imports(root: str, *folders: str) -> dict[str, str]:
    return {folder.rpartition("/")[2]: f"{root}/{folder}" for folder in folders}


def _render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = without_dotted_keys(templates("terraform"))
    environment.filters |= {
        "blocks": schemas.blocks,
        "quote": syntax.quote,
        "strings": syntax.strings,
        "strings_by_key": syntax.strings_by_key,
    }
    return environment
