"""The Go package of a resource, a data source or the provider, and the names that it exports."""

import re
from typing import NamedTuple

from providergen.emit.deprecation import deprecation_message
from providergen.emit.terraform.framework import PROVIDER, SchemaKind
from providergen.emit.terraform.syntax import exported
from providergen.model import Attribute, Constraint, Provider, Resource, Variant
from providergen.naming import shortened


class Package(NamedTuple):
    kind: SchemaKind
    stem: str
    type_name: str
    attributes: tuple[Attribute, ...]
    description: str = ""
    deprecation: str = ""
    variants: tuple[Variant, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    version: int = 0
    shared_folder: str = ""
    """Where its schema is, if that is in a package with others."""

    @property
    def name(self) -> str:
        return shortened(f"{self.kind.framework}_{self.stem}")

    @property
    def schema_folder(self) -> str:
        return self.shared_folder or self.name

    @property
    def schema_file(self) -> str:
        if self.shared_folder:
            return f"{self.shared_folder}/{self.name}_gen.go"
        return f"{self.name}/schema_gen.go"

    @property
    def schema_package(self) -> str:
        return self.schema_folder.rpartition("/")[2]

    @property
    def subject(self) -> str:
        return f"{self.type_name} {self.kind.noun}"

    @property
    def prefix(self) -> str:
        return exported(self.stem)

    @property
    def schema(self) -> str:
        return f"{self.prefix}{self.kind.word}Schema"

    @property
    def variable(self) -> str:
        """Its description in package provider. No two names give the same one."""
        return re.sub(r"_([a-z])", lambda word: word[1].upper(), self.stem) + self.kind.word

    @property
    def validators(self) -> str:
        return f"{self.prefix}ConfigValidators"


def of_provider(provider: Provider) -> Package:
    return Package(PROVIDER, provider.name.replace("-", "_"), provider.name, provider.attributes)


def of_resource(kind: SchemaKind, resource: Resource, provider: Provider) -> Package:
    return Package(
        kind,
        resource.name,
        f"{provider.name}_{resource.name}",
        resource.attributes,
        resource.description,
        deprecation_message(resource),
        resource.variants,
        resource.constraints,
        resource.schema_version,
    )
