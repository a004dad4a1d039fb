"""What every mapping of keys in the config has in common."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        json_schema_extra={"type": ["object", "null"]},
    )

    @model_validator(mode="before")
    @classmethod
    def _without_empty_keys(cls, data: Any) -> Any:
        """A key whose entries are all commented out is the same as no key."""
        if not isinstance(data, dict):
            return {} if data is None else data
        meaningful = ("read", "update", "delete", "list", "clear")
        known = {field.alias or name for name, field in cls.model_fields.items()}
        return {k: v for k, v in data.items() if v is not None or k in meaningful or k not in known}
