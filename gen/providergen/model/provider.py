"""A provider and its resources. docs/model.md describes each field."""

from dataclasses import MISSING, dataclass, field
from typing import Any

from providergen.model.attribute import Attribute, Reason, Type, Variant, walk
from providergen.model.operation import Operation
from providergen.model.settings import described
from providergen.model.wire import Wire

FORMAT = 1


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

    def paths_of(self, *names: str) -> list[str]:
        """From the resource's root, since its own names start at its scope."""
        return [f"{self.scope}.{name}" if self.scope else name for name in names]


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
    def first(self) -> Operation | None:
        """The call that it is known by: its create, or else its read."""
        return self.operations.get("create") or self.operations.get("read")

    @property
    def constrained(self) -> set[str]:
        """The attributes that a constraint names, which cannot come and go alone."""
        return {path for c in self.constraints for path in c.paths_of(*c.attributes, *c.when)}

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
