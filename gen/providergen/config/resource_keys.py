"""The keys of a resource, a data source, an ephemeral resource and an action."""

from typing import Annotated, Literal

from pydantic import (
    BeforeValidator,
    Field,
    StrictBool,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from providergen.config.attribute_keys import SchemaEntry
from providergen.config.formats import Deprecation, FormerTypeName, ModuleName, Name
from providergen.config.section import Section, key
from providergen.config.wire_keys import ApiEntry, OperationKeys, Text

Method = Annotated[
    Literal["GET", "POST", "PUT", "PATCH", "DELETE"],
    BeforeValidator(lambda value: value.upper() if isinstance(value, str) else value),
]


class OperationRef(OperationKeys):
    path: str = key(..., "The spec's own key under `paths`.")
    method: Method = key(..., "The HTTP method.")


class FurtherUpdate(OperationRef):
    takes: dict[str, str] | list[str] | None = key(
        None,
        "The attributes whose new values it is sent, or each with its key in the body. Without "
        "`sets`, `adds` or `removes`, the default is those that the body names.",
    )
    sets: dict[str, Text] = key(
        {}, "The value that the call gives an attribute without being sent it: `{active: true}`."
    )


class BeforeDelete(OperationKeys):
    path: str | None = key(None, "The spec's own key under `paths`, for a call to make first.")
    method: Method | None = key(None, "That call's HTTP method.")
    sets: dict[str, Text] = key(
        {},
        "In place of a call, values that an update gives first: `{enabled: false}`. They are "
        "changed back if the delete is refused.",
    )

    @model_validator(mode="after")
    def _is_a_call_or_values(self) -> "BeforeDelete":
        is_call = self.path and self.method and not self.sets
        if not is_call and (not self.sets or self.model_fields_set != {"sets"}):
            raise ValueError("before_delete has either `path` and `method`, or `sets` alone")
        return self

    def as_call(self) -> OperationRef:
        return OperationRef.model_construct(path=self.path, method=self.method)


Several = Annotated[list[str], Field(min_length=2)]
Some = Annotated[list[str], Field(min_length=1)]


def _one_complaint(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    """pydantic would give one for each type of the union."""
    try:
        return validate(value)
    except ValidationError:
        raise ValueError("expected text, a whole number, true or false") from None


Value = Annotated[StrictBool | int | str, WrapValidator(_one_complaint)]
OneOrMoreValues = Annotated[list[Value], Field(min_length=1)]


class StateEntry(Section):
    attribute: str = key(..., "The attribute to watch. Given alone, it turns waiting off.")
    pending: list[Text] = key([], "Values to wait through.")
    ready: list[Text] = key([], "Values to wait for, where `pending` is empty.")
    failed: list[Text] = key([], "Values that are an error.")
    gone: list[Text] = key([], "Values that mean the object has been deleted.")

    @model_validator(mode="after")
    def _values_have_one_meaning(self) -> "StateEntry":
        values = [v.lower() for v in (*self.pending, *self.ready, *self.failed, *self.gone)]
        if twice := next((value for value in values if values.count(value) > 1), None):
            raise ValueError(f'the value "{twice}" is listed twice')
        return self


class ConstraintEntry(Section):
    required_together: Several | None = key(None, "Either all of these are set, or none.")
    conflicts: Several | None = key(None, "At most one of these is set.")
    exactly_one_of: Several | None = key(None, "Exactly one of these is set.")
    required: Some | None = key(None, "These must be set where `when` holds.")
    allowed: Some | None = key(None, "These may be set only where `when` holds.")
    forbidden: Some | None = key(None, "These may not be set where `when` holds.")
    when: dict[str, OneOrMoreValues] = key(
        {}, "The rule applies if each of these attributes is configured with one of its values."
    )

    @property
    def rules(self) -> dict[str, list[str]]:
        return {name: paths for name, paths in self if name != "when" and paths}

    @model_validator(mode="after")
    def _is_one_rule(self) -> "ConstraintEntry":
        if len(self.rules) != 1:
            keys = ", ".join(name for name, _ in self if name != "when")
            raise ValueError(f"a constraint has exactly one of the keys {keys}")
        (rule,) = self.rules
        if rule in ("required", "allowed", "forbidden") and not self.when:
            raise ValueError(f'"{rule}" needs "when", such as when: {{type: [A, B]}}')
        return self


class IdentitySchemaEntry(Section):
    attributes: dict[Name, str] | None = key(
        None,
        "Each attribute of the identity, with the path of the resource's attribute that it holds.",
    )
    version: Annotated[int, Field(ge=0, lt=2**31)] | None = key(
        None,
        "The version that Terraform stores with the identity. It must go up when an attribute "
        "goes or changes its type, and never down. The default is `schema_version` plus one.",
    )


class TypeEntry(ApiEntry):
    description: str | None = key(None, "Replaces the description that is made from the spec.")
    deprecated: Deprecation = key(
        None, "Warns its users, with this text if it is text. `false` overrules the spec."
    )
    subcategory: str | None = key(
        None, "The group that the registry lists its page under, in place of the spec's tag."
    )
    example: str | None = key(None, "HCL for its page, in place of the generated example.")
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


class ResourceEntry(DataSourceEntry):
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
    state: StateEntry | None = key(
        None, "The field that reports the object's progress, and what its values mean."
    )
    constraints: list[ConstraintEntry] = key([], "Rules between attributes, one in each entry.")
    schema_version: Annotated[int, Field(ge=0, lt=2**31)] = key(
        0, "The version that Terraform stores with the state. It must never go down."
    )
    identity_schema: IdentitySchemaEntry | None = key(
        None, "The identity that Terraform stores, and takes in an `import` block."
    )
    list_resource: bool | None = key(
        None,
        "Whether `terraform query` can list it. By default it can if the spec says that its list "
        "shows what identifies each object.",
    )
    former_names: list[FormerTypeName] = key(
        [],
        "Types from which a `moved` block may bring state, each with its provider's prefix, as in "
        "`acme_router`.",
    )
