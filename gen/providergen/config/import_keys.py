"""The keys for bringing existing objects, and existing state, under a resource."""

from typing import Annotated

from pydantic import Field

from providergen.config.section import Section, key

_Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]
_FormerTypeName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_-]*$")]


class IdentitySchemaEntry(Section):
    attributes: dict[_Name, str] | None = key(
        None,
        "Each attribute of the identity, with the path of the resource's attribute that it holds.",
    )
    version: Annotated[int, Field(ge=0, lt=2**31)] | None = key(
        None,
        "The version that Terraform stores with the identity. It must go up when an attribute "
        "goes or changes its type, and never down. The default is `schema_version` plus one.",
    )


class ImportKeys(Section):
    """Under a resource."""

    identity_schema: IdentitySchemaEntry | None = key(
        None, "The identity that Terraform stores, and takes in an `import` block."
    )
    list_resource: bool | None = key(
        None,
        "Whether `terraform query` can list it. By default it can if the spec says that its list "
        "shows what identifies each object.",
    )
    former_names: list[_FormerTypeName] = key(
        [],
        "Types from which a `moved` block may bring state, each with its provider's prefix, as in "
        "`acme_router`.",
    )
