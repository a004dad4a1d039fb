"""The keys under `provider`."""

from typing import Literal

from pydantic import model_validator

from providergen.config.formats import Name, ProviderName, TypeName, types_in
from providergen.config.section import Section, key
from providergen.config.wire_keys import Names
from providergen.model import Type


class ProviderAttribute(Section):
    sets: str | None = key(
        None, "The generated setting that it sets, such as `endpoint` or `token`."
    )
    variables: Names | None = key(None, "Further environment variables to read the setting from.")
    declare: TypeName | None = key(
        None, "The type of an attribute that only hooks and hand-written resources use."
    )
    block: bool = key(False, "The declared object or list of objects is a block.")
    sensitive: bool = key(False, "The value is masked.")
    description: str | None = key(None, "Its description.")
    attributes: dict[Name, "ProviderAttribute"] = key({}, "The members of a declared object.")

    @model_validator(mode="after")
    def _is_one_thing(self) -> "ProviderAttribute":
        types = types_in(self.declare) if self.declare else ()
        if self.declare and (self.sets or self.variables):
            raise ValueError("a declared attribute is no setting, so it has no sets or variables")
        if (self.block or self.attributes) and Type.OBJECT not in types:
            raise ValueError("block and attributes need `declare: object` or a list of objects")
        if self.block and Type.MAP in types:
            raise ValueError("a map cannot be a block")
        for name, member in self.attributes.items():
            if not member.declare or (member.block and not self.block):
                raise ValueError(f"{name} needs `declare`, and can be a block only inside a block")
        return self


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


class ProviderEntry(Section):
    name: ProviderName | None = key(
        None,
        "The prefix of every resource. `--name` wins, and the default comes from the spec's "
        "title or server.",
    )
    description: str | None = key(None, "The text that opens the provider's registry page.")
    example: str | None = key(None, "HCL for that page, in place of the generated provider block.")
    schema_ref: str | None = key(None, "A schema whose members become provider attributes.")
    ignores: list[str] = key([], "Members of that schema to leave out.")
    attributes: dict[Name, ProviderAttribute] = key(
        {}, "Other names for the provider's settings, and attributes of your own."
    )
    auth: list[AuthEntry] | None = key(None, "Authentication schemes, in place of the spec's.")
