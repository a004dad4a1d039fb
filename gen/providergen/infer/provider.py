"""The provider itself: its name, its endpoint and its credentials."""

import re

from providergen.config import Config, SchemaEntry, provider_name_fault
from providergen.document import Place
from providergen.findings import unusable
from providergen.graph import Lifecycle
from providergen.infer.attributes import attributes_of
from providergen.infer.coherence import descendants
from providergen.infer.evidence import Question
from providergen.infer.fields import Field, Subject, Survey
from providergen.infer.names import RESERVED_IN_PROVIDER
from providergen.infer.overrides import directives
from providergen.infer.shapes import Shape
from providergen.infer.tree import grow
from providergen.model import Attribute, Auth, Certainty, Flag, GoModule, Provider, Reason, Type
from providergen.naming import camel, fold, numbered, snake
from providergen.spec import Api, BrokenPart
from providergen.spec import Auth as Scheme

_FILLER = frozenset({"api", "open", "openapi", "rest", "swagger", "the"})
_CREDENTIALS = {
    "bearer": {"token": "The bearer token."},
    "basic": {"username": "The user name.", "password": "The password."},
    "api_key": {"api_key": "The API key."},
    "client_credentials": {
        "client_id": "The OAuth2 client's identifier.",
        "client_secret": "The OAuth2 client's secret.",
        "token_url": "Where the OAuth2 client gets its token, if not where the API says.",
    },
}


def provider_name(api: Api, config: Config, name: str | None) -> str:
    if name is not None and (fault := provider_name_fault(name)):
        raise unusable("usage", f'the name "{name}" cannot be used: {fault}.')
    usable = (
        w
        for w in map(fold, re.findall(r"[^\W_]+", api.title))
        if w not in _FILLER and not provider_name_fault(w)
    )
    return name or config.settings.provider.name or next(usable, "api")


def provider_of(name: str, survey: Survey, config: Config) -> Provider:
    api = survey.graph.api
    attributes = {fold(a.name): a for a in _declared(name, survey, config)}
    settings = (
        {"endpoint": ("The API's base URL.", api.files.entry.root)} if api.is_callable else {}
    )
    schemes, keys = [], set[str]()
    offered = _schemes(api, config)
    for scheme, prefix, scopes in offered:
        names = dict(_CREDENTIALS[scheme.kind])
        if scheme.kind == "api_key" and sum(other[0].kind == "api_key" for other in offered) > 1:
            label = snake(scheme.name)
            label = (
                f"{label}_key" if label in RESERVED_IN_PROVIDER | {"endpoint", "pulumi"} else label
            )
            names = {numbered(label, keys): f"The API key sent as `{scheme.parameter}`."}
        settings |= {key: (text, scheme.at) for key, text in names.items() if key not in settings}
        placed = scheme.location, scheme.parameter, scheme.token_url
        auth = Auth(scheme.kind, tuple(names), *placed, prefix, scopes)
        schemes += [] if auth in schemes else [auth]
    environment = {key: f"{name}_{key}".upper().replace("-", "_") for key in sorted(settings)}
    for key, (text, at) in settings.items():
        attributes[fold(key)] = _setting(key, f"{text} Also read from `{environment[key]}`.", at)
    if not api.is_callable:
        message = "this file describes no HTTP API, so the provider serves schemas only: it can "
        message += "validate and plan, but not apply."
        survey.findings.append(api.files.entry.root.warning("schemas-only", message))
    return Provider(
        name=name,
        schemas_only=not api.is_callable,
        endpoint=api.endpoint,
        auth=tuple(schemes),
        environment=environment,
        attributes=tuple(sorted(attributes.values(), key=lambda attribute: attribute.name)),
    )


def _schemes(api: Api, config: Config) -> list[tuple[Scheme, str | None, tuple[str, ...]]]:
    """Each with its prefix and its scopes. The config's list stands in for the spec's."""
    stated = config.settings.provider.auth
    if stated is None:
        return [(scheme, None, ()) for scheme in api.auth]
    found = []
    for index, entry in enumerate(stated):
        at, location = config.at("provider", "auth", index), entry.parameter and entry.location
        name = entry.parameter or entry.kind
        scheme = Scheme(name, entry.kind, at, location, entry.parameter, entry.token_url)
        found.append((scheme, entry.prefix, tuple(entry.scopes)))
    return found


def go_module(name: str, config: Config) -> GoModule:
    entry = config.settings.terraform
    return GoModule(
        import_path=entry.import_path or f"example.com/terraform-provider-{name}",
        address=entry.address or f"example.com/{name}/{name}",
        packages_only=entry.packages_only,
    )


def _setting(name: str, description: str, at: Place) -> Attribute:
    message = "It may come from the environment instead."
    file = at.document.relative_name
    return Attribute(
        name=name,
        wire_name=None,
        pulumi_name=camel(name),
        type=Type.STRING,
        flag=Flag.OPTIONAL,
        certainty=Certainty.INFERRED,
        replace=False,
        replace_certainty=Certainty.INFERRED,
        sensitive=name not in ("endpoint", "username", "client_id", "token_url"),
        sensitive_certainty=Certainty.INFERRED,
        description=description,
        reasons=(Reason("setting", "flag", "optional", "structure", message, at.pointer, file),),
        attributes=(),
    )


def _declared(name: str, survey: Survey, config: Config) -> tuple[Attribute, ...]:
    """The members of the schema that `provider.schema_ref` names, none of them computed."""
    entry, at = config.settings.provider, config.at("provider")
    if entry.schema_ref is None:
        return ()
    try:
        schema = survey.graph.api.schema(entry.schema_ref)
        if schema.broken:
            raise schema.broken
        shape = Shape(schema, Type.OBJECT, objects={"create": schema})
        root = Field(Subject(name, Lifecycle(), survey), None, (), schema.at, shape)
        grow(root, [], directives(SchemaEntry(ignores=entry.ignores), at), RESERVED_IN_PROVIDER)
    except BrokenPart as broken:
        raise at.child("schema_ref").error("config", broken.message) from broken
    for field in [root, *descendants(root)]:
        field.members = [member for member in field.members if member.is_settable]
        field.answers.pop(Question.FILL, None)
    return attributes_of(root, {})
