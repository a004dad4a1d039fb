"""The keys for what users read: deprecations and registry pages."""

from typing import Annotated

from pydantic import Field, StrictBool

from providergen.config.section import Section, key

Deprecation = StrictBool | Annotated[str, Field(min_length=1)] | None


class PageKeys(Section):
    """Under a resource, a data source, an ephemeral resource or an action."""

    description: str | None = key(None, "Replaces the description that is made from the spec.")
    deprecated: Deprecation = key(
        None, "Warns its users, with this text if it is text. `false` overrules the spec."
    )
    subcategory: str | None = key(
        None, "The group that the registry lists its page under, in place of the spec's tag."
    )
    example: str | None = key(None, "HCL for its page, in place of the generated example.")
