"""What every mapping of keys in the config has in common."""

from functools import cache
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        json_schema_extra={"type": ["object", "null"]},
    )

    @classmethod
    @cache
    def empty(cls) -> Self:
        """With no key set. To validate nothing, pydantic would still have to build a validator."""
        return cls.model_construct()

    @model_validator(mode="before")
    @classmethod
    def _without_empty_keys(cls, data: Any) -> Any:
        """A key whose entries are all commented out is the same as no key."""
        if not isinstance(data, dict):
            return {} if data is None else data
        meaningful = ("read", "update", "delete", "list", "clear", "close", "before_delete")
        known = {field.alias or name for name, field in cls.model_fields.items()}
        return {k: v for k, v in data.items() if v is not None or k in meaningful or k not in known}


def key(default: Any, meaning: str, **options: Any) -> Any:
    """A key, with its text for editors and the reference. As a default, a class is an empty one."""
    if isinstance(default, type) and issubclass(default, Section):
        return Field(default_factory=default.empty, description=meaning, **options)
    return Field(default, description=meaning, **options)
