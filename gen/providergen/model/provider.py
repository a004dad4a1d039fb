"""A provider, its resources and their operations. docs/model.md describes each field."""

from dataclasses import dataclass, field

from providergen.model.attribute import Attribute, Scalar, Variant

FORMAT = 1


@dataclass(frozen=True)
class Argument:
    """What fills one parameter of an operation."""

    name: str
    location: str
    attribute: str | None = None
    value: Scalar | None = None


@dataclass(frozen=True)
class Paging:
    style: str
    parameter: str


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    arguments: tuple[Argument, ...] = ()
    encoding: str | None = None
    media_type: str | None = None
    request_envelope: tuple[str, ...] = ()
    response_envelope: tuple[str, ...] = ()
    returns_list: bool = False
    returns_location: bool = False
    if_match: bool = False
    polling: str | None = None
    returns_other: bool = False
    whole_body: bool = False
    patch_paths: tuple[str, ...] = ()
    paging: Paging | None = None


@dataclass(frozen=True)
class States:
    """What the values of a resource's state field mean."""

    attribute: str
    pending: tuple[str, ...] = ()
    ready: tuple[str, ...] = ()
    failed: tuple[str, ...] = ()
    gone: tuple[str, ...] = ()


@dataclass(frozen=True)
class Constraint:
    rule: str
    attributes: tuple[str, ...]
    scope: str = ""
    when: dict[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Resource:
    """A resource, or a data source, whose only operation is `read`."""

    name: str
    description: str = ""
    deprecated: bool = False
    parent: str | None = None
    identity: tuple[str, ...] = ()
    operations: dict[str, Operation | None]
    variants: tuple[Variant, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    states: States | None = None
    schema_version: int = 0
    attributes: tuple[Attribute, ...]


@dataclass(frozen=True)
class Auth:
    kind: str
    attributes: tuple[str, ...]
    location: str | None = None
    parameter: str | None = None
    token_url: str | None = None
    prefix: str | None = None
    scopes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Provider:
    name: str
    schemas_only: bool = False
    endpoint: str | None = None
    auth: tuple[Auth, ...] = ()
    environment: dict[str, str] = field(default_factory=dict)
    attributes: tuple[Attribute, ...] = ()


@dataclass(frozen=True)
class GoModule:
    import_path: str
    address: str
    packages_only: bool = False


@dataclass(frozen=True, kw_only=True)
class Model:
    format: int
    generator_version: str
    spec_digest: str
    config_digest: str
    provider: Provider
    terraform: GoModule
    resources: tuple[Resource, ...]
    data_sources: tuple[Resource, ...]
