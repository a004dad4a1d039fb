"""The keys for what no spec says about a running API."""

from typing import Annotated, Literal

from pydantic import (
    Field,
    StrictBool,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from providergen.config.section import Section, key
from providergen.config.verify_keys import VerifyOverride
from providergen.config.wire_keys import Text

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


class NormalizeEntry(Section):
    case: bool = key(False, "Ignore upper and lower case.")
    whitespace: bool = key(False, "Ignore extra whitespace.")
    strip: str | None = key(None, "Ignore what this pattern matches.")


class RuntimeOverride(VerifyOverride):
    """Under an attribute's override."""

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


class RuntimeResource(Section):
    """Under a resource."""

    state: StateEntry | None = key(
        None, "The field that reports the object's progress, and what its values mean."
    )
    constraints: list[ConstraintEntry] = key([], "Rules between attributes, one in each entry.")
    schema_version: Annotated[int, Field(ge=0, lt=2**31)] = key(
        0, "The version that Terraform stores with the state. It must never go down."
    )


class AuthEntry(Section):
    kind: Literal["bearer", "basic", "api_key", "client_credentials", "password", "login"] = key(
        ...,
        "`password` is OAuth2's password grant. `login` is any other call that trades a user name "
        "and a password for a token.",
    )
    location: Literal["header", "query", "cookie"] = key(
        "header", "For `api_key` and `login`: where the key or token goes."
    )
    parameter: str | None = key(
        None, "For `api_key` and `login`: the name of that header, parameter or cookie."
    )
    prefix: str | None = key(
        None, "Text to put before an API key, or before a token in place of `Bearer `."
    )
    token_url: str | None = key(None, "Where to get a token: a URL, or a path on the endpoint.")
    scopes: list[str] = key([], "The OAuth2 scopes to ask for.")
    token_parameters: dict[str, str] = key(
        {}, "Further parameters of an OAuth2 request for a token, such as `audience`."
    )
    username_field: str = key("username", "For `login`: the request's member for the user name.")
    password_field: str = key("password", "For `login`: the request's member for the password.")
    token_field: str = key("token", "For `login`: where the response has the token.")
    form: bool = key(False, "For `login`: send a form in place of JSON.")

    @model_validator(mode="after")
    def _fits_its_kind(self) -> "AuthEntry":
        keys = {
            "api_key": ("parameter", "location", "prefix"),
            "client_credentials": ("token_url", "scopes", "token_parameters", "prefix"),
            "password": ("token_url", "scopes", "token_parameters", "prefix"),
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

    auth: list[AuthEntry] | None = key(None, "Authentication schemes, in place of the spec's.")
