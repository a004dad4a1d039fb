"""The keys under a type's `schema`, which correct its attributes."""

from typing import Literal

from pydantic import JsonValue, model_validator

from providergen.config.formats import Deprecation, Name, TypeName
from providergen.config.section import Section, key
from providergen.config.wire_keys import AttributeKeys
from providergen.model import Flag, Type


class NormalizeEntry(Section):
    case: bool = key(False, "Ignore upper and lower case.")
    whitespace: bool = key(False, "Ignore extra whitespace.")
    strip: str | None = key(None, "Ignore what this pattern matches.")


class Override(AttributeKeys):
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
    normalize: NormalizeEntry | None = key(
        None, "How the server may rewrite a string without that being drift."
    )
    unordered: bool | None = key(
        None,
        "The server reorders this list. Elements are matched by value, and stay in your order.",
    )
    server_adds: bool | None = key(
        None, "The server adds elements or keys to this collection or JSON, and they are not drift."
    )
    read_back: bool | None = key(None, "`false` if what comes back is not what was sent.")
    unread_keys: list[str] = key(
        [],
        "Keys of this map or JSON that do not come back. Their values count as secrets in errors.",
    )
    changes_on_update: bool | None = key(
        None, "Whether an update can change this computed value. If not, a plan keeps it."
    )
    write_only: bool = key(
        False,
        "Adds `NAME_wo`, which is never stored, and `NAME_wo_version`, which you change to send "
        "it again. It is for a string outside collections, and needs Terraform or OpenTofu 1.11.",
    )
    file: bool | None = key(
        None, "Whether this field of a multipart form is an upload, whatever the spec says."
    )
    former_names: list[str] = key([], "Names that it may have in older state.")
    sample: JsonValue = key(None, "The value that `probe` and `verify` create the resource with.")
    sample_update: JsonValue = key(None, "The value that `probe` and `verify` update it to.")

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
