"""A provider, its resources and their operations. docs/model.md describes each field."""

from dataclasses import dataclass, field
from typing import Any

from providergen.model.attribute import Attribute, Reason, Scalar, Variant
from providergen.model.settings import in_go, setting
from providergen.model.wire import FieldMask, Paging, Wire

FORMAT = 1


@dataclass(frozen=True)
class Argument:
    """What fills one parameter of an operation."""

    name: str
    location: str = in_go("In")
    attribute: str | None = None
    value: Scalar | None = None


_WRITES = ("create", "update")


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    arguments: tuple[Argument, ...] = ()
    encoding: str | None = None
    media_type: str | None = setting(None, "The request's Content-Type.", steps=_WRITES)
    request_envelope: tuple[str, ...] = setting(
        (), "The keys round the object in a request.", steps=_WRITES, is_path=True
    )
    response_envelope: tuple[str, ...] = setting(
        (), "The keys round the object in a response.", steps=("create", "read"), is_path=True
    )
    returns_list: bool = False
    if_match: bool = False
    polling: str | None = None
    returns_other: bool = False
    whole_body: bool = setting(
        False, "The update sends every attribute, not only those that changed.", steps=("update",)
    )
    patch_paths: tuple[str, ...] = ()
    paging: Paging | None = setting(None, "How a list goes on.", steps=("list",))
    beside_list: tuple[str, ...] = setting(
        (),
        "Dotted paths of what a response may still have when it leaves out an empty list.",
        steps=("list",),
        adds=True,
    )
    server: str | None = setting(None, "A URL or a path to call in place of the endpoint.")
    accept: str | None = setting(None, "The request's Accept header.")
    headers: dict[str, str] = setting({}, "Headers with constant values.", adds=True)
    parameters: dict[str, str] = setting(
        {}, "Constant values for the spec's parameters, or for the query.", adds=True
    )
    fields: dict[str, Any] = setting(
        {}, "Constant members of the body, by dotted path.", steps=_WRITES, adds=True, is_json=True
    )
    styles: dict[str, str] = setting(
        {},
        "How a query parameter or a form's field holds several values: `brackets`, `flat`, `json`, "
        "`json_items` or a separator. By default its key repeats. A path's parameter is named in "
        "braces, and is `simple`, `label` or `matrix`, with `*` after it if it is exploded.",
        adds=True,
    )
    array_body: bool = setting(False, "The body is an array of one.", steps=("create", "delete"))
    field_mask: FieldMask | None = setting(
        None, "Where the update lists the fields that it changes.", steps=("update",)
    )
    send_back: bool = setting(
        False, "The update sends back what the user does not manage.", steps=("update",)
    )
    read_only: tuple[str, ...] = setting(
        (), "Dotted paths, by the API's names, never to send back.", steps=("update",), adds=True
    )
    idempotency_key: str = setting(
        "", "The header by which the API recognises a repeated create.", steps=("create",)
    )
    only_checks: bool = False
    refuses_unknown: bool = False
    filters: tuple[Argument, ...] = ()
    takes: dict[str, str] = field(default_factory=dict)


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
    updates: tuple[Operation, ...] = ()
    listing: Operation | None = None
    parent_read: Operation | None = None
    job_read: Operation | None = None
    pings: tuple[Operation, ...] = field(default=(), compare=False)
    wire: Wire = field(default_factory=Wire)
    reasons: tuple[Reason, ...] = field(default=(), compare=False)
    example: dict[str, Any] = field(default_factory=dict, compare=False)
    """What the spec's examples send, by attribute path. A secret's value is None."""
    attributes: tuple[Attribute, ...]

    @property
    def calls(self) -> list[Operation]:
        """Every operation that the provider may call for it."""
        further = (*self.updates, self.listing, self.parent_read, self.job_read, *self.pings)
        return [operation for operation in (*self.operations.values(), *further) if operation]


@dataclass(frozen=True)
class Login:
    """A call that takes a user name and a password, and returns a token."""

    username_field: str
    password_field: str
    token_field: str
    form: bool = False


@dataclass(frozen=True)
class Auth:
    kind: str
    attributes: tuple[str, ...]
    location: str | None = in_go("In", default=None)
    parameter: str | None = None
    token_url: str | None = None
    prefix: str | None = None
    scopes: tuple[str, ...] = ()
    login: Login | None = None
    token_parameters: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Provider:
    name: str
    schemas_only: bool = False
    endpoint: str | None = None
    auth: tuple[Auth, ...] = ()
    environment: dict[str, str] = field(default_factory=dict)
    attributes: tuple[Attribute, ...] = ()
    servers: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    """Attributes that are other names for a setting, each with that setting."""
    further_variables: dict[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class GoModule:
    import_path: str
    address: str
    packages_only: bool = False
    docs_at_root: bool = False
    with_engine: bool = False
    inherits_state: bool = False


@dataclass(frozen=True)
class PulumiPackage:
    schema_only: bool = False
    package: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Model:
    format: int
    generator_version: str
    spec_digest: str
    config_digest: str
    provider: Provider
    terraform: GoModule
    pulumi: PulumiPackage = field(default_factory=PulumiPackage)
    resources: tuple[Resource, ...]
    data_sources: tuple[Resource, ...]
