"""Every key of the config."""

import re
from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import AfterValidator, JsonValue, model_validator

from providergen.config.call_keys import BeforeDelete, FurtherUpdate, OperationRef
from providergen.config.import_keys import ImportKeys
from providergen.config.lint_keys import LintSettings
from providergen.config.page_keys import Deprecation, PageKeys
from providergen.config.provider_keys import ProviderAttributes, TypeName
from providergen.config.review_keys import ReviewSettings
from providergen.config.runtime_keys import (
    ConstraintEntry,
    RuntimeOverride,
    RuntimeProvider,
    RuntimeResource,
)
from providergen.config.section import Section, key
from providergen.config.wire_keys import ApiEntry, AttributeKeys
from providergen.model import Flag, Type


def provider_name_fault(name: str) -> str | None:
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name):
        return "a provider's name has lower-case letters, digits and inner dashes, a letter first"
    return f'Pulumi reserves the name "{name}"' if name in ("pulumi", "input") else None


def _checked(fault: Callable[[str], str | None]) -> AfterValidator:
    def check(value: str) -> str:
        if message := fault(value):
            raise ValueError(message)
        return value

    return AfterValidator(check)


def _matching(pattern: str, message: str) -> AfterValidator:
    return _checked(lambda value: None if re.fullmatch(pattern, value) else message)


Name = Annotated[
    str,
    _matching(r"[a-z][a-z0-9_]*", "a name has lower-case letters, digits and _, a letter first"),
]
ImportPath = Annotated[
    str,
    _matching(
        r"(?a)[A-Za-z0-9][\w.~-]*(/(?!vendor(/|$))\w[\w.~-]*)*",
        "not a Go import path outside vendor/, such as example.com/acme/terraform-provider-acme",
    ),
]
ModuleName = Annotated[
    str, _matching(r"[a-z][a-z0-9]*", "a module's name is lower-case letters and digits")
]
ProviderAddress = Annotated[
    str, _matching(r"[a-z0-9.-]+(/[a-z0-9-]+){2}", "an address is HOST/NAMESPACE/NAME")
]


class Override(RuntimeOverride, AttributeKeys):
    flag: Flag | None = key(None, "Who sets the attribute: the user, the server or either.")
    name: Name | None = key(None, "The attribute's name in the provider.")
    type: Type | None = key(
        None,
        "Allowed changes: anything to `json`, between scalars, between list and set, and `json`"
        " to a scalar or a collection of strings.",
    )
    declare: TypeName | None = key(
        None,
        "Adds an attribute that the spec lacks, of a type such as `string` or `list(object)`. The "
        "last step of the path is its name in the API.",
    )
    sent: bool = key(True, "`false` keeps a declared input in state, and never sends it.")
    block: bool | None = key(
        None, "In Terraform, this object or list of objects is a block: `rule { ... }`."
    )
    wrapped_in: Literal["list", "set"] | None = key(
        None, "In Terraform, this object is the one element of a list or set: `account[0].number`."
    )
    replace: bool | None = key(None, "A change replaces the resource.")
    sensitive: bool | None = key(None, "The value is masked in plans and errors.")
    subtree: bool = key(
        False,
        "This override's `flag`, `replace`, `sensitive` and `enum: []` hold for every attribute "
        "inside it too, unless a nearer override says otherwise.",
    )
    enum: list[str | int | float] | None = key(
        None, "The allowed values, in place of the spec's. `[]` allows any."
    )
    description: str | None = key(None, "Replaces the spec's description.")
    deprecated: Deprecation = key(
        None, "Warns whoever uses it, with this text if it is text. `false` overrules the spec."
    )
    check_variants: bool | None = key(None, "`false` turns off the check of this union.")
    reason: str | None = key(
        None, "Why you decided so. `explain` shows it, and `model.json` keeps it."
    )
    computed_optional_required: (
        Literal["computed", "computed_optional", "optional", "required"] | None
    ) = key(None, "HashiCorp's spelling of `flag`.")

    @model_validator(mode="after")
    def _only_the_declared_are_unsent(self) -> "Override":
        if not self.sent and not self.declare:
            raise ValueError("`sent: false` needs `declare`; see `ignores` for the spec's fields")
        return self

    @property
    def is_spelt_out(self) -> bool:
        """Whether it asks for members, where inference would give a JSON string."""
        holders = (Type.OBJECT, Type.LIST, Type.SET)
        return bool(self.block or self.wrapped_in or self.type in holders)

    @property
    def stated_flag(self) -> Flag | None:
        theirs = self.computed_optional_required or (self.declare and "optional")
        return self.flag or (
            Flag(theirs.replace("computed_optional", "optional_computed")) if theirs else None
        )


class AttributesEntry(Section):
    aliases: dict[str, str] = key(
        {}, "Parameters, each with the field that fills it, such as `owner: owner.login`."
    )
    overrides: dict[str, Override] = key(
        {},
        "Corrections by attribute path. Each step of a path may be the attribute's name, the "
        "API's name for it, or the `name` that another override gives.",
    )


class SchemaEntry(Section):
    ignores: list[str] = key([], "Attribute paths to leave out.")
    inputs_from_read: bool = key(
        False, "The create and the update take the read's fields too, whatever the spec says."
    )
    check_variants: bool = key(
        True, "`false` turns off the check of a union that is the whole body."
    )
    attributes: AttributesEntry = key(AttributesEntry, "Aliases and overrides.")


class TypeEntry(PageKeys, ApiEntry):
    schema_: SchemaEntry = key(
        SchemaEntry, "What to leave out of the schema, and what to correct in it.", alias="schema"
    )


class DataSourceEntry(TypeEntry):
    read: OperationRef | None = key(
        None, "The read. Left out, it is discovered. `null` says that the API has none."
    )
    pulumi_module: ModuleName | None = key(
        None, "Its module in the Pulumi package, whatever its tag. `index` is the root."
    )


class ActionEntry(TypeEntry):
    invoke: OperationRef | None = key(
        None, "The call. An entry with a name that `init` suggests needs none."
    )
    job_read: OperationRef | None = key(None, "The call that reads a job by its id.")
    constraints: list[ConstraintEntry] = key([], "Rules between attributes, as for a resource.")


class EphemeralEntry(TypeEntry):
    open: OperationRef | None = key(
        None,
        "The call that gives the values, in every plan and apply. Left out, it is that of the "
        "resource or data source of the same name.",
    )
    close: OperationRef | None = key(
        None,
        "The call that revokes them. Left out, it is discovered. `null` says that none is needed.",
    )


class ResourceEntry(DataSourceEntry, ImportKeys, RuntimeResource):
    create: OperationRef | None = key(
        None, "The create. An entry with a discovered name needs none."
    )
    update: OperationRef | None = key(
        None, "The update. Left out, it is discovered. `null` says that the API has none."
    )
    delete: OperationRef | None = key(
        None,
        "The delete. Left out, it is discovered. With `null`, a destroy only forgets the object.",
    )
    updates: list[FurtherUpdate] | None = key(
        None, "Further calls that change some attributes, such as a resize."
    )
    before_delete: BeforeDelete | None = key(
        None,
        "What a delete needs first. Left out, it is inferred, and done only if the API refuses the "
        "delete. `null` says that nothing is.",
    )
    list_: OperationRef | None = key(
        None,
        "The list in which to look for a new object's id, or to confirm that an object has gone.",
        alias="list",
    )
    job_read: OperationRef | None = key(None, "The call that reads a job by its id.")


class ProviderEntry(RuntimeProvider):
    name: Annotated[str, _checked(provider_name_fault)] | None = key(
        None,
        "The prefix of every resource. `--name` wins, and the default comes from the spec's "
        "title or server.",
    )
    description: str | None = key(None, "The text that opens the provider's registry page.")
    example: str | None = key(None, "HCL for that page, in place of the generated provider block.")
    schema_ref: str | None = key(None, "A schema whose members become provider attributes.")
    ignores: list[str] = key([], "Members of that schema to leave out.")
    attributes: ProviderAttributes = key(
        {}, "Other names for the provider's settings, and attributes of your own."
    )


class TerraformEntry(Section):
    import_path: ImportPath | None = key(None, "The Go import path of the `terraform/` folder.")
    packages_only: bool = key(False, "Write only packages, for a Go module of your own.")
    with_engine: bool = key(
        False, "With `packages_only`, also write working resources for your provider to register."
    )
    inherits_state: bool = key(
        False,
        "Leave alone the unconfigured values in state that SDKv2 wrote. Resources with blocks "
        "always do.",
    )
    blocks: bool = key(False, "Each object and list of objects that users can set is a block.")
    address: ProviderAddress | None = key(
        None, "The provider's source address, `HOST/NAMESPACE/NAME`."
    )
    docs_at_root: bool = key(
        False,
        "Write `docs/` and `examples/` at the top of the output folder, not in `terraform/`. "
        "The registries look for them at the top of a repository.",
    )
    acceptance_tests: bool = key(
        False, "Also write `acceptance/`, a Go module with a test for each resource."
    )

    @model_validator(mode="after")
    def _packages_need_a_path(self) -> "TerraformEntry":
        if self.packages_only and not self.import_path:
            raise ValueError("packages_only needs import_path, where your module holds them")
        if self.acceptance_tests and self.packages_only:
            raise ValueError("acceptance_tests needs a whole provider, and not packages_only")
        if self.with_engine and not self.packages_only:
            raise ValueError("with_engine needs packages_only; a whole provider has the engine")
        return self


class PulumiEntry(Section):
    schema_only: bool = key(False, "Write only `schema.json`, for a plugin of your own.")
    modules: bool = key(False, "Put each resource and function in the module of its tag.")
    shared_types: bool = key(
        False, "Give the computed objects of one schema one output type, named after that schema."
    )
    package: dict[str, JsonValue] = key(
        {}, "Further keys for the top of the schema, such as `pluginDownloadURL` and `language`."
    )

    @model_validator(mode="after")
    def _generated_keys_stay(self) -> "PulumiEntry":
        if "version" in self.package:
            raise ValueError('package cannot set version; build with -ldflags "-X main.version=…"')
        for name in ("name", "config", "provider", "resources", "functions", "types"):
            if name in self.package:
                raise ValueError(f"package cannot set {name}, which is generated")
        return self


class GeneralSettings(ReviewSettings, LintSettings):
    spec: str | None = key(None, "A path or a URL. `SPEC` on the command line wins.")
    out: str | None = key(None, "The default output folder.")
    overlays: list[str] = key([], "OpenAPI Overlay files, applied in order before any `--overlay`.")
    observations: str | None = key(None, "The file that `probe` or `observe` wrote.")
    released: str | None = key(
        None, "The `model.json` of the last release, whose names and decisions stay."
    )
    discover: bool | None = key(
        None, "Also generate what is not listed. This is the default if nothing is listed."
    )
    provider: ProviderEntry = key(
        ProviderEntry, "The provider's name, attributes and authentication."
    )
    api: ApiEntry = key(
        ApiEntry, "How the whole API behaves. A resource's own keys win over these."
    )
    terraform: TerraformEntry = key(TerraformEntry, "Where the Go module lives.")
    pulumi: PulumiEntry = key(PulumiEntry, "The Pulumi package.")
    resources: dict[Name, ResourceEntry] = key({}, "Resources, by name.")
    data_sources: dict[Name, DataSourceEntry] = key({}, "Data sources, by name.")
    ephemeral_resources: dict[Name, EphemeralEntry] = key(
        {}, "Ephemeral resources, by name. Only those that are listed here are generated."
    )
    actions: dict[Name, ActionEntry] = key(
        {}, "Actions, by name. Only those that are listed here are generated."
    )

    @property
    def discovers(self) -> bool:
        return not (self.resources or self.data_sources) if self.discover is None else self.discover

    @property
    def discovers_by_default(self) -> bool:
        """Naming one resource would then drop all the others, unless `discover: true` is added."""
        return self.discovers and self.discover is None
