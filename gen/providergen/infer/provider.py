"""The provider itself: its endpoint and its credentials."""

from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import urlsplit

from providergen.config import Config, DataSourceEntry, SchemaEntry
from providergen.document import Place
from providergen.graph import Lifecycle
from providergen.infer.added import added_attribute, flag_reason
from providergen.infer.attributes import attributes_of
from providergen.infer.context import ApiContext, Subject
from providergen.infer.evidence import Question
from providergen.infer.fields import Field, descendants
from providergen.infer.names import RESERVED_IN_PROVIDER
from providergen.infer.overrides import directives
from providergen.infer.provider_block import with_configured_attributes
from providergen.infer.selection import SelectedResource
from providergen.infer.shapes import Shape
from providergen.infer.tree import grow
from providergen.infer.wire.settings import ResourceDraft
from providergen.model import (
    Attribute,
    Auth,
    Flag,
    GoModule,
    Login,
    Operation,
    Provider,
    Resource,
    Type,
)
from providergen.naming import camel, fold, numbered, snake
from providergen.spec import Api, BrokenPart, SecurityScheme

_USER = {"username": "The user name.", "password": "The password."}
_CREDENTIALS = {
    "bearer": {"token": "The bearer token."},
    "basic": _USER,
    "api_key": {"api_key": "The API key."},
    "client_credentials": {
        "client_id": "The OAuth2 client's identifier.",
        "client_secret": "The OAuth2 client's secret.",
        "token_url": "Where the OAuth2 client gets its token, if not where the API says.",
    },
    "login": _USER,
}
_CREDENTIALS["password"] = _USER | _CREDENTIALS["client_credentials"]
_CONNECTION = {
    "endpoint": "The API's base URL.",
    "extra_headers": "Headers to send with every call.",
    "tls_ca_certificate": "A private certificate authority to trust, as PEM text.",
    "tls_client_certificate": "The certificate to present to the API, as PEM text.",
    "tls_client_key": "That certificate's private key, as PEM text.",
}
_CLOUD_CONTROL = {"endpoint": "Cloud Control's URL, if not `AWS_ENDPOINT_URL` or the region's own."}
# These have no variables of the provider's, since the AWS SDK reads its own in its own order.
_AWS_ACCOUNT = {
    "region": "The AWS region, if not `AWS_REGION` or the profile's.",
    "profile": "The profile in AWS's shared files, if not `AWS_PROFILE`.",
    "access_key": "An access key's id. Without it, the AWS SDK looks in its usual places.",
    "secret_key": "That access key's secret.",
    "token": "The session token of a temporary access key.",
    "assume_role_arn": "A role to assume with the credentials.",
}
_SECRETS = frozenset(
    {"token", "password", "client_secret", "extra_headers", "tls_client_key", "secret_key"}
)


def provider_of(
    name: str, context: ApiContext, config: Config, resources: Iterable[Resource]
) -> Provider:
    api, operations = context.graph.api, [op for resource in resources for op in resource.calls]
    attributes = {fold(a.name): a for a in _declared(name, context, config)}
    root = api.files.entry.root
    connection = _CLOUD_CONTROL if api.is_cloud_control else _CONNECTION
    settings = {key: (text, root) for key, text in connection.items()}
    servers = _other_hosts(operations, api.endpoint)
    settings |= {
        key: (f"The URL to call in place of `{url}`.", root) for url, key in servers.items()
    }
    schemes, keys, secrets = [], set[str](), set(_SECRETS)
    offered = _schemes(api, config, operations)
    for scheme, auth in offered:
        names = dict(_CREDENTIALS[scheme.kind])
        if scheme.kind == "api_key" and sum(other[0].kind == "api_key" for other in offered) > 1:
            label = snake(scheme.name)
            is_taken = label in RESERVED_IN_PROVIDER | {*_CONNECTION, "pulumi"}
            label = f"{label}_key" if is_taken else label
            names = {numbered(label, keys): f"The API key sent as `{scheme.parameter}`."}
        secrets.update(names if scheme.kind == "api_key" else ())
        settings |= {key: (text, scheme.at) for key, text in names.items() if key not in settings}
        if "client_id" in names:
            text = "The OAuth2 scopes to ask for, separated by spaces, if not those of the spec."
            settings.setdefault("oauth_scopes", (text, scheme.at))
        auth = replace(auth, attributes=tuple(names))
        schemes += [] if auth in schemes else [auth]
    environment = {key: f"{name}_{key}".upper().replace("-", "_") for key in sorted(settings)}
    for key, (text, at) in settings.items():
        text += f" Also read from `{environment[key]}`."
        attributes[fold(key)] = _setting(key, text, at, key in secrets)
    if api.is_cloud_control:
        for key, text in _AWS_ACCOUNT.items():
            attributes[fold(key)] = _setting(key, text, root, key in secrets)
    provider = Provider(
        name=name,
        cloud_control=api.is_cloud_control,
        endpoint=api.endpoint,
        auth=tuple(schemes),
        environment=environment,
        servers=servers,
        attributes=tuple(sorted(attributes.values(), key=lambda attribute: attribute.name)),
    )
    return with_configured_attributes(provider, config)


def _other_hosts(operations: list[Operation], endpoint: str | None) -> dict[str, str]:
    """An attribute for each server that does not move with the endpoint."""
    home, taken = urlsplit(endpoint or "")[:2], set[str]()
    urls = sorted({op.server for op in operations if op.server and "://" in op.server})
    return {
        url: numbered(f"endpoint_{snake(url.partition('://')[2].partition('.')[0])}", taken)
        for url in urls
        if urlsplit(url)[:2] != home
    }


def _schemes(
    api: Api, config: Config, operations: list[Operation]
) -> list[tuple[SecurityScheme, Auth]]:
    """Each as yet without its attributes. The config's list stands in for the spec's."""
    stated = config.settings.provider.auth
    if stated is None:
        # A server may refuse a token to a client that asks for more than it may have.
        called = {(op.method, op.path) for op in operations}
        needs = [op.scopes for op in api.operations if (op.method, op.path) in called]
        return [
            (scheme, _auth(scheme, sorted({s for n in needs for s in n.get(scheme.name, ())})))
            for scheme in api.auth
        ]
    found = []
    for index, entry in enumerate(stated):
        at, location = config.at("provider", "auth", index), entry.parameter and entry.location
        name = entry.parameter or entry.kind
        scheme = SecurityScheme(name, entry.kind, at, location, entry.parameter, entry.token_url)
        auth = replace(_auth(scheme, entry.scopes), prefix=entry.prefix)
        auth = replace(auth, token_parameters=entry.token_parameters)
        if entry.kind == "login":
            login = Login(entry.username_field, entry.password_field, entry.token_field, entry.form)
            auth = replace(auth, login=login)
        found.append((scheme, auth))
    return found


def _auth(scheme: SecurityScheme, scopes: list[str]) -> Auth:
    asked = tuple(scopes) if scheme.token_url else ()
    return Auth(scheme.kind, (), scheme.location, scheme.parameter, scheme.token_url, None, asked)


def go_module(name: str, config: Config) -> GoModule:
    entry = config.settings.terraform
    return GoModule(
        import_path=entry.import_path or f"example.com/terraform-provider-{name}",
        address=entry.address or f"example.com/{name}/{name}",
        packages_only=entry.packages_only,
        docs_at_root=entry.docs_at_root,
        with_engine=entry.with_engine,
        inherits_state=entry.inherits_state,
    )


def _setting(name: str, description: str, at: Place, is_secret: bool) -> Attribute:
    message = "It may come from the environment instead."
    return added_attribute(
        name,
        Type.MAP if name == "extra_headers" else Type.STRING,
        Flag.OPTIONAL,
        pulumi_name=camel(name),
        elements=(Type.STRING,) if name == "extra_headers" else (),
        sensitive=is_secret,
        description=description,
        reasons=(flag_reason("setting", "optional", "structure", message, at),),
    )


def _declared(name: str, context: ApiContext, config: Config) -> tuple[Attribute, ...]:
    """The members of the schema that `provider.schema_ref` names, none of them computed."""
    entry, at = config.settings.provider, config.at("provider")
    if entry.schema_ref is None:
        return ()
    try:
        schema = context.graph.api.schema(entry.schema_ref)
        if schema.broken:
            raise schema.broken
        shape = Shape(schema, Type.OBJECT, objects={"create": schema})
        root = Field(Subject(name, Lifecycle(), context), None, (), schema.at, shape)
        grow(root, [], directives(SchemaEntry(ignores=entry.ignores), at), RESERVED_IN_PROVIDER)
    except BrokenPart as broken:
        raise at.child("schema_ref").error("config", broken.message) from broken
    for field in [root, *descendants(root)]:
        field.members = [member for member in field.members if member.is_settable]
        field.answers.pop(Question.FILL, None)
    return attributes_of(
        root,
        {},
        ResourceDraft(root, SelectedResource(name, Lifecycle(), DataSourceEntry.empty(), at)),
    )
