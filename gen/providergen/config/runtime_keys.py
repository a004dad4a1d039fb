"""The keys for what no spec says about a running API. docs/runtime.md describes them."""

from typing import Annotated, Literal

from pydantic import (
    Field,
    StrictBool,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from providergen.config.section import Section
from providergen.config.verify_keys import VerifyOverride

Several = Annotated[list[str], Field(min_length=2)]
Some = Annotated[list[str], Field(min_length=1)]


def _one_complaint(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    """pydantic would give one for each type of the union."""
    try:
        return validate(value)
    except ValidationError:
        raise ValueError("expected text, a whole number, true or false") from None


Value = Annotated[StrictBool | int | str, WrapValidator(_one_complaint)]
Values = Annotated[list[Value], Field(min_length=1)]


class NormalizeEntry(Section):
    case: bool = False
    whitespace: bool = False
    strip: str | None = None


class RuntimeOverride(VerifyOverride):
    """Under an attribute's override."""

    normalize: NormalizeEntry | None = None
    unordered: bool | None = None
    server_adds: bool | None = None
    read_back: bool | None = None
    unread_keys: list[str] = []
    changes_on_update: bool | None = None
    write_only: bool = False
    former_names: list[str] = []


class StateEntry(Section):
    attribute: str
    pending: list[str] = []
    ready: list[str] = []
    failed: list[str] = []
    gone: list[str] = []

    @model_validator(mode="after")
    def _values_have_one_meaning(self) -> "StateEntry":
        values = [v.lower() for v in (*self.pending, *self.ready, *self.failed, *self.gone)]
        if twice := next((value for value in values if values.count(value) > 1), None):
            raise ValueError(f'the value "{twice}" is listed twice')
        return self


class ConstraintEntry(Section):
    required_together: Several | None = None
    conflicts: Several | None = None
    exactly_one_of: Several | None = None
    required: Some | None = None
    allowed: Some | None = None
    forbidden: Some | None = None
    when: dict[str, Values] = {}

    @property
    def rules(self) -> dict[str, list[str]]:
        return {key: paths for key, paths in self if key != "when" and paths}

    @model_validator(mode="after")
    def _is_one_rule(self) -> "ConstraintEntry":
        if len(self.rules) != 1:
            keys = ", ".join(key for key, _ in self if key != "when")
            raise ValueError(f"a constraint has exactly one of the keys {keys}")
        (rule,) = self.rules
        if rule in ("required", "allowed", "forbidden") and not self.when:
            raise ValueError(f'"{rule}" needs "when", such as when: {{type: [A, B]}}')
        return self


class RuntimeResource(Section):
    """Under a resource."""

    state: StateEntry | None = None
    constraints: list[ConstraintEntry] = []
    schema_version: Annotated[int, Field(ge=0, lt=2**31)] = 0


class AuthEntry(Section):
    kind: Literal["bearer", "basic", "api_key", "client_credentials", "password", "login"]
    location: Literal["header", "query", "cookie"] = "header"
    parameter: str | None = None
    prefix: str | None = None
    token_url: str | None = None
    scopes: list[str] = []
    username_field: str = "username"
    password_field: str = "password"
    token_field: str = "token"
    form: bool = False

    @model_validator(mode="after")
    def _fits_its_kind(self) -> "AuthEntry":
        keys = {
            "api_key": ("parameter", "location", "prefix"),
            "client_credentials": ("token_url", "scopes"),
            "password": ("token_url", "scopes"),
            "login": (
                *("token_url", "username_field", "password_field", "token_field", "form"),
                *("parameter", "location", "prefix"),
            ),
        }.get(self.kind, ())
        if keys and not getattr(self, keys[0]):
            raise ValueError(f'{self.kind} needs the key "{keys[0]}"')
        if spare := sorted(self.model_fields_set - {"kind", *keys}):
            raise ValueError(f'{self.kind} does not take the key "{spare[0]}"')
        return self


class RuntimeProvider(Section):
    """Under `provider`."""

    auth: list[AuthEntry] | None = None
