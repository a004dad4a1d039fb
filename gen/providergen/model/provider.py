"""A provider, its resources and their operations. docs/model.md describes each field."""

from dataclasses import MISSING, dataclass, field
from typing import Any

from providergen.model.attribute import Attribute, Reason, Scalar, Type, Variant, walk
from providergen.model.settings import ObservedFor, described, setting
from providergen.model.wire import Answer, FieldMask, Paging, Wire

FORMAT = 1


@dataclass(frozen=True)
class Argument:
    """What fills one parameter of an operation."""

    name: str
    location: str = field(metadata={"go": "In"})
    attribute: str | None = None
    value: Scalar | None = None


@dataclass(frozen=True)
class ListPart:
    """Where a call takes the elements that a list gains, or those that it loses."""

    attribute: str = setting("", "The list, a top-level attribute.")
    key: str = setting("", "The dotted path in the body. With none, the elements are the body.")
    parameter: str = setting("", "The path or query parameter that takes them, in place of `key`.")
    one_by_one: bool = setting(False, "Each element has a call of its own, and is sent bare.")
    member: str = setting("", "The member that is sent in place of an object, such as `id`.")
    fields: dict[str, Any] = setting({}, "Constant members of each element.", is_json=True)


_WRITES = ("create", "update")


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    arguments: tuple[Argument, ...] = described((), "The list of parameters")
    encoding: str | None = described(None, "The body's encoding")
    media_type: str | None = setting(
        None, "The request's Content-Type.", "The body's media type", steps=_WRITES
    )
    request_envelope: tuple[str, ...] = setting(
        (),
        "The keys that wrap the object in a request.",
        "The request's envelope",
        steps=_WRITES,
        is_path=True,
        observed=ObservedFor.RESOURCE,
    )
    response_envelope: tuple[str, ...] = setting(
        (),
        "The keys that wrap the object in a response.",
        "The response's envelope",
        steps=("create", "read"),
        is_path=True,
        observed=ObservedFor.RESOURCE | ObservedFor.DATA_SOURCE | ObservedFor.API,
    )
    returns_list: bool = described(False, "It {} answers with a list.")
    if_match: bool = described(False, "It {} sends If-Match.")
    polling: str | None = described(None, "The way to follow its job")
    returns_other: bool = described(False, "It {} answers with something other than the resource.")
    whole_body: bool = setting(
        False,
        "The update sends every attribute, not only those that changed.",
        "It {} sends every attribute, changed or not.",
        steps=("update",),
        observed=ObservedFor.RESOURCE | ObservedFor.API,
    )
    patch_paths: tuple[str, ...] = described(
        (), "The list of paths that a patch may change", order="none"
    )
    patches_read: bool = setting(
        False,
        "The API applies a JSON Patch to what a read shows, so every patch adds the other inputs.",
        "It {} sends the inputs that no read shows with every patch.",
        steps=("update",),
        since="0.3",
    )
    paging: Paging | None = setting(
        None, "How to get a list's next page.", "The paging", steps=("list",)
    )
    beside_list: tuple[str, ...] = setting(
        (),
        "Fields that may come in place of an empty list, as dotted paths.",
        "The list of what may come with an empty list",
        steps=("list",),
        adds=True,
        since="0.3",
    )
    server: str | None = setting(
        None, "A URL or a path to call in place of the endpoint.", "The server"
    )
    accept: str | None = setting(None, "The request's Accept header.", "The Accept header")
    headers: dict[str, str] = setting(
        {}, "Headers with constant values.", "The constant header", adds=True
    )
    parameters: dict[str, str] = setting(
        {},
        "Constant values for the spec's parameters, or for the query.",
        "The constant parameter",
        adds=True,
    )
    fields: dict[str, Any] = setting(
        {},
        "Constant members of the body, by dotted path.",
        "The constant member of the body",
        steps=_WRITES,
        adds=True,
        is_json=True,
    )
    styles: dict[str, str] = setting(
        {},
        "How a query parameter or a form's field holds several values: `brackets`, `flat`, `json`, "
        "`json_items` or a separator. By default its key repeats. A path's parameter is named in "
        "braces, and is `simple`, `label` or `matrix`, with `*` after it if it is exploded.",
        "The way to write several values",
        adds=True,
    )
    array_body: bool = setting(
        False,
        "The body is an array of one.",
        "It {} sends an array of one.",
        steps=("create", "delete"),
    )
    array_at: tuple[str, ...] = setting(
        (),
        "The keys that wrap the array in which the object is sent.",
        "The place of the array that holds it",
        steps=("create",),
        is_path=True,
    )
    whole_list: bool = setting(
        False,
        "That array replaces the list, so the other objects are read and sent along.",
        "It {} sends the object's siblings along.",
        steps=("create",),
    )
    adds: tuple[ListPart, ...] = setting(
        (),
        "Where the call takes the elements that a list gains.",
        "The list of what it adds to",
        steps=("update",),
    )
    removes: tuple[ListPart, ...] = setting(
        (),
        "Where the call takes the elements that a list loses.",
        "The list of what it removes from",
        steps=("update",),
    )
    field_mask: FieldMask | None = setting(
        None,
        "Where the update lists the fields that it changes.",
        "The field mask",
        steps=("update",),
    )
    send_back: bool = setting(
        False,
        "The update includes unmanaged fields, copied from a read.",
        "It {} sends back what the user does not manage.",
        steps=("update",),
        observed=ObservedFor.RESOURCE | ObservedFor.API,
    )
    read_only: tuple[str, ...] = setting(
        (),
        "Fields never to copy from a read, as dotted API names.",
        "The list of what is never sent back",
        steps=("update",),
        adds=True,
        observed=ObservedFor.RESOURCE,
    )
    idempotency_key: str = setting(
        "",
        "The header by which the API recognises a repeated create.",
        "The header that marks a repeated create",
        steps=("create",),
        since="0.3",
    )
    only_checks: bool = described(False, "It {} says only whether the object exists.", since="0.3")
    returns_file: bool = described(False, "It {} answers with the uploaded file.", since="0.3")
    refuses_unknown: bool = described(
        False, "It {} sends back only the fields that its schema has."
    )
    filters: tuple[Argument, ...] = described((), "The filter that narrows the list")
    takes: dict[str, str] = described({}, "The attribute that it changes")
    sets: dict[str, str] = described({}, "The value that it sets")
    after: tuple[Answer, ...] = described((), "The list of refusals after which it is called")

    @property
    def changes(self) -> list[str]:
        """The attributes that it names as those that it changes."""
        parts = (part.attribute for part in (*self.adds, *self.removes))
        return list(dict.fromkeys((*self.takes, *self.sets, *parts)))

    @property
    def addressed_by(self) -> list[str]:
        """The paths of the attributes that fill its parameters."""
        return [argument.attribute for argument in self.arguments if argument.attribute]


@dataclass(frozen=True)
class States:
    """What the values of a resource's state field mean."""

    attribute: str = described(MISSING, "The attribute that reports progress")
    pending: tuple[str, ...] = described((), "The list of states to wait through", order="none")
    ready: tuple[str, ...] = described((), "The list of states that end a wait", order="none")
    failed: tuple[str, ...] = described((), "The list of states that are errors", order="none")
    gone: tuple[str, ...] = described((), "The list of states that mean deleted", order="none")


@dataclass(frozen=True)
class Constraint:
    rule: str
    attributes: tuple[str, ...]
    scope: str = ""
    when: dict[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class IdentitySchema:
    """What Terraform stores beside a resource's state, and takes in an import block."""

    version: int
    attributes: dict[str, str]
    """Each with the path of the resource's attribute that it holds. With none, it is a constant."""


@dataclass(frozen=True)
class ExampleNeed:
    """What a probe had to create or supply before a resource's own create worked."""

    fills: dict[str, str]
    """Each input, with the attribute of the other resource that has its value."""
    create: str = ""
    """The method and path that make the other resource. With none, users give the values."""
    switches: tuple[str, ...] = ()
    """The API's names of those that the other resource's create had to turn on."""


@dataclass(frozen=True, kw_only=True)
class Resource:
    """A resource, or a data source, whose only operation is `read`."""

    name: str
    description: str = ""
    deprecated: bool = False
    deprecation: str = ""
    subcategory: str = ""
    pulumi_module: str = ""
    example_text: str = ""
    """The config's own HCL for its page."""
    parent: str | None = described(None, "Its parent resource")
    identity: tuple[str, ...] = ()
    operations: dict[str, Operation | None]
    variants: tuple[Variant, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    states: States | None = described(None, "The progress that the provider watches")
    schema_version: int = 0
    identity_schema: IdentitySchema | None = described(None, "Its identity", since="0.3")
    list_resource: bool = described(False, "It {} has a list resource.", since="0.3")
    former_names: tuple[str, ...] = described((), "The list of its former names", since="0.3")
    updates: tuple[Operation, ...] = described((), "The list of its further updates")
    before_delete: Operation | None = described(None, "The call that comes before its delete")
    listing: Operation | None = described(None, "Its list operation")
    parent_read: Operation | None = described(None, "The read of its parent")
    job_read: Operation | None = described(None, "The read of its jobs")
    pings: tuple[Operation, ...] = field(default=(), compare=False)
    wire: Wire = field(default_factory=Wire)
    reasons: tuple[Reason, ...] = field(default=(), compare=False)
    example: dict[str, Any] = field(default_factory=dict, compare=False)
    """What samples or the spec's examples send, by attribute path. A secret's value is None."""
    example_needs: tuple[ExampleNeed, ...] = field(default=(), compare=False)
    attributes: tuple[Attribute, ...]

    @property
    def id_separator(self) -> str:
        """What stands between the parts of an import identifier."""
        return "|" if self.wire.cloud_control else "/"

    @property
    def list_operation(self) -> Operation | None:
        """The call that lists it, which may be its read."""
        read = self.operations.get("read")
        return read if read and read.returns_list else self.listing

    @property
    def lookup_name(self) -> list[str]:
        """What a data source takes in place of its id: the name, and what else its list needs."""
        if self.operations.get("create") or not self.listing:
            return []
        further = [path for path in self.listing.addressed_by if path not in self.identity]
        return [self.wire.match_by[0], *further]

    @property
    def lookup_id(self) -> list[str]:
        """What `lookup_name` stands in for."""
        addressed_by = self.listing.addressed_by if self.listing else []
        return [path for path in self.identity if path not in addressed_by]

    @property
    def identity_types(self) -> dict[str, Type]:
        """The type in Terraform of each attribute of its identity."""
        if not self.identity_schema:
            return {}
        types = {path: attribute.type for path, attribute in walk(self.attributes)}
        paths = self.identity_schema.attributes
        parts = {name: types.get(path, Type.STRING) for name, path in paths.items()}
        parts = {name: Type.NUMBER if t is Type.INTEGER else t for name, t in parts.items()}
        return parts or {"id": Type.STRING}

    @property
    def list_arguments(self) -> dict[str, str]:
        """What a `list` block must set, with the path of the attribute that each stands for."""
        listing, schema = self.list_operation, self.identity_schema
        if not self.list_resource or not listing or not schema:
            return {}
        return {name: p for name, p in schema.attributes.items() if p in listing.addressed_by}

    @property
    def calls(self) -> list[Operation]:
        """Every operation that the provider may call for it."""
        further = (*self.updates, self.listing, self.parent_read, self.job_read, *self.pings)
        further += (self.before_delete,)
        return [operation for operation in (*self.operations.values(), *further) if operation]


@dataclass(frozen=True)
class Login:
    """A call that takes a user name and a password, and returns a token."""

    username_field: str
    password_field: str
    token_field: str
    form: bool = described(False, "The login is {} sent as a form.")


@dataclass(frozen=True)
class Auth:
    kind: str
    attributes: tuple[str, ...]
    location: str | None = described(None, "The place of the credential", go="In")
    parameter: str | None = None
    token_url: str | None = described(None, "The token URL")
    prefix: str | None = None
    scopes: tuple[str, ...] = described((), "The list of scopes", order="none")
    login: Login | None = None
    token_parameters: dict[str, str] = described(
        {}, "The parameter of the token request", since="0.3"
    )


@dataclass(frozen=True)
class Provider:
    name: str
    description: str = ""
    example_text: str = ""
    cloud_control: bool = described(False, "The provider {} calls AWS Cloud Control.")
    endpoint: str | None = None
    auth: tuple[Auth, ...] = ()
    environment: dict[str, str] = field(default_factory=dict)
    attributes: tuple[Attribute, ...] = ()
    servers: dict[str, str] = described({}, "The list of further servers")
    aliases: dict[str, str] = described({}, "The other name of a setting")
    """Attributes that are other names for a setting, each with that setting."""
    further_variables: dict[str, tuple[str, ...]] = described(
        {}, "The further variable behind a setting"
    )


@dataclass(frozen=True)
class GoModule:
    import_path: str
    address: str
    packages_only: bool = described(False, "The Go module {} has the schema packages alone.")
    docs_at_root: bool = described(False, "The docs are {} written at the repository's root.")
    with_engine: bool = described(False, "The schema packages {} come with the engine.")
    inherits_state: bool = described(False, "The provider {} takes over state that SDKv2 wrote.")


@dataclass(frozen=True)
class PulumiPackage:
    schema_only: bool = described(False, "The Pulumi package is {} a schema without a plugin.")
    package: dict[str, Any] = described({}, "The Pulumi package's metadata")
    title: str = field(default="", compare=False)
    """What the spec calls the API."""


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
    ephemeral_resources: tuple[Resource, ...] = ()
    """Each is opened by its `create`, or else by its `read`, and closed by its `delete`."""
    actions: tuple[Resource, ...] = ()
    """The call of each is its `create`."""
