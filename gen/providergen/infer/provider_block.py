"""What the config's `provider.attributes` adds to the provider block."""

from dataclasses import replace

from providergen.config import Config
from providergen.config.formats import types_in
from providergen.config.provider_keys import ProviderAttribute
from providergen.document import Place
from providergen.findings import suggestion
from providergen.infer.added import added_attribute, flag_reason
from providergen.infer.names import RESERVED_IN_PROVIDER
from providergen.model import Attribute, Certainty, Flag, Provider
from providergen.naming import camel, fold


def with_configured_attributes(provider: Provider, config: Config) -> Provider:
    attributes = {attribute.name: attribute for attribute in provider.attributes}
    aliases, variables = dict[str, str](), dict[str, tuple[str, ...]]()
    for name, entry in sorted(config.settings.provider.attributes.items()):
        at, setting = config.at("provider", "attributes", name), entry.sets or name
        if entry.declare or entry.sets:
            _check_free(name, attributes, at)
        if entry.declare:
            attributes[name] = _declared(name, entry, at)
            continue
        if setting not in provider.environment:
            message = f'the provider has no setting "{setting}".'
            message += suggestion(setting, provider.environment)
            advice = "" if entry.sets else " A new attribute needs `sets` or `declare`."
            raise at.error("config", message + advice)
        usual, also = attributes[setting], tuple(entry.variables or ())
        description = f"Another name for `{setting}`." if entry.sets else usual.description
        description += "".join(f" Also read from `{variable}`." for variable in also)
        attributes[name] = replace(
            usual,
            name=name,
            pulumi_name=camel(name),
            sensitive=usual.sensitive or entry.sensitive,
            description=entry.description or description,
        )
        aliases |= {name: setting} if entry.sets else {}
        variables |= {setting: (*variables.get(setting, ()), *also)} if also else {}
    ordered = tuple(attributes[name] for name in sorted(attributes))
    return replace(provider, attributes=ordered, aliases=aliases, further_variables=variables)


def _check_free(name: str, attributes: dict[str, Attribute], at: Place) -> None:
    if name in RESERVED_IN_PROVIDER | {"pulumi"}:
        raise at.error("config", f'the name "{name}" is reserved in a provider block.')
    if other := next((other for other in attributes if fold(other) == fold(name)), None):
        raise at.error("config", f'the provider block has "{other}" already.')


def _declared(name: str, entry: ProviderAttribute, at: Place) -> Attribute:
    kind, *elements = types_in(entry.declare or "")
    members = dict[str, Attribute]()
    for inner, member in sorted(entry.attributes.items()):
        if any(fold(inner) == fold(other) for other in members):
            raise at.child("attributes", inner).error("config", "another member has this name.")
        members[inner] = _declared(inner, member, at.child("attributes", inner))
    return added_attribute(
        name,
        kind,
        Flag.OPTIONAL,
        pulumi_name=camel(name),
        elements=tuple(elements),
        block=entry.block,
        certainty=Certainty.STATED,
        sensitive=entry.sensitive,
        sensitive_certainty=Certainty.STATED,
        description=entry.description or "",
        reasons=(flag_reason("setting", "optional", "config", "The config declares it.", at),),
        attributes=tuple(members.values()),
    )
