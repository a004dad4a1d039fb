"""The output of `terraform providers schema -json`, with blocks and attributes in one form."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from providergen.document import Document, Place, read
from providergen.model import Flag

_COLLECTIONS = ("list", "set", "map")


@dataclass(frozen=True)
class Member:
    name: str
    at: Place
    layers: tuple[str, ...]
    """Its Terraform type, outermost first, such as `set`, `object`."""
    flag: Flag | None
    """None inside a settable value of object type, whose members have no flags."""
    sensitive: bool = False
    is_block: bool = False
    members: tuple["Member", ...] = ()
    version: int = 0
    """Of a resource's schema."""
    max_items: int = 0
    description: str = ""
    identity_version: int | None = None
    """Of a resource that has an identity."""
    identity_names: tuple[str, ...] = ()

    @property
    def is_input(self) -> bool:
        return self.flag is not Flag.COMPUTED

    @property
    def is_sdks_id(self) -> bool:
        """SDKv2 gives every resource this one, whatever its author wrote."""
        return (self.name, self.flag, self.layers) == ("id", Flag.OPTIONAL_COMPUTED, ("string",))

    @property
    def type_name(self) -> str:
        return "(".join(self.layers) + ")" * (len(self.layers) - 1)

    def descendants(self, prefix: str = "") -> Iterator[tuple[str, "Member"]]:
        for member in self.members:
            yield prefix + member.name, member
            yield from member.descendants(f"{prefix}{member.name}.")


@dataclass(frozen=True)
class Published:
    name: str
    address: str
    resources: tuple[Member, ...]
    """Named without the provider's prefix."""
    data_sources: tuple[Member, ...]
    settings: tuple[Member, ...] = ()
    """What the provider's own block takes."""


class _AttributeJson(BaseModel):
    type: Any = None
    nested_type: "_Nested | None" = None
    required: bool = False
    optional: bool = False
    computed: bool = False
    sensitive: bool = False
    description: str = ""


class _BlockJson(BaseModel):
    attributes: dict[str, _AttributeJson] = {}
    block_types: dict[str, "_Nested"] = {}


class _Nested(BaseModel):
    nesting_mode: Literal["single", "group", "list", "set", "map"] = "single"
    min_items: int = 0
    max_items: int = 0
    version: int = 0
    attributes: dict[str, _AttributeJson] = {}
    block: _BlockJson = _BlockJson.model_construct()


class _ProviderJson(BaseModel):
    provider: _Nested | None = None
    resource_schemas: dict[str, _Nested] = {}
    resource_identity_schemas: dict[str, _Nested] = {}
    data_source_schemas: dict[str, _Nested] = {}


def read_published(path: str, name: str | None) -> Published:
    """`name` chooses among several providers."""
    document = read(path)
    address = _address(document, name)
    at = document.root.child("provider_schemas", address)
    try:
        provider = _ProviderJson.model_validate(document.data["provider_schemas"][address])
    except ValidationError as error:
        first = error.errors()[0]
        message = f"not as `terraform providers schema -json` prints it: {first['msg']}."
        raise at.child(*first["loc"]).error("provider-schema", message) from error
    return Published(
        address.rpartition("/")[2],
        address,
        _resources(
            provider.resource_schemas,
            at.child("resource_schemas"),
            provider.resource_identity_schemas,
        ),
        _resources(provider.data_source_schemas, at.child("data_source_schemas"), {}),
        (
            _members(provider.provider.block, at.child("provider", "block"))
            if provider.provider
            else ()
        ),
    )


def _address(document: Document, name: str | None) -> str:
    providers = document.data.get("provider_schemas") if isinstance(document.data, dict) else None
    if not providers or not isinstance(providers, dict):
        message = (
            "this file has no `provider_schemas`. Save what `terraform providers schema -json` "
            "prints in an initialised folder that uses the provider."
        )
        raise document.root.error("provider-schema", message)
    named = [address for address in providers if address.rpartition("/")[2] == name]
    chosen: list[str] = named or list(providers)
    if len(chosen) > 1:
        message = f"this file has several providers: {', '.join(chosen)}. Choose one with --name."
        raise document.root.error("provider-schema", message)
    return chosen[0]


def _resources(
    schemas: dict[str, _Nested], at: Place, identities: dict[str, _Nested]
) -> tuple[Member, ...]:
    found = []
    for name, schema in sorted(schemas.items()):
        members = _members(schema.block, at.child(name, "block"))
        short = name.partition("_")[2] or name
        identity = identities.get(name)
        found.append(
            Member(
                short,
                at.child(name),
                ("object",),
                None,
                members=members,
                version=schema.version,
                identity_version=identity.version if identity else None,
                identity_names=tuple(identity.attributes) if identity else (),
            )
        )
    return tuple(found)


def _members(block: _BlockJson, at: Place) -> tuple[Member, ...]:
    found = [_attribute(n, a, at.child("attributes", n)) for n, a in block.attributes.items()]
    found += [_block(n, b, at.child("block_types", n)) for n, b in block.block_types.items()]
    return tuple(sorted(found, key=lambda member: member.name))


def _block(name: str, nested: _Nested, at: Place) -> Member:
    flag = Flag.REQUIRED if nested.min_items else Flag.OPTIONAL
    members = _members(nested.block, at.child("block"))
    return Member(
        name, at, _layers(nested), flag, is_block=True, members=members, max_items=nested.max_items
    )


def _attribute(name: str, found: _AttributeJson, at: Place) -> Member:
    if found.computed:
        flag = Flag.OPTIONAL_COMPUTED if found.optional else Flag.COMPUTED
    else:
        flag = Flag.REQUIRED if found.required else Flag.OPTIONAL
    if nested := found.nested_type:
        layers = _layers(nested)
        members = _members(_BlockJson(attributes=nested.attributes), at.child("nested_type"))
    else:
        layers, members = _typed(found.type, flag, at)
    return Member(
        name, at, layers, flag, found.sensitive, members=members, description=found.description
    )


def _layers(nested: _Nested) -> tuple[str, ...]:
    return (nested.nesting_mode, "object") if nested.nesting_mode in _COLLECTIONS else ("object",)


def _typed(kind: Any, flag: Flag | None, at: Place) -> tuple[tuple[str, ...], tuple[Member, ...]]:
    match kind:
        case "string" | "number" | "bool" | "dynamic":
            return (kind,), ()
        case ["tuple", _]:
            return ("tuple",), ()
        case [collection, element] if collection in _COLLECTIONS:
            layers, members = _typed(element, flag, at)
            return (collection, *layers), members
        case ["object", dict(types), *_]:
            flag = flag if flag is Flag.COMPUTED else None
            typed = {name: _typed(inner, flag, at) for name, inner in sorted(types.items())}
            return ("object",), tuple(
                Member(name, at, layers, flag, members=members)
                for name, (layers, members) in typed.items()
            )
    raise at.error("provider-schema", "this attribute has no type that Terraform knows.")
