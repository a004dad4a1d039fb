"""The published provider's own block, beside ours."""

import re
from collections.abc import Iterator
from typing import Any

from providergen.audit.counterparts import Counterparts, layers, side_by_side
from providergen.audit.declarations import declared_type
from providergen.audit.published import Member, Published
from providergen.infer.names import RESERVED_IN_PROVIDER
from providergen.model import Attribute, Provider
from providergen.naming import fold
from providergen.vocabulary.providers import OTHER_SETTING_NAMES

_VARIABLE = re.compile(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b")


def settings(published: Published, provider: Provider) -> Iterator[Counterparts]:
    """Each published one. Ours are all optional, so those that are new need no mention."""
    ours = {attribute.name: attribute for attribute in provider.attributes}
    pairs = {m.name: ours[m.name] for m in published.settings if m.name in ours}
    for name in sorted(provider.environment, key=lambda name: name != "token"):
        is_taken = any(name in (a.name, provider.aliases.get(a.name)) for a in pairs.values())
        free = [member for member in published.settings if member.name not in pairs]
        member = None if is_taken else _standing_for(ours[name], free, published.name)
        if member:
            pairs[member.name] = ours[name]
    compared = side_by_side(published.settings, provider.attributes, pairs, "", "")
    return (both for both in compared if both.theirs)


def _standing_for(ours: Attribute, free: list[Member], prefix: str) -> Member | None:
    alike = [member for member in free if member.layers == layers(ours)]
    names = [ours.name, *OTHER_SETTING_NAMES.get(ours.name, "").split()]
    spellings = (fold(spelt) for name in names for spelt in (name, prefix + name))
    return next((m for spelt in spellings for m in alike if fold(m.name) == spelt), None)


def adopted_settings(published: Published, provider: Provider) -> dict[str, dict[str, Any]]:
    """The entries under `provider.attributes` that the published block needs."""
    entries, taken = {}, {fold(attribute.name) for attribute in provider.attributes}
    for both in settings(published, provider):
        theirs, ours = both.theirs, both.ours
        if not theirs or both.our_holder:
            continue
        is_free = fold(theirs.name) not in taken and theirs.name not in RESERVED_IN_PROVIDER
        if not ours:
            entries[theirs.name] = _declaration(theirs) if is_free else {}
            continue
        setting = provider.aliases.get(ours.name, ours.name)
        if setting in provider.environment:
            known = (provider.environment[setting], *provider.further_variables.get(setting, ()))
            variables = [name for name in _variables(theirs) if name not in known]
            entry = _present(sets=theirs.name != ours.name and setting, variables=variables)
            entries[theirs.name] = entry if is_free or theirs.name == ours.name else {}
    return {name: entry for name, entry in entries.items() if entry}


def _variables(member: Member) -> list[str]:
    """Only its description says which environment variables a published attribute is read from."""
    is_said = re.search(r"(?i)\benv(ironment)?\b", member.description)
    return list(dict.fromkeys(_VARIABLE.findall(member.description))) if is_said else []


def _declaration(member: Member) -> dict[str, Any]:
    return _present(
        declare=declared_type(member.layers),
        block=member.is_block,
        sensitive=member.sensitive,
        attributes={inner.name: _declaration(inner) for inner in member.members},
    )


def _present(**keys: Any) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}
