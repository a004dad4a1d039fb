"""Every key of the config. docs/config.md describes them."""

import re
from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from providergen.config.lint_keys import LintSettings
from providergen.config.review_keys import ReviewSettings
from providergen.config.runtime_keys import RuntimeOverride, RuntimeProvider, RuntimeResource
from providergen.config.section import Section
from providergen.config.wire_keys import ApiEntry, AttributeKeys, OperationKeys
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
Address = Annotated[
    str, _matching(r"[a-z0-9.-]+(/[a-z0-9-]+){2}", "an address is HOST/NAMESPACE/NAME")
]
Method = Annotated[
    Literal["GET", "POST", "PUT", "PATCH", "DELETE"],
    BeforeValidator(lambda value: value.upper() if isinstance(value, str) else value),
]


class OperationRef(OperationKeys):
    path: str
    method: Method


class FurtherUpdate(Section):
    path: str
    method: Method
    takes: dict[str, str] | list[str] | None = None
    """Attributes, or each with its key in the body. By default, those that the body names."""


class Override(RuntimeOverride, AttributeKeys):
    flag: Flag | None = None
    name: Name | None = None
    type: Type | None = None
    replace: bool | None = None
    sensitive: bool | None = None
    description: str | None = None
    check_variants: bool | None = None
    reason: str | None = None
    computed_optional_required: (
        Literal["computed", "computed_optional", "optional", "required"] | None
    ) = None

    @property
    def stated_flag(self) -> Flag | None:
        theirs = self.computed_optional_required
        return self.flag or (
            Flag(theirs.replace("computed_optional", "optional_computed")) if theirs else None
        )


class AttributesEntry(Section):
    aliases: dict[str, str] = {}
    overrides: dict[str, Override] = {}


class SchemaEntry(Section):
    ignores: list[str] = []
    check_variants: bool = True
    attributes: AttributesEntry = Field(default_factory=AttributesEntry)


class DataSourceEntry(ApiEntry):
    read: OperationRef | None = None
    description: str | None = None
    schema_: SchemaEntry = Field(default_factory=SchemaEntry, alias="schema")


class ResourceEntry(DataSourceEntry, RuntimeResource):
    create: OperationRef | None = None
    update: OperationRef | None = None
    delete: OperationRef | None = None
    updates: list[FurtherUpdate] | None = None
    list_: OperationRef | None = Field(default=None, alias="list")
    job_read: OperationRef | None = None


class ProviderEntry(RuntimeProvider):
    name: Annotated[str, _checked(provider_name_fault)] | None = None
    schema_ref: str | None = None
    ignores: list[str] = []


class TerraformEntry(Section):
    import_path: ImportPath | None = None
    packages_only: bool = False
    address: Address | None = None

    @model_validator(mode="after")
    def _packages_need_a_path(self) -> "TerraformEntry":
        if self.packages_only and not self.import_path:
            raise ValueError("packages_only needs import_path, where your module holds them")
        return self


class Settings(ReviewSettings, LintSettings):
    spec: str | None = None
    overlays: list[str] = []
    observations: str | None = None
    released: str | None = None
    discover: bool | None = None
    provider: ProviderEntry = Field(default_factory=ProviderEntry)
    api: ApiEntry = Field(default_factory=ApiEntry)
    terraform: TerraformEntry = Field(default_factory=TerraformEntry)
    resources: dict[Name, ResourceEntry] = {}
    data_sources: dict[Name, DataSourceEntry] = {}

    @property
    def discovers(self) -> bool:
        return not (self.resources or self.data_sources) if self.discover is None else self.discover

    @property
    def discovers_by_default(self) -> bool:
        """Naming one resource would then drop all the others, unless `discover: true` is added."""
        return self.discovers and self.discover is None
