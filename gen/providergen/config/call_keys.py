"""The keys that name a call."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, model_validator

from providergen.config.section import key
from providergen.config.wire_keys import OperationKeys, Text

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
